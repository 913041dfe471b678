#include "Formats/Tfjs/TfjsTest.h"

using namespace espalier;

namespace {

class TfjsWeightsTest : public TfjsTest {
protected:
  std::optional<Tensor> decode(const std::string &type,
                               const std::string &entry,
                               const std::string &data) {
    models.push_back(loadJson(modelJson({constant("w", type)}, {entry}), data));
    return valueOf(models.back().graph(), "w");
  }
  Error weightError(const std::string &entry, const std::string &data = "") {
    return jsonError(modelJson({constant("w")}, {entry}), data);
  }
  std::string firstShard(const Model &model) {
    return saveAll(model, "model.json")["model.json.shard1.bin"];
  }

  /// y = x * w, and a function f that gives a + f/c.
  Model withFunction() {
    std::string library =
        ",'library':{'function':[{'signature':{'name':'f',"
        "'inputArg':[{'name':'a','type':'DT_FLOAT'}],"
        "'outputArg':[{'name':'r','type':'DT_FLOAT'}]},'nodeDef':" +
        list({constant("f/c"), node("sum", "AddV2", "'a','f/c:output:0'")}) +
        ",'ret':{'r':'sum:z:0'},'argAttr':{'0':{}}}]}";
    return loadJson(
        modelJson({input("x"), constant("w"), node("y", "Mul", "'x','w'")},
                  {weight("w"), weight("f/c")}, "", library),
        bytesOf<float>({1, 2}));
  }

