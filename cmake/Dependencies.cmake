# LLVM's version file accepts only an exact request, so the range is ours.
if(NOT TARGET LLVMSupport)
  find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-19)
  if(LLVM_VERSION_MAJOR LESS 14)
    message(FATAL_ERROR "Espalier needs LLVM 14 or later, not ${LLVM_VERSION}")
  endif()
endif()
find_package(fmt REQUIRED)

if(ESPALIER_BUILD_FORMATS)
  find_path(PROTOZERO_INCLUDE_DIR protozero/varint.hpp REQUIRED)
endif()
