target_sources(espalier-tests PRIVATE
  TestingTest.cpp
)
