#include "bow/invindex/labels/labelled_update.h"

#include <glib.h>

#include "bow/base/io/bytes.h"
#include "bow/base/support/glib_text.h"
#include "bow/base/support/wording.h"
#include "bow/extract/media/folder_listing.h"
#include "bow/invindex/labels/label_table.h"
#include "bow/invindex/sync/removal.h"
#include "bow/invindex/uploads.h"

namespace bow {
namespace {

constexpr std::string_view kFolderOfIds = "by-id";

std::vector<ItemId> files_named(const LabelEditor& editor, const Models& models, const std::string& name) {
  return editor.files_at(index_path(name, models, editor.places()));
}

/// Puts paths in place of the ids to remove, and returns the files that will go.
PathSet plan_removals(const WriteLock& lock, Update& update) {
  const Models& models = lock.models();
  if (update.remove_ids.empty() && (update.remove.empty() || !fs::exists(models.labels_file()))) return {};
  LabelEditor editor(lock, read_labels(models));
  for (const std::string& id : update.remove_ids) {
    const std::optional<ItemId> file = editor.file_with_id(id);
    if (!file) throw Error(fmt::format("no indexed photo has the id {}", id));
    update.remove.push_back(editor.path_of(*file));
  }
  PathSet leaving;
  for (const std::string& name : update.remove) {
    for (const ItemId file : files_named(editor, models, name)) leaving.insert(editor.path_of(file));
  }
  editor.save();
  return leaving;
}

/// Marks the entries of removed files, which are kept until those return, and stores them. The entries of
/// deleted uploads are dropped.
void note_removals(const Models& models, const PathSet& removed, std::vector<LabelEntry>& entries) {
  if (removed.empty()) return;
  std::erase_if(entries, [&](const LabelEntry& entry) {
    return removed.contains(entry.path) && is_upload(models, entry.path) && !fs::exists(entry.path);
  });
  for (LabelEntry& entry : entries) entry.is_removed |= static_cast<uint32_t>(removed.contains(entry.path));
  write_labels(models, entries);
}

/// Gives the id to its photo, and returns the paths of those that it replaces.
std::vector<std::string> pass_id(LabelEditor& editor, const Models& models, const Update& update,
                                 ItemId file) {
  PathSet replaced;
  const std::string path = editor.path_of(file);
  if (const std::optional<ItemId> earlier = editor.file_with_id(update.id))
    replaced.insert(editor.path_of(*earlier));
  // A kill may have left another photo in the folder of this id.
  for (const ItemId other :
       editor.files_at((models.uploads() / upload_name_of_id(update.id, "")).parent_path())) {
    if (!editor.is_labelled(other)) replaced.insert(editor.path_of(other));
  }
  replaced.erase(path);
  editor.take_over(file, update.id);
  return {replaced.begin(), replaced.end()};
}

}  // namespace

void check_labelling(const Update& update) {
  for (const auto& [key, value] : update.labels) check_label(key, value);
  for (const NewUpload& upload : update.uploads) {
    if (update.id.empty() && is_under(upload.name, kFolderOfIds))
      throw UsageError(fmt::format("the folder {} is for photos with ids", kFolderOfIds),
                       "choose another name");
  }
  const size_t named = update.photos.size() + update.uploads.size() + update.relabel.size();
  if (named == 0 && !update.labels.empty())
    throw UsageError(worded("--label needs photos to label"), "name some");
  if (update.id.empty()) return;
  check_id(update.id);
  if (named != 1 || (!update.photos.empty() && fs::is_directory(update.photos[0])))
    throw UsageError(worded("--id is for one photo"), worded("give several the same --label instead"));
}

std::string upload_name_of_id(const std::string& id, const std::string& name) {
  constexpr size_t kLongestPart = 80;
  const GlibText escaped(g_uri_escape_string(id.c_str(), " ", TRUE));
  std::string folder = escaped.get();
  if (folder.size() > kLongestPart || folder[0] == '.' || is_hidden_folder(folder))
    folder = fmt::format("%{:016x}", checksum(id));
  const std::string file = fs::path(name).filename();
  return fmt::format("{}/{}/{}", kFolderOfIds, folder,
                     file.empty() || file.size() > kLongestPart || file[0] == '.' ? "photo" : file);
}

UpdateReport update_with_labels(const WriteLock& lock, Update update, const IndexUpdater& apply,
                                const Monitor& monitor) {
  const Models& models = lock.models();
  const auto table =
      update.labels_file.empty() ? std::nullopt : std::optional<LabelTable>(update.labels_file);
  const PathSet leaving = plan_removals(lock, update);
  UpdateReport report = apply(update);
  const bool labels_files = !update.id.empty() || !update.labels.empty();
  if (!labels_files && !table && !fs::exists(models.labels_file())) return report;

  std::vector<LabelEntry> entries = read_labels(models);
  note_removals(models, leaving, entries);
  LabelEditor editor(lock, std::move(entries));
  std::vector<std::string> replaced;
  for (const std::vector<std::string>* names : {&update.photos, &report.stored, &update.relabel}) {
    for (const std::string& name : labels_files ? *names : std::vector<std::string>()) {
      const std::vector<ItemId> files = files_named(editor, models, name);
      // A photo that could not be read has been named as skipped.
      if (files.empty() && !report.interrupted && (names == &update.relabel || !update.id.empty()))
        throw Error(fmt::format("cannot label {}: it is not in the index", name));
      for (const ItemId file : files) {
        if (!update.id.empty()) replaced = pass_id(editor, models, update, file);
        editor.set_labels(file, update.labels);
        ++report.labelled;
      }
    }
  }
  editor.save();
  if (!replaced.empty()) {
    // A replaced upload is deleted only if an upload replaces it. A file that has gone need not be kept out.
    Update removal{.adopt_vocabulary = false, .delete_uploads = !update.uploads.empty(), .rescan = false};
    for (const std::string& path : replaced)
      (fs::exists(path) ? removal.remove : removal.drop_unplugged).push_back(path);
    report.photos = apply(removal).photos;
    report.removed += replaced.size();
  }
  if (table && !report.interrupted) {
    if (!replaced.empty()) editor = LabelEditor(lock, read_labels(models));
    report.labelled += table->apply(editor, monitor);
    editor.save();
  }
  return report;
}

}  // namespace bow
