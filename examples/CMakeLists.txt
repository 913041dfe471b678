# Builds as part of Espalier, or on its own against an installed Espalier:
#   cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.22)
project(espalier-examples LANGUAGES CXX)

if(NOT TARGET espalier::framework)
  find_package(espalier REQUIRED COMPONENTS passes OPTIONAL_COMPONENTS tool)
endif()
enable_testing()

add_subdirectory(backend)
add_subdirectory(first-pass)
add_subdirectory(plugin)
