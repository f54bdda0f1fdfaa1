#include "bow/tools/serve/guard.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "bow/base/support/random.h"
#include "bow/base/support/wording.h"

namespace bow::serve {
namespace {

constexpr size_t kShortestToken = 16;

bool is_loopback(const std::string& host) {
  in_addr four{};
  in6_addr six{};
  if (::inet_pton(AF_INET, host.c_str(), &four) == 1) return ntohl(four.s_addr) >> 24 == IN_LOOPBACKNET;
  if (::inet_pton(AF_INET6, host.c_str(), &six) == 1) return IN6_IS_ADDR_LOOPBACK(&six);
  return ::strcasecmp(host.c_str(), "localhost") == 0;
}

/// A Host header without its port, which a tunnel may have changed.
std::string host_name(std::string_view host) {
  const size_t last = host.find_last_not_of("0123456789");
  if (last != std::string_view::npos && host[last] == ':') host = host.substr(0, last);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return std::string(host);
}

/// Its running time does not reveal how much of `guess` is right.
bool equals_in_constant_time(std::string_view guess, std::string_view secret) {
  size_t difference = guess.size() ^ secret.size();
  for (size_t i = 0; i < guess.size(); ++i)
    difference |= static_cast<unsigned char>(guess[i] ^ secret[i % secret.size()]);
  return difference == 0;
}

/// The site as a browser writes it in the Origin header. An empty one is returned as it is.
std::string origin_of(std::string site) {
  if (site.ends_with('/')) site.pop_back();
  boost::to_lower(site);
  const size_t name = site.starts_with("https://") ? 8 : site.starts_with("http://") ? 7 : site.size();
  if (!site.empty() &&
      (name == site.size() ||
       site.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_:[]", name) != std::string::npos))
    throw UsageError(worded("--allow-origin takes one site, not '{}'", site),
                     "write it as https://shop.example");
  return site;
}

}  // namespace

Guard::Guard(const std::string& host, std::string token, std::string origin)
    : token_(std::move(token)), origin_(origin_of(std::move(origin))) {
  if (is_loopback(host)) owner_key_ = fmt::format("{:016x}{:016x}", random_id(), random_id());
  if (token_.empty() && !is_loopback(host)) {
    throw UsageError(worded("--host {} is open to other machines, so it needs a token", host),
                     worded("set BOW_TOKEN, or give --token"));
  }
  const bool plain = std::all_of(token_.begin(), token_.end(), [](char c) { return c > ' ' && c <= '~'; });
  if (!token_.empty() && (token_.size() < kShortestToken || !plain)) {
    throw UsageError(fmt::format("a token has {} or more ASCII characters and no space", kShortestToken),
                     "make one with: openssl rand -hex 16");
  }
}

Fields Guard::sharing_headers(const Request& request) const {
  if (origin_.empty()) return {};
  if (!is_from_allowed_origin(request)) return {{"Vary", "Origin"}};
  return {{"Vary", "Origin"},
          {"Access-Control-Allow-Origin", origin_},
          {"Access-Control-Expose-Headers", "Location, Photo-Width, Photo-Height, Photo-Pages, Retry-After"}};
}

void Guard::check(const Request& request, Access access) const {
  const bool is_public = access == Access::kPublic;
  const std::string host(request.header("host"));
  // Another site can point a name of its own at this machine (DNS rebinding), but it cannot know the token.
  if (token_.empty() && !is_loopback(host_name(host))) {
    throw HttpError(403, fmt::format("the Host '{}' is not this machine", host),
                    "use localhost, or start with a token");
  }
  // Browsers send no Origin for requests such as those of <img>, but they do send Sec-Fetch-Site.
  const std::string_view origin = request.header("origin");
  const std::string_view site = request.header("sec-fetch-site");
  const bool foreign_origin = !origin.empty() && origin != "http://" + host && origin != "https://" + host;
  const bool is_allowed = access != Access::kOwner && is_from_allowed_origin(request);
  if (!is_allowed && (foreign_origin || (!is_public && site.ends_with("-site"))))
    throw HttpError(403, "the request comes from another site's page", "use this server's own");
  if (access == Access::kOwner &&
      (owner_key_.empty() || !equals_in_constant_time(request.header("owner-key"), owner_key_))) {
    throw HttpError(403, "only whoever started the server may choose folders or move files",
                    "open the address with a key that bow-serve printed; it has one on loopback alone");
  }
  if (is_public || token_.empty()) return;
  constexpr std::string_view kScheme = "Bearer ";
  const std::string credentials(request.header("authorization"));
  if (::strncasecmp(credentials.c_str(), kScheme.data(), kScheme.size()) != 0 ||
      !equals_in_constant_time(credentials.substr(kScheme.size()), token_)) {
    throw HttpError(401, "the token is missing or wrong", "send it as 'Authorization: Bearer TOKEN'",
                    {{"WWW-Authenticate", "Bearer"}});
  }
}

}  // namespace bow::serve
