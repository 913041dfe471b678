target_sources(espalier-tests PRIVATE
  CutTest.cpp
  MatchTest.cpp
  PatternPassTest.cpp
  PinInputsTest.cpp
  ReplaceTest.cpp
  RuleTest.cpp
)
