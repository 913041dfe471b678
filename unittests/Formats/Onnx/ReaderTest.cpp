#include "Formats/Onnx/OnnxTest.h"

namespace espalier::onnx_test {

using OnnxReader = OnnxTest;

TEST_F(OnnxReader, MapsInputsInitializersAndOptionalNames) {
  Model loaded = read(model(
      graph({node("Clip", {"x", "", "w"}, {"t"}).bytes(3, "clip"),
             node("Op", {"t", "k"}, {"", "y"}).bytes(3, "clip").bytes(7, "v")},
            {"x", "w"}, {"y", "y", "x"}, {weights("w"), weights("k")})));
  EXPECT_TRUE(matches(loaded.graph(), R"(
    opset onnx 17
    name g
    %0 = _Initializer() {value = uint8[2](97, 98)}
    %1 = _Initializer() -> (k) {value = uint8[2](97, 98)}
    %2 = _Input() -> (x: float32[2]) pin fetch
    %3 = _Input(%0) -> (w: float32[2])
    clip = Clip(%2, _, %3) -> (t)
    %4 = v::Op(clip, %1) -> (_, y: float32[2]) pin fetch
    %5 = NetOutput(%4:1, %4:1, %2)
  )"));
}

TEST_F(OnnxReader, InitializersAreConstantsBeforeIrVersion4) {
  Model loaded = read(model(graph({node("Add", {"x", "w"}, {"y"})}, {"w", "x"},
                                  {"y"}, {weights("w")}),
                            3));
  EXPECT_EQ(loaded.graph().inputs().size(), 1U);
  EXPECT_TRUE(valueNamed(loaded.graph(), "w").node().constantValue());
}

TEST_F(OnnxReader, BodiesCaptureThroughEveryLevelUnlessTheyShadow) {
  Proto inner = graph({node("Add", {"x", "t"}, {"r"})}, {}, {"r"});
  Proto outer =
      graph({node("If", {"x"}, {"s"}, {body("b", inner)})}, {"x"}, {"s"});
  Model loaded =
      read(model(graph({node("Loop", {"x"}, {"y"}, {body("b", outer)}),
                        node("Neg", {"x"}, {"t"})},
                       {"x"}, {"y"})));
  Node loop = valueNamed(loaded.graph(), "y").node();
  ASSERT_EQ(loop.numCaptures(), 1U);
  EXPECT_EQ(loop.operand(1), valueNamed(loaded.graph(), "t"));
  EXPECT_TRUE(loop.attrs().empty());
  EXPECT_FALSE(loop.attr("b").exists());
  Node branch = valueNamed(*loop.bodies()[0], "s").node();
  ASSERT_EQ(branch.numCaptures(), 2U);
  EXPECT_EQ(branch.operand(1).node().op(), structural::argument);
  EXPECT_EQ(branch.operand(2).node().op(), structural::capture);
}

TEST_F(OnnxReader, CallsAreSpelledAsTheirFunctions) {
  Proto leak = node("LeakyRelu", {"a"}, {"b"},
                    {attribute("alpha", 1, Proto().bytes(21, "slope"))});
  Model loaded = read(
      model(graph({node("F", {"x"}, {"y"}).bytes(7, "local").bytes(8, "v2")},
                  {"x"}, {"y"}))
          .bytes(25, function("F", {}, {"a"}, {"a"}))
          .bytes(25, function("F", {leak}, {"a"}, {"b"}).bytes(13, "v2")));
  Node call = valueNamed(loaded.graph(), "y").node();
  EXPECT_EQ(call.op(), "local::F#v2");
  EXPECT_TRUE(call.is(Trait::Call));
  Graph *callee = loaded.graph().findFunction(call.op());
  ASSERT_TRUE(callee);
  EXPECT_FALSE(callee->isExported());
  EXPECT_EQ(callee->opSet().version(), 16);
  EXPECT_TRUE(valueNamed(*callee, "b").node().attr("alpha").as<OpaqueValue>());
}

TEST_F(OnnxReader, AFilesOpsNeverPassForStructuralOnes) {
  Model loaded = read(model(
      graph({node("NetOutput", {"x"}, {"a"}), node("_Input", {"a"}, {"b"}),
             node("Neg", {"b"}, {"y"}).bytes(7, "ai.onnx")},
            {"x"}, {"y"})));
  EXPECT_TRUE(valueNamed(loaded.graph(), "a").node().traits().empty());
  EXPECT_TRUE(valueNamed(loaded.graph(), "b").node().traits().empty());
  EXPECT_EQ(valueNamed(loaded.graph(), "y").node().op(), "Neg");
}

TEST_F(OnnxReader, WhatIsNamedFromOutsideTheEdgesIsARoot) {
  Proto step =
      graph({node("F", {"loss"}, {"new"}).bytes(7, "local")}, {}, {"new"});
  Proto sharded = node("Neg", {"x"}, {"part"})
                      .bytes(10, Proto().bytes(2, Proto().bytes(1, "part")));
  Proto gradient = node("Gradient", {"x"}, {"d"},
                        {attribute("y", 3, Proto().bytes(4, "goal"))})
                       .bytes(7, "ai.onnx.preview.training");
  Model loaded =
      read(model(graph({node("Neg", {"x"}, {"loss"}), node("Neg", {"x"}, {"q"}),
                        node("Neg", {"x"}, {"goal"}), sharded, gradient},
                       {"x"}, {"x"}, {weights("w"), weights("scale")})
                     .bytes(14, entry("q", entry("SCALE_TENSOR", "scale"))))
               .bytes(20, Proto().bytes(2, step).bytes(4, entry("w", "new")))
               .bytes(25, function("F", {}, {"a"}, {"a"})));
  Graph &main = loaded.graph();
  for (StringRef name : {"loss", "w", "q", "scale", "part", "goal"})
    EXPECT_TRUE(valueNamed(main, name).node().pins().has(Pin::Root))
        << name.str();
  EXPECT_FALSE(valueNamed(main, "w").node().is(Trait::Constant));
  EXPECT_TRUE(main.functions()[0]->isExported());
  ASSERT_TRUE(succeeds(run("prune", main)));
  EXPECT_EQ(fieldsAt(writeGraph(loaded), 5),
            Names({weights("w"), weights("scale")}));
}

TEST_F(OnnxReader, RefusesBrokenGraphs) {
  auto refuses = [&](const std::string &broken, StringRef message) {
    return failsWith(readError(model(broken)), message);
  };
  EXPECT_TRUE(refuses(
      graph({node("Neg", {"b"}, {"a"}), node("Neg", {"a"}, {"b"})}, {}, {"b"}),
      "a cycle, through 'b', 'a'"));
  EXPECT_TRUE(refuses(graph({node("Neg", {"a"}, {"a"})}, {}, {}), "a cycle"));
  EXPECT_TRUE(refuses(
      graph({node("If", {}, {"a"}, {body("b", graph({}, {}, {"a"}))})}, {}, {}),
      "a cycle"));
  EXPECT_TRUE(refuses(graph({node("Neg", {"gone"}, {"a"})}, {}, {}),
                      "'a' (Neg) reads 'gone', but no value has that name"));
  EXPECT_TRUE(refuses(graph({}, {}, {"gone"}), "an output is 'gone'"));
  EXPECT_TRUE(refuses(graph({}, {}, Names(20, "gone")), "and more problems"));
  EXPECT_TRUE(refuses(graph({node("Neg", {"x"}, {"x"})}, {"x"}, {}),
                      "'x' is defined twice"));
  EXPECT_TRUE(refuses(graph({}, {""}, {}), "has no name"));
  EXPECT_TRUE(refuses(graph({node("", {}, {"a"})}, {}, {}), "no op type"));
  EXPECT_TRUE(refuses(
      graph({node("If", {}, {"a"}, {body("b", graph({}, {"i", "i"}, {}))})}, {},
            {}),
      "in body 'b' of 'a' (If): the value 'i' is defined twice"));
}

TEST_F(OnnxReader, RefusesBrokenModels) {
  Proto empty = model(graph({}, {}, {}));
  EXPECT_TRUE(failsWith(readError(Proto().varint(1, 8)), {"has no graph"}));
  EXPECT_TRUE(
      failsWith(readError(Proto(empty).bytes(7, "")), {"two main graphs"}));
  EXPECT_TRUE(failsWith(readError(empty.str().substr(0, 6)), {"truncated"}));
  Proto f = function("F", {}, {}, {});
  EXPECT_TRUE(failsWith(readError(Proto(empty).bytes(25, f).bytes(25, f)),
                        {"'local::F' is defined twice"}));
  EXPECT_TRUE(failsWith(
      readError(Proto(empty).bytes(25, function("F", {}, {}, {"gone"}))),
      {"in function 'local::F'", "'gone'"}));

  Proto nested = graph({}, {}, {});
  for (int depth = 0; depth < 65; ++depth)
    nested = graph({node("If", {}, {}, {body("b", nested)})}, {}, {});
  EXPECT_TRUE(failsWith(readError(model(nested)), {"more than 64 deep"}));
}

} // namespace espalier::onnx_test
