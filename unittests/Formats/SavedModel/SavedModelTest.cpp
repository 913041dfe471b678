#include "Formats/TensorFlow/GraphDefTest.h"

#include "espalier/Rewrite/Cut.h"

#include "llvm/Support/FileSystem.h"

using namespace espalier;
using namespace espalier::tfproto;

namespace {

class SavedModelTest : public FormatTest {
protected:
  static constexpr const char *file = "saved_model.pb";

  static Proto tensor(const std::string &name) {
    return Proto().bytes(1, name).varint(2, floatType);
  }

  /// A field of a MetaGraphDef. The maps hold TensorInfos.
  static Proto signature(const std::string &key, const Files &inputs,
                         const Files &outputs, const std::string &rest = "") {
    Proto message;
    for (const auto &[name, info] : inputs)
      message.bytes(1, entry(name, info));
    for (const auto &[name, info] : outputs)
      message.bytes(2, entry(name, info));
    return Proto().bytes(5, entry(key, message.raw(rest)));
  }

  static Proto collection(const std::string &key, uint32_t kind,
                          const std::string &item) {
    return Proto().bytes(4,
                         entry(key, Proto().bytes(kind, repeated(1, {item}))));
  }

  static Proto unary(const std::string &name, const std::string &input) {
    return nodeDef(name, "Neg", {input}, typeAttr("T"));
  }

  /// x -> h -> y and w -> z, with a signature for each.
  static Proto metaGraph(const std::string &rest = "",
                         const std::string &moreGraph = "",
                         const Strings &tags = {"serve"}) {
    return Proto()
        .bytes(1, repeated(4, tags))
        .bytes(2,
               graphDef({placeholder("x"), unary("h", "x"), unary("y", "h"),
                         placeholder("w"), unary("z", "w"), unary("dead", "x")})
                   .raw(moreGraph))
        .raw(signature("other", {{"b", tensor("w:0")}}, {{"q", tensor("z:0")}}))
        .raw(signature("serving_default", {{"a", tensor("x:0")}},
                       {{"p", tensor("y:0")}},
                       Proto().bytes(3, "method").bytes(4, entry("a", ""))))
        .raw(rest);
  }

  static Proto wrap(const std::string &meta) {
    return Proto().varint(1, 1).bytes(2, meta);
  }

  /// Cuts, prunes and saves. Gives the meta graph.
  std::string cut(Model &model, const Interface &interface = {}) {
    EXPECT_TRUE(succeeds(applyInterface(model.graph(), interface)));
    EXPECT_TRUE(succeeds(run("prune{drop-inputs=true}", model.graph())));
    return fieldsAt(save(model, file), {2}).at(0);
  }
  std::string cut(const std::string &meta, const Interface &interface = {},
                  const Files &others = {}) {
    Model model = load(file, wrap(meta), others);
    return cut(model, interface);
  }

  static Strings nodesOf(StringRef meta) { return fieldsAt(meta, {2, 1, 1}); }

  /// As in "serving_default(a=x:0 -> p=y:0)".
  static std::string interfaceOf(StringRef meta) {
    std::string text;
    for (const auto &[key, message] : mapAt(meta, {5})) {
      text += key + "(";
      for (uint32_t side : {1U, 2U}) {
        text += side == 2 ? "->" : "";
        for (const auto &[name, info] : mapAt(message, {side}))
          for (const std::string &tensor : fieldsAt(info, {1}))
            text += (side == 1 ? Twine(name) + "=" + tensor + " "
                               : " " + Twine(name) + "=" + tensor)
                        .str();
      }
      text += ")";
    }
    return text;
  }

  bool warned(StringRef fragment) const {
    return llvm::any_of(warnings, [&](StringRef warning) {
      return warning.contains(fragment);
    });
  }
};

} // namespace

TEST_F(SavedModelTest, ARoundTripCopiesEveryFile) {
  std::string bytes = wrap(metaGraph(Proto().varint(99, 1)));
  Files files = {{"variables/variables.index", "i"},
                 {"assets.extra/deep/notes", ""},
                 {"fingerprint.pb", "f"}};
  Model model = load(file, bytes, files);
  files[file] = bytes;
  EXPECT_EQ(saveAll(model, "out"), files);

  model.graph().findNode("dead").erase();
  EXPECT_FALSE(saveAll(model, "out").contains("fingerprint.pb"));
}

TEST_F(SavedModelTest, UnderAnotherNameOnlyTheStandardFoldersBelong) {
  Files saved = saveAll(load("model.bin", wrap(metaGraph()),
                             {{"assets/a", "a"}, {"photo.jpg", "p"}}),
                        "out");
  EXPECT_TRUE(saved.contains("assets/a"));
  EXPECT_FALSE(saved.contains("photo.jpg"));
}

