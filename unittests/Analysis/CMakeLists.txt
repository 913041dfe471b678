target_sources(espalier-tests PRIVATE
  FramesTest.cpp
  ReachabilityTest.cpp
  ExecutionSubgraphTest.cpp
)
