#include "Formats/Tfjs/TfjsTest.h"

using namespace espalier;

namespace {

class TfjsInterfaceTest : public TfjsTest {
protected:
  static constexpr const char *signature =
      "'signature':{'inputs':{'right':{'name':'b:0'},'left':{'name':'a:0'}},"
      "'outputs':{'second':{'name':'z:1','note':1},'first':{'name':'y'}}}";

  Model twoHeads(const std::string &more) {
    return loadJson(modelJson({input("a"), input("b"), node("h", "Neg", "'a'"),
                               node("y", "Abs", "'h'"),
                               node("z", "Unpack", "'b'", "'num':{'i':'2'}")},
                              {}, more));
  }

  /// `table` stands in the main graph for the initializer's table.
  Model withTable(const std::string &table, const std::string &more = "") {
    std::string initializer =
        "'modelInitializer':{'node':" +
        list({node("table", "HashTableV2"), constant("keys"), constant("junk"),
              node("fill", "LookupTableImportV2", "'table','keys','keys'"),
              node("ready", "Identity", "'table','^fill'")}) +
        ",'library':{'function':[{'signature':{'name':'own'}}]}},";
    return loadJson(
        modelJson({input("x"), table, constant("keys"),
                   node("ids", "LookupTableFindV2", "'table','x','keys'",
                        "'Tout':{'type':'DT_FLOAT'}"),
                   node("y", "Neg", "'ids'")},
                  {weight("keys"), weight("junk")}, more + initializer),
        "keysjunk");
  }

