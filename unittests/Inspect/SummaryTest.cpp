#include "Inspect/InspectTest.h"

#include "espalier/Inspect/Summary.h"

using namespace espalier;

namespace {

class SummaryTest : public InspectTest {
protected:
  Summary summarize(const std::string &text,
                    const SummaryOptions &options = {}) {
    model.emplace(parse(text));
    return Summary::compute(*model, options);
  }
  static std::string textOf(const Summary &summary) {
    return printed([&](raw_ostream &os) { summary.print(os); });
  }

  std::optional<Model> model;
  std::string training = R"(
    opset tensorflow 2000
    x = Placeholder()
    keep = Placeholder()
    truth = Placeholder()
    w = VarHandleOp() {dtype = float32, shape = shape[4,3]}
    w/read = ReadVariableOp(w)
    w/spare = ReadVariableOp(w)
    dropped = Mul(x, keep)
    product = MatMul(dropped, w/read)
    guess = Sigmoid(product)
    error = Sub(guess, truth)
    loss = Square(error)
    shown = ScalarSummary(_, loss)
    accuracy = Equal(guess, truth)
    opt/gradients/w = MatMul(x, error)
    opt/gradients/unused = Neg(error)
    apply = ResourceApplyGradientDescent(w, _, opt/gradients/w)
    step = NoOp(^apply)
    check = Assert(x)
    zero = Const() {value = float32[](0)}
    assign = AssignVariableOp(w, zero)
    init = NoOp(^assign)
    write = SaveV2(_, _, _, w/read)
    written = Identity(zero, ^write)
    load = RestoreV2()
    restore/w = AssignVariableOp(w, load)
    restore = NoOp(^restore/w)
  )";
};

} // namespace

TEST_F(SummaryTest, TellsTheEndsOfATrainingGraphApart) {
  Summary summary = summarize(training);
  const Ends &ends = summary.ends.value();
  EXPECT_EQ(labels(ends[Purpose::Prediction]), "guess");
  EXPECT_EQ(labels(ends[Purpose::Loss]), "accuracy");
  EXPECT_EQ(labels(ends[Purpose::Training]), "step");
  EXPECT_EQ(labels(ends[Purpose::Gradients]), "opt/gradients/unused");
  EXPECT_EQ(labels(ends[Purpose::Summaries]), "shown");
  EXPECT_EQ(labels(ends[Purpose::Saving]), "written restore");
  EXPECT_EQ(labels(ends[Purpose::Checks]), "check");
  EXPECT_EQ(labels(ends[Purpose::State]), "w/spare init");
  EXPECT_EQ(summary.numDead, 19U);
  EXPECT_EQ(summary.suggestions.back().command,
            "espalier opt MODEL -o MODEL-opt --fetch guess --target restore");
}

TEST_F(SummaryTest, PrefersAPredictionThatNothingReads) {
  Summary summary = summarize(training + "best = Round(guess)");
  EXPECT_EQ(labels(summary.ends.value()[Purpose::Prediction]), "best");
}

TEST_F(SummaryTest, NoPredictionLiesInALoop) {
  Summary summary = summarize(R"(
    x = Data()
    enter = Enter(x) {frame_name = "loop"}
    spare = Neg(enter)
    exit = Exit(enter)
    y = Neg(exit)
  )");
  EXPECT_EQ(labels(summary.ends.value()[Purpose::Prediction]), "y");
}

TEST_F(SummaryTest, QuotesNamesInCommands) {
  Summary summary = summarize(R"esp(
    x = Data()
    "it's $(x)" = Neg(x)
    "--y\n" = Neg(x)
  )esp",
                              {.path = "-my model.esp", .namesFormat = true});
  EXPECT_EQ(
      summary.suggestions.back().command,
      R"sh(espalier opt './-my model.esp' --format text -o './-my model-opt.esp' )sh"
      R"sh(--fetch 'it'\''s $(x)' --fetch='--y'$'\x0a''')sh");
}

TEST_F(SummaryTest, CommandsHoldOnlyPrintableText) {
  // A stray byte, a terminal's one-character escape, and a letter.
  Summary summary =
      summarize("x = Data() y = Neg(x)", {.path = "\xff\xc2\x9bé"});
  EXPECT_TRUE(has(summary.suggestions.back().command,
                  {R"sh(opt ''$'\xff'''$'\xc2'''$'\x9b''é' -o)sh"}));
}

