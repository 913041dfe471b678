find_package(GTest REQUIRED)
include(GoogleTest)

# One program, as linking is what takes the time. Each folder adds its files.
add_executable(espalier-tests TestFolder.cpp)
espalier_configure_target(espalier-tests)
# Optimizing the tests themselves would take longer than all else in the build.
target_compile_options(espalier-tests PRIVATE -O0)
target_include_directories(espalier-tests PRIVATE .)
target_link_libraries(espalier-tests PRIVATE
  espalier::passes espalier::testing GTest::gtest_main)
if(ESPALIER_PRECOMPILE_HEADERS)
  target_precompile_headers(espalier-tests PRIVATE <gtest/gtest.h>
    <espalier/Testing/Testing.h>)
endif()
gtest_discover_tests(espalier-tests DISCOVERY_MODE PRE_TEST)

# The other tests use the formats' op sets. These are all that the preset tsan
# builds.
if(NOT ESPALIER_BUILD_FORMATS)
  target_sources(espalier-tests PRIVATE Pass/ParallelTest.cpp)
  return()
endif()

target_link_libraries(espalier-tests PRIVATE espalier::formats)
add_subdirectory(Analysis)
add_subdirectory(Formats)
add_subdirectory(Fuzz)
add_subdirectory(IR)
add_subdirectory(Inspect)
add_subdirectory(Instrumentation)
add_subdirectory(Pass)
add_subdirectory(Passes)
add_subdirectory(Rewrite)
add_subdirectory(Support)
add_subdirectory(Testing)
if(ESPALIER_BUILD_TOOLS)
  add_subdirectory(Tool)
  add_subdirectory(Plugins)
endif()

find_package(Python3 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME docs.snippets
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/utils/check_snippets.py)
endif()
