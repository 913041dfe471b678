/// \file
/// Espalier beside a host's own LLVM and protobuf, under the host's flags.

#include "Onnx.pb.h"
#include "TensorFlow.pb.h"

#include "espalier/Formats/Model.h"
#include "espalier/Pass/Plugin.h"
#include "espalier/Passes/Passes.h"
#include "espalier/Testing/Testing.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace espalier;

static llvm::cl::opt<bool> hostOption("host-option");

static Expected<Model> load(StringRef name, StringRef bytes) {
  return loadModel(llvm::MemoryBuffer::getMemBufferCopy(bytes, name));
}

TEST(HostTest, ExchangesBytesWithItsOwnMessages) {
  tensorflow::GraphDef mine;
  tensorflow::NodeDef &node = *mine.add_node();
  node.set_name("gate");
  node.set_op("NoOp");
  Model model = llvm::cantFail(load("in.pb", mine.SerializeAsString()));
  model.graph().addNode("NoOp", {}, "added");

  ModelBuffers files = llvm::cantFail(saveModelToMemory(model, "out.pb"));
  ASSERT_TRUE(mine.ParseFromString(files.front()->getBuffer().str()));
  ASSERT_EQ(mine.node_size(), 2);
  EXPECT_EQ(mine.node(1).name(), "added");
}

TEST(HostTest, KeepsItsOwnDescriptors) {
  // `device` is in Espalier's NodeDef, and not in the host's.
  Model model = llvm::cantFail(
      load("in.pbtxt", R"(node { name: "a" op: "NoOp" device: "/cpu:0" })"));
  EXPECT_EQ(model.graph().findNode("a").device(), "/cpu:0");
  EXPECT_EQ(tensorflow::NodeDef::descriptor()->field_count(), 2);
  EXPECT_EQ(onnx::ModelProto::descriptor()->field(0)->name(), "host_only");
}

TEST(HostTest, GetsErrorsOfItsOwnLlvmAndNoExceptions) {
  for (StringRef name : {"in.pb", "in.onnx", "in.pbtxt", "model.json"}) {
    Error error = load(name, "\x0a\x7f").takeError();
    EXPECT_TRUE(error.isA<llvm::StringError>());
    EXPECT_TRUE(failsWith(std::move(error), {name}));
  }
  EXPECT_EQ(llvm::cl::getRegisteredOptions().count("host-option"), 1U);
}

TEST(HostTest, LoadsAPluginAndTestsItsPass) {
  PassTester tester;
  registerBuiltinPasses(tester.registry);
  ASSERT_TRUE(succeeds(loadPlugin(PLUGIN, tester.registry)));
  EXPECT_TRUE(tester.rewrites("place-on-npu{device=npu}",
                              "opset npu 1 y = Systolic()",
                              "opset npu 1 y = Systolic() on \"npu\""));
}
