target_link_libraries(espalier-tests PRIVATE espalier::inspect)
target_sources(espalier-tests PRIVATE
  DiffTest.cpp
  DrawTest.cpp
  FindTest.cpp
  SummaryTest.cpp
  WhyTest.cpp
)
