#include "bow/base/io/json_text.h"
#include "bow/extract/media/folder_listing.h"
#include "bow/search/json.h"
#include "bow/tools/serve/api.h"

namespace bow::serve {
namespace {

std::vector<DuplicateGroup> groups_in(const Index* index, const DuplicatesOptions& options) {
  for (const auto* folders : {&options.under, &options.protect}) {
    for (const std::string& folder : *folders) require_folder(index, folder);
  }
  for (const auto* files : {&options.keep, &options.files}) {
    for (const std::string& file : *files) require_photo(index, file);
  }
  return index != nullptr ? find_duplicates(*index, options) : std::vector<DuplicateGroup>();
}

DuplicatesOptions options_in(const Request& request) {
  DuplicatesOptions options;
  Options accepted = options_of(options);
  accepted.push_back(list_option("file", "FILE", options.files, ""));
  apply_parameters(request, accepted);
  return options;
}

/// The files may be too many for an address, so they may also come as a form in the body.
std::string aside_folder(Request& request) {
  parse_query(request.body, request);
  return absolute_folder(request.require("folder"));
}

Response move_response(const std::function<MoveReport(const Monitor&)>& move) {
  Json notes = Json::array();
  const MoveReport report = move({.skipped = [&](const std::string& path, const std::string& reason) {
    notes.push_back(json_text(path + ": " + reason));
  }});
  return json_response(dump({{"moved", report.moved},
                             {"sidecars", report.sidecars},
                             {"bytes", report.bytes},
                             {"skipped", std::move(notes)}}));
}

}  // namespace

Response duplicates(Context& context, Request& request) {
  std::string groups;
  for (const DuplicateGroup& group : groups_in(latest_if_any(context.collection).get(), options_in(request)))
    groups += (groups.empty() ? "" : ",") + to_json(group);
  return json_response(R"({"groups":[)" + groups + "]}");
}

Response move_aside(Context& context, Request& request) {
  const std::string folder = aside_folder(request);
  const auto index = latest_if_any(context.collection);
  const std::vector<DuplicateGroup> groups = groups_in(index.get(), options_in(request));
  return move_response([&](const Monitor& monitor) {
    return index ? move_duplicates(*index, groups, folder, monitor) : MoveReport();
  });
}

Response move_back(Context& context, Request& request) {
  const std::string folder = aside_folder(request);
  apply_parameters(request, {});
  if (!fs::exists(fs::path(folder) / kSetAsideMarker)) throw HttpError(404, "no duplicates lie in " + folder);
  return move_response(
      [&](const Monitor& monitor) { return undo_moves(context.collection.models(), folder, monitor); });
}

}  // namespace bow::serve
