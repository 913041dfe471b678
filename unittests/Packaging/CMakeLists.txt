# A project of its own that embeds Espalier. .ci/packaging copies it out of the
# checkout, with examples/ inside it, and builds it in each way.
cmake_minimum_required(VERSION 3.22)
project(host LANGUAGES C CXX)
enable_testing()

# What the host has before it meets Espalier.
find_package(LLVM REQUIRED CONFIG)
find_package(Protobuf REQUIRED)

function(describe_flags result)
  set(flags "${CMAKE_CXX_FLAGS};${CMAKE_CXX_STANDARD};${CMAKE_BUILD_TYPE}")
  foreach(property COMPILE_OPTIONS COMPILE_DEFINITIONS INCLUDE_DIRECTORIES
                   LINK_OPTIONS)
    get_directory_property(value ${property})
    list(APPEND flags "${value}")
  endforeach()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

describe_flags(before)
if(ESPALIER_URL)
  include(FetchContent)
  FetchContent_Declare(espalier GIT_REPOSITORY ${ESPALIER_URL} GIT_TAG main)
  set(ESPALIER_BUILD_TEST_HELPERS ON)
  FetchContent_MakeAvailable(espalier)
  if(TARGET espalier-tests OR TARGET espalier-benchmarks
     OR (TARGET espalier::tool AND NOT ESPALIER_BUILD_TOOLS))
    message(FATAL_ERROR "Espalier builds what the host did not ask for")
  endif()
else()
  find_package(espalier REQUIRED COMPONENTS passes formats testing tool)
endif()
describe_flags(after)
if(NOT before STREQUAL after)
  message(FATAL_ERROR "Espalier changed the host's flags to ${after}")
endif()

add_library(messages STATIC Onnx.proto TensorFlow.proto)
protobuf_generate(TARGET messages)
set_target_properties(messages PROPERTIES
  POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
target_include_directories(messages PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(messages PUBLIC protobuf::libprotobuf)

find_package(GTest REQUIRED)
add_executable(host HostTest.cpp)
target_link_libraries(host PRIVATE
  LLVMSupport messages espalier::testing GTest::gtest_main)
espalier_export_to_plugins(host passes formats)
target_compile_definitions(host PRIVATE PLUGIN="$<TARGET_FILE:npu>")
add_dependencies(host npu)
add_test(NAME host COMMAND host)

if(TARGET espalier::tool)
  espalier_add_plugin(protobuf-plugin ProtobufPlugin.cpp)
  target_link_libraries(protobuf-plugin PRIVATE messages)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/in.pbtxt "node { name: 'a' op: 'NoOp' }")
  add_test(NAME protobuf-plugin COMMAND espalier::tool opt in.pbtxt -o out.pbtxt
    --load-plugin protobuf-plugin.so --passes use-protobuf)
endif()

add_executable(smallest Smallest.cpp)
target_link_libraries(smallest PRIVATE espalier::passes)
target_link_options(smallest PRIVATE LINKER:--gc-sections)
add_test(NAME smallest COMMAND smallest)

add_subdirectory(examples)
