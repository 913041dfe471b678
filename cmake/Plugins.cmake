# Shared by the build and the installed package. See docs/plugins.md.

# espalier_add_plugin(<name> <source>...) builds <name>.so. It links neither
# Espalier nor LLVM: the program that loads it provides both.
function(espalier_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES
    PREFIX "" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_features(${name} PRIVATE cxx_std_20)
  target_include_directories(${name} SYSTEM PRIVATE
    $<TARGET_PROPERTY:espalier::framework,INTERFACE_INCLUDE_DIRECTORIES>)
endfunction()

# espalier_export_to_plugins(<program> [passes] [formats]) links the framework,
# LLVM Support and the named components into a program, and exports all of them.
function(espalier_export_to_plugins program)
  set(components framework ${ARGN})
  list(REMOVE_DUPLICATES components)
  list(TRANSFORM components PREPEND espalier:: OUTPUT_VARIABLE libraries)
  target_link_libraries(${program} PRIVATE ${libraries})
  set_target_properties(${program} PROPERTIES ENABLE_EXPORTS ON)

  list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>"
    OUTPUT_VARIABLE files)
  get_target_property(type espalier::framework TYPE)
  if(type STREQUAL "STATIC_LIBRARY")
    espalier_self_contained_support(support)
    espalier_link_whole(${program} ${files} ${support})
  else()
    list(JOIN files "\" \"" files)
    target_link_options(${program} PRIVATE
      "SHELL:-Wl,--push-state,--no-as-needed \"${files}\" -Wl,--pop-state")
  endif()
endfunction()
