/// \file
/// A plugin with a protobuf of its own, in a tool that has one too.

#include "TensorFlow.pb.h"

#include "espalier/Pass/Plugin.h"

using namespace espalier;

ESPALIER_PLUGIN(registry) {
  registry.addNodePass("use-protobuf", "", [](Node node, PassContext &context) {
    tensorflow::NodeDef message;
    message.set_op(node.op().str());
    if (message.ShortDebugString().find("NoOp") == std::string::npos)
      context.fail("the message lost its op");
  });
}
