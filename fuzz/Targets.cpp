#include "Targets.h"

#include "espalier/Formats/Model.h"
#include "espalier/IR/Interface.h"
#include "espalier/IR/Verifier.h"
#include "espalier/Pass/PassManager.h"
#include "espalier/Passes/Passes.h"
#include "espalier/Rewrite/Cut.h"
#include "espalier/Rewrite/FixShapes.h"
#include "espalier/Rewrite/PinInputs.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"

#include <array>

using namespace espalier;
using namespace espalier::fuzz;
using llvm::errorToBool;

/// For the targets whose input is not a model.
static constexpr std::array<llvm::StringLiteral, 2> fixedModels = {
    R"(espalier 1
       opset tensorflow 2000
       x = Placeholder() {dtype = float32, shape = shape[?,4]}
       flag = Placeholder() {dtype = bool, shape = shape[]}
       n = Placeholder() {dtype = int32}
       s = Placeholder() {dtype = string}
       gate = Switch(x, flag) {T = float32}
       neg = Neg(gate:1) {T = float32}
       join = Merge(gate, neg) {N = 2, T = float32}
       y = Reshape(join, n, ^s) {T = float32}
       out = NetOutput(y))",
    R"(espalier 1
       opset onnx 18
       x = Data() -> (x: float32[batch,4])
       n = Data() -> (n: int64[?])
       flag = Data() -> (flag: bool[])
       neg = Neg(x) -> (neg)
       join = Where(flag, x, neg) -> (join)
       y = Reshape(join, n) -> (y: float32[?,?])
       out = NetOutput(y))"};

static const PassRegistry &builtinPasses() {
  static const PassRegistry registry = [] {
    PassRegistry passes;
    registerBuiltinPasses(passes);
    return passes;
  }();
  return registry;
}

/// Each file gets a buffer of its own, so that ASan sees a read past its end.
static Expected<Model> loadInput(StringRef input, Format format) {
  ModelBuffers files;
  for (StringRef name = "model"; !name.empty();) {
    auto [contents, rest] = input.split(fileMarker);
    files.push_back(llvm::MemoryBuffer::getMemBufferCopy(contents, name));
    std::tie(name, input) = rest.split('\n');
  }
  return loadModel(std::move(files), {format});
}

/// Saving may be refused, but what is saved must load.
static Error checkSaving(const Model &model, Format format) {
  Expected<ModelBuffers> files = saveModelToMemory(model, "out", {format});
  if (!files) {
    llvm::consumeError(files.takeError());
    return Error::success();
  }
  if (Expected<Model> again = loadModel(std::move(*files), {format}); !again)
    return addContext(again.takeError(), "what was saved does not load");
  return Error::success();
}

/// The passes may fail, but must keep a sound graph sound. Loading does not
/// verify, so they must also survive one that is not.
static Expected<Outcome> checkPasses(PassManager &passes, const Model &model) {
  bool wasSound = !errorToBool(verify(model.graph()));
  bool failed = errorToBool(passes.run(model.graph()));
  if (!wasSound)
    return Outcome::Refused;
  if (Error error = verify(model.graph()))
    return addContext(std::move(error), "the result does not verify");
  if (failed)
    return Outcome::Refused;
  if (Error error = checkSaving(model, model.format()))
    return error;
  return Outcome::Accepted;
}

static Expected<Outcome> checkDefault(const Model &model) {
  static PassManager passes =
      llvm::cantFail(PassManager::parse("default", builtinPasses()));
  return checkPasses(passes, model);
}

/// Without outputs, `default` would stop at once.
static Error ensureOutputs(Graph &graph) {
  if (!errorToBool(requireOutputs(graph)))
    return Error::success();
  Interface interface;
  for (Node node : likelyOutputs(graph))
    (node.numOutputs() ? interface.fetches : interface.targets)
        .push_back(node.name().str());
  return applyInterface(graph, interface);
}

template <Format format>
static Expected<Outcome> runModel(StringRef input) {
  Expected<Model> model = loadInput(input, format);
  if (errorToBool(model.takeError()))
    return Outcome::Refused;
  if (Error error = checkSaving(*model, format))
    return error;
  llvm::consumeError(ensureOutputs(model->graph()));
  return checkDefault(*model);
}

static Expected<Outcome> runPipeline(StringRef input) {
  Expected<PassManager> passes = PassManager::parse(input, builtinPasses());
  if (errorToBool(passes.takeError()))
    return Outcome::Refused;
  if (auto again = PassManager::parse(passes->toString(), builtinPasses());
      !again)
    return addContext(again.takeError(), "what was printed does not parse");
  return checkPasses(*passes,
                     llvm::cantFail(loadInput(fixedModels[0], Format::Text)));
}

/// Each line of `input` is a flag of the tool and its value: "--feed x:0".
static Expected<Outcome> runInterface(StringRef input) {
  llvm::StringMap<std::vector<std::string>> flags;
  while (!input.empty()) {
    auto [line, rest] = input.split('\n');
    auto [flag, value] = line.split(' ');
    flags[flag].push_back(value.str());
    input = rest;
  }
  Interface interface{flags["--feed"], flags["--fetch"], flags["--target"]};

  Outcome furthest = Outcome::Refused;
  for (StringRef text : fixedModels) {
    Model model = llvm::cantFail(loadInput(text, Format::Text));
    if (errorToBool(fixShapes(model.graph(), flags["--shape"])) ||
        errorToBool(pinInputs(model.graph(), flags["--pin"])) ||
        errorToBool(applyInterface(model.graph(), interface)))
      continue;
    Expected<Outcome> outcome = checkDefault(model);
    if (!outcome)
      return outcome;
    furthest = std::max(furthest, *outcome);
  }
  return furthest;
}

ArrayRef<Target> fuzz::allTargets() {
  static constexpr std::array<Target, 9> targets = {{
      {"graphdef", Encoding::Protobuf, runModel<Format::GraphDef>},
      {"pbtxt", Encoding::Text, runModel<Format::GraphDefText>},
      {"savedmodel", Encoding::Protobuf, runModel<Format::SavedModel>},
      {"onnx", Encoding::Protobuf, runModel<Format::Onnx>},
      {"tfjs", Encoding::Text, runModel<Format::Tfjs>},
      {"ge", Encoding::Text, runModel<Format::GraphEngine>},
      {"text", Encoding::Text, runModel<Format::Text>},
      {"pipeline", Encoding::Text, runPipeline},
      {"interface", Encoding::Text, runInterface},
  }};
  return targets;
}
