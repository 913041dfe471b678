# Gives one of the project's own targets its warnings and link options.
function(espalier_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wnon-virtual-dtor -Wimplicit-fallthrough
    -Wno-missing-field-initializers
    # GCC 12's optimizer sees overlaps and unset values that are not there, and
    # it takes each file of a unity build for a header.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized
      -Wno-subobject-linkage>
    -ffunction-sections -fdata-sections
    # Whatever the host's flags are: the readers catch their parsers'
    # exceptions, and a class can have RTTI only if its base in LLVM does.
    -fexceptions $<IF:$<BOOL:${LLVM_ENABLE_RTTI}>,-frtti,-fno-rtti>
    $<$<BOOL:${ESPALIER_WERROR}>:-Werror>)
  # LLVM's package lists libraries that most of Support does not need.
  target_link_options(${target} PRIVATE LINKER:--as-needed LINKER:--gc-sections)
  if(ESPALIER_PRECOMPILE_HEADERS)
    espalier_precompile_headers(${target})
  endif()
  if(CMAKE_UNITY_BUILD)
    # Deferred, since folders add their files later.
    cmake_language(EVAL CODE "cmake_language(DEFER
      DIRECTORY [[${PROJECT_SOURCE_DIR}]]
      CALL espalier_group_by_folder ${target})")
  endif()
endfunction()

# Adds the library espalier_<name>, known to users as espalier::<name>.
function(espalier_add_library name)
  add_library(espalier_${name} ${ARGN})
  add_library(espalier::${name} ALIAS espalier_${name})
  espalier_configure_target(espalier_${name})
  # Even a static library may end up in a host's shared one.
  set_target_properties(espalier_${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET default
    VISIBILITY_INLINES_HIDDEN ON
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_compile_options(espalier_${name} PRIVATE -fno-semantic-interposition
    # Folded values must not depend on the compiler or on its optimizer.
    -ffp-contract=off)
  # A host builds only those that it links.
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT ESPALIER_INSTALL)
    set_target_properties(espalier_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# The standard and LLVM headers that nearly every file needs.
function(espalier_precompile_headers target)
  target_precompile_headers(${target} PRIVATE
    <atomic> <chrono> <deque> <functional> <map> <memory> <mutex> <optional>
    <set> <string> <variant> <vector>
    <llvm/ADT/BitVector.h> <llvm/ADT/DenseMap.h> <llvm/ADT/STLExtras.h>
    <llvm/ADT/StringExtras.h> <llvm/ADT/Twine.h> <llvm/Support/Error.h>)
endfunction()

# In a unity build, compiles the files of each folder together, a few at a time.
# Most of the time of a compiler or of clang-tidy goes on the same headers.
function(espalier_group_by_folder target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(base ${target} SOURCE_DIR)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base})
    cmake_path(GET source PARENT_PATH folder)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    string(MAKE_C_IDENTIFIER ${folder} folder)
    math(EXPR seen_${folder} "${seen_${folder}} + 1")
    math(EXPR batch "${seen_${folder}} / 24")
    set_source_files_properties(${source} TARGET_DIRECTORY ${target}
      PROPERTIES UNITY_GROUP ${folder}_${batch})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()
