espalier_add_plugin(probe-plugin ProbePlugin.cpp)
espalier_add_plugin(unresolved-plugin UnresolvedPlugin.cpp)
add_dependencies(espalier-tests probe-plugin unresolved-plugin)

target_compile_definitions(espalier-tests PRIVATE
  ESPALIER_PLUGIN_FOLDER="$<TARGET_FILE_DIR:probe-plugin>")
target_sources(espalier-tests PRIVATE
  OpDefinitionTest.cpp
  PluginTest.cpp
)
