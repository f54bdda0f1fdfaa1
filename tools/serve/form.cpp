#include "bow/tools/serve/form.h"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cstring>
#include <utility>

#include "bow/base/text.h"

namespace bow::serve {
namespace {

constexpr size_t kMostFields = 1000;
constexpr size_t kLongestField = size_t{32} << 10;
/// Some clients give their photo no file name, but one of these as the name of its field.
constexpr std::array<std::string_view, 2> kFileFields = {"file", "image"};

UsageError bad_form(const std::string& cause) {
  return UsageError("the form " + cause, "send it as curl -F file=@FILE does");
}

/// The value after `name=` in a header such as: form-data; name="file"; filename="a;b.jpg"
std::optional<std::string> parameter_in(std::string_view header, std::string_view name) {
  for (size_t at = header.find(';'); at != std::string_view::npos; at = header.find(';', at)) {
    const size_t equals = header.find('=', at);
    if (equals == std::string_view::npos) break;
    const std::string key = boost::trim_copy(std::string(header.substr(at + 1, equals - at - 1)));
    const bool is_quoted = header.substr(equals + 1).starts_with('"');
    const size_t start = equals + (is_quoted ? 2 : 1);
    at = header.find(is_quoted ? '"' : ';', start);
    if (boost::iequals(key, name)) return std::string(header.substr(start, at - start));
  }
  return std::nullopt;
}

std::string disposition_in(std::string_view headers) {
  for (const std::string& line : split(headers, '\n')) {
    if (boost::istarts_with(line, "content-disposition:")) return boost::trim_right_copy(line);
  }
  return "";
}

}  // namespace

void unpack_form(Request& request) {
  const std::string_view type = request.header("content-type");
  if (!boost::istarts_with(type, "multipart/")) return;
  const std::string delimiter = "\r\n--" + parameter_in(type, "boundary").value_or("");
  const std::string form = "\r\n" + std::exchange(request.body, {});
  // Its time is linear in the body, whatever the client chooses as the boundary.
  const auto after_delimiter = [&](std::string_view text) {
    const void* found = ::memmem(text.data(), text.size(), delimiter.data(), delimiter.size());
    if (found == nullptr) throw bad_form("is cut off, or lacks its boundary");
    return static_cast<size_t>(static_cast<const char*>(found) - text.data()) + delimiter.size();
  };
  bool has_file = false;
  size_t fields = 0;
  for (std::string_view rest = std::string_view(form).substr(after_delimiter(form));
       !rest.starts_with("--");) {
    const std::string_view part = rest.substr(0, after_delimiter(rest) - delimiter.size());
    rest.remove_prefix(part.size() + delimiter.size());
    const size_t gap = part.substr(0, kLongestField).find("\r\n\r\n");
    if (gap == std::string_view::npos || ++fields > kMostFields)
      throw bad_form("has a part without headers, or too many parts");
    const std::string disposition = disposition_in(part.substr(0, gap));
    const std::string name = parameter_in(disposition, "name").value_or("");
    const std::optional<std::string> file_name = parameter_in(disposition, "filename");
    const std::string_view value = part.substr(gap + 4);
    if (file_name || std::ranges::count(kFileFields, name) > 0) {
      if (std::exchange(has_file, true))
        throw UsageError("the form has several files", "send one in each request");
      request.body = value;
      request.file_name = file_name.value_or("");
      request.file_name.erase(0, request.file_name.find_last_of("/\\") + 1);
    } else if (value.size() > kLongestField || value.find('\0') != std::string_view::npos) {
      throw bad_form("has a field that is neither text nor a file");
    } else {
      request.parameters.emplace(name, value);
    }
  }
}

}  // namespace bow::serve