TEST_F(SavedModelTest, SignaturesAreTheOutputs) {
  std::string meta = cut(metaGraph());
  EXPECT_EQ(nodesOf(meta), (Strings{"x", "h", "y", "w", "z"}));
  EXPECT_EQ(mapAt(meta, {5}), mapAt(metaGraph().str(), {5}));
}

TEST_F(SavedModelTest, KeepsTheChosenSignatures) {
  loadOptions.signatures = {"other"};
  std::string meta =
      cut(metaGraph(), {}, {{"assets.extra/tf_serving_warmup_requests", ""}});
  EXPECT_EQ(nodesOf(meta), (Strings{"w", "z"}));
  EXPECT_EQ(interfaceOf(meta), "other(b=w:0 -> q=z:0)");
  EXPECT_TRUE(warned("warmup"));

  loadOptions.signatures = {"nope", "other", "nor"};
  EXPECT_TRUE(failsWith(loadError(file, wrap(metaGraph())),
                        {"'nope'", "'nor'", "'serving_default'"}));
}

TEST_F(SavedModelTest, FetchesMakeOneSignature) {
  EXPECT_EQ(interfaceOf(cut(metaGraph(), {{}, {"q", "h"}, {}})),
            "serving_default(a=x:0 b=w:0 -> h=h:0 q=z:0)");
  EXPECT_EQ(interfaceOf(cut(metaGraph(), {{"h"}, {"y", "p", "h"}, {}})),
            "serving_default(h=h:0 -> h=h:0 p=y:0 p_1=y:0)");
  EXPECT_EQ(interfaceOf(cut(metaGraph(), {{}, {}, {"h"}})), "");
}

TEST_F(SavedModelTest, FeedsChangeOnlyTheSignaturesThatReadThem) {
  std::string meta = cut(metaGraph(), {{"h"}, {}, {}});
  EXPECT_EQ(interfaceOf(meta),
            "other(b=w:0 -> q=z:0)serving_default(h=h:0 -> p=y:0)");
  EXPECT_EQ(fieldsAt(meta, {5, 2, 3}), Strings{"method"});
  EXPECT_EQ(fieldsAt(meta, {5, 2, 4}), Strings());

  meta = cut(metaGraph(), {{"a=float32[2]"}, {}, {}});
  EXPECT_EQ(fieldsAt(meta, {5, 2, 1, 2, 3}), Strings{shapeOf({2})});
}

TEST_F(SavedModelTest, AFetchNeedsAType) {
  Model model =
      load(file, wrap(metaGraph("", graphDef({nodeDef("m", "Odd")}))));
  ASSERT_TRUE(succeeds(applyInterface(model.graph(), {{}, {"m"}, {}})));
  EXPECT_TRUE(failsWith(saveError(model, "out"), {"--fetch 'm=float32["}));
  EXPECT_EQ(interfaceOf(cut(model, {{}, {"m=int32"}, {}})),
            "serving_default(-> m=m:0)");
}

TEST_F(SavedModelTest, AnInnerTensorIsFedWhileItsSignatureLasts) {
  std::string meta = metaGraph(
      signature("inner", {{"c", tensor("h:0")}}, {{"r", tensor("y:0")}}));
  EXPECT_TRUE(
      load(file, wrap(meta)).graph().findNode("h").pins().has(Pin::Feed));
  EXPECT_EQ(nodesOf(cut(meta, {{}, {"z"}, {}})), (Strings{"w", "z"}));
}

TEST_F(SavedModelTest, SignaturesFollowTheirInputs) {
  Model model = load(
      file,
      wrap(metaGraph(
          signature("wide", {{"i", tensor("idle:0")}}, {{"op", tensor("run")}}),
          graphDef({placeholder("idle"), nodeDef("run", "NoOp")}))));
  model.graph().findNode("w").setName("v");
  EXPECT_EQ(interfaceOf(cut(model)),
            "other(b=v:0 -> q=z:0)serving_default(a=x:0 -> p=y:0)"
            "wide(-> op=run)");

  model.graph().netOutputs()[0].input(0).disconnect();
  EXPECT_TRUE(failsWith(saveError(model, "out"), {"'p'", "is gone"}));
}

