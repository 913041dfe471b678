#include "BuiltinPassTest.h"

#include "espalier/IR/Builder.h"
#include "espalier/Pass/PassManager.h"

using namespace espalier;

namespace {

class MergeDuplicatesTest : public BuiltinPassTest {
protected:
  ::testing::AssertionResult keeps(StringRef text) {
    return leavesAlone("merge-duplicates", text);
  }
};

} // namespace

TEST_F(MergeDuplicatesTest, MergesWholeExpressionsInOneRun) {
  EXPECT_TRUE(rewrites("merge-duplicates", R"(
    x = Data()
    a1 = Neg(x) b1 = Relu(a1) c1 = Const(^b1) {value = int32[](1)} d1 = Add(c1, x)
    a2 = Neg(x) b2 = Relu(a2) c2 = Const(^b2) {value = int32[](1)} d2 = Add(x, c2)
    y = Write(d1, d2, ^a2)
  )",
                       R"(
    x = Data()
    a1 = Neg(x) b1 = Relu(a1) c1 = Const(^b1) {value = int32[](1)} d1 = Add(c1, x)
    y = Write(d1, d1, ^a1)
  )"));
}

TEST_F(MergeDuplicatesTest, AnyDifferenceCounts) {
  EXPECT_TRUE(keeps(R"(
    x = Data() y = Data() s = Split(x) -> 2
    a = Sub(x, y) b = Sub(y, x) c = Sub(x, y) {scale = 2}
    d = Sub(x, y) on "/gpu:0" e = Sub(x, y, ^s) f = Neg(s) g = Neg(s:1)
  )"));
}

TEST_F(MergeDuplicatesTest, ComparesConstantsByBits) {
  EXPECT_TRUE(rewrites("merge-duplicates", R"(
    zero = Const() {value = float32[](0)} minus = Const() {value = float32[](-0.0)}
    whole = Const() {value = int32[](0)} list = Const() {value = float32[1](0)}
    a = Const() {value = float32[2](nan)} b = Const() {value = float32[2](nan, nan)}
    y = Write(a, b)
  )",
                       R"(
    zero = Const() {value = float32[](0)} minus = Const() {value = float32[](-0.0)}
    whole = Const() {value = int32[](0)} list = Const() {value = float32[1](0)}
    a = Const() {value = float32[2](nan)}
    y = Write(a, a)
  )"));
}

TEST_F(MergeDuplicatesTest, AConstantWithoutValuesEqualsNothing) {
  EXPECT_TRUE(
      keeps("a = Const() {value = float32[2]} "
            "b = Const() {value = float32[2]} c = Const() d = Const()"));
}

TEST_F(MergeDuplicatesTest, LooksAtAWeightNoCloserThanItMust) {
  Graph graph;
  unsigned numDecoded = 0;
  auto addWeight = [&](int64_t size, char middle) {
    return Builder(graph).constant(
        Tensor::lazy({ElementType::UInt8, Shape(size)}, [=, &numDecoded] {
          ++numDecoded;
          std::string bytes(size_t(size), 'a');
          bytes[50] = middle;
          return bytes;
        }));
  };
  addWeight(100, 'b');
  addWeight(101, 'b');
  ASSERT_TRUE(
      succeeds(llvm::cantFail(PassManager::parse("merge-duplicates", registry))
                   .run(graph)));
  EXPECT_EQ(numDecoded, 0U);

  Node different = addWeight(100, 'c');
  Node twin = addWeight(100, 'c');
  ASSERT_TRUE(succeeds(run("merge-duplicates", graph)));
  EXPECT_FALSE(different.isErased());
  EXPECT_TRUE(twin.isErased());
  EXPECT_EQ(graph.numNodes(), 3U);
}

TEST_F(MergeDuplicatesTest, HashesEveryKindOfAttribute) {
  EXPECT_TRUE(rewrites("merge-duplicates", R"(
    x = Data() a = Neg(x) {keys = string[1]("a")}
    b = Neg(x) {keys = string[1]("b")} c = Neg(x) {keys = string[1]("b")}
  )",
                       R"(
    x = Data() a = Neg(x) {keys = string[1]("a")}
    b = Neg(x) {keys = string[1]("b")}
  )"));
}

TEST_F(MergeDuplicatesTest, KeepsRandomUnknownAndFedNodes) {
  EXPECT_TRUE(keeps(R"(
    opset tensorflow 2000
    x = Placeholder() y = Placeholder()
    a = RandomUniform(x) b = RandomUniform(x) c = Unknown(x) d = Unknown(x)
    e = PlaceholderWithDefault(x) f = PlaceholderWithDefault(x)
    g = Neg(x) h = Neg(x) pin root
  )"));
}

TEST_F(MergeDuplicatesTest, KeepsTheConstantsOfOppositeBranchesApart) {
  EXPECT_TRUE(keeps(R"(
    x = Data() s = Switch(x, x) no = Identity(s) yes = Identity(s:1)
    a = Const(^no) {value = float32[](1)} b = Const(^yes) {value = float32[](1)}
  )"));
}

TEST_F(MergeDuplicatesTest, KeepsBuffersThatAreOverwrittenApart) {
  EXPECT_TRUE(keeps(R"(
    opset tensorflow 2000
    x = Placeholder() a = Neg(x) b = Neg(x)
    view = Reshape(a, x) y = InplaceAdd(view, x, b)
  )"));
}

TEST_F(MergeDuplicatesTest, TheDefaultOfAnOnnxInputIsNoConstant) {
  EXPECT_TRUE(keeps(R"(
    opset onnx 17
    usual = _Initializer() {value = int32[](1)} w = _Input(usual)
    one = _Initializer() {value = int32[](1)} a = Neg(w) b = Neg(one)
  )"));
}

TEST_F(MergeDuplicatesTest, TheNumberOfOutputsCounts) {
  EXPECT_TRUE(keeps(R"(
    opset onnx 17
    x = _Input() a = BatchNormalization(x) -> (a)
    b = BatchNormalization(x) -> (b, mean, variance)
  )"));
}

TEST_F(MergeDuplicatesTest, MergesOnlyEntersOfInvariants) {
  EXPECT_TRUE(rewrites("merge-duplicates", R"(
    x = Data()
    a = Enter(x) {frame_name = "f"} b = Enter(x) {frame_name = "f"}
    c = Enter(x) {frame_name = "f", is_constant = true}
    d = Enter(x) {frame_name = "f", is_constant = true}
  )",
                       R"(
    x = Data()
    a = Enter(x) {frame_name = "f"} b = Enter(x) {frame_name = "f"}
    c = Enter(x) {frame_name = "f", is_constant = true}
  )"));
}

TEST_F(MergeDuplicatesTest, EachFetchKeepsItsName) {
  EXPECT_TRUE(rewrites("merge-duplicates", R"(
    x = Data() a = Neg(x) b = Neg(x) pin fetch c = Neg(x) pin fetch
    y = Write(a, c) out = NetOutput(b, c)
  )",
                       R"(
    x = Data() b = Neg(x) pin fetch c = Neg(x) pin fetch
    y = Write(b, b) out = NetOutput(b, c)
  )"));
}
