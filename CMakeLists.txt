cmake_minimum_required(VERSION 3.22)
# LLVM's package needs C to look for its own dependencies.
project(espalier VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A pass-based optimizer for compute graphs")

option(ESPALIER_BUILD_FORMATS "Build the model formats" ON)
option(ESPALIER_BUILD_TOOLS "Build the command line" ${PROJECT_IS_TOP_LEVEL})
option(ESPALIER_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(ESPALIER_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(ESPALIER_WERROR "Treat warnings as errors" OFF)
option(ESPALIER_PRECOMPILE_HEADERS "Precompile the headers of dependencies" OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
configure_file(cmake/Version.h.in include/espalier/Version.h)

add_subdirectory(lib)
add_subdirectory(passes)
if(ESPALIER_BUILD_TOOLS)
  add_subdirectory(tools/espalier)
endif()
if(ESPALIER_BUILD_TESTS)
  enable_testing()
  add_subdirectory(unittests)
endif()
if(ESPALIER_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
