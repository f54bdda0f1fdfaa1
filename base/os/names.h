#pragma once

// What this system calls the files that bow opens by name.

namespace bow {

/// A link to the file of the running program.
constexpr const char* kOwnProgram = "/proc/self/exe";

constexpr const char* kModuleSuffix = ".so";
constexpr const char* kHeifLibrary = "libheif.so.1";
constexpr const char* kOnnxRuntimeLibrary = "libonnxruntime.so";

}  // namespace bow
