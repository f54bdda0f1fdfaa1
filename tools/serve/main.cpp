#include <fmt/format.h>

#include <csignal>

#include "bow/base/text.h"
#include "bow/tools/command.h"
#include "bow/tools/serve/router.h"
#include "bow/tools/serve/server.h"

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-serve", "Serve the web page and the HTTP API.",
                  "  bow-serve\n"
                  "  bow-serve --models /srv/models --port 9000\n"
                  "  BOW_TOKEN=$(cat token.txt) bow-serve --host 0.0.0.0");
  serve::Listener listener;
  const char* inherited_token = std::getenv("BOW_TOKEN");
  std::string token = inherited_token != nullptr ? inherited_token : "";
  size_t queue = 64;
  std::string origin;
  bool watch = false;
  command.text("host", "ADDRESS", listener.host,
               "IP address to listen on; any but loopback needs a token (default: 127.0.0.1)");
  command.add({count_option("port", listener.port, 0, 65535, "Port to listen on; 0 takes a free one")});
  command.text("token", "SECRET", token, "What clients must show; BOW_TOKEN hides it from other users");
  command.text("allow-origin", "SITE", origin,
               "Let the pages of this one site, such as https://shop.example, call the API");
  command.flag("watch", watch, "Keep the index in step with its folders");
  command.add({count_option("queue", queue, 1, 100'000, "Requests that may wait before the rest get 503"),
               number_option("timeout", listener.timeout, 0.1, 3600, "Seconds to wait for a slow client")});
  return command.run(argc, argv, [&] {
    std::signal(SIGPIPE, SIG_IGN);  // the server outlives whatever reads its messages
    if (listener.host == "localhost") listener.host = "127.0.0.1";
    const serve::Guard guard(listener.host, token, origin);
    serve::Context context(command.models(), watch);
    Collection& collection = context.collection;
    serve::Router router(context, guard, queue);
    const size_t photos = [&] {
      const auto index = serve::latest_if_any(collection);
      return index ? index->size() : 0;
    }();
    serve::run_server(listener, router.service(), [&](int port) {
      const bool six = listener.host.find(':') != std::string::npos;
      const std::string address =
          fmt::format("http://{}:{}/", six ? '[' + listener.host + ']' : listener.host, port);
      command.console.print(address + '\n');
      command.console.say(fmt::format("Serving {} from {}. Ctrl-C stops.", counted(photos, "photo"),
                                      collection.models().root().string()));
      if (!guard.owner_key().empty())
        command.console.say(
            fmt::format("To add folders and move duplicates too, open this in a browser: {}#key={}", address,
                        guard.owner_key()));
    });
    return true;
  });
}
