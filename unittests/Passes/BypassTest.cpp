#include "BuiltinPassTest.h"

using namespace espalier;

using BypassForwardingTest = BuiltinPassTest;
using BypassNoOpsTest = BuiltinPassTest;

TEST_F(BypassForwardingTest, HandsOnValuesAndOrder) {
  EXPECT_TRUE(rewrites("bypass-forwarding", R"(
    x = Data() gate = Write()
    a = Identity(x) b = Identity(a, ^gate) y = Neg(b)
    out = NetOutput(y)
  )",
                       R"(
    x = Data() gate = Write() y = Neg(x, ^gate) out = NetOutput(y)
  )"));
}

TEST_F(BypassForwardingTest, KnowsTensorFlowsForwardingOps) {
  EXPECT_TRUE(rewrites("bypass-forwarding", R"(
    opset tensorflow 2000
    x = Placeholder() a = StopGradient(x) b = Snapshot(a) c = AddN(b)
    d = IdentityN(c) y = AddN(d, x)
  )",
                       R"(
    opset tensorflow 2000
    x = Placeholder() y = AddN(x, x)
  )"));
}

TEST_F(BypassForwardingTest, KeepsThePortThatWasRead) {
  EXPECT_TRUE(
      rewrites("bypass-forwarding",
               "x = Data() s = Switch(x, x) i = Identity(s:1) y = Neg(i)",
               "x = Data() s = Switch(x, x) y = Neg(s:1)"));
}

TEST_F(BypassForwardingTest, KeepsABranchPivot) {
  EXPECT_TRUE(leavesAlone("cleanup-round", R"(
    x = Data() s = Switch(x, x)
    pivot = Identity(s:1) c = Const(^pivot) {value = int32[](1)}
    m = Merge(s, c) out = NetOutput(m)
  )"));
}

TEST_F(BypassForwardingTest, KeepsWhatTurnsADeadReceiveIntoControl) {
  EXPECT_TRUE(leavesAlone("bypass-forwarding,bypass-no-ops", R"(
    opset tensorflow 2000
    r = _Recv() i = Identity(r) y = RandomUniform(^i)
  )"));
}

TEST_F(BypassForwardingTest, GivesAMergeNoControlInput) {
  EXPECT_TRUE(leavesAlone("bypass-forwarding", R"(
    x = Data() gate = Write(x) i = Identity(x, ^gate) m = Merge(i, gate)
  )"));
}

TEST_F(BypassForwardingTest, GoesOnWaitingForAllOfACall) {
  EXPECT_TRUE(rewrites("bypass-forwarding",
                       "c = Call() i = Identity(c, ^c) y = Neg(i)",
                       "c = Call() y = Neg(c, ^c)"));
}

TEST_F(BypassForwardingTest, KeepsTheReadOfAVariable) {
  EXPECT_TRUE(leavesAlone("bypass-forwarding", R"(
    opset tensorflow 2000
    v = VariableV2() read = Identity(v) y = Neg(read)
    custom = Unknown() copy = Identity(custom) z = Neg(copy)
    snapshot = Snapshot(y) w = InplaceAdd(snapshot, y, y)
  )"));
}

TEST_F(BypassForwardingTest, NeverAddsEdges) {
  EXPECT_TRUE(leavesAlone("bypass-forwarding", R"(
    x = Data() a = Write() b = Write() i = Identity(x, ^a, ^b)
    p = Neg(i) q = Relu(i) r = Tanh(i)
  )"));
}

TEST_F(BypassForwardingTest, KeepsATransferThatReadersShare) {
  EXPECT_TRUE(leavesAlone("bypass-forwarding", R"(
    x = Data() on "/cpu:0" i = Identity(x) on "/gpu:0"
    p = Neg(i) on "/gpu:0" q = Relu(i) on "/gpu:0"
  )"));
}

TEST_F(BypassForwardingTest, KeepsAFetchedName) {
  EXPECT_TRUE(leavesAlone(
      "bypass-forwarding",
      "x = Data() t = Relu(x) y = Identity(t) pin fetch out = NetOutput(y)"));
}

TEST_F(BypassForwardingTest, MovesAnOutputsNameWhereValuesHaveNames) {
  EXPECT_TRUE(rewrites("bypass-forwarding", R"(
    opset onnx 17
    x = _Input() -> (x) relu = Relu(x) -> (t)
    a = Identity(relu) -> (y) pin fetch
    b = Identity(relu) -> (alias) pin fetch
    c = Identity(x) -> (through) pin fetch
    out = NetOutput(a, b, c)
  )",
                       R"(
    opset onnx 17
    x = _Input() -> (x) relu = Relu(x) -> (y) pin fetch
    b = Identity(relu) -> (alias) pin fetch
    c = Identity(x) -> (through) pin fetch
    out = NetOutput(relu, b, c)
  )"));
}

TEST_F(BypassForwardingTest, RemovesDropoutOnlyOutsideTraining) {
  EXPECT_TRUE(rewrites("bypass-forwarding", R"(
    opset onnx 17
    x = _Input() mode = _Input()
    idle = Dropout(x) open = Dropout(idle, _, mode)
    masked = Dropout(open) y = Where(masked:1, masked, x)
  )",
                       R"(
    opset onnx 17
    x = _Input() mode = _Input()
    open = Dropout(x, _, mode)
    masked = Dropout(open) y = Where(masked:1, masked, x)
  )"));
}

TEST_F(BypassForwardingTest, ReachesWhatABodyCaptures) {
  EXPECT_TRUE(rewrites("bypass-forwarding", R"(
    x = Data() a = Identity(x)
    n = If(x) body then { c = capture a  y = Neg(c)  o = NetOutput(y) }
  )",
                       R"(
    x = Data()
    n = If(x) body then { c = capture x  y = Neg(c)  o = NetOutput(y) }
  )"));
}

TEST_F(BypassForwardingTest, MovesNoControlEdgeOntoAListInTfjs) {
  EXPECT_TRUE(leavesAlone("bypass-forwarding", R"(
    opset tfjs 0
    x = Placeholder() gate = Assert(x) i = Identity(x, ^gate) y = Pack(i, x)
  )"));
}

TEST_F(BypassNoOpsTest, TurnsNoOpsAndUnreadPureNodesIntoEdges) {
  EXPECT_TRUE(rewrites("bypass-no-ops", R"(
    a = Write() b = Write() sum = Add(a, b) group = NoOp(^sum)
    last = Write(^group)
  )",
                       "a = Write() b = Write() last = Write(^a, ^b)"));
}

TEST_F(BypassNoOpsTest, LeavesANoOpWhereEdgesWouldMultiply) {
  EXPECT_TRUE(rewrites("bypass-no-ops", R"(
    a = Write() b = Write() sum = Add(a, b)
    p = Write(^sum) q = Write(^sum) r = Write(^sum)
  )",
                       R"(
    a = Write() b = Write()
    p = Write(^sum) q = Write(^sum) r = Write(^sum)
    sum = NoOp(^a, ^b)
  )"));
}

TEST_F(BypassNoOpsTest, KeepsEffectsTargetsAndControlFlow) {
  EXPECT_TRUE(leavesAlone("bypass-no-ops", R"(
    x = Data() unknown = Write(x) target = NoOp(^x) pin fetch
    s = Switch(x, x) branch = Neg(s:1) trigger = ControlTrigger(^x)
    last = Write(^unknown, ^target, ^s, ^branch, ^trigger)
  )"));
}
