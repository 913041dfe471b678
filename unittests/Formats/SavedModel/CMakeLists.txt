target_sources(espalier-tests PRIVATE
  SavedModelTest.cpp
)
