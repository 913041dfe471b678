# `cpack` makes two packages, so that the tool installs without LLVM's headers.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Espalier maintainers" CACHE STRING
  "The Maintainer field of the Debian packages")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME espalier)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS graphviz)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION
  "Cuts, prunes and simplifies models from the command line.")

set(depends "espalier (= ${PROJECT_VERSION})" llvm-${LLVM_VERSION_MAJOR}-dev
  libzstd-dev zlib1g-dev)
if(NOT BUILD_SHARED_LIBS)
  list(APPEND depends libfmt-dev)
  if(ESPALIER_BUILD_FORMATS)
    list(APPEND depends libsimdjson-dev)
  endif()
  if(ESPALIER_BUILD_FORMATS AND ESPALIER_PROTOBUF_TEXT)
    list(APPEND depends libprotobuf-dev)
  endif()
endif()
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libespalier-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
list(JOIN depends ", " CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SUGGESTS libgtest-dev)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION
  "Headers, libraries and the CMake package, for passes, plugins and backends.")

# The packages carry the notices of the code that is compiled into them.
install(FILES cmake/copyright TYPE DOC COMPONENT runtime)
install(FILES cmake/copyright COMPONENT development
  DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/libespalier-dev)
foreach(package llvm-${LLVM_VERSION_MAJOR}-dev libfmt-dev libprotobuf-dev
                libprotozero-dev libsimdjson-dev)
  install(FILES /usr/share/doc/${package}/copyright RENAME copyright.${package}
    TYPE DOC COMPONENT runtime OPTIONAL)
endforeach()

include(CPack)
