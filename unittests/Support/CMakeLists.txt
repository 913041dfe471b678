target_sources(espalier-tests PRIVATE
  ContainersTest.cpp
  DiagnosticsTest.cpp
  OutputFileTest.cpp
)
