#pragma once

#include "bow/base/monitor.h"
#include "bow/base/parallel.h"

namespace bow {

/// Tells how far one long file has been read. It throws Interrupted once the work is cancelled.
using FileProgress = std::function<void(double done, double total)>;

/// parallel_ordered, for jobs that each read the file `path_of(i)`. The monitor gets the progress of the job
/// that the others wait for. A job that is interrupted is left out.
void for_each_file(size_t count, const std::function<std::string(size_t)>& path_of,
                   const std::function<Finish(size_t, const FileProgress&)>& work, const Monitor& monitor);

}  // namespace bow
