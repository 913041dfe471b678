/// \file
/// The fixture for TF.js models. Its JSON has ' for ", and no spaces.

#ifndef ESPALIER_UNITTESTS_FORMATS_TFJS_TFJSTEST_H
#define ESPALIER_UNITTESTS_FORMATS_TFJS_TFJSTEST_H

#include "Formats/FormatTest.h"

#include "espalier/Rewrite/Cut.h"

#include "llvm/ADT/StringExtras.h"

namespace espalier {

class TfjsTest : public FormatTest {
protected:
  using Texts = std::vector<std::string>;

  static std::string list(const Texts &items) {
    return "[" + llvm::join(items, ",") + "]";
  }
  static std::string
  node(const std::string &name, const std::string &op,
       const std::string &inputs = "",
       const std::string &attrs = "'T':{'type':'DT_FLOAT'}") {
    return "{'name':'" + name + "','op':'" + op + "','input':[" + inputs +
           "],'attr':{" + attrs + "}}";
  }
  static std::string input(const std::string &name) {
    return node(name, "Placeholder", "", "'dtype':{'type':'DT_FLOAT'}");
  }
  static std::string constant(const std::string &name,
                              const std::string &type = "DT_FLOAT") {
    return node(name, "Const", "", "'dtype':{'type':'" + type + "'}");
  }
  static std::string weight(const std::string &name,
                            const std::string &shape = "",
                            const std::string &dtype = "float32",
                            const std::string &more = "") {
    return "{'name':'" + name + "','shape':[" + shape + "],'dtype':'" + dtype +
           "'" + more + "}";
  }
  /// Its weights are in "w.bin".
  static std::string modelJson(const Texts &nodes, const Texts &weights = {},
                               const std::string &more = "",
                               const std::string &inTopology = "") {
    return "{" + more + "'modelTopology':{'node':" + list(nodes) + inTopology +
           ",'versions':{}},'weightsManifest':[{'weights':" + list(weights) +
           ",'paths':['w.bin']}]}";
  }
  template <typename T>
  static std::string bytesOf(std::initializer_list<T> values) {
    return {reinterpret_cast<const char *>(values.begin()),
            values.size() * sizeof(T)};
  }

  static std::string requote(std::string text, char from, char to) {
    std::replace(text.begin(), text.end(), from, to);
    return text;
  }
  Model loadJson(const std::string &json, const std::string &data = "") {
    return load("model.json", requote(json, '\'', '"'), {{"w.bin", data}});
  }
  Error jsonError(const std::string &json, const std::string &data = "") {
    return loadError("model.json", requote(json, '\'', '"'), {{"w.bin", data}});
  }
  std::string saveJson(const Model &model) {
    return requote(save(model, "model.json"), '"', '\'');
  }
  Model reload(const Model &model) {
    Files files = saveAll(model, "model.json");
    std::string json = files["model.json"];
    files.erase("model.json");
    return load("model.json", json, files);
  }
  void cut(Model &model, const Interface &interface) {
    ASSERT_TRUE(succeeds(applyInterface(model.graph(), interface)));
    ASSERT_TRUE(succeeds(run("prune{drop-inputs=true}", model.graph())));
  }

  static ::testing::AssertionResult has(StringRef json, StringRef part) {
    return json.contains(part) ? ::testing::AssertionSuccess()
                               : ::testing::AssertionFailure()
                                     << part.str() << " is not in "
                                     << json.str();
  }
  static std::optional<Tensor> valueOf(const Graph &graph, StringRef name) {
    Node found = graph.findNode(name);
    return found ? found.constantValue() : std::nullopt;
  }
};

} // namespace espalier

#endif // ESPALIER_UNITTESTS_FORMATS_TFJS_TFJSTEST_H
