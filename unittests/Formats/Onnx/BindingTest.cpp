#include "Formats/Onnx/OnnxTest.h"

using namespace espalier;
using namespace espalier::onnx_test;

namespace {

class OnnxBinding : public OnnxTest {
protected:
  /// The `axis` of a Softmax that takes it from its function's attribute `dim`,
  /// after inlining.
  Attribute inlinedAxis(const Names &given, const Names &defaults) {
    Proto softmax = node("Softmax", {"a"}, {"b"},
                         {attribute("axis", 2, Proto().bytes(21, "dim"))});
    Proto call = node("F", {"x"}, {"y"}, given).bytes(7, "local");
    Model loaded = read(model(graph({call}, {"x"}, {"y"}), 9, 16)
                            .bytes(8, opSetImport("local", 1))
                            .bytes(25, function("F", {softmax}, {"a"}, {"b"})
                                           .raw(list(11, defaults))));
    EXPECT_TRUE(succeeds(run("cleanup", loaded.graph())));
    Model reloaded = read(write(loaded));
    Node result = valueNamed(reloaded.graph(), "y").node();
    EXPECT_EQ(result.op(), "Softmax");
    return result.attr("axis");
  }

  static std::string dim(int value) {
    return attribute("dim", 2, Proto().varint(3, value));
  }
};

} // namespace

TEST_F(OnnxBinding, TakesTheCallsValueOrTheDefaultOrNone) {
  EXPECT_EQ(inlinedAxis({dim(1)}, {dim(2)}), Attribute(1));
  EXPECT_EQ(inlinedAxis({}, {dim(2)}), Attribute(2));
  EXPECT_FALSE(inlinedAxis({}, {}).exists());
}
