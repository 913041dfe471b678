target_sources(espalier-tests PRIVATE
  AnalysisManagerTest.cpp
  ParallelTest.cpp
  PassManagerTest.cpp
  PipelineTest.cpp
)
