# Shared by the build and the installed package, once LLVM has been found.

# Defines espalier::llvm, the one copy of LLVM Support that a process gets.
function(espalier_import_llvm use_dylib)
  if(TARGET espalier::llvm)
    return()
  endif()
  set(support LLVMSupport)
  if(use_dylib)
    set(support LLVM)
  endif()
  get_target_property(type ${support} TYPE)
  get_target_property(imported ${support} IMPORTED)

  if(imported AND type STREQUAL "STATIC_LIBRARY")
    # The same archive, less its need for z3, which would slow every start.
    get_target_property(archive ${support} LOCATION)
    get_target_property(libraries ${support} INTERFACE_LINK_LIBRARIES)
    list(FILTER libraries EXCLUDE REGEX "/libz3\\.")
    add_library(espalier::llvm STATIC IMPORTED GLOBAL)
    set_target_properties(espalier::llvm PROPERTIES IMPORTED_LOCATION "${archive}")
  else()
    set(libraries ${support})
    add_library(espalier::llvm INTERFACE IMPORTED GLOBAL)
  endif()
  set_target_properties(espalier::llvm PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${LLVM_INCLUDE_DIRS}"
    INTERFACE_LINK_LIBRARIES "${libraries}")
endfunction()

# Links every object of these archives into `target`, used or not.
function(espalier_link_whole target)
  list(JOIN ARGN "\" \"" archives)
  target_link_options(${target} PRIVATE
    "SHELL:-Wl,--whole-archive \"${archives}\" -Wl,--no-whole-archive")
endfunction()

# Sets `result` to a copy of the archive of LLVM Support without the wrappers of
# z3, zlib and zstd, or to nothing if Support is not a prebuilt archive.
function(espalier_self_contained_support result)
  set(${result} "" PARENT_SCOPE)
  get_target_property(archive espalier::llvm IMPORTED_LOCATION)
  if(NOT archive)
    return()
  endif()
  set(copy "${CMAKE_CURRENT_BINARY_DIR}/libEspalierLLVMSupport.a")
  file(COPY_FILE "${archive}" "${copy}")
  file(CHMOD "${copy}" PERMISSIONS OWNER_READ OWNER_WRITE)
  execute_process(
    COMMAND "${CMAKE_AR}" ds "${copy}" Z3Solver.cpp.o Compression.cpp.o CRC.cpp.o
    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${copy}" PARENT_SCOPE)
endfunction()
