add_executable(espalier
  Analyze.cpp
  Arguments.cpp
  Console.cpp
  Diff.cpp
  Draw.cpp
  Find.cpp
  Info.cpp
  Main.cpp
  ModelJob.cpp
  Opt.cpp
  Passes.cpp
  PipelineJob.cpp
  Signals.cpp
  Why.cpp
)
espalier_configure_target(espalier)
add_executable(espalier::tool ALIAS espalier)
espalier_export_to_plugins(espalier formats passes)
target_link_libraries(espalier PRIVATE espalier::inspect fmt::fmt)
# A plugin may bring another protobuf, which must not bind to the tool's.
target_link_options(espalier PRIVATE LINKER:--exclude-libs=libprotobuf.a)
