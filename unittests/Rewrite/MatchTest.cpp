#include "espalier/Rewrite/Match.h"

#include "espalier/Testing/Testing.h"

using namespace espalier;
using namespace espalier::pattern;

namespace {

class MatchTest : public ::testing::Test {
protected:
  Node at(StringRef name) const { return graph->findNode(name); }

  std::unique_ptr<Graph> graph = graphFrom(R"(
    a = Data()
    b = Data()
    one = Const() {value = float32[](1)}
    uno = Const() {value = float32[](1)}
    ones = Const() {value = float32[2](1, 1)}
    unknown = Const()
    product = Mul(a, b) {axis = 1}
    sum = Add(b, product)
    difference = Sub(one, a)
    two = Add(one, uno) pin root
    halves = Split(two)
    clipped = Clip(halves:1, _, b)
    entered = Enter(one) {frame_name = "f"}
    inside = Neg(entered)
  )");
  OutDataAnchor x, y;
};

} // namespace

TEST_F(MatchTest, SelectsOpsByNameOrTrait) {
  EXPECT_TRUE(match(at("sum"), op("AddV2|Add")));
  EXPECT_TRUE(match(at("sum"), op(Trait::Commutative)));
  EXPECT_FALSE(match(at("sum"), op("AddV2|Ad|BiasAdd")));
  EXPECT_FALSE(match(at("sum"), op("Add", any())));
  EXPECT_FALSE(match(at("sum"), op("Add", any(), any(), any())));
}

TEST_F(MatchTest, BacktracksThroughCommutativeOperands) {
  ASSERT_TRUE(match(at("sum"), op("Add", op("Mul", any(x), any(y)), any(x))));
  EXPECT_EQ(x.node(), at("b"));
  EXPECT_EQ(y.node(), at("a"));
  EXPECT_FALSE(match(at("difference"), op("Sub", any(), constant())));
  EXPECT_TRUE(match(at("difference"), commutative("Sub", any(), constant())));
}

TEST_F(MatchTest, SetsVariablesOnlyOnSuccess) {
  Node node;
  EXPECT_FALSE(match(at("sum"), op("Add", any(x), constant()).bind(node)));
  EXPECT_FALSE(x || node);
  ASSERT_TRUE(match(at("sum"), anyOf(op("Add", any(x), constant()),
                                     op("Add", any(y), op("Mul").bind(node)))));
  EXPECT_FALSE(x);
  EXPECT_EQ(y.node(), at("b"));
  EXPECT_EQ(node, at("product"));
}

TEST_F(MatchTest, TestsAttributesUsesAndPredicates) {
  EXPECT_TRUE(match(at("product"), any().with("axis", 1).withDefault("k", 0)));
  EXPECT_FALSE(match(at("product"), any().with("k", 0)));
  EXPECT_FALSE(match(at("product"), any().withDefault("axis", 0)));
  EXPECT_TRUE(match(at("product"), any().oneUse()));
  EXPECT_FALSE(match(at("a"), any().oneUse()));
  EXPECT_FALSE(match(at("two"), any().oneUse()));
  EXPECT_TRUE(match(at("product"), op("Mul", specific(at("b")), any())));
  EXPECT_FALSE(
      match(at("a"), any().where([](Node n) { return n.hasBodies(); })));
}

TEST_F(MatchTest, MatchesConstantsByValue) {
  std::optional<Tensor> value;
  EXPECT_FALSE(match(at("unknown"), constant(value)));
  ASSERT_TRUE(match(at("two"), op("Add", constant(value), constant(value))));
  EXPECT_EQ(value, Tensor::scalar(1.0F));
  EXPECT_TRUE(match(at("ones"), splat(1)));
  EXPECT_FALSE(match(at("ones"), scalar(1)));
  EXPECT_FALSE(match(at("unknown"), splat(0)));
}

TEST_F(MatchTest, MatchesLaterOutputsAndOmittedOperands) {
  EXPECT_TRUE(
      match(at("clipped"), op("Clip", output(1, op("Split")), maybe(any(x)),
                              maybe(any(y)), maybe(constant()))));
  EXPECT_FALSE(x);
  EXPECT_EQ(y.node(), at("b"));
  EXPECT_FALSE(
      match(at("clipped"), op("Clip", op("Split"), maybe(any()), any())));
  EXPECT_FALSE(match(at("clipped"), op("Clip", any(), any(), any())));
}

TEST_F(MatchTest, DoesNotLookIntoAnotherFrame) {
  EXPECT_TRUE(match(at("inside"), op("Neg", op("Enter"))));
  EXPECT_FALSE(match(at("inside"), op("Neg", op("Enter", constant()))));
}

TEST_F(MatchTest, SplatsAreExact) {
  EXPECT_TRUE(isSplatOf(Tensor::scalar(0.1F), 0.1));
  EXPECT_TRUE(isSplatOf(Tensor::scalar<int8_t>(-1), -1));
  EXPECT_TRUE(isSplatOf(Tensor::scalar(true), 1));
  EXPECT_TRUE(isSplatOf(
      Tensor({ElementType::Float16, Shape({9})}, std::string("\x00\x38", 2)),
      0.5));
  EXPECT_FALSE(isSplatOf(Tensor::scalar(-0.0F), 0));
  EXPECT_FALSE(isSplatOf(Tensor::scalar(1e-30F), 0));
  EXPECT_FALSE(isSplatOf(Tensor::scalar(0.0F), 1e-60));
  EXPECT_FALSE(isSplatOf(Tensor::scalar(0), 0.5));
  EXPECT_FALSE(isSplatOf(Tensor::scalar<uint8_t>(255), -1));
  EXPECT_FALSE(isSplatOf(Tensor::of<int>({2}, {1, 2}), 1));
  EXPECT_FALSE(isSplatOf(Tensor::of<int>({0}, {}), 1));
  EXPECT_FALSE(isSplatOf(Tensor::ofStrings({}, {""}), 0));
}
