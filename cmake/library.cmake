# libbow, and the same objects as a static library for the tests and benchmarks.

list(TRANSFORM BOW_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
list(FILTER sources EXCLUDE REGEX "^extract/modules/|/module/|/highway_timer")
target_include_directories(bow_dependencies INTERFACE ${PROJECT_BINARY_DIR}/include)

bow_embed(vocab/vocabulary_file.cpp models/builtin.bow)
set_property(SOURCE invindex/read/derived.cpp PROPERTY COMPILE_DEFINITIONS BOW_VERSION="${PROJECT_VERSION}")
# Highway compiles a kernel by including its file once for each target, so it cannot be joined to others.
foreach(source ${sources})
  file(STRINGS ${source} kernel REGEX "hwy/foreach_target.h" LIMIT_COUNT 1)
  if(kernel)
    set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
endforeach()

# These mostly wait for the disk or for the other sources, so they are optimised less, and compile sooner.
set(bookkeeping_patterns
  "base/(error|labels|option|file_jobs)" "extract/embedding/" "extract/media/(file_kind|media_file|pages|.*_pictures?)"
  "invindex/(labels|sync|write)/" "invindex/[a-z_]+[.]" "invindex/read/(commit|describe)" "search/report/"
  "search/(classify|collection|colmap|csv|distance|evaluate|evaluate_truth|export|html|json|options)[.]"
  "search/colmap/(camera|database)" "search/duplicates/(duplicates_page|move_|undo_)")
list(JOIN bookkeeping_patterns "|" bookkeeping_pattern)
set(bookkeeping_sources ${sources})
list(FILTER bookkeeping_sources INCLUDE REGEX "^(${bookkeeping_pattern})")
list(REMOVE_ITEM sources ${bookkeeping_sources})

add_library(bow_engine OBJECT ${sources})
add_library(bow_bookkeeping OBJECT ${bookkeeping_sources})
foreach(part bow_engine bow_bookkeeping)
  set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                           VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${part} PRIVATE -fno-semantic-interposition)
  target_link_libraries(${part} PRIVATE bow_dependencies)
endforeach()
target_compile_options(bow_bookkeeping PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_precompile_headers(bow_engine PRIVATE ${BOW_COMMON_HEADERS} <hwy/targets.h>
                          $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:<immintrin.h$<ANGLE-R>>)
# Where both have an instance of a template, the linker keeps the first.
set(objects $<TARGET_OBJECTS:bow_engine> $<TARGET_OBJECTS:bow_bookkeeping>)

add_library(bow_internal STATIC EXCLUDE_FROM_ALL ${objects})
target_link_libraries(bow_internal INTERFACE bow_dependencies)

add_library(bow SHARED ${objects})
add_library(bow::bow ALIAS bow)
set_target_properties(bow PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(bow PUBLIC cxx_std_20)
target_link_options(bow PRIVATE ${BOW_EXPORT_OPTIONS})
target_include_directories(bow PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
                                      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(bow PRIVATE $<BUILD_INTERFACE:bow_dependencies>)