TEST_F(SavedModelTest, SparseAndCompositeTensorsStayWhole) {
  auto ragged = [](const std::string &values) {
    return Proto()
        .bytes(5, Proto().bytes(1, "spec").raw(
                      repeated(2, {tensor(values), tensor("u:1")})))
        .str();
  };
  std::string sparse =
      Proto().bytes(4, entry("values:0", "indices:0").bytes(3, "size:0"));
  std::string meta =
      metaGraph(signature("parts", {{"s", sparse}}, {{"r", ragged("u:0")}}),
                graphDef({placeholder("values"), placeholder("indices"),
                          placeholder("size"),
                          nodeDef("u", "Unique", {"values", "indices", "size"},
                                  typeAttr("T"))}));
  loadOptions.signatures = {"parts"};
  EXPECT_EQ(fieldsAt(cut(meta, {{"u:0"}, {}, {}}), {5, 2, 2, 2}),
            Strings{ragged("u_0:0")});
  EXPECT_EQ(fieldsAt(cut(meta, {{}, {"u"}, {}}), {5, 2, 1}),
            Strings{entry("s", sparse)});
}

TEST_F(SavedModelTest, KeepsAllThatALoaderLooksUp) {
  Strings named = {"file",   "save",   "restore",  "init",    "train",
                   "asset",  "legacy", "main",     "listed",  "variable",
                   "assign", "pivot",  "oldSaver", "constant"};
  Proto nodes;
  for (const std::string &name : named)
    nodes.bytes(1, nodeDef(name, "Const"));
  Proto rest =
      Proto()
          .bytes(3, entry("file:0", "save:0").bytes(3, "restore"))
          .raw(signature("__saved_model_init_op", {}, {{"i", tensor("init")}}))
          .raw(
              signature("__saved_model_train_op", {}, {{"t", tensor("train")}}))
          .bytes(6, entry(tensor("asset:0"), "a.txt"))
          .raw(collection("saved_model_assets", 5,
                          entry("url", entry(tensor("legacy:0"), "a.txt"))))
          .raw(collection("saved_model_main_op", 1, "main"))
          .raw(collection("mine", 1, "listed:0"))
          .raw(collection("stale", 1, "nobody"))
          .raw(collection("variables", 2, entry("variable:0", "assign")))
          .raw(collection("cond_context", 2,
                          Proto().bytes(6, entry("\xff", "pivot:0"))))
          .raw(collection("savers", 2, entry("oldSaver:0", "")))
          .bytes(7, repeated(1, {Proto().bytes(9, repeated(1, {"constant"}))}));
  loadOptions.signatures = {"other"};
  Model model =
      load(file, wrap(metaGraph(rest, nodes)), {{"assets/a.txt", ""}});
  std::string meta = cut(model);
  named.insert(named.begin(), {"w", "z"});
  EXPECT_EQ(nodesOf(meta), named);
  EXPECT_EQ(mapAt(meta, {5}).size(), 3U);
  for (StringRef fed : {"file", "asset", "legacy", "oldSaver"})
    EXPECT_TRUE(model.graph().findNode(fed).pins().has(Pin::Feed));

  model.graph().findNode("save").unpin(Pin::Root);
  model.graph().findNode("save").erase();
  EXPECT_TRUE(failsWith(saveError(model, "out"), {"'save' is gone"}));
}

TEST_F(SavedModelTest, RefusesAFeedThatLoadingWouldNeed) {
  Model model =
      load(file, wrap(metaGraph(collection("legacy_init_op", 1, "y"))));
  ASSERT_TRUE(succeeds(applyInterface(model.graph(), {{"h"}, {}, {}})));
  EXPECT_TRUE(failsWith(saveError(model, "out"), {"'y'", "is loaded"}));
}

TEST_F(SavedModelTest, ExportsTheFunctionsOfTheObjectGraph) {
  Strings functions;
  for (const char *name : {"listed", "bare", "captured", "alias", "inner"})
    functions.push_back(functionDef(name, {"x"}, {unary("n", "x")}, "x"));
  Proto objects = repeated(1, {Proto().bytes(8, repeated(1, {"bare"})),
                               Proto().bytes(12, entry("n:0", "captured"))})
                      .bytes(2, entry("listed", ""));
  Model model = load(
      file, wrap(metaGraph(Proto()
                               .bytes(7, objects)
                               .bytes(1, Proto().bytes(8, entry("alias", "a"))),
                           Proto().bytes(2, repeated(1, functions)))));
  ASSERT_EQ(model.graph().functions().size(), 5U);
  for (const Graph *function : model.graph().functions()) {
    EXPECT_EQ(function->isExported(), function->name() != "inner");
    EXPECT_EQ(function->findNode("n").isPinned(),
              function->name() == "captured");
  }
}

