/// \file
/// `espalier-reencode MODEL OUT` edits every part of a model and undoes each
/// edit, so that the writer has to encode what it would otherwise copy.

#include "espalier/Formats/Model.h"

#include "llvm/Support/raw_ostream.h"

using namespace espalier;

static void touch(OutDataAnchor value) {
  StringRef name = value.name();
  value.setName("touched");
  value.setName(name);
  if (std::optional<TensorType> type = value.declaredType()) {
    value.setType({});
    value.setType(*type);
  }
}

static void touch(Node node) {
  Pins pins = node.pins();
  StringRef name = node.name();
  node.unpin(pins);
  node.setName(node.graph().uniqueName("touched"));
  node.setName(name);
  node.pin(pins);

  StringRef op = node.op();
  node.setOp("Touched");
  node.setOp(op);
  for (const NamedAttribute &attribute : node.attrs()) {
    node.removeAttr(attribute.name);
    node.setAttr(attribute.name, attribute.value);
  }
  for (OutDataAnchor value : node.outputs())
    touch(value);
}

static Error reencode(StringRef from, StringRef to) {
  Expected<Model> model = loadModel(from);
  if (!model)
    return model.takeError();
  for (Graph *graph : model->graph().allGraphs())
    for (Node node : graph->nodes())
      touch(node);
  return saveModel(*model, to).takeError();
}

int main(int argc, char **argv) {
  Error error = argc == 3 ? reencode(argv[1], argv[2])
                          : makeError("usage: espalier-reencode MODEL OUT");
  if (!error)
    return 0;
  llvm::errs() << llvm::toString(std::move(error)) << '\n';
  return 1;
}
