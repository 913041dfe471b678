target_sources(espalier-tests PRIVATE
  ${PROJECT_SOURCE_DIR}/fuzz/Targets.cpp
  ReplayTest.cpp
)
target_include_directories(espalier-tests PRIVATE ${PROJECT_SOURCE_DIR}/fuzz)
set_source_files_properties(ReplayTest.cpp TARGET_DIRECTORY espalier-tests
  PROPERTIES COMPILE_DEFINITIONS
  ESPALIER_FUZZ_INPUTS="${PROJECT_SOURCE_DIR}/fuzz/inputs")
