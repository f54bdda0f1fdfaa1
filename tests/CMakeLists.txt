find_package(GTest QUIET)
find_package(rapidcheck QUIET)
if(NOT GTest_FOUND OR NOT rapidcheck_FOUND)
  message(STATUS "GoogleTest or RapidCheck is missing, so the tests are left out; scripts/test installs them")
  return()
endif()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(bow-tests ${test_sources})
target_link_libraries(bow-tests PRIVATE bow_internal GTest::gmock_main GTest::gmock rapidcheck)
# They also stand in for a program that uses libvips itself, and call one stage of the photo module.
target_sources(bow-tests PRIVATE ../extract/modules/photo/rendering.cpp)
bow_link_packages(bow-tests PRIVATE vips-cpp)
target_compile_definitions(bow-tests PRIVATE VIPS_DISABLE_COMPAT)
target_compile_options(bow-tests PRIVATE -O1 -Wno-missing-field-initializers)
set_property(SOURCE invindex/pinned_test.cpp PROPERTY COMPILE_DEFINITIONS BOW_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
# Most of their compile time goes into the headers of GoogleTest, so the files are always joined.
set_target_properties(bow-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16 RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
include(GoogleTest)
gtest_discover_tests(bow-tests DISCOVERY_MODE PRE_TEST)

add_library(bow-faults MODULE commands/faults.cpp)
target_link_libraries(bow-faults PRIVATE ${CMAKE_DL_LIBS})

# The install test and scripts/fuzz compile these themselves. This target only shows them to clang-tidy.
add_library(bow-linted OBJECT EXCLUDE_FROM_ALL install/every_name.cpp fuzz/readers.cpp)
target_link_libraries(bow-linted PRIVATE bow_dependencies)
