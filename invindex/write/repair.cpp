#include "bow/invindex/write/repair.h"

#include "bow/base/support/wording.h"
#include "bow/extract/formats/folder_listing.h"
#include "bow/invindex/read/commit.h"
#include "bow/invindex/training.h"

namespace bow {
namespace {

class Repairer {
 public:
  Repairer(const Models& models, const Monitor& monitor) : models_(models), monitor_(monitor) {}

  Recovery run() {
    read_manifest();
    for (const Generation& generation : state_.manifest.generations) open(generation);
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
      state_.manifest = load_manifest(models_, models_.manifest_file(), bytes);
      if (bytes == copy_bytes) state_.manifest_bytes = bytes;
    });
    if (!whole && !survives([&] { state_.manifest = load_manifest(models_, copy, copy_bytes); }))
      monitor_.advise(worded("the list of indexed folders is lost; name them to bow-build-index again"));
  }

  /// An index needs neither file of training: it has its own vocabulary and its own folders.
  void restore_training() {
    const fs::path folders = models_.training_folders_file();
    if (fs::exists(folders) && !survives([&] { starting_folders(models_); })) fs::remove(folders);
    if (survives([&] { state_.trained = models_.trained_vocabulary(); })) return;
    state_.trained = state_.generations.back().shared_vocabulary();
    write_atomically(models_.trained_vocabulary_file(), state_.trained->save());
    monitor_.advise(
        worded("the vocabulary is that of the index again; if a newer one was waiting, run bow-train again"));
  }

  std::shared_ptr<const Vocabulary> find_vocabulary(uint64_t id) {
    std::shared_ptr<const Vocabulary> found;
    if (survives([&] { found = open_vocabulary(models_, id); })) return found;
    for (auto twin : {models_.trained_vocabulary(), builtin_vocabulary()}) {
      if (twin && twin->id() == id) return twin;
    }
    return nullptr;
  }

  /// Returns whether every path could still be read.
  bool remember_as_lost(const LiveSegment& part) {
    bool all = true;
    for (size_t photo = 0; photo < part.segment->size(); ++photo) {
      try {
        if (!part.is_removed(static_cast<LocalId>(photo))) state_.manifest.lost.push_back(part.path(photo));
      } catch (const DamageError&) {
        all = false;
      }
    }
    return all;
  }

  void open(const Generation& generation) {
    const auto vocabulary = find_vocabulary(generation.vocabulary);
    std::vector<LiveSegment> parts;
    for (const SegmentRef& ref : generation.segments) {
      std::optional<LiveSegment> part;
      const bool whole = survives([&] {
        const uint64_t stamp = stamp_of(models_.segment_file(ref.id).string());
        part.emplace(open_segment(models_, ref.id), ref);
        if (vocabulary) require_vocabulary(*part->segment, *vocabulary);
        if (stamp != ref.stamp) part->segment->check();
        part->ref.stamp = stamp;
      });
      if (whole && vocabulary) {
        parts.push_back(std::move(*part));
      } else if (!part || !remember_as_lost(*part)) {
        monitor_.notice(
            "some paths are lost: the remembered folders yield their photos, but name any that were added "
            "one by one again");
      }
    }
    if (vocabulary) state_.generations.emplace_back(vocabulary, std::move(parts));
  }

  const Models& models_;
  const Monitor& monitor_;
  Recovery state_;
};

}  // namespace

Recovery recover(const Models& models, const Monitor& monitor) { return Repairer(models, monitor).run(); }

}  // namespace bow
