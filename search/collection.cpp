#include "bow/search/collection.h"

namespace bow {

std::shared_ptr<const Index> Collection::latest() {
  std::shared_ptr<const Index> outdated;  // unmapping deleted segments is slow, so it happens after the lock
  const std::lock_guard lock(opening_);
  outdated = index_;
  if (!index_ || !index_->is_current()) index_ = std::make_shared<const Index>(models_, index_.get());
  return index_;
}

UpdateReport Collection::update(const Update& update, const Monitor& monitor) {
  const std::lock_guard lock(writing_);
  return update_index(models_, update, monitor);
}

}  // namespace bow
