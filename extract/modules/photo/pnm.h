#pragma once

#include <string_view>
#include <vips/vips8>

namespace bow {

/// Opens a PBM, PGM or PPM file, plain or raw, as 8 or 16 bits in which its maximum is white. Rows are read
/// from `bytes` as they are asked for. Throws PhotoError.
///
/// The loader of libvips ignores the maximum, and misreads comments in a row and plain bits without spaces.
vips::VImage open_pnm(std::string_view bytes);

}  // namespace bow
