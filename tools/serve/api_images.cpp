#include <fmt/format.h>
#include <glib.h>

#include "bow/base/io/json_text.h"
#include "bow/base/io/paths.h"
#include "bow/base/support/glib_text.h"
#include "bow/base/support/wording.h"
#include "bow/invindex/uploads.h"
#include "bow/search/json.h"
#include "bow/tools/serve/api.h"

namespace bow::serve {
namespace {

Json record_of(const Index& index, ItemId photo) {
  const IndexedPhoto indexed = index.photo(photo);
  Json record = {{"path", json_text(indexed.path)},
                 {"width", indexed.size.width},
                 {"height", indexed.size.height},
                 {"uploaded", is_upload(index.models(), indexed.path)},
                 {"version", version_of(indexed)}};
  if (indexed.kind == Kind::kDocument) record["pages"] = indexed.pages;
  if (indexed.kind == Kind::kVideo) record["duration"] = index.duration(photo);
  if (!indexed.id.empty()) record["id"] = indexed.id;
  if (!indexed.labels.empty()) record["labels"] = indexed.labels;
  return record;
}

Response change_response(const std::string& path, const Request& request, const UpdateReport& report,
                         int status) {
  Json change = {{"path", json_text(path)}, {"images", report.photos}};
  if (request.id) change["id"] = *request.id;
  return json_response(dump(change), status);
}

/// The photo that the id in the address names, or else the parameter `path`.
std::string named_path(Context& context, Request& request) {
  const auto index = latest_if_any(context.collection);
  const ItemId photo =
      request.id ? require_id(index.get(), *request.id) : require_photo(index.get(), request.require("path"));
  return index->photo(photo).path;
}

Update labelled_update(const Request& request) {
  Update update{.adopt_vocabulary = false, .rescan = false};
  apply_parameters(request, only(options_of(update), {"label"}));
  return update;
}

std::string folded(std::string_view text) {
  const std::string valid = printable(text);
  const GlibText lower(g_utf8_casefold(valid.c_str(), -1));
  const GlibText normal(g_utf8_normalize(lower.get(), -1, G_NORMALIZE_DEFAULT));
  return normal.get();
}

/// Whether each word of `wanted`, which is folded, stands in the name of the file, its id or a label.
bool is_named(const IndexedPhoto& photo, const std::vector<std::string>& wanted) {
  std::string text = photo.path.substr(photo.path.rfind('/') + 1) + ' ' + photo.id;
  for (const auto& [key, value] : photo.labels) text += ' ' + value;
  const bool is_ascii = g_str_is_ascii(text.c_str()) != 0;
  std::ranges::transform(text, text.begin(), g_ascii_tolower);
  if (!is_ascii) text = folded(text);
  return std::ranges::all_of(wanted,
                             [&](const std::string& word) { return text.find(word) != std::string::npos; });
}

/// The files that pass `filter` and match `name`, in the order of their paths.
std::vector<ItemId> filtered_files(const Index& index, const SearchOptions& filter, const std::string& name) {
  std::vector<bool> admitted;
  for (const ItemId item : index.candidates(filter)) {
    admitted.resize(item + 1);
    admitted[item] = true;
  }
  const std::vector<std::string> words = split(folded(name), ' ');
  std::vector<ItemId> files;
  for (const auto& [path, file] : index.photos()) {
    if (file < admitted.size() && admitted[file] && (name.empty() || is_named(index.photo(file), words)))
      files.push_back(file);
  }
  return files;
}

}  // namespace

Response info(Context& context, Request& request) {
  apply_parameters(request, {});
  if (const auto index = latest_if_any(context.collection)) return json_response(to_json(index->info()));
  return json_response(to_json(empty_index_info()));
}

Response list_images(Context& context, Request& request) {
  size_t offset = 0;
  size_t limit = 100;
  SearchOptions filter;
  const std::string name = request.take("name").value_or("");
  Options options = only(options_of(filter), {"under", "where"});
  options.insert(options.end(), {count_option("offset", offset, 0, UINT32_MAX, ""),
                                 count_option("limit", limit, 1, 1000, "")});
  apply_parameters(request, options);
  const auto index = latest_if_any(context.collection);
  for (const std::string& folder : filter.under) require_folder(index.get(), folder);
  const auto files = context.listings.get({index, {name, filter.under, filter.where}}, [&] {
    return index ? filtered_files(*index, filter, name) : std::vector<ItemId>();
  });
  Json images = Json::array();
  for (size_t i = offset; i < std::min(files->size(), offset + limit); ++i)
    images.push_back(record_of(*index, (*files)[i]));
  return json_response(dump({{"total", files->size()}, {"offset", offset}, {"images", std::move(images)}}));
}

Response list_folders(Context& context, Request& request) {
  const std::optional<std::string> under = request.take("under");
  apply_parameters(request, {});
  const auto index = latest_if_any(context.collection);
  if (under) require_folder(index.get(), *under);
  std::map<std::string, size_t> counts;
  if (index && under) {
    const std::string folder = absolute_folder(*under);
    for (const auto& [path, file] : index->photos()) {
      const size_t end = is_under(path, folder) ? path.find('/', folder.size() + 1) : std::string::npos;
      if (end != std::string::npos) ++counts[path.substr(0, end)];
    }
  } else if (index) {
    std::vector<std::string> folders = index->info().folders;
    folders.push_back(index->models().uploads());
    for (const std::string& folder : folders) counts[folder] = index->photos_at(folder).size();
  }
  Json folders = Json::array();
  for (const auto& [path, count] : counts) {
    if (count > 0) folders.push_back({{"path", json_text(path)}, {"images", count}});
  }
  return json_response(dump({{"folders", std::move(folders)}}));
}

Response add_image(Context& context, Request& request) {
  if (request.parameters.contains("id")) throw UsageError("POST takes no id", "use PUT /api/images/ID");
  const std::string name = request.take("name").value_or(request.file_name);
  Update update = labelled_update(request);
  update.uploads = {{name, request.body}};
  const UpdateReport report = context.collection.update(update);
  Response response =
      change_response(report.stored[0], request, report, report.added + report.refreshed > 0 ? 201 : 200);
  response.headers["Location"] = "/api/thumbnail?path=" + percent_encoded(report.stored[0]);
  return response;
}

Response get_image(Context& context, Request& request) {
  apply_parameters(request, {});
  const auto index = latest_if_any(context.collection);
  const ItemId photo = require_id(index.get(), request.id.value_or(""));
  return json_response(dump(record_of(*index, photo)));
}

Response put_image(Context& context, Request& request) {
  const std::string name = request.take("name").value_or(request.file_name);
  Update update = labelled_update(request);
  update.id = request.id.value_or("");
  check_id(update.id);
  update.uploads = {{name, request.body}};
  const auto before = latest_if_any(context.collection);
  const bool replaces = before && before->find_id(update.id);
  const UpdateReport report = context.collection.update(update);
  return change_response(report.stored[0], request, report, replaces ? 200 : 201);
}

Response label_image(Context& context, Request& request) {
  if (!request.body.empty())
    throw UsageError("PATCH takes no body", "give each label in the address, as in ?label=shop=north");
  const std::string path = named_path(context, request);
  Update update = labelled_update(request);
  update.relabel = {path};
  return change_response(path, request, context.collection.update(update), 200);
}

Response remove_image(Context& context, Request& request) {
  const std::string path = named_path(context, request);
  apply_parameters(request, {});
  const UpdateReport report =
      context.collection.update({.remove = {path}, .adopt_vocabulary = false, .delete_uploads = true});
  if (report.removed == 0)
    throw Error(fmt::format("cannot remove {}: the index or its folders have changed", path),
                worded("run bow-build-index"));
  return change_response(path, request, report, 200);
}

}  // namespace bow::serve
