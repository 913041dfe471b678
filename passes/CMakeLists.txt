espalier_add_library(passes
  Builtins.cpp
  ExecutionSubgraph.cpp
  FixupSourceSink.cpp
  Frames.cpp
  Prune.cpp
  RequireOutputs.cpp
  UselessControlOutRemove.cpp
)
target_link_libraries(espalier_passes PUBLIC espalier::framework)
