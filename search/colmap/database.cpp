#include "bow/search/colmap/database.h"

#include <fcntl.h>

#include "bow/base/io/bytes.h"
#include "bow/base/io/files.h"
#include "bow/base/support/wording.h"
#include "bow/extract/modules/module.h"
#include "bow/search/colmap/module.h"

namespace bow::colmap {
namespace {

/// The header is read without SQLite, which may change a database that it merely opens.
void require_own(const fs::path& file) {
  if (!fs::exists(file)) return;
  constexpr size_t kIdOffset = 68;
  const uint32_t id = __builtin_bswap32(kApplicationId);
  std::string header;
  if (fs::is_regular_file(file)) {
    File(file, O_RDONLY).read_up_to(header, kIdOffset + sizeof id);
    if (header.empty() || (header.size() > kIdOffset && header.substr(kIdOffset) == bytes_of_value(id)))
      return;
  }
  throw Error(fmt::format("{} is not a database that bow wrote, and is left as it is", file.string()),
              worded("give --database another name"));
}

}  // namespace

std::unique_ptr<Database> open_database(const fs::path& file, const std::string& settings) {
  require_own(file);
  // To SQLite, some relative names are addresses or mean a database in memory.
  const fs::path path = absolute_path(file);
  make_folder(path.parent_path());
  return load_module<ColmapModule>().open_database(path, file, settings);
}

}  // namespace bow::colmap
