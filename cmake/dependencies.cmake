# The libraries that bow is built on, as the one target `bow_dependencies`.

function(bow_missing what)
  message(FATAL_ERROR "bow needs ${what}. On Debian 12, this installs all that it needs:\n"
                      " sudo apt-get install ${BOW_BUILD_PACKAGES}\n")
endfunction()

file(STRINGS ${PROJECT_SOURCE_DIR}/scripts/packages.txt build_line REGEX "^build ")
list(TRANSFORM build_line REPLACE "^build +" "")
list(JOIN build_line " " BOW_BUILD_PACKAGES)

macro(bow_find package)
  find_package(${package} QUIET ${ARGN})
  if(NOT ${package}_FOUND)
    bow_missing(${package})
  endif()
endmacro()

bow_find(PkgConfig)
bow_find(Threads)
bow_find(TBB)
bow_find(fmt)
bow_find(nlohmann_json)
bow_find(CLI11)
bow_find(SQLiteCpp)
bow_find(Boost CONFIG COMPONENTS serialization)

add_library(bow_dependencies INTERFACE)
target_link_libraries(bow_dependencies INTERFACE Threads::Threads TBB::tbb fmt::fmt Boost::serialization
                                                 nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# bow_link_packages(TARGET SCOPE NAME...) links libraries by their names in pkg-config.
function(bow_link_packages target scope)
  foreach(package ${ARGN})
    pkg_check_modules(bow_${package} QUIET IMPORTED_TARGET GLOBAL ${package})
    if(NOT bow_${package}_FOUND)
      bow_missing(${package})
    endif()
    target_link_libraries(${target} ${scope} PkgConfig::bow_${package})
  endforeach()
endfunction()
bow_link_packages(bow_dependencies INTERFACE glib-2.0 lcms2 libjpeg libexif libhwy libxxhash)

# libvips loads libheif at run time, so an old one is no reason to stop.
pkg_check_modules(bow_libheif QUIET libheif)
if(bow_libheif_FOUND AND bow_libheif_VERSION VERSION_LESS 1.18)
  message(STATUS "libheif ${bow_libheif_VERSION} cannot read HEIC from iOS 18; "
                 "`scripts/install-packages build` installs one that can")
endif()

# OpenCV's own CMake files come only with all of its modules, and VLFeat has none. It sets `found`.
function(bow_link_plain target scope library header)
  find_library(BOW_${library}_LIBRARY ${library})
  find_path(BOW_${library}_INCLUDE ${header} PATH_SUFFIXES opencv4)
  if(BOW_${library}_LIBRARY AND BOW_${library}_INCLUDE)
    target_link_libraries(${target} ${scope} ${BOW_${library}_LIBRARY})
    target_include_directories(${target} SYSTEM ${scope} ${BOW_${library}_INCLUDE})
    set(found ON PARENT_SCOPE)
  else()
    set(found OFF PARENT_SCOPE)
  endif()
endfunction()
function(bow_require_opencv target scope)
  foreach(module ${ARGN})
    bow_link_plain(${target} ${scope} opencv_${module} opencv2/${module}.hpp)
    if(NOT found)
      bow_missing(libopencv_${module})
    endif()
  endforeach()
endfunction()
bow_require_opencv(bow_dependencies INTERFACE core imgproc)

# The other implementations of SIFT are left out where the system lacks them.
function(bow_optional_sift name library header)
  option(BOW_${name} "Offer the SIFT of lib${library}, if it is installed" ON)
  set(found OFF)
  if(BOW_${name})
    bow_link_plain(bow_dependencies INTERFACE ${library} ${header})
  endif()
  if(NOT found)
    message(STATUS "Building without the SIFT of lib${library}")
  endif()
  target_compile_definitions(bow_dependencies INTERFACE BOW_HAS_${name}=$<BOOL:${found}>)
endfunction()
bow_optional_sift(OPENCV_SIFT opencv_features2d opencv2/features2d.hpp)
bow_optional_sift(VLFEAT vl vl/sift.h)

# Highway: VNNI and VPOPCNTDQ on; 128-bit emulation rather than one lane as the last resort; and no target
# whose vectors have no size, since the kernels keep arrays of them.
target_compile_definitions(bow_dependencies INTERFACE HWY_WANT_AVX3_DL HWY_BROKEN_EMU128=0
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
