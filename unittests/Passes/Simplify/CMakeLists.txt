target_sources(espalier-tests PRIVATE
  FoldingTest.cpp
  FormulaTest.cpp
  RulesTest.cpp
  ShapesTest.cpp
)
