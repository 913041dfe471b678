target_sources(espalier-tests PRIVATE
  ExecutionSubgraphTest.cpp
  FramesTest.cpp
  ReachabilityTest.cpp
)
