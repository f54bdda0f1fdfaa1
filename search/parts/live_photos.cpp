#include "bow/search/parts/live_photos.h"

namespace bow {
namespace {

constexpr double kMostSecondsOfAClip = 6;

}  // namespace

bool LivePhotos::has_photo_for(const Ranked& frame) {
  const auto [is_short, is_new] = is_short_.try_emplace(snapshot_.picture_of(frame.photo));
  if (is_new) is_short->second = snapshot_.duration(frame.photo) <= kMostSecondsOfAClip;
  if (!is_short->second) return false;
  if (!photos_) {
    photos_.emplace();
    for (const Ranked& ranked : ranking_) {
      if (snapshot_.location(ranked.photo).kind <= Kind::kRaw)
        (*photos_)[without_extension(snapshot_.path(ranked.photo))] |= ranked.verdict.match;
    }
  }
  const auto photo = photos_->find(without_extension(snapshot_.path(frame.photo)));
  return photo != photos_->end() && (photo->second || !frame.verdict.match);
}

}  // namespace bow
