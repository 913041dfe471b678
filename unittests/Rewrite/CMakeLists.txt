target_sources(espalier-tests PRIVATE
  MatchTest.cpp
  PatternPassTest.cpp
  ReplaceTest.cpp
  RuleTest.cpp
)
