target_sources(espalier-tests PRIVATE
  ParallelTest.cpp
)
