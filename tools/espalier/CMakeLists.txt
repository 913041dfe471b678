add_executable(espalier
  Analyze.cpp
  Arguments.cpp
  Command.cpp
  Main.cpp
  ModelJob.cpp
  Opt.cpp
  Passes.cpp
)
espalier_configure_target(espalier)
target_link_libraries(espalier
  PRIVATE espalier::formats espalier::passes fmt::fmt)
