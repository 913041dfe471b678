target_sources(espalier-tests PRIVATE
  BindingTest.cpp
  ExternalDataTest.cpp
  ReaderTest.cpp
  SemanticsTest.cpp
  WriterTest.cpp
)
