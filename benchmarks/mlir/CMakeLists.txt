add_executable(espalier-canonicalize Canonicalize.cpp)
espalier_configure_target(espalier-canonicalize)
target_link_libraries(espalier-canonicalize PRIVATE espalier::framework)