  /// Their tensors are views.
  std::vector<Model> models;
};

TEST_F(TfjsWeightsTest, DecodesAsTfjsDoes) {
  EXPECT_EQ(decode("DT_BOOL", weight("w", "2", "bool"), {1, 0}),
            Tensor::of<bool>({2}, {true, false}));
  EXPECT_EQ(decode("DT_INT64", weight("w", "", "int32"), bytesOf({-3})),
            Tensor::scalar<int64_t>(-3));
  EXPECT_EQ(decode("DT_FLOAT", weight("w", "2,0"), ""),
            Tensor::of<float>({2, 0}, {}));
  EXPECT_EQ(
      decode("DT_FLOAT",
             weight("w", "2", "float32", ",'quantization':{'dtype':'float16'}"),
             bytesOf<uint16_t>({0xc100, 1})),
      Tensor::of<float>({2}, {-2.5, 0x1p-24}));
  EXPECT_EQ(decode("DT_FLOAT",
                   weight("w", "", "float32",
                          ",'quantization':{'dtype':'uint16','min':-1,"
                          "'scale':0.25}"),
                   bytesOf<uint16_t>({1000})),
            Tensor::scalar(249.0F));
  EXPECT_EQ(decode("DT_INT32",
                   weight("w", "3", "int32",
                          ",'quantization':{'dtype':'uint8','min':-2.5,"
                          "'scale':1}"),
                   {0, 2, 3}),
            Tensor::of<int32_t>({3}, {-2, 0, 1}));
}

TEST_F(TfjsWeightsTest, AConstantWithoutAnExactValueEqualsNoOther) {
  Model model = loadJson(modelJson({constant("a", "DT_DOUBLE"),
                                    constant("b", "DT_DOUBLE"), constant("c")},
                                   {weight("a"), weight("b")}),
                         bytesOf<float>({1, 2}));
  Graph &graph = model.graph();
  EXPECT_FALSE(valueOf(graph, "a"));
  EXPECT_FALSE(valueOf(graph, "c"));
  EXPECT_NE(graph.findNode("a").attrs(), graph.findNode("b").attrs());
  EXPECT_EQ(firstShard(model), bytesOf<float>({1, 2}));
}

TEST_F(TfjsWeightsTest, JoinsShardsAndGroups) {
  Tensor words = Tensor::ofStrings({2}, {"ab", ""});
  std::string data = words.bytes().str() + bytesOf<float>({7});
  std::string json = "{'modelTopology':{'node':" +
                     list({constant("s", "DT_STRING"), constant("w")}) +
                     "},'weightsManifest':[{'paths':['a','b','c'],'weights':[" +
                     weight("s", "2", "string") +
                     "]},{'paths':['d'],'weights':[" + weight("w") + "]}]}";
  Model model = load("model.json", requote(json, '\'', '"'),
                     {{"a", data.substr(0, 2)},
                      {"b", ""},
                      {"c", data.substr(2, 9)},
                      {"d", data.substr(11)}});
  EXPECT_EQ(valueOf(model.graph(), "s"), words);
  EXPECT_EQ(valueOf(model.graph(), "w"), Tensor::scalar(7.0F));
  Files files = saveAll(model, "out.json");
  EXPECT_EQ(files["out.json.shard1.bin"], words.bytes());
  EXPECT_EQ(files["out.json.shard2.bin"], bytesOf<float>({7}));
}

TEST_F(TfjsWeightsTest, CutsShardsAtFourMebibytes) {
  Files files =
      saveAll(loadJson(modelJson({constant("w")}, {weight("w", "1048577")}),
                       std::string((4 << 20) + 4, 'x')),
              "m.json");
  EXPECT_EQ(files["m.json.shard1.bin"].size(), 4U << 20);
  EXPECT_EQ(files["m.json.shard2.bin"], "xxxx");
}

TEST_F(TfjsWeightsTest, OnlyTheWeightsOfRemovedNodesGo) {
  std::string quantized = weight("b", "2", "float32",
                                 ",'quantization':{'dtype':'uint8','min':0.1,"
                                 "'scale':3,'original_dtype':'float32'}");
  Model model = loadJson(
      modelJson({constant("a"), constant("b"), node("y", "Neg", "'b'")},
                {weight("a"), quantized, weight("spare")}),
      "aaaabbssss");
  cut(model, {{}, {"y"}});
  EXPECT_EQ(firstShard(model), "bbssss");
  EXPECT_TRUE(has(saveJson(model), list({quantized, weight("spare")})));

  ASSERT_TRUE(model.graph().findNode("b").setName("spare"));
  EXPECT_EQ(firstShard(model), "bbssss");
  EXPECT_TRUE(has(saveJson(model), "{'name':'spare_1'" + quantized.substr(11)));
}

TEST_F(TfjsWeightsTest, AWeightFollowsItsNode) {
  Model model = withFunction();
  Graph &graph = model.graph();
  ASSERT_TRUE(graph.findNode("w").setName("moved"));
  Node copy = graph.addCopyOf(graph.findFunction("f")->findNode("f/c"));
  graph.addCopyOf(copy).takeIdentityOf(graph.findNode("moved"));

  Model again = reload(model);
  EXPECT_EQ(valueOf(again.graph(), "f/c"), Tensor::scalar(2.0F));
  EXPECT_EQ(valueOf(again.graph(), "moved"), Tensor::scalar(2.0F));
  EXPECT_EQ(firstShard(model), bytesOf<float>({1, 2, 2}));

  graph.eraseFunctions([](const Graph &) { return true; });
  ASSERT_TRUE(succeeds(run("prune", graph)));
  EXPECT_EQ(firstShard(model), bytesOf<float>({1}));
}

TEST_F(TfjsWeightsTest, WritesNewConstants) {
  Model model = withFunction();
  Graph &graph = model.graph();
  Tensor wide = Tensor::of<int64_t>({3}, {-1, 5});
  Tensor words = Tensor::ofStrings({1}, {"hi"});
  graph.semantics().createConstant(graph, wide, "wide");
  graph.semantics().createConstant(graph, words, "words");
  graph.findNode("w").setAttr("value", Tensor::scalar(9.0F));

  EXPECT_TRUE(has(saveJson(model), weight("wide", "3", "int32")));
  EXPECT_TRUE(has(saveJson(model), "'value':{'tensor':{'dtype':'DT_FLOAT',"
                                   "'tensorShape':{}}}"));
  Model again = reload(model);
  EXPECT_EQ(valueOf(again.graph(), "wide"), wide);
  EXPECT_EQ(valueOf(again.graph(), "words"), words);
  EXPECT_EQ(valueOf(again.graph(), "w"), Tensor::scalar(9.0F));
}

TEST_F(TfjsWeightsTest, DeclinesWhatItCannotStore) {
  Model model = withFunction();
  Graph &graph = model.graph();
  for (const Tensor &value :
       {Tensor::scalar(1.0), Tensor::scalar(int64_t(1) << 31),
        Tensor::of<float>({1 << 20, 1 << 20}, {0})})
    EXPECT_FALSE(graph.semantics().createConstant(graph, value, "c"));

  Node bare = graph.addNode("Const", {}, "c");
  EXPECT_TRUE(failsWith(saveError(model, "m.json"), {"'c' (Const) has no"}));
  bare.setAttr("value", Tensor::scalar(1.0));
  EXPECT_TRUE(failsWith(saveError(model, "m.json"), {"'c'", "float64"}));
}

TEST_F(TfjsWeightsTest, NoOtherNodeGetsTheNameOfAWeight) {
  Model model = withFunction();
  Graph &graph = model.graph();
  Graph &function = *graph.findFunction("f");
  graph.semantics().createConstant(graph, Tensor::scalar(3.0F), "sum").pin();
  graph.semantics().createConstant(function, Tensor::scalar(4.0F), "w");
  graph.semantics().createConstant(function, Tensor::scalar(5.0F), "x");

  std::string json = saveJson(model);
  EXPECT_TRUE(has(json, "'ret':{'r':'sum_1:z:0'},'argAttr':{'0':{}}"));
  Model again = reload(model);
  const Graph &written = *again.graph().findFunction("f");
  EXPECT_EQ(valueOf(again.graph(), "sum"), Tensor::scalar(3.0F));
  EXPECT_EQ(valueOf(again.graph(), "w"), Tensor::scalar(1.0F));
  EXPECT_EQ(valueOf(written, "w_2"), Tensor::scalar(4.0F));
  EXPECT_EQ(valueOf(written, "x_3"), Tensor::scalar(5.0F));

  function.findNode("sum").pin();
  EXPECT_TRUE(failsWith(saveError(model, "m.json"),
                        {"'sum' (AddV2) in function 'f' must keep its name"}));
}

TEST_F(TfjsWeightsTest, RefusesBadWeights) {
  EXPECT_TRUE(failsWith(weightError(weight("w", "2"), "1234"),
                        {"'w.bin' hold 4 bytes", "8"}));
  EXPECT_TRUE(failsWith(weightError(weight("w", "4000000000,4000000", "string"),
                                    std::string(9, '\0')),
                        {"'w.bin'"}));
  EXPECT_TRUE(failsWith(weightError(weight("w", "4000000000,4000000000,9")),
                        {"the weight 'w'", "too large"}));
  EXPECT_TRUE(failsWith(weightError(weight("w", "-1")), {"the size '-1'"}));
  EXPECT_TRUE(failsWith(weightError(weight("w", "", "int64")), {"'int64'"}));
  EXPECT_TRUE(failsWith(
      weightError(weight("w", "", "bool", ",'quantization':{'dtype':'uint8'}")),
      {"cannot quantize bool"}));
  EXPECT_TRUE(
      failsWith(weightError(weight("w", "", "int32",
                                   ",'quantization':{'dtype':'uint8'}")),
                {"'min' and 'scale'"}));
}

TEST_F(TfjsWeightsTest, RefusesBadPaths) {
  std::string start = "{'modelTopology':{'node':[]},'weightsManifest':[{";
  EXPECT_TRUE(
      failsWith(jsonError(start + "'paths':['gone.bin']}]}"), {"'gone.bin'"}));
  EXPECT_TRUE(failsWith(jsonError(start + "'paths':['../w.bin']}]}"),
                        {"'../w.bin' leaves"}));
  EXPECT_TRUE(failsWith(jsonError(start + "'weights':[" + weight("w") + "]}]}"),
                        {"has no shards"}));
}

TEST_F(TfjsWeightsTest, RefusesAShardThatIsListedAgainAndAgain) {
  std::string json =
      "{'modelTopology':{'node':[]},'weightsManifest':[{'paths':" +
      list(Texts(40, "'w.bin'")) + "}]}";
  EXPECT_TRUE(failsWith(jsonError(json, std::string(1000, '\0')),
                        {"lists the shard 'w.bin' again and again"}));
}

TEST_F(TfjsWeightsTest, WarnsOfBytesThatNoWeightHas) {
  loadJson(modelJson({constant("w")}, {weight("w")}), "123456");
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_TRUE(has(warnings[0], "2 bytes"));
}

} // namespace

TEST_F(TfjsWeightsTest, ConstantsAreMergedByTheirWeights) {
  Model model = loadJson(modelJson({constant("a"), constant("b"), constant("c"),
                                    node("y", "Pack", "'a','b','c'")},
                                   {weight("a"), weight("b"), weight("c")}),
                         bytesOf({1.0F, 2.0F, 1.0F}));
  Graph &graph = model.graph();
  EXPECT_FALSE(graph.findNode("a").hasSettingsOf(graph.findNode("b")));
  ASSERT_TRUE(succeeds(run("cleanup", graph)));

  Model reloaded = reload(model);
  EXPECT_EQ(reloaded.graph().findNode("y").operand(2).label(), "a");
  EXPECT_EQ(valueOf(reloaded.graph(), "b"), Tensor::scalar(2.0F));
  EXPECT_FALSE(reloaded.graph().findNode("c"));
}
