add_dependencies(espalier-tests espalier)
target_compile_definitions(espalier-tests PRIVATE
  ESPALIER_TOOL_PATH="$<TARGET_FILE:espalier>"
  ESPALIER_COMPLETION_PATH="${PROJECT_SOURCE_DIR}/tools/espalier/completion.bash")
target_sources(espalier-tests PRIVATE
  CommandLineTest.cpp
  DebuggingTest.cpp
  InspectingTest.cpp
  MannersTest.cpp
  OptTest.cpp
  ToolTest.cpp
)
