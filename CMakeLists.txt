cmake_minimum_required(VERSION 3.25)
project(bow VERSION 0.1.0 DESCRIPTION "Bag-of-visual-words image search" LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(BOW_TESTS "Build the tests, if GoogleTest and RapidCheck are installed" ${PROJECT_IS_TOP_LEVEL})
option(BOW_BENCH "Build the benchmarks" OFF)
set(BOW_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
include(GNUInstallDirs)
include(cmake/dependencies.cmake)

# Without contraction, scalar arithmetic rounds alike on x86-64 and Arm.
add_compile_options(-Wall -Wextra -fno-math-errno -ffp-contract=off)
add_link_options(LINKER:--as-needed)
if(BOW_SANITIZE)
  add_compile_options(-fsanitize=${BOW_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${BOW_SANITIZE})
endif()

# Sources include <bow/folder/file.h>, as programs that use the installed library do.
set(BOW_FOLDERS base extract vocab invindex search)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/bow)
foreach(folder ${BOW_FOLDERS} tools tests bench)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/include/bow/${folder} SYMBOLIC)
endforeach()

# Ties a source to the files that it compiles in with BOW_EMBED. Their hash defeats compiler caches.
function(bow_embed source)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE files)
  foreach(file ${files})
    file(MD5 ${file} hash)
    string(MD5 all "${all}${hash}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set_source_files_properties(${source} PROPERTIES
    COMPILE_DEFINITIONS BOW_SOURCE_DIR="${PROJECT_SOURCE_DIR}" COMPILE_OPTIONS -frandom-seed=${all})
endfunction()

list(TRANSFORM BOW_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
add_library(bow SHARED ${sources})
bow_embed(vocab/vocabulary_file.cpp models/builtin.bow)
add_library(bow::bow ALIAS bow)
target_compile_features(bow PUBLIC cxx_std_20)
target_compile_options(bow PRIVATE -fno-semantic-interposition)
target_include_directories(bow PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
                                      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(bow PRIVATE $<BUILD_INTERFACE:bow_dependencies>)

add_subdirectory(tools)
if(BOW_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(BOW_BENCH)
  add_subdirectory(bench)
endif()
