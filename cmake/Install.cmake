# What `cmake --install` copies: the components "runtime" and "development".

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/espalier)

# Each target has its own export file, so that it can be loaded alone.
function(espalier_install_target target name)
  if(NOT TARGET ${target})
    return()
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT espalier-${name}
    RUNTIME COMPONENT runtime
    LIBRARY COMPONENT ${ARGN} NAMELINK_COMPONENT development
    ARCHIVE COMPONENT development
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT espalier-${name} NAMESPACE espalier::
    DESTINATION ${package_dir} COMPONENT development)
endfunction()

espalier_install_target(espalier_framework framework runtime)
espalier_install_target(espalier_passes passes runtime)
espalier_install_target(espalier_formats formats runtime)
espalier_install_target(espalier_inspect inspect runtime)
espalier_install_target(espalier_testing testing development)
espalier_install_target(espalier tool runtime)

set(espalier_shared OFF)
if(BUILD_SHARED_LIBS)
  set(espalier_shared ON)
  # The installed files find each other wherever the prefix is moved.
  file(RELATIVE_PATH bin_to_lib
    ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  foreach(target espalier_passes espalier_formats espalier_inspect espalier)
    if(TARGET ${target})
      set_property(TARGET ${target} APPEND PROPERTY
        INSTALL_RPATH $ORIGIN $ORIGIN/${bin_to_lib})
    endif()
  endforeach()
endif()

install(DIRECTORY include/espalier ${PROJECT_BINARY_DIR}/include/espalier
  TYPE INCLUDE COMPONENT development)
install(DIRECTORY docs/ TYPE DOC COMPONENT runtime OPTIONAL)
if(TARGET espalier)
  install(FILES tools/espalier/completion.bash RENAME espalier
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
    COMPONENT runtime)
endif()

configure_file(cmake/espalierConfig.cmake.in package/espalierConfig.cmake @ONLY)
write_basic_package_version_file(package/espalierConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/package/espalierConfig.cmake
  ${PROJECT_BINARY_DIR}/package/espalierConfigVersion.cmake
  cmake/LLVMSupport.cmake
  cmake/Plugins.cmake
  DESTINATION ${package_dir} COMPONENT development)
