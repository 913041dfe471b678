target_sources(espalier-tests PRIVATE
  InterfaceTest.cpp
  JsonTest.cpp
  WeightsTest.cpp
)
