target_sources(espalier-tests PRIVATE
  ExternalDataTest.cpp
  ReaderTest.cpp
  SemanticsTest.cpp
  WriterTest.cpp
)
