#include "bow/invindex/sync/moves.h"

#include <algorithm>
#include <functional>
#include <map>

#include "bow/invindex/read/snapshot.h"

namespace bow {
namespace {

/// A folder that may have moved, and a few of the photos that would tell.
struct Guess {
  static constexpr size_t kWitnesses = 32;
  static constexpr size_t kWitnessesOfAnAlbum = 8;

  /// Keeps an even spread of the photos offered.
  void offer(std::string path) {
    if (const size_t end = path.find('/', move.from.size() + 1); end != std::string::npos) {
      std::vector<std::string>& names = albums[path.substr(0, end)];
      if (names.size() < kWitnessesOfAnAlbum) names.push_back(path.substr(end));
    }
    if (offered++ % step != 0) return;
    witnesses.push_back(std::move(path));
    if (witnesses.size() < kWitnesses) return;
    for (size_t i = 1; i < kWitnesses / 2; ++i) witnesses[i] = std::move(witnesses[2 * i]);
    witnesses.resize(kWitnesses / 2);
    step *= 2;
  }

  /// Most of them, since a namesake such as IMG_0001.JPG may lie anywhere.
  bool confirmed() const {
    size_t there = 0;
    size_t only_here = 0;
    for (const std::string& old_path : witnesses) {
      std::string path = old_path;
      move.apply(path);
      std::error_code not_there;
      std::error_code not_here;
      const auto size = fs::file_size(path, not_there);
      const auto old_size = fs::file_size(old_path, not_here);
      if (!not_there && (not_here || size == old_size)) {
        ++there;
      } else if (!not_here) {
        ++only_here;
      }
    }
    return there > only_here;
  }

  Move move;
  std::vector<std::string> witnesses;
  size_t offered = 0;
  size_t step = 1;
  /// The folders in it, each with the rest of the paths of a few photos.
  std::map<std::string, std::vector<std::string>> albums = {};
};

/// The moves of the albums that did not do as most did: they stayed though `move` takes them, or came along.
std::vector<Move> exceptions_to(const Move& move, std::span<const Guess> guesses) {
  std::vector<Move> moves;
  for (const Guess& guess : guesses) {
    for (const auto& album : guess.albums) {
      const auto lies_in = [&](const std::string& folder) {
        std::error_code error;
        return std::ranges::any_of(album.second,
                                   [&](const std::string& rest) { return fs::exists(folder + rest, error); });
      };
      std::string assumed = album.first;
      move.apply(assumed);
      std::string other = album.first;
      if (assumed == other) guess.move.apply(other);
      if (!lies_in(assumed) && lies_in(other)) moves.push_back({assumed, other});
    }
  }
  return moves;
}

}  // namespace

void follow_move(const Models& models, Manifest& manifest) {
  if (manifest.home == models.root()) return;
  std::vector<Guess> guesses;  // from the models folder outwards
  for (fs::path from = manifest.home, to = models.root(); from != to;
       from = from.parent_path(), to = to.parent_path()) {
    guesses.push_back({{from.string(), to.string()}, {}});
    if (!from.has_relative_path() || !to.has_relative_path()) break;
  }
  for (const SegmentRef& ref : manifest.generations[0].segments) {
    try {
      const LiveSegment part(open_segment(models, ref.id), ref);
      for (size_t photo = 0; photo < part.segment->size(); ++photo) {
        if (part.is_removed(static_cast<LocalId>(photo))) continue;
        std::string path = part.path(photo);
        const auto nearest = std::find_if(guesses.begin(), guesses.end(), [&](const Guess& guess) {
          return is_under(path, guess.move.from);
        });
        if (nearest != guesses.end()) nearest->offer(std::move(path));
      }
    } catch (const DamageError&) {
      continue;  // whoever opens the segment reports it
    }
  }
  const auto outermost = std::find_if(guesses.rbegin(), guesses.rend() - 1, std::mem_fn(&Guess::confirmed));
  std::vector<Move> moves = {outermost->move};
  // In a copy, an album that is missing has been deleted, and has not stayed behind.
  if (std::error_code error; !fs::exists(manifest.home, error))
    std::ranges::copy(exceptions_to(outermost->move, guesses), std::back_inserter(moves));
  for (const Move& move : moves) {
    const auto is_part_of = [&](const std::string& folder) {
      return folder != move.from && is_under(move.from, folder);
    };
    if (&move != moves.data() && std::ranges::any_of(manifest.folders, is_part_of))
      manifest.folders.push_back(move.from);
    for (auto* paths : {&manifest.folders, &manifest.mounts, &manifest.excluded, &manifest.lost}) {
      for (std::string& path : *paths) move.apply(path);
    }
    for (Generation& generation : manifest.generations) {
      for (SegmentRef& ref : generation.segments) ref.moves.push_back(move);
    }
  }
  manifest.home = models.root().string();
}

}  // namespace bow
