# A host project that has one of these already keeps its own.

if(NOT TARGET LLVMSupport)
  find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-19)
endif()
# LLVM's version file accepts only an exact request, so the range is ours.
if(LLVM_VERSION_MAJOR LESS 14)
  message(FATAL_ERROR "Espalier needs LLVM 14 or later, not ${LLVM_VERSION}")
endif()
espalier_import_llvm(${ESPALIER_LINK_LLVM_DYLIB})

if(NOT TARGET fmt::fmt)
  find_package(fmt REQUIRED)
endif()

if(ESPALIER_BUILD_FORMATS)
  find_path(PROTOZERO_INCLUDE_DIR protozero/varint.hpp REQUIRED)
  if(NOT TARGET simdjson::simdjson)
    find_package(simdjson REQUIRED)
  endif()
endif()

# A host that has a protobuf of its own shares it.
if(ESPALIER_BUILD_FORMATS AND ESPALIER_PROTOBUF_TEXT
   AND NOT TARGET protobuf::libprotobuf)
  # Only protobuf's own package knows which parts of Abseil it needs.
  find_package(Protobuf CONFIG QUIET)
  if(NOT Protobuf_FOUND)
    # Loading the shared library would slow every start of the tool.
    if(PROJECT_IS_TOP_LEVEL AND NOT BUILD_SHARED_LIBS)
      find_library(Protobuf_LIBRARY NAMES libprotobuf.a protobuf)
    endif()
    find_package(Protobuf REQUIRED)
  endif()
endif()