  static Texts outputsOf(const Model &model) {
    Texts labels;
    for (OutDataAnchor value : model.graph().netOutputs().front().operands())
      labels.push_back(value.label());
    return labels;
  }
};

TEST_F(TfjsInterfaceTest, ASignatureCannotClaimVastlyManyOutputs) {
  EXPECT_TRUE(
      failsWith(jsonError(modelJson(
                    {node("y", "Custom")}, {},
                    "'signature':{'outputs':{'y':{'name':'y:1048576'}}},")),
                {"past the limit on outputs"}));
}

TEST_F(TfjsInterfaceTest, TheSignatureGivesTheOutputsInOrder) {
  Model model = twoHeads(signature + std::string(","));
  EXPECT_EQ(outputsOf(model), (Texts{"z:1", "y"}));
  EXPECT_TRUE(model.graph().findNode("y").pins().has(Pin::Fetch));
  ASSERT_TRUE(model.graph().findNode("h").bypass());
  EXPECT_TRUE(has(saveJson(model), signature));
}

TEST_F(TfjsInterfaceTest, ACutKeepsTheKeysThatStillApply) {
  Model model = twoHeads(signature + std::string(","));
  cut(model, {{"h", "right=float32[2]"}, {"first", "z", "second", "y"}});
  EXPECT_TRUE(
      has(saveJson(model),
          "'signature':{'inputs':{'right':{'name':'b:0','dtype':'DT_FLOAT',"
          "'tensorShape':{'dim':[{'size':'2'}]}},'h:0':{'name':'h:0','dtype':"
          "'DT_FLOAT','tensorShape':{'unknownRank':true}}},'outputs':{'first':{"
          "'name':'y'},'z:0':{"));
  EXPECT_TRUE(has(saveJson(model), "'second':{'name':'z:1','note':1,'dtype':'"
                                   "DT_FLOAT','tensorShape':{}},'y:0':"));
  EXPECT_EQ(outputsOf(reload(model)), (Texts{"y", "z", "z:1", "y"}));
}

TEST_F(TfjsInterfaceTest, TheMetadataOverridesAndIsKeptInStep) {
  Model model =
      twoHeads("'signature':{'outputs':{'old':{'name':'h'}}},"
               "'userDefinedMetadata':{'mine':1," +
               std::string(signature) + ",'structuredOutputKeys':['p','q']},");
  EXPECT_EQ(outputsOf(model), (Texts{"z:1", "y"}));
  cut(model, {{}, {"y", "h"}});
  std::string json = saveJson(model);
  EXPECT_TRUE(has(json, "{'mine':1,'signature':{'inputs':{'left':"));
  EXPECT_TRUE(has(json, "'structuredOutputKeys':['q','h:0']"));
  EXPECT_FALSE(has(json, "'old'"));
}

TEST_F(TfjsInterfaceTest, AKeyThatIsANumberWouldUpsetTheOrder) {
  Model model = twoHeads("'signature':{'outputs':{'0':{'name':'y:0'}}},");
  cut(model, {{}, {"h", "0"}});
  EXPECT_TRUE(has(saveJson(model), "},'y:0':{'name':'y:0'}}"));
}

TEST_F(TfjsInterfaceTest, ASignatureIsAddedOnlyWhenItIsNeeded) {
  Model model = twoHeads("");
  EXPECT_EQ(outputsOf(model), (Texts{"y", "z"}));
  Graph &graph = model.graph();
  graph.findNode("y").input(0).connect(graph.findNode("a"));
  EXPECT_EQ(outputsOf(reload(model)), (Texts{"y", "z"}));
  ASSERT_TRUE(succeeds(run("prune", graph)));
  EXPECT_FALSE(has(saveJson(model), "signature"));
  cut(model, {{"a"}});
  EXPECT_TRUE(has(saveJson(model), "'signature':{'inputs':{'a:0':"));
}

TEST_F(TfjsInterfaceTest, AnInputKeepsItsKeyWhenRenamed) {
  Model model = twoHeads(signature + std::string(","));
  ASSERT_TRUE(model.graph().findNode("a").setName("c"));
  EXPECT_TRUE(has(saveJson(model), "'left':{'name':'c:0'}"));
}

TEST_F(TfjsInterfaceTest, ToleratesWhatTfjsTolerates) {
  std::string odd = "'signature':{'inputs':{'i':{'name':'gone'},'j':{'name':"
                    "'h'}},'outputs':{'o':{'name':'lost'},'p':{'name':'done'},"
                    "'q':{'name':'h'}}},";
  Model model = loadJson(modelJson(
      {input("a"), node("h", "Neg", "'a'"), node("done", "NoOp", "'^h'")}, {},
      odd));
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_TRUE(has(warnings[0], "'lost'"));
  EXPECT_TRUE(model.graph().findNode("h").pins().has(Pin::Feed));
  ASSERT_TRUE(succeeds(run("prune", model.graph())));
  EXPECT_TRUE(has(saveJson(model), odd));

  EXPECT_TRUE(failsWith(
      jsonError(modelJson({input("a")}, {},
                          "'signature':{'outputs':{'o':{'name':'a:9'}}},")),
      {"output 9 of 'a'"}));
}

TEST_F(TfjsInterfaceTest, TheInitializerStaysWhileATableIsShared) {
  Model model = withTable(node("table", "HashTableV2"));
  cut(model, {{}, {"ids"}});
  std::string json = saveJson(model);
  EXPECT_TRUE(has(json, node("ready", "Identity", "'table','^fill'")));
  EXPECT_TRUE(has(json, list({weight("keys"), weight("junk")})));
  EXPECT_FALSE(has(json, "_ModelInitializer"));

  Model renamed = model.clone();
  ASSERT_TRUE(renamed.graph().findNode("table").setName("other"));
  EXPECT_TRUE(failsWith(saveError(renamed, "m.json"), {"'other'", "'table'"}));

  cut(model, {{"ids"}, {"ids"}});
  json = saveJson(model);
  EXPECT_FALSE(has(json, "modelInitializer"));
  EXPECT_TRUE(has(json, "'weights':[]"));
}

TEST_F(TfjsInterfaceTest, AResourceLeavesBothSignatures) {
  Model model = withTable(
      input("table"),
      "'signature':{'inputs':{'t':{'name':'table','resourceId':1},"
      "'u':{'name':'x','resourceId':2}}},'initializerSignature':{'outputs':{"
      "'table':{'resourceId':2},'ready':{'resourceId':1}}},");
  cut(model, {{}, {"table"}});
  std::string json = saveJson(model);
  EXPECT_TRUE(has(json, "'initializerSignature':{'outputs':{'ready':"));
  EXPECT_TRUE(has(json, "'name':'own'"));
  EXPECT_FALSE(has(json, "junk"));
}

TEST_F(TfjsInterfaceTest, RefusesABrokenInitializer) {
  EXPECT_TRUE(
      failsWith(jsonError(modelJson({input("x")}, {},
                                    "'modelInitializer':{'node':[" +
                                        node("y", "Neg", "'x'") + "]},")),
                {"modelInitializer", "the input 'x'"}));
}

} // namespace