TEST_F(SavedModelTest, TheObjectGraphNeverOffersAnOldSignature) {
  auto child = [](int object, const std::string &name) {
    return Proto().bytes(1, Proto().varint(1, object).bytes(2, name));
  };
  Proto both = child(3, "other").raw(child(3, "serving_default"));
  std::string meta = metaGraph(
      Proto()
          .bytes(7, repeated(1, {child(2, "signatures"), both, both, ""}))
          .raw(
              signature("__saved_model_init_op", {}, {{"i", tensor("dead")}})));
  loadOptions.signatures = {"other"};
  EXPECT_EQ(fieldsAt(cut(meta), {7, 1}),
            (Strings{child(2, "signatures"), both, child(3, "other"), ""}));
  EXPECT_FALSE(warned("object graph"));

  std::string fetched = cut(meta, {{}, {"z"}, {}});
  EXPECT_EQ(fieldsAt(fetched, {7}), Strings());
  EXPECT_TRUE(warned("object graph"));
  EXPECT_EQ(interfaceOf(fetched), "serving_default(b=w:0 -> q=z:0)");
  EXPECT_EQ(fieldsAt(fetched, {4}),
            fieldsAt(collection("saved_model_main_op", 1, "dead").str(), {4}));
}

TEST_F(SavedModelTest, CopiesTheMetaGraphsThatAreNotServed) {
  Strings metas = {metaGraph("", "", {"train"}),
                   metaGraph("", "", {"serve", "gpu"}), metaGraph()};
  Model model = load(file, Proto().varint(1, 1).raw(repeated(2, metas)));
  EXPECT_TRUE(warned("3 meta graphs"));
  model.graph().findNode("dead").erase();
  Strings saved = fieldsAt(save(model, file), {2});
  ASSERT_EQ(saved.size(), 3U);
  EXPECT_EQ(saved[0], metas[0]);
  EXPECT_EQ(saved[1], metas[1]);
  EXPECT_EQ(nodesOf(saved[2]).size(), 5U);
}

TEST_F(SavedModelTest, WritesATextGraph) {
  std::string meta = fieldsAt(save(modelFrom(R"(
    opset tensorflow 27
    alias score y
    x = Placeholder() {dtype = float32}
    y = Neg(x) {T = float32}
    out = NetOutput(y)
  )"),
                                   file),
                              {2})
                         .at(0);
  EXPECT_EQ(fieldsAt(meta, {1, 4}), Strings{"serve"});
  EXPECT_EQ(interfaceOf(meta), "serving_default(x=x:0 -> score=y:0)");
}

TEST_F(SavedModelTest, RefusesMalformedModels) {
  auto rejects = [&](const std::string &rest, ArrayRef<StringRef> fragments) {
    return failsWith(loadError(file, wrap(metaGraph(rest))), fragments);
  };
  EXPECT_TRUE(rejects(signature("s", {{"i", tensor("nobody:0")}}, {}),
                      {"signature 's'", "input 'i'", "'nobody'"}));
  EXPECT_TRUE(rejects(signature("s", {}, {{"o", tensor("y:1")}}),
                      {"'y' (Neg) has no output 1"}));
  EXPECT_TRUE(rejects(Proto().bytes(2, ""), {"2 graphs"}));
  EXPECT_TRUE(rejects(Proto().bytes(6, entry("", "a.txt")), {"asset 'a.txt'"}));
  for (const char *path : {"../../secret", "/secret"})
    EXPECT_TRUE(rejects(Proto().bytes(6, entry("", path)), {"leaves"}));
  EXPECT_TRUE(failsWith(loadError(file, graphDef({placeholder("x")})),
                        {"no meta graph", "--format graphdef"}));
}

TEST_F(SavedModelTest, SavingOverAModelRemovesOnlyWhatWouldMislead) {
  folder.write("in/saved_model.pb", wrap(metaGraph()).str());
  folder.write("in/variables/variables.data-00000-of-00001", "new");
  Strings stale = {"fingerprint.pb", "variables/variables.index",
                   "variables/variables.data-00001-of-00002"};
  Strings unrelated = {"notes.txt", "variables/variables.data-backup",
                       "assets/old.txt"};
  for (const Strings &names : {stale, unrelated})
    for (const std::string &name : names)
      folder.write("out/" + name, "old");

  Model model = orEmpty(loadModel(folder.path("in")));
  for (const std::string place : {"out", "in"}) {
    ASSERT_TRUE(succeeds(saveModel(model, folder.path(place)).takeError()));
    EXPECT_EQ(folder.read(place + "/variables/variables.data-00000-of-00001"),
              "new");
  }
  for (const std::string &name : stale)
    EXPECT_FALSE(folder.exists("out/" + name)) << name;
  for (const std::string &name : unrelated)
    EXPECT_TRUE(folder.exists("out/" + name)) << name;
}

TEST_F(SavedModelTest, RefusesALinkOutOfTheFolder) {
  folder.write("in/saved_model.pb", wrap(metaGraph()).str());
  ASSERT_FALSE(llvm::sys::fs::create_link(folder.write("other", "x"),
                                          folder.path("in/link")));
  EXPECT_TRUE(failsWith(loadModel(folder.path("in")).takeError(),
                        {"'link'", "leaves"}));
}
