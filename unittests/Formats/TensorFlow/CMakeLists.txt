target_sources(espalier-tests PRIVATE
  AttributesTest.cpp
  FunctionTest.cpp
  GraphDefTest.cpp
  SemanticsTest.cpp
)
