// Choosing folders and indexing them, for the one who started the server.

#include <glib.h>

#include <set>

#include "bow/base/io/json_text.h"
#include "bow/search/json.h"
#include "bow/tools/serve/api.h"

namespace bow::serve {
namespace {

Response state_response(const BuildState& state, int status) {
  Json json = {{"running", state.is_running},
               {"stage", json_text(state.stage)},
               {"done", state.done},
               {"total", state.total},
               {"notes", Json::array()}};
  for (const std::string& note : state.notes) json["notes"].push_back(json_text(note));
  if (state.report) json["report"] = Json::parse(to_json(*state.report));
  if (state.report) json["report"]["interrupted"] = state.report->interrupted;
  if (!state.error.empty()) json["error"] = json_text(state.error);
  return json_response(dump(json), status);
}

}  // namespace

Response list_disk(Context& /*context*/, Request& request) {
  const std::string folder = absolute_folder(request.take("folder").value_or(g_get_home_dir()));
  apply_parameters(request, {});
  std::error_code error;
  std::set<std::string> inner;
  for (fs::directory_iterator at(folder, error); !error && at != fs::end(at); at.increment(error)) {
    if (std::error_code ignored;
        at->is_directory(ignored) && !at->path().filename().native().starts_with('.'))
      inner.insert(at->path());
  }
  if (error) throw HttpError(404, "cannot read " + folder + ": " + error.message());
  Json folders = Json::array();
  for (const std::string& path : inner) folders.push_back({{"path", json_text(path)}});
  return json_response(dump({{"path", json_text(folder)}, {"folders", std::move(folders)}}));
}

Response build_state(Context& context, Request& request) {
  apply_parameters(request, {});
  return state_response(context.indexer.state(), 200);
}

Response start_build(Context& context, Request& request) {
  Update update;
  apply_parameters(request, {list_option("folder", "FOLDER", update.photos, ""),
                             list_option("remove", "FOLDER", update.remove, "")});
  const auto index = latest_if_any(context.collection);
  for (const std::string& folder : update.photos) {
    if (std::error_code error; !fs::is_directory(absolute_folder(folder), error))
      throw HttpError(404, "there is no folder " + folder);
  }
  for (const std::string& folder : update.remove) require_folder(index.get(), folder);
  // A build would otherwise take the folder that the server was started in.
  if (update.photos.empty() && update.remove.empty() && (!index || index->info().folders.empty()))
    throw UsageError("no folder is remembered", "add one");
  context.indexer.start(std::move(update));
  return state_response(context.indexer.state(), 202);
}

Response cancel_build(Context& context, Request& request) {
  apply_parameters(request, {});
  context.indexer.cancel();
  return state_response(context.indexer.state(), 200);
}

}  // namespace bow::serve
