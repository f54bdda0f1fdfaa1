# The modules that libbow loads when it needs one. They lie in a folder beside it.

set(BOW_MODULE_FOLDER bow-${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

add_library(bow_module_base STATIC base/error.cpp base/support/wording.cpp extract/formats/picture_format.cpp
                                   extract/formats/refusal.cpp)
set_target_properties(bow_module_base PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(bow_module_base PUBLIC ${PROJECT_BINARY_DIR}/include)
target_link_libraries(bow_module_base PUBLIC fmt::fmt ${CMAKE_DL_LIBS})
target_compile_options(bow_module_base PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)

# The sources lie in that folder. The further arguments name libraries as pkg-config does.
function(bow_module name folder)
  file(GLOB module_sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(bow_${name} MODULE ${module_sources})
  set_target_properties(bow_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name} CXX_VISIBILITY_PRESET hidden
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${BOW_MODULE_FOLDER})
  target_link_libraries(bow_${name} PRIVATE bow_module_base)
  target_compile_options(bow_${name} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O2>)
  bow_link_packages(bow_${name} PRIVATE ${ARGN})
  add_dependencies(bow bow_${name})
  add_dependencies(bow_internal bow_${name})
endfunction()
bow_module(photo extract/modules/photo vips-cpp gmodule-no-export-2.0 libtiff-4)
target_compile_definitions(bow_photo PRIVATE VIPS_DISABLE_COMPAT BOW_VIPS_LIBRARIES="${bow_vips-cpp_LIBDIR}")
bow_module(video extract/modules/video libavformat libavcodec libavutil libswscale)
bow_module(raw extract/modules/raw libraw_r)
if(BOW_PDFIUM)
  bow_module(pdf extract/modules/pdfium)
  target_link_libraries(bow_pdf PRIVATE ${BOW_PDFIUM})
else()
  bow_module(pdf extract/modules/poppler poppler)
endif()
bow_module(colmap search/colmap/module)
target_link_libraries(bow_colmap PRIVATE SQLiteCpp)
bow_require_opencv(bow_colmap PRIVATE core calib3d)

function(bow_install_modules library_folder)
  install(TARGETS bow_colmap bow_photo bow_video bow_pdf bow_raw DESTINATION ${library_folder}/${BOW_MODULE_FOLDER})
endfunction()

# A program that links the library statically finds them in the build folder.
foreach(library bow bow_internal)
  target_sources(${library} PRIVATE extract/modules/module.cpp)
endforeach()
set_target_properties(bow PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_compile_definitions(bow PRIVATE BOW_MODULE_FOLDER="${BOW_MODULE_FOLDER}")
target_compile_definitions(bow_internal PRIVATE BOW_MODULE_FOLDER="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${BOW_MODULE_FOLDER}")
target_link_libraries(bow_internal PRIVATE bow_dependencies)
