add_executable(espalier
  Analyze.cpp
  Arguments.cpp
  Command.cpp
  Main.cpp
  ModelJob.cpp
  Opt.cpp
  Passes.cpp
  PipelineJob.cpp
)
espalier_configure_target(espalier)
add_executable(espalier::tool ALIAS espalier)
espalier_export_to_plugins(espalier formats passes)
target_link_libraries(espalier PRIVATE fmt::fmt)
# A plugin may bring another protobuf, which must not bind to the tool's.
target_link_options(espalier PRIVATE LINKER:--exclude-libs=libprotobuf.a)
