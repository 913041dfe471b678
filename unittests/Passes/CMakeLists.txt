target_sources(espalier-tests PRIVATE
  DeepGraphTest.cpp
  FixupSourceSinkTest.cpp
  FramesTest.cpp
  PruneTest.cpp
  RandomGraphTest.cpp
  RequireOutputsTest.cpp
  UselessControlOutRemoveTest.cpp
)
