#include "Formats/FormatInfo.h"
#include "Formats/ModelOutput.h"
#include "Formats/Onnx/OnnxTest.h"

namespace espalier::onnx_test {

using OnnxExternalData = OnnxTest;

static Proto external(const std::string &name, int64_t size,
                      const std::string &location, const std::string &offset,
                      const std::string &length = "", int dataType = 2) {
  Proto tensor = vectorOf(name, dataType, size)
                     .bytes(13, entry("location", location))
                     .bytes(13, entry("offset", offset));
  if (!length.empty())
    tensor.bytes(13, entry("length", length));
  return tensor.varint(14, 1);
}

TEST_F(OnnxExternalData, LiveWeightsMoveToOneFile) {
  Proto constant = node(
      "Constant", {}, {"c"},
      {attribute("value", 4, Proto().bytes(5, external("", 2, "b", "0")))});
  Proto branch = graph({constant}, {}, {"c"});
  Model loaded = read(
      model(graph({node("If", {"w", "tied"}, {"y"}, {body("b", branch)})}, {},
                  {"y"},
                  {external("dead", 4, "a", "0"), external("w", 4, "a", "4"),
                   external("tied", 4, "./a", "4", "4")
                       .bytes(13, entry("checksum", "1f"))})),
      {{"a", "deadlive"}, {"b", "xy"}});
  EXPECT_EQ(valueNamed(loaded.graph(), "w").node().constantValue()->bytes(),
            "live");
  ASSERT_TRUE(succeeds(run("prune", loaded.graph())));

  Files files = saveAll(loaded, "out.onnx");
  ASSERT_EQ(files.size(), 2U);
  EXPECT_EQ(files["out.onnx.data"], std::string("xy\0\0live", 8));
  EXPECT_EQ(fieldsAt(files["out.onnx"], {7, 5}),
            Names({external("w", 4, "out.onnx.data", "4", "4"),
                   external("tied", 4, "out.onnx.data", "4", "4")}));
  EXPECT_EQ(fieldsAt(files["out.onnx"], {7, 1, 5, 6, 1, 5, 5}),
            Names({external("", 2, "out.onnx.data", "0", "2")}));
}

TEST_F(OnnxExternalData, ReachesTrainingInfoAndTheDefaultsOfFunctions) {
  Proto fallback =
      attribute("k", 4, Proto().bytes(5, external("", 1, "a", "1")));
  Model loaded =
      read(model(graph({}, {}, {}))
               .bytes(20, Proto().bytes(1, graph({}, {}, {},
                                                 {external("w", 1, "a", "2")})))
               .bytes(25, function("F", {}, {}, {}).bytes(11, fallback)),
           {{"a", "xyz"}});
  EXPECT_EQ(saveAll(loaded, "out.onnx")["out.onnx.data"], "zy");
}

TEST_F(OnnxExternalData, NewWeightsJoinItIfTheyAreLarge) {
  Model loaded = read(model(graph({}, {}, {}, {external("w", 2, "a", "0")})),
                      {{"a", "xy"}});
  Graph &main = loaded.graph();
  ASSERT_TRUE(valueNamed(main, "w").node().erase());
  main.semantics().createConstant(main, Tensor::scalar(1), "small");
  EXPECT_EQ(saveAll(loaded, "out.onnx").size(), 1U);
  main.semantics().createConstant(main, Tensor::of<uint8_t>({2000}, {97, 98}),
                                  "");
  EXPECT_EQ(saveAll(loaded, "out.onnx")["out.onnx.data"],
            "a" + std::string(1999, 'b'));
}

TEST_F(OnnxExternalData, AnOpaqueValueHoldsItsPayload) {
  Model loaded =
      read(model(graph({}, {}, {}, {external("w", 2, "a", "1", "", 17)})),
           {{"a", "xyz"}});
  EXPECT_EQ(fieldsAt(writeGraph(modelFrom(toString(loaded.graph()))), {5, 9}),
            Names({"yz"}));
}

TEST_F(OnnxExternalData, SavingOverTheModelIsSafe) {
  folder.write("m.onnx.data", "deadlive");
  std::string path = folder.write(
      "m.onnx",
      model(graph({}, {}, {"w"}, {external("w", 4, "m.onnx.data", "4")}))
          .str());
  for (int round = 0; round < 2; ++round) {
    ASSERT_TRUE(
        succeeds(saveModel(orEmpty(loadModel(path)), path).takeError()));
    EXPECT_EQ(folder.read("m.onnx.data"), "live");
  }
}

TEST_F(OnnxExternalData, TakesOverAtTwoGigabytes) {
  Model loaded = read(model(graph(
      {}, {}, {}, {weights("small"), weights("w", std::string(1024, 'w'))})));
  Graph &main = loaded.graph();
  constexpr int64_t size = int64_t(3) << 30;
  main.semantics().createConstant(main, Tensor::of<uint8_t>({size}, {1}), "c");

  // Nothing is committed, so the payloads are never spelled out.
  ModelOutput output("m.onnx");
  WarningHandler warn;
  ASSERT_TRUE(succeeds(
      onnxFormat.write({main, loaded.origin()->envelope.get(), output, warn})));
  ASSERT_LT(output.mainFile().size(), 1024U);
  EXPECT_EQ(
      fieldsAt(output.mainFile().str(), {7, 5}),
      Names(
          {weights("small"), external("w", 1024, "m.onnx.data", "0", "1024"),
           external("c", size, "m.onnx.data", "4096", std::to_string(size))}));
}

TEST_F(OnnxExternalData, RefusesBadLocations) {
  auto refuses = [&](const std::string &tensor, StringRef message) {
    return failsWith(
        readError(model(graph({}, {}, {}, {tensor})), {{"a", "1234"}}),
        {"the external data of the tensor 'w'", message});
  };
  EXPECT_TRUE(refuses(external("w", 1, "", "0"), "no location"));
  EXPECT_TRUE(refuses(external("w", 1, "b", "0"), "cannot read 'b'"));
  EXPECT_TRUE(
      refuses(external("w", 1, "../a", "0"), "leaves the model's folder"));
  EXPECT_TRUE(refuses(external("w", 1, "a", "-1"), "'-1' is not a number"));
  EXPECT_TRUE(refuses(external("w", 4, "a", "1"), "past the end of 'a'"));
  EXPECT_TRUE(refuses(external("w", 1, "a", "5"), "past the end of 'a'"));
  EXPECT_TRUE(refuses(external("w", 1, "a", "2", "18446744073709551615"),
                      "past the end of 'a'"));
  EXPECT_TRUE(refuses(external("w", 4, "a", "0", "2"), "its shape needs 4"));
}

} // namespace espalier::onnx_test
