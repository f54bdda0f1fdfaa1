// The only file that includes Boost.Beast. Connections wait on one event loop and hold no thread, so slow
// clients cannot starve quick ones.

#include "bow/tools/serve/server.h"

#include <fmt/format.h>

#include <set>
#include <utility>
// Asio 1.74 needs <utility> before it.
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>

#include "bow/base/support/wording.h"

namespace bow::serve {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;

constexpr size_t kMaxBodyBytes = size_t{64} << 20;
constexpr size_t kMaxHeaderBytes = size_t{32} << 10;
constexpr size_t kMaxHeldBytes = 8 * kMaxBodyBytes;  // the bodies of all requests together
constexpr size_t kMaxConnections = 512;
/// This includes connections that are being refused, and leaves file descriptors for the index.
constexpr size_t kMaxSockets = 768;
constexpr std::chrono::milliseconds kRetry(20);
constexpr size_t kReadBytes = size_t{64} << 10;
constexpr double kSlowestBytesPerSecond = 16 << 10;

class Connection;

struct Shared {
  const Service& service;
  double timeout;
  std::set<Connection*> connections = {};
  size_t held_bytes = 0;
  bool stopping = false;
};

Clock::time_point after(Clock::time_point start, double seconds) {
  return start + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(asio::io_context& loop, tcp::socket socket, Shared& shared)
      : loop_(loop), socket_(std::move(socket)), timer_(loop), shared_(shared) {
    shared_.connections.insert(this);
    buffer_.reserve(kReadBytes);
  }
  ~Connection() {
    set_held_bytes(0);
    shared_.connections.erase(this);
  }

  void read_header() {
    parser_.emplace();
    parser_->header_limit(kMaxHeaderBytes);
    parser_->body_limit(kMaxBodyBytes);
    expire_at(after(Clock::now(), shared_.timeout));
    http::async_read_header(socket_, buffer_, *parser_, then(&Connection::admit));
  }

  void close_if_idle() {
    error_code ignored;
    if (!parser_ || (!parser_->got_some() && socket_.available(ignored) == 0)) socket_.close(ignored);
  }

 private:
  /// A completion handler that continues with `step`. If the I/O or `step` fails, it sends an error response.
  std::function<void(error_code, size_t)> then(void (Connection::*step)()) {
    return [self = shared_from_this(), step](error_code error, size_t) {
      try {
        if (error) return self->throw_http_error(error);
        (*self.*step)();
      } catch (const std::exception&) {
        self->send(error_response());
      }
    };
  }

  /// Throws the HttpError for an I/O error. Returns instead if no client is waiting for a response.
  void throw_http_error(error_code error) const {
    if (sending_ || !parser_ || !parser_->got_some()) return;
    if (error == asio::error::operation_aborted)
      throw HttpError(408, "the request came too slowly", "send it again");
    if (error == http::error::body_limit)
      throw HttpError(413, "the body is past the limit of 64 MB", "reduce the photo");
    if (error == http::error::header_limit || error == http::error::buffer_overflow)
      throw HttpError(431, "the headers are past the limit of 32 KB", "shorten them");
    if (error.category() == make_error_code(http::error::bad_method).category())
      throw HttpError(400, "the request is not valid HTTP: " + error.message());
  }

  void expire_at(Clock::time_point deadline) { wake_at(deadline_ = deadline); }

  void wake_at(Clock::time_point time) {
    timer_.expires_at(time);
    timer_.async_wait([weak = weak_from_this()](error_code error) {
      const auto self = weak.lock();
      if (error || !self || self->deadline_ > Clock::now()) return;
      self->socket_.cancel(error);
      // Retry, since cancel() misses a composed read that is between two of its steps.
      self->wake_at(Clock::now() + kRetry);
    });
  }

  void set_held_bytes(size_t bytes) { shared_.held_bytes += bytes - std::exchange(held_, bytes); }

  void admit() {
    const auto& header = parser_->get();
    if (shared_.connections.size() > kMaxConnections)
      throw BusyError("the server has too many connections", "try again in a moment");
    request_ = {};
    request_.method = header.method() == http::verb::head ? "GET" : header.method_string();
    for (const auto& field : header) {
      std::string& value = request_.headers[boost::to_lower_copy(std::string(field.name_string()))];
      value += (value.empty() ? "" : ", ") + std::string(field.value());
    }
    common_headers_ = shared_.service.common_headers(request_);
    parse_target(header.target(), request_);
    shared_.service.admit(request_);
    body_start_ = Clock::now();
    if (!boost::beast::iequals(request_.header("expect"), "100-continue")) return read_body();
    static constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
    asio::async_write(socket_, asio::buffer(kContinue), then(&Connection::read_body));
  }

  void read_body() {
    set_held_bytes(parser_->get().body().size());
    if (held_ > 0 && shared_.held_bytes > kMaxHeldBytes)
      throw BusyError("the server holds too many uploads", "try again in a moment");
    if (parser_->is_done()) return dispatch();
    // Time out a client that pauses for long, or whose average rate is below kSlowestBytesPerSecond.
    const auto due_at_slowest_rate = after(body_start_, static_cast<double>(held_) / kSlowestBytesPerSecond);
    expire_at(after(std::min(Clock::now(), due_at_slowest_rate), shared_.timeout));
    http::async_read_some(socket_, buffer_, *parser_, then(&Connection::read_body));
  }

  void dispatch() {
    expire_at(Clock::time_point::max());
    request_.body = std::move(parser_->get().body());
    // The reply moves its pointer into the posted handler, so that a connection is always destroyed on the
    // event loop's thread.
    auto reply = [self = shared_from_this(), work = asio::make_work_guard(loop_)](Response response) mutable {
      asio::post(work.get_executor(), [self = std::move(self), response = std::move(response)]() mutable {
        self->send(std::move(response));
      });
    };
    shared_.service.handle(std::move(request_), std::move(reply));
  }

  void send(Response response) {
    set_held_bytes(0);
    std::string().swap(parser_->get().body());
    // A client of HTTP/1.0 must be told that the connection stays open, and Beast says so only in that
    // version.
    response_ = {static_cast<http::status>(response.status), parser_->get().version(),
                 std::move(response.body)};
    response_.set("Cache-Control", "no-store");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.set("Cross-Origin-Resource-Policy", "same-origin");
    if (!response.type.empty()) response_.set("Content-Type", response.type);
    response.headers.merge(std::exchange(common_headers_, {}));
    for (const auto& [name, value] : response.headers) response_.set(name, value);
    if (response.status != 304) response_.content_length(response_.body().size());
    if (parser_->get().method() == http::verb::head) response_.body().clear();
    response_.keep_alive(parser_->is_done() && parser_->keep_alive() && !shared_.stopping &&
                         shared_.connections.size() <= kMaxConnections);
    sending_ = true;
    const auto bytes = static_cast<double>(response_.body().size());
    expire_at(after(Clock::now(), shared_.timeout + bytes / kSlowestBytesPerSecond));
    http::async_write(socket_, response_, then(&Connection::sent));
  }

  void sent() {
    sending_ = false;
    if (std::exchange(response_, {}).keep_alive() && !shared_.stopping) return read_header();
    if (parser_->is_done()) return;
    // Closing with bytes unread would reset the connection, and the client would never see the refusal.
    parser_.reset();
    error_code ignored;
    socket_.shutdown(tcp::socket::shutdown_send, ignored);
    expire_at(after(Clock::now(), shared_.timeout));
    discard();
  }

  void discard() {
    buffer_.clear();
    if (deadline_ > Clock::now())
      socket_.async_read_some(buffer_.prepare(kReadBytes), then(&Connection::discard));
  }

  asio::io_context& loop_;
  tcp::socket socket_;
  asio::steady_timer timer_;
  Shared& shared_;
  boost::beast::flat_buffer buffer_{2 * kReadBytes};
  std::optional<http::request_parser<http::string_body>> parser_;  ///< none after the last response
  Request request_;
  Fields common_headers_;
  http::response<http::string_body> response_;
  Clock::time_point body_start_;
  Clock::time_point deadline_;
  size_t held_ = 0;
  bool sending_ = false;
};

tcp::acceptor listen_on(asio::io_context& loop, const Listener& listener) {
  try {
    return {loop, tcp::endpoint(asio::ip::make_address(listener.host), static_cast<uint16_t>(listener.port))};
  } catch (const boost::system::system_error& error) {
    throw Error(
        fmt::format("cannot listen on {}, port {}: {}", listener.host, listener.port, error.code().message()),
        worded("choose another --port or --host"));
  }
}

}  // namespace

void run_server(const Listener& listener, const Service& service, const std::function<void(int)>& started) {
  Shared shared{service, listener.timeout};
  asio::io_context loop;
  tcp::acceptor acceptor = listen_on(loop, listener);
  asio::steady_timer pause(loop);
  std::function<void(error_code)> accept = [&](error_code previous_error) {
    if (shared.stopping) return;
    if (previous_error || shared.connections.size() >= kMaxSockets) {  // short of descriptors
      pause.expires_after(kRetry);
      return pause.async_wait(accept);
    }
    acceptor.async_accept([&](error_code error, tcp::socket socket) {
      if (shared.stopping) return;
      if (!error) {
        socket.set_option(tcp::no_delay(true), error);
        std::make_shared<Connection>(loop, std::move(socket), shared)->read_header();
      }
      accept(error);
    });
  };
  asio::signal_set signals(loop, SIGINT, SIGTERM);
  signals.async_wait([&](error_code, int) {
    signals.clear();  // a second signal ends the process
    shared.stopping = true;
    acceptor.close();
    for (Connection* connection : shared.connections) connection->close_if_idle();
  });
  accept({});
  started(acceptor.local_endpoint().port());
  loop.run();
}

}  // namespace bow::serve
