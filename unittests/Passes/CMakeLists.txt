target_sources(espalier-tests PRIVATE
  PruneTest.cpp
)
