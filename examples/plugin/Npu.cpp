/// \file
/// A plugin for an imaginary accelerator: a pass, an analysis, ops and a
/// pipeline.
///
///   espalier opt gelu.esp -o - --fetch y --load-plugin npu.so --passes for-npu

#include "espalier/Pass/Plugin.h"

#include "llvm/Support/raw_ostream.h"

using namespace espalier;

namespace {

struct PlaceOnNpu : NodePass {
  Option<std::string> device{*this, "device", "Where to", "/device:NPU:0"};

  void run(Node node, PassContext &) override {
    if (node.is(Trait::Pure) && node.device().empty())
      node.setDevice(*device);
  }
};

struct DeviceLoad {
  static constexpr llvm::StringLiteral name = "device-load";

  static Expected<DeviceLoad> compute(Graph &graph, AnalysisManager &) {
    DeviceLoad load;
    for (Node node : graph.nodes())
      ++(node.device().empty() ? load.unplaced : load.placed);
    return load;
  }

  void print(raw_ostream &os) const {
    os << placed << " placed, " << unplaced << " not\n";
  }
  void printJson(raw_ostream &os) const {
    os << "{\"placed\": " << placed << ", \"unplaced\": " << unplaced << "}\n";
  }

  size_t placed = 0;
  size_t unplaced = 0;
};

} // namespace

ESPALIER_PLUGIN(registry) {
  registry.add<PlaceOnNpu>("place-on-npu", "Put pure ops on the NPU");
  registry.addAnalysis<DeviceLoad>("How many nodes have a device");
  registry.addPipeline("for-npu", "Prepare a model for the NPU",
                       "default,place-on-npu");

  // A custom op in TensorFlow models. Without traits, it might have effects.
  registry.defineOp("tensorflow", "FastGelu", Trait::Pure);

  // The NPU's own ops, beside the built-in ones: "opset npu 1" in a text form.
  registry.addOpSet(OpSet("npu", 1, std::make_shared<OpSemantics>())
                        .define("Systolic", Trait::Pure));
}
