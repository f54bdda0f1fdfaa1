#include "bow/extract/media/pages.h"

#include <fmt/format.h>

#include <atomic>

namespace bow {

std::string for_each_page(const Pictures& pictures, const std::function<Finish(Position)>& work,
                          const FileProgress& progress, const std::function<bool()>& is_full) {
  const uint32_t pages = pictures.pages();
  if (pages == 0) {
    work({})();
    return "";
  }
  std::vector<std::pair<size_t, PhotoError>> damaged;
  std::atomic<bool> full = false;
  size_t done = 0;
  const auto read = [&](size_t i) -> Finish {
    Finish finish;
    try {
      finish = work({static_cast<uint32_t>(i + 1)});
    } catch (const UnreadablePhoto&) {
      throw;
    } catch (const PhotoError& error) {
      finish = [&damaged, i, error] { damaged.emplace_back(i + 1, error); };
    }
    return [&, i, finish = std::move(finish)] {
      if (full) return;
      finish();
      progress(static_cast<double>(i + 1), pages);
      done = i + 1;
      full = done < pages && is_full();
    };
  };
  parallel_ordered(pages, read, [&] { return full.load(); });
  if (damaged.size() == pages) throw damaged[0].second;
  if (full) return fmt::format("it has too much detail for one file, and was read up to page {}", done);
  if (damaged.empty()) return pictures.defect();
  return fmt::format("page {}{} cannot be read: {}", damaged[0].first,
                     damaged.size() > 1 ? fmt::format(" and {} more", damaged.size() - 1) : "",
                     damaged[0].second.cause().in(Interface::kLibrary));
}

}  // namespace bow
