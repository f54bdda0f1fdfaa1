#pragma once

#include <string_view>

/// Compiles a file of the source tree in, and defines `std::string_view name()` to return its bytes. Use it
/// outside any namespace, and declare the dependency in CMake with bow_embed().
#define BOW_EMBED(name, path)                                                                  \
  asm(".pushsection .rodata\n" #name "_begin: .incbin \"" BOW_SOURCE_DIR "/" path "\"\n" #name \
      "_end:\n.popsection\n");                                                                 \
  extern "C" __attribute__((visibility("hidden"))) const char name##_begin[], name##_end[];    \
  static std::string_view name() { return {name##_begin, static_cast<size_t>(name##_end - name##_begin)}; }
