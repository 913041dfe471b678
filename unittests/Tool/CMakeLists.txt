add_library(fault-injector MODULE FaultInjector.cpp)
target_compile_features(fault-injector PRIVATE cxx_std_20)
# It is loaded before any sanitizer has started.
target_compile_options(fault-injector PRIVATE -fno-sanitize=all)
target_link_libraries(fault-injector PRIVATE ${CMAKE_DL_LIBS})

add_dependencies(espalier-tests espalier fault-injector)
target_compile_definitions(espalier-tests PRIVATE
  ESPALIER_TOOL_PATH="$<TARGET_FILE:espalier>"
  ESPALIER_COMPLETION_PATH="${PROJECT_SOURCE_DIR}/tools/espalier/completion.bash")
target_sources(espalier-tests PRIVATE
  CommandLineTest.cpp
  DebuggingTest.cpp
  InspectingTest.cpp
  MannersTest.cpp
  OptTest.cpp
  RepeatabilityTest.cpp
  SaveFaultTest.cpp
  ToolTest.cpp
)
set_property(SOURCE SaveFaultTest.cpp TARGET_DIRECTORY espalier-tests PROPERTY
  COMPILE_DEFINITIONS
    ESPALIER_FAULT_INJECTOR_PATH="$<TARGET_FILE:fault-injector>")
