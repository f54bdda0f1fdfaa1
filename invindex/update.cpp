#include "bow/invindex/update.h"

#include <fmt/format.h>

#include "bow/base/os/file_status.h"
#include "bow/base/support/wording.h"
#include "bow/invindex/info.h"
#include "bow/invindex/labels/labelled_update.h"
#include "bow/invindex/sync/synchronise.h"
#include "bow/invindex/write/upload_batch.h"

namespace bow {
namespace {

UpdateReport update_and_repair(const WriteLock& lock, const Update& update, const Monitor& monitor) {
  try {
    return synchronise(lock, update, monitor);
  } catch (const DamagedIndex&) {
    // This damage showed only when a block was read. A check marks every file like it, for the repair to see.
    check_models(lock.models());
    return synchronise(lock, update, monitor);
  }
}

UpdateReport update_with_uploads(const WriteLock& lock, Update update, const Monitor& monitor) {
  UploadBatch batch(lock.models());
  try {
    std::vector<std::string> stored;
    for (const NewUpload& upload : update.uploads) stored.push_back(batch.store(upload).path);
    update.photos.insert(update.photos.end(), stored.begin(), stored.end());
    const PathSet required(stored.begin(), stored.end());
    Monitor strict = monitor;
    strict.skipped = [&](const std::string& path, const std::string& reason) {
      if (!required.contains(path)) return monitor.skipped(path, reason);
      // This names a damaged photo as its sender does.
      for (const NewUpload& upload : update.uploads) check_upload(upload);
      throw PhotoError(fmt::format("cannot add {}: {}", path, reason));
    };
    UpdateReport report = update_and_repair(lock, update, strict);
    if (report.interrupted) batch.withdraw_uncommitted();
    for (const std::string& path : update.remove) {
      if (!update.delete_uploads || !is_upload(lock.models(), path) || !fs::is_regular_file(path)) continue;
      fs::remove(path);
      if (const fs::path folder = fs::path(path).parent_path();
          folder != lock.models().uploads() && fs::is_empty(folder))
        fs::remove(folder);
    }
    report.stored = std::move(stored);
    return report;
  } catch (const std::exception&) {
    batch.withdraw_uncommitted();
    throw;
  }
}

}  // namespace

UpdateReport update_index(const Models& models, const Update& update, const Monitor& monitor) {
  for (const std::string& name : update.photos) require_exists(name);
  check_labelling(update);
  Update named = update;
  for (NewUpload& upload : named.uploads) {
    if (!update.id.empty()) upload.name = upload_name_of_id(update.id, upload.name);
    // Indexing a lone photo shows whether it is whole, so it need not be decoded twice. Of several, none may
    // be added unless all are whole.
    check_upload(upload, named.uploads.size() == 1 ? UploadCheck::kHeader : UploadCheck::kWhole);
  }
  const WriteLock lock(models);
  const auto apply = [&](const Update& step) {
    return step.uploads.empty() && !step.delete_uploads ? update_and_repair(lock, step, monitor)
                                                        : update_with_uploads(lock, step, monitor);
  };
  return update_with_labels(lock, std::move(named), apply, monitor);
}

std::vector<std::string> photos_to_index(const Models& models, std::span<const std::string> photos,
                                         const Monitor& monitor) {
  return photos_to_read(WriteLock(models), photos, monitor);
}

Options options_of(Update& update) {
  const auto compactness = [&](const std::string& name, bool compact, const std::string& help) {
    return Option{name, "", help, [=, &update](std::string_view text) {
                    bool given = false;
                    flag_option(name, given, help).set(text);
                    if (given && update.compact == !compact)
                      throw UsageError(worded("--compact and --no-compact exclude each other"));
                    if (given) update.compact = compact;
                  }};
  };
  const auto channels = [](const std::string& name, std::optional<std::array<float, 3>>& field, double least,
                           const std::string& help) {
    return Option{name, "R,G,B", help, [=, &field](std::string_view text) {
                    const std::vector<std::string> parts = split(text, ',');
                    if (parts.size() != 1 && parts.size() != 3)
                      throw UsageError(worded("{} takes one number or three", option_name(name)));
                    field.emplace();
                    for (size_t i = 0; i < 3; ++i)
                      (*field)[i] = static_cast<float>(
                          parse_number(option_name(name), parts[i % parts.size()], least, 1));
                  }};
  };
  return {
      compactness("compact", true, "Keep about 8 KB of each photo instead of 40; it is remembered"),
      compactness("no-compact", false, "With --rebuild: turn a compact index into a full one"),
      {"kinds", "KIND,...", "What to read: " + join(kKindNames) + " (default: all); it is remembered",
       [&](std::string_view text) {
         update.kinds.emplace();
         for (const std::string& name : split(text, ','))
           update.kinds->set(parse_choice(option_name("kinds"), name, kKindNames));
       }},
      text_option("embedding", "MODEL", update.embedding,
                  "Also store a learned embedding: dinov2-small, an ONNX file, or none; it is remembered"),
      count_option("embedding-size", update.embedding_size, 1, 4096,
                   "Side of the model's input, if it fixes none (default: 224)"),
      channels("embedding-mean", update.embedding_mean, 0,
               "Subtracted from its pixels, which run from 0 to 1 (default: ImageNet's)"),
      channels("embedding-std", update.embedding_std, 1e-6,
               "What they are then divided by (default: ImageNet's)"),
      text_option("id", "ID", update.id,
                  "Your own name for the one photo given; it replaces the photo that had it"),
      {"label", "KEY=VALUE",
       "A label for the photos given, or without a value, one to take away; it may be given several times",
       [&](std::string_view text) {
         auto [key, value] = parse_label(option_name("label"), text);
         update.labels[key] = std::move(value);
       },
       true},
      text_option("labels", "FILE", update.labels_file,
                  "Take ids and labels from a CSV with a column of paths or ids"),
      list_option("remove-id", "ID", update.remove_ids,
                  "Take out the photo with this id; it may be given several times"),
      flag_option("rebuild", update.rebuild, "Index everything again with today's defaults"),
      list_option("drop-unplugged", "FOLDER", update.drop_unplugged,
                  "Drop the photos of the drives that are no longer at this folder")};
}

}  // namespace bow
