#include "Formats/Tfjs/TfjsTest.h"

#include <cmath>

using namespace espalier;

namespace {

using TfjsJsonTest = TfjsTest;

TEST_F(TfjsJsonTest, KeepsAllThatItDoesNotKnow) {
  std::string json =
      "{'z':[1e3,{'a':null}],'convertedBy':null,'signature':null,"
      "'userDefinedMetadata':{'signature':'mine','b':true},"
      "'modelTopology':{'node':[ {'op':'Novel', 'name':'n'} ],'x':1},"
      "'weightsManifest':[{'paths':[],'weights':[],'note':'hi'}]}";
  EXPECT_EQ(saveJson(loadJson(json)), json);
}

TEST_F(TfjsJsonTest, KeepsItInANodeThatChanges) {
  std::string rest =
      "'op':'Novel','attr':{'T':{'type':'DT_FUTURE'},'alpha':{'f':0.1},"
      "'types':{'list':{'type':['DT_BOOL','DT_FUTURE'],'i':[]}},"
      "'b':{'b':false},'s':{'s':'not base64!'},'new':{'kind':[1]},"
      "'shape':{'shape':{'dim':[{'size':'-1'}],'unknownRank':false}}},"
      "'extra':{'a':1},'experimentalType':{'typeId':'TFT_FUTURE'}}";
  Model model =
      loadJson(modelJson({"{'name':'n'," + rest, node("y", "Neg", "'n'")}));
  ASSERT_TRUE(model.graph().findNode("n").setName("m"));
  std::string json = saveJson(model);
  EXPECT_TRUE(has(json, "{'name':'m'," + rest));
  EXPECT_TRUE(has(json, "'input':['m']"));
}

TEST_F(TfjsJsonTest, DecodesAttributesInEverySpelling) {
  Model model = loadJson(
      "\xef\xbb\xbf" +
      modelJson({node("caf\\u00e9", "Novel", "",
                      "'i':{'i':'-7'},'j':{'\\u0069':8},'s':{'s':'aGk='},\r\n"
                      "'old':{'s':[104, 105]},'t':{'type':3},'f':{'f':0.5},"
                      "'g':{'f':'-Infinity'},'h':{'f':'NaN'},'b':{'b':true},"
                      "'u':{'type':'DT_FUTURE'},'v':{'s':[300]}")}));
  Node novel = model.graph().findNode("café");
  ASSERT_TRUE(novel);
  EXPECT_EQ(novel.attr("i"), Attribute(-7));
  EXPECT_EQ(novel.attr("j"), Attribute(8));
  EXPECT_EQ(novel.attr("s"), Attribute("hi"));
  EXPECT_EQ(novel.attr("old"), Attribute("hi"));
  EXPECT_EQ(novel.attr("t"), Attribute(ElementType::Int32));
  EXPECT_EQ(novel.attr("f"), Attribute(0.5));
  EXPECT_EQ(novel.attr("g"), Attribute(-HUGE_VALF));
  EXPECT_TRUE(std::isnan(novel.attr("h").as<float>().value_or(0)));
  EXPECT_EQ(novel.attr("b"), Attribute(true));
  EXPECT_TRUE(novel.attr("u").as<OpaqueValue>());
  EXPECT_TRUE(novel.attr("v").as<OpaqueValue>());
}

TEST_F(TfjsJsonTest, WritesNewAttributes) {
  Model model = loadJson(modelJson({node("n", "Novel")}));
  Node novel = model.graph().findNode("n");
  novel.setAttr("a", AttributeList{0.5, HUGE_VALF, -HUGE_VALF, NAN});
  novel.setAttr("b", Attribute::ints({1, -2}));
  novel.setAttr("c", "hi");
  novel.setAttr("d", Tensor::scalar(1.5));
  novel.setAttr("e", Tensor::scalar(UINT64_MAX));
  std::string json = saveJson(model);
  EXPECT_TRUE(has(json, "'a':{'list':{'f':[0.5,'Infinity','-Infinity','NaN']}},"
                        "'b':{'list':{'i':['1','-2']}},'c':{'s':'aGk='}"));
  EXPECT_TRUE(has(json, "'doubleVal':[1.5]"));
  EXPECT_EQ(reload(model).graph().findNode("n").attrs(), novel.attrs());
}

TEST_F(TfjsJsonTest, CopiesTheNodesThatStay) {
  std::string kept = input("x") + " ,\n " + node("y", "Neg", " 'x:0' ");
  Model model = loadJson(modelJson({kept, node("z", "Abs", "'x'")}));
  cut(model, {{}, {"y"}});
  EXPECT_TRUE(has(saveJson(model), "'node':[" + kept + "],"));
}

TEST_F(TfjsJsonTest, WritesAGraphThatWasNotLoaded) {
  Model model = modelFrom(R"(
    opset tfjs 0
    w = Const() {value = float32[2](3)}
    y = Neg(w)
    out = NetOutput(y)
  )");
  std::string json = saveJson(model);
  EXPECT_TRUE(has(json, "'format':'graph-model'"));
  EXPECT_TRUE(has(json, "'versions':{}"));
  EXPECT_EQ(valueOf(reload(model).graph(), "w"),
            Tensor::of<float>({2}, {3, 3}));
}

TEST_F(TfjsJsonTest, ReadsAMappedFileWhereverItEndsInAPage) {
  folder.write("w.bin", "");
  for (size_t size : {size_t(1) << 16, (size_t(1) << 16) + 1}) {
    std::string json = requote(modelJson({input("x")}), '\'', '"');
    json.insert(0, size - json.size(), ' ');
    EXPECT_TRUE(
        orEmpty(loadModel(folder.write("m.json", json))).graph().findNode("x"));
  }
}

TEST_F(TfjsJsonTest, RefusesWhatIsNotJson) {
  for (const char *json : {"{'a':1", "{'a':tru}", "{'a':01}", "{'a':[1,]}",
                           "{'a' 1}", "{}{}", "{'a':{'b':[}}", "{'a':'\\x'}",
                           "{'a':'\xff'}", "{'a':}", "{'a':{'b':'c':1}}}", " "})
    EXPECT_TRUE(failsWith(jsonError(json), {"not valid JSON"})) << json;
  EXPECT_TRUE(failsWith(jsonError("{'a':1,\n 'b':nul}"), {"line 2, column 6"}));
  EXPECT_TRUE(failsWith(jsonError("[]"), {"expected a JSON object"}));
  EXPECT_TRUE(failsWith(jsonError("{'a':" + std::string(5000, '[') +
                                  std::string(5000, ']') + "}"),
                        {"nested more than 200 deep"}));
}

TEST_F(TfjsJsonTest, RefusesWhatIsNotAGraph) {
  EXPECT_TRUE(failsWith(jsonError("{'name':'app'}"), {"modelTopology"}));
  EXPECT_TRUE(failsWith(jsonError("{'format':'layers-model'}"), {"layers"}));
  EXPECT_TRUE(failsWith(jsonError("{'modelTopology':{'class_name':'Model'}}"),
                        {"layers"}));
  EXPECT_TRUE(failsWith(jsonError(modelJson({node("y", "Neg", "1")})),
                        {"expected a string for 'input'"}));
  EXPECT_TRUE(failsWith(jsonError(modelJson({"{'input':'x'}"})),
                        {"expected a list for 'input'"}));
  EXPECT_TRUE(failsWith(jsonError(modelJson({"7"})),
                        {"expected an object for 'node'"}));
  EXPECT_TRUE(failsWith(jsonError(modelJson({"{'op':'A','op':'B'}"})),
                        {"'op' occurs twice"}));
  EXPECT_TRUE(failsWith(jsonError(modelJson({node("y", "Neg", "'nowhere'")})),
                        {"'nowhere'"}));
}

TEST_F(TfjsJsonTest, KnowsWhatTfjsDoesDifferently) {
  Model model =
      loadJson(modelJson({input("x"), node("act", "Prelu", "'x','x'"),
                          node("sum", "AddN", "'act','x'"), constant("c")}));
  Graph &graph = model.graph();
  Node prelu = graph.findNode("act");
  EXPECT_FALSE(graph.findNode("sum").inControl().add(prelu));
  EXPECT_FALSE(graph.findNode("c").inControl().add(prelu));
  EXPECT_TRUE(prelu.is(Trait::Pure));
  EXPECT_EQ(prelu.output().type().element, ElementType::Float32);
  EXPECT_EQ(graph.semantics().countOutputs(prelu), 1U);

  ASSERT_TRUE(succeeds(run("fixup-source-sink", graph)));
  EXPECT_FALSE(graph.findNode("c").inControl().empty());
}

} // namespace
