#pragma once

#include "bow/base/io/paths.h"

namespace bow {

/// Moves a file, also to another drive, and never overwrites one. At every moment one of the two paths has
/// all its bytes, and after a kill both may. Its times, permissions and extended attributes go with it.
/// Throws Error.
void move_file(const fs::path& from, const fs::path& to);

/// Whether anything has that path, even a link that leads nowhere.
bool is_taken(const fs::path& path);

/// The same for all paths that lead to one file, and zeros for one that leads nowhere.
std::pair<uint64_t, uint64_t> device_and_inode(const fs::path& path);

/// What a move to `to` leaves if it is killed while it copies.
fs::path unfinished_move(const fs::path& to);

/// Throws Error if one cannot be read.
bool have_same_bytes(const fs::path& a, const fs::path& b);

}  // namespace bow
