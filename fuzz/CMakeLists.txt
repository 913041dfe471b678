# The preset fuzz instruments the libraries too.
add_executable(espalier-fuzz Main.cpp Mutator.cpp Targets.cpp)
espalier_configure_target(espalier-fuzz)
target_include_directories(espalier-fuzz PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_include_directories(espalier-fuzz SYSTEM
  PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(espalier-fuzz PRIVATE espalier::formats espalier::passes)
target_link_options(espalier-fuzz PRIVATE -fsanitize=fuzzer)