TEST_F(SummaryTest, FollowsEdgesAgainstTheOrderOfNodes) {
  EXPECT_TRUE(has(textOf(summarize(R"(
    a/last = Neg(a/middle)
    a/first = Neg(x)
    x = Data()
    a/middle = Neg(a/first)
    y = Neg(a/last)
    out = NetOutput(y)
  )")),
                  {"  a (3)  a/last\n"}));
}

TEST_F(SummaryTest, CountsInAllGraphs) {
  Summary summary = summarize(R"(
    x = Data()
    idle = Data()
    small = Const() {value = int8[2](1, 2)}
    y = If(x, small) body then { used = Call() {f = @f}  junk = Neg(used)
                                 out = NetOutput(used) }
    dead = Call() {f = @g}
    out = NetOutput(y)
    function f { big = Const() {value = float32[1000](0)}  out = NetOutput(big) }
    function g { mid = Const() {value = float64[2](0)}  out = NetOutput(mid) }
  )",
                              {.limit = 2});
  EXPECT_EQ(summary.numDead, 4U);
  EXPECT_TRUE(has(
      printed([&](raw_ostream &os) { summary.printJson(os); }),
      {R"("functions": 2, "bodies": 1)", R"("Const": 3, "Call": 2, "Data": 2)",
       R"("weights": {"count": 3, "bytes": 4018, "largest": [)"
       R"({"name": "big@f", "type": "float32[1000]", "bytes": 4000}, )"
       R"({"name": "mid@g", "type": "float64[2]", "bytes": 16}]})",
       R"("ends": null)", R"("tfjs": null)"}));
}

TEST_F(SummaryTest, ListsWhatLeavesEachScope) {
  std::string text = "x = Data()  net/stem/k = Const()  net/stem/n0 = Neg(x)\n";
  for (int index = 1; index < 10; ++index)
    text += "net/stem/n" + std::to_string(index) + " = Neg(net/stem/n" +
            std::to_string(index - 1) + ")\n";
  text += "net/stems/n0 = Add(net/stem/n9, net/stem/n4, net/stem/k)\n";
  for (int index = 1; index < 9; ++index)
    text += "net/stems/n" + std::to_string(index) + " = Neg(net/stems/n" +
            std::to_string(index - 1) + ")\n";
  EXPECT_TRUE(has(textOf(summarize(text + "out = NetOutput(net/stems/n8)")),
                  {"  net/stem (10)  net/stem/n4\n"
                   "                 net/stem/n9\n"
                   "  net/stems (9)  net/stems/n8\n",
                   "--fetch net/stems/n8"}));
}

TEST_F(SummaryTest, DescribesFrames) {
  EXPECT_TRUE(has(textOf(summarize(R"(
    x = Data()
    a = Enter(x) {frame_name = "outer"}
    b = Enter(a) {frame_name = "inner"}
    c = Exit(b)
    d = Exit(c)
  )")),
                  {"Frames: 1 loop, and 1 nested\n  outer  4 nodes\n"}));
  EXPECT_TRUE(has(textOf(summarize("x = Data() y = Exit(x)")),
                  {"Frames: malformed: ", "'y'"}));
}

TEST_F(SummaryTest, OnlyWhatTheOutputsRunIsAsynchronous) {
  std::string text = R"(
    opset tensorflow 2000
    x = Placeholder()
    dead = Where(x)
    y = PartitionedCall(x) {f = @f}
    function f exported { a = _Argument()  w = Where(a)  out = NetOutput(w) }
  )";
  EXPECT_TRUE(has(textOf(summarize(text + "out = NetOutput(x)")),
                  {"runs synchronously"}));
  EXPECT_TRUE(has(textOf(summarize(text + "out = NetOutput(y)")),
                  {"only asynchronously, because of\n  Where 1\n"}));
}

TEST_F(SummaryTest, CutsOutTheSynchronousPart) {
  // The first path found, a -> joined, must give way to that from b.
  Summary summary = summarize(R"(
    opset tfjs 1
    x = Placeholder()
    before = Where(x)
    w = Const() {value = float32[9,9](0)}
    trunk = Conv2D(before, w)
    a = Conv2D(trunk, _)
    b = Conv2D(trunk, _)
    c = Conv2D(trunk, _)
    joined = ConcatV2(a, b, c)
    a2 = Relu(a)
    a3 = Relu(a2)
    left = Slice(joined)
    right = Slice(joined)
    picked = NonMaxSuppressionV5(left, right, a3)
    late = MatMul(picked, _)
    out = NetOutput(late)
  )");
  const SynchronousPart &part = summary.synchronousPart.value();
  EXPECT_EQ(labels(part.feeds), "before");
  EXPECT_EQ(labels(part.fetches), "a joined");
  EXPECT_TRUE(
      has(textOf(summary),
          {"with 4 of the 5 ", "--feed before --fetch a --fetch joined\n"}));
}

TEST_F(SummaryTest, FeedsANodeThatWaitsForAnAsynchronousOne) {
  Summary summary = summarize(R"(
    opset tfjs 1
    x = Placeholder()
    guard = Merge(x)
    checked = Identity(x, ^guard)
    y = MatMul(checked, _)
    out = NetOutput(y)
  )");
  EXPECT_TRUE(has(textOf(summary), {"--feed checked --fetch y\n"}));
}
