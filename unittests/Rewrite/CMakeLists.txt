target_sources(espalier-tests PRIVATE
  CutTest.cpp
  MatchTest.cpp
  PatternPassTest.cpp
  ReplaceTest.cpp
  RuleTest.cpp
)
