/// \file
/// The fixture for tests of GraphEngine dumps.

#ifndef ESPALIER_UNITTESTS_FORMATS_GRAPHENGINE_DUMPTEST_H
#define ESPALIER_UNITTESTS_FORMATS_GRAPHENGINE_DUMPTEST_H

#include "Formats/FormatTest.h"

#include "llvm/ADT/StringExtras.h"

namespace espalier {

class DumpTest : public FormatTest {
protected:
  static constexpr const char *plain =
      "dtype: DT_FLOAT shape { dim: 2 } layout: 'NCHW'";

  /// An op with a descriptor for each data input and, unless it is a NetOutput,
  /// one output.
  static std::string op(const std::string &name, const std::string &type,
                        const std::vector<std::string> &inputs = {},
                        const std::string &more = "") {
    std::string text = "op { name: '" + name + "' type: '" + type + "' ";
    for (const std::string &input : inputs) {
      text += "input: '" + input + "' ";
      if (!StringRef(input).contains(":-1"))
        text += std::string("input_desc { ") + plain + " } ";
    }
    if (type != "NetOutput")
      text += std::string("output_desc { ") + plain + " } ";
    return text + more + " } ";
  }
  static std::string attr(const std::string &name, const std::string &value) {
    return "attr { key: '" + name + "' value { " + value + " } } ";
  }
  static std::string data(const std::string &name, int index = 0) {
    return op(name, "Data", {""}, attr("index", "i: " + std::to_string(index)));
  }
  static std::string graph(const std::string &name, const std::string &body) {
    return "graph { name: '" + name + "' " + body + "} ";
  }

  Model loadDump(const std::string &text) { return load("m.txt", text); }
  Model loadOps(const std::string &ops) { return loadDump(graph("main", ops)); }

  /// The dump on one line, with single quotes.
  std::string print(const Model &model) {
    std::string text = save(model, "m.txt");
    std::replace(text.begin(), text.end(), '"', '\'');
    SmallVector<StringRef> words;
    llvm::SplitString(text, words);
    return llvm::join(words, " ");
  }
  std::string reprint(const std::string &text) { return print(loadDump(text)); }

  ::testing::AssertionResult prints(const Model &model, StringRef fragment) {
    std::string text = print(model);
    if (StringRef(text).contains(fragment))
      return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << text;
  }
};

} // namespace espalier

#endif // ESPALIER_UNITTESTS_FORMATS_GRAPHENGINE_DUMPTEST_H
