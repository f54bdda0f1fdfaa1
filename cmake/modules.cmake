# The decoders that libbow loads when a file needs one. They lie in a folder beside it.

set(BOW_MODULE_FOLDER bow-${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

add_library(bow_module_errors OBJECT base/error.cpp base/support/wording.cpp)
set_target_properties(bow_module_errors PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(bow_module_errors PUBLIC ${PROJECT_BINARY_DIR}/include)
target_link_libraries(bow_module_errors PUBLIC fmt::fmt)

# The further arguments name its libraries as pkg-config does.
function(bow_module name)
  pkg_check_modules(bow_${name} QUIET IMPORTED_TARGET ${ARGN})
  if(NOT bow_${name}_FOUND)
    bow_missing("${ARGN}")
  endif()
  file(GLOB module_sources CONFIGURE_DEPENDS extract/modules/${name}/*.cpp)
  add_library(bow_${name} MODULE ${module_sources})
  set_target_properties(bow_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name} CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${BOW_MODULE_FOLDER})
  target_link_libraries(bow_${name} PRIVATE bow_module_errors PkgConfig::bow_${name})
  add_dependencies(bow bow_${name})
  add_dependencies(bow_internal bow_${name})
endfunction()
bow_module(video libavformat libavcodec libavutil libswscale)
bow_module(pdf poppler)
bow_module(raw libraw_r)

function(bow_install_modules library_folder)
  install(TARGETS bow_video bow_pdf bow_raw DESTINATION ${library_folder}/${BOW_MODULE_FOLDER})
endfunction()

# A program that links the library statically finds them in the build folder.
foreach(library bow bow_internal)
  target_sources(${library} PRIVATE extract/modules/module.cpp)
endforeach()
set_target_properties(bow PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_compile_definitions(bow PRIVATE BOW_MODULE_FOLDER="${BOW_MODULE_FOLDER}")
target_compile_definitions(bow_internal PRIVATE BOW_MODULE_FOLDER="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${BOW_MODULE_FOLDER}")
target_link_libraries(bow_internal PRIVATE bow_dependencies)
