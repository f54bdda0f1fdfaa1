#include "bow/invindex/write/repair.h"

#include <utility>

#include "bow/base/support/wording.h"

#include "bow/invindex/read/commit.h"
#include "bow/invindex/sync/moves.h"
#include "bow/invindex/sync/training_folders.h"

namespace bow {
namespace {

class Repairer {
 public:
  Repairer(const Models& models, const Monitor& monitor) : models_(models), monitor_(monitor) {}

  Recovery run() {
    read_manifest();
    for (const Generation& generation : state_.manifest.generations) open(generation);
    if (!state_.manifest.generations.empty())
      follow_move(state_.manifest.home, models_, state_.manifest.places, state_.generations);
    if (state_.generations.empty()) {
      state_.trained = models_.trained_vocabulary();
    } else {
      restore_training();
    }
    if (state_.found_damage) state_.manifest_bytes.clear();
    return std::move(state_);
  }

 private:
  /// Whether `step` met no damage.
  template <class Step>
  bool survives(const Step& step) {
    try {
      step();
      return true;
    } catch (const DamageError& error) {
      monitor_.advise(worded("{}; repairing it", error.cause()));
      state_.found_damage = true;
      return false;
    }
  }

  void read_manifest() {
    const fs::path copy = models_.manifest_copy();
    if (!fs::exists(copy) && !fs::exists(models_.manifest_file())) return;
    const std::string copy_bytes = fs::exists(copy) ? read_file(copy) : "";
    const bool whole = survives([&] {
      const std::string bytes = read_manifest_bytes(models_);
      state_.manifest = load_manifest(models_.manifest_file(), bytes);
      if (bytes == copy_bytes) state_.manifest_bytes = bytes;
    });
    if (!whole && !survives([&] { state_.manifest = load_manifest(copy, copy_bytes); }))
      monitor_.advise(worded("the list of indexed folders is lost; name them to bow-build-index again"));
  }

  /// An index needs neither file of training: it has its own vocabulary and its own folders.
  void restore_training() {
    const fs::path folders = models_.training_folders_file();
    if (fs::exists(folders) && !survives([&] { starting_folders(models_); })) fs::remove(folders);
    if (survives([&] { state_.trained = models_.trained_vocabulary(); })) return;
    state_.trained = with_compactness(state_.generations.back().shared_vocabulary(), false);
    write_atomically(models_.trained_vocabulary_file(), state_.trained->save());
    monitor_.advise(
        worded("the vocabulary is that of the index again; if a newer one was waiting, run bow-train again"));
  }

  std::shared_ptr<const Vocabulary> find_vocabulary(uint64_t id) {
    std::shared_ptr<const Vocabulary> found;
    if (survives([&] { found = open_vocabulary(models_, id); })) return found;
    for (auto twin : {models_.trained_vocabulary(), builtin_vocabulary()}) {
      for (const bool compact : {false, true}) {
        if (twin && (twin = with_compactness(twin, compact))->id() == id) return twin;
      }
    }
    return nullptr;
  }

  /// Lists the live files of a table as lost, and returns whether every path could still be read.
  bool remember_as_lost(const FileTable& table, size_t files, const SegmentRef& ref) {
    Places& places = state_.manifest.places;
    bool all = true;
    for (size_t file = 0; file < files; ++file) {
      if (std::ranges::binary_search(ref.removed, file)) continue;
      try {
        const FileRow row = table.row(file);
        const auto root = std::ranges::find(places.roots, row.root, &Root::id);
        if (root != places.roots.end() || row.root == kSystemRoot)
          places.lost.insert(joined(row.root == kSystemRoot ? "/" : root->path, row.path));
      } catch (const DamageError&) {
        all = false;
      }
    }
    return all;
  }

  /// Takes the paths from the segment's current table, or else from the older one that it holds.
  void salvage_paths(SegmentRef ref) {
    try {
      if (ref.file_table.id != 0 && fs::exists(models_.file_table_file(ref.file_table.id))) {
        const auto file =
            std::make_shared<const SectionFile>(models_.file_table_file(ref.file_table.id), kFileTableFile);
        if (remember_as_lost(*stored_file_table(file, file->header().items), file->header().items, ref))
          return;
      }
    } catch (const DamageError&) {
      // The segment's own table is tried next.
    }
    try {
      const bool is_current = std::exchange(ref.file_table.id, 0) == 0;
      const auto segment = open_segment(models_, ref.segment.id);
      if (remember_as_lost(*open_file_table(models_, *segment, ref, state_.manifest.places.roots),
                           segment->files(), ref) &&
          is_current)
        return;
    } catch (const DamageError&) {
      // The notice below reports the loss.
    }
    monitor_.notice(
        "some paths are lost: the remembered folders yield their photos, but name any that were added one by "
        "one again");
  }

  /// Checks every block of a file that has been touched since it was last found whole.
  static void check_if_touched(const SectionFile& file, FileRef& ref) {
    const uint64_t stamp = stamp_of(file.map().path());
    if (stamp != ref.stamp) file.check();
    ref.stamp = stamp;
  }

  void open(const Generation& generation) {
    const auto vocabulary = find_vocabulary(generation.vocabulary);
    const std::vector<Root>& roots = state_.manifest.places.roots;
    std::vector<LiveSegment> parts;
    for (const SegmentRef& ref : generation.segments) {
      const bool whole = vocabulary && survives([&] {
                           const auto segment = open_segment(models_, ref.segment.id);
                           require_vocabulary(*segment, *vocabulary);
                           LiveSegment part(segment, open_file_table(models_, *segment, ref, roots), ref);
                           check_if_touched(*segment->storage(), part.ref.segment);
                           if (part.table_file() != nullptr)
                             check_if_touched(*part.table_file(), part.ref.file_table);
                           parts.push_back(std::move(part));
                         });
      if (!whole) salvage_paths(ref);
    }
    if (vocabulary) state_.generations.emplace_back(vocabulary, std::move(parts), roots, generation.analysis);
  }

  const Models& models_;
  const Monitor& monitor_;
  Recovery state_;
};

}  // namespace

Recovery recover(const Models& models, const Monitor& monitor) { return Repairer(models, monitor).run(); }

}  // namespace bow
