target_sources(espalier-tests PRIVATE
  AnchorTest.cpp
  EditTest.cpp
  GraphLoaderTest.cpp
  GraphTest.cpp
  InterfaceTest.cpp
  NestingTest.cpp
  RandomEditTest.cpp
  TextTest.cpp
  ValuesTest.cpp
  VerifierTest.cpp
)
