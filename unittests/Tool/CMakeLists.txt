add_dependencies(espalier-tests espalier)
target_compile_definitions(espalier-tests PRIVATE
  ESPALIER_TOOL_PATH="$<TARGET_FILE:espalier>")
target_sources(espalier-tests PRIVATE
  CommandLineTest.cpp
  DebuggingTest.cpp
  OptTest.cpp
  ToolTest.cpp
)
