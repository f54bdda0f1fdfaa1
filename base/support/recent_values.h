#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>

namespace bow {

/// A cache that drops the least recently used value. Its calls may come from any thread.
template <class Key, class Value>
class RecentValues {
 public:
  explicit RecentValues(size_t most) : most_(most) {}

  /// `make` runs without the lock, so two threads may each make the same value.
  template <class Make>
  std::shared_ptr<const Value> get(const Key& key, const Make& make) {
    std::unique_lock lock(mutex_);
    if (const auto place = places_.find(key); place != places_.end()) {
      recent_.splice(recent_.begin(), recent_, place->second);
      return recent_.front().second;
    }
    lock.unlock();
    auto value = std::make_shared<const Value>(make());
    lock.lock();
    if (places_.contains(key)) return value;
    places_[key] = recent_.emplace(recent_.begin(), key, value);
    if (recent_.size() > most_) {
      places_.erase(recent_.back().first);
      recent_.pop_back();
    }
    return value;
  }

 private:
  using Entries = std::list<std::pair<Key, std::shared_ptr<const Value>>>;

  size_t most_;
  std::mutex mutex_;
  Entries recent_;  ///< the latest first
  std::map<Key, typename Entries::iterator> places_;
};

}  // namespace bow
