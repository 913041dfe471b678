/// \file
/// The fixture for tests of shapes and rules, whose graphs read best as nested
/// expressions:
///
///     x: float32[n,4]; t = Relu(x); Reshape(t, [0,2,2]){allowzero=0}, t
///
/// That is an input, a named value, and two outputs. `[1,2]` and `3` are of the
/// op set's index type, `0.5` is a float32, and other constants are as in the
/// text form. `->3` gives a node three outputs, of which `:1` is the second.

#ifndef ESPALIER_UNITTESTS_PASSES_SIMPLIFY_FORMULATEST_H
#define ESPALIER_UNITTESTS_PASSES_SIMPLIFY_FORMULATEST_H

#include "BuiltinPassTest.h"

namespace espalier {

class FormulaTest : public BuiltinPassTest {
protected:
  void use(StringRef name, int64_t version) { ops = *findOpSet(name, version); }

  std::unique_ptr<Graph> build(StringRef program) const;
  /// The outputs, as expressions. Attributes that hold types are left out.
  static std::string spell(const Graph &graph);

  /// Also checks that a second run changes nothing.
  std::string simplified(StringRef program, StringRef pipeline = "default");
  /// Each case is a program, which follows `inputs`, and what it simplifies to.
  void expectResults(StringRef inputs,
                     ArrayRef<std::pair<StringRef, StringRef>> cases);
  ::testing::AssertionResult stays(StringRef program);
  /// The type, and any elements, that are inferred for the first output.
  std::string inferred(StringRef program) const;

  OpSet ops = *findOpSet("onnx", 18);
};

} // namespace espalier

#endif // ESPALIER_UNITTESTS_PASSES_SIMPLIFY_FORMULATEST_H
