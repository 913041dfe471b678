#include "espalier/Rewrite/FixShapes.h"

#include "Support/Format.h"

#include "espalier/IR/Interface.h"

using namespace espalier;

static Expected<Shape> narrowShape(const Shape &declared, StringRef sizes) {
  if (sizes.consume_front("["))
    sizes.consume_back("]");
  Expected<TensorType> parsed = parseTensorType(formatText("bool[{}]", sizes));
  if (llvm::errorToBool(parsed.takeError()) || !parsed->shape.hasRank())
    return makeError("expected sizes, as in 'image=1,3,224,224'");
  const Shape &given = parsed->shape;
  if (!declared.hasRank())
    return given;

  Shape shape = Shape::scalar();
  for (size_t axis = 0; axis < std::min(given.rank(), declared.rank());
       ++axis) {
    int64_t size = given.dims()[axis];
    int64_t before = declared.dims()[axis];
    if (size >= 0 && before >= 0 && size != before)
      break;
    if (size < 0 && !declared.symbol(axis).empty())
      shape.addSymbolicDim(declared.symbol(axis));
    else
      shape.addDim(std::max(size, before));
  }
  if (shape.rank() != given.rank() || shape.rank() != declared.rank())
    return formatError("the input's shape is {}", toString(declared));
  return shape;
}

static Expected<std::pair<Node, TensorType>>
prepareShape(Graph &graph, StringRef assignment) {
  auto [name, sizes] = assignment.rsplit('=');
  Expected<Node> input = resolveNode(graph, name);
  if (!input)
    return input.takeError();
  if (!input->is(Trait::Input) || input->numOutputs() == 0)
    return formatError("{} is not an input; --feed makes it one",
                       describe(*input));
  TensorType type = input->output().type();
  if (Error error = narrowShape(type.shape, name == assignment ? "*" : sizes)
                        .moveInto(type.shape))
    return error;
  if (!graph.semantics().canDeclareInput(type))
    return makeError("the input is not a tensor of a known type");
  return std::pair(*input, type);
}

Error espalier::fixShapes(Graph &graph, ArrayRef<std::string> assignments) {
  std::map<NodeId, TensorType> types;
  for (StringRef assignment : assignments) {
    auto pair = prepareShape(graph, assignment);
    if (pair && !types.emplace(pair->first.id(), pair->second).second)
      pair = makeError("the input is given two shapes");
    if (!pair)
      return addContext(pair.takeError(), "shape " + quote(assignment));
  }
  for (const auto &[id, type] : types)
    graph.semantics().setInputType(graph.node(id), type);
  return Error::success();
}
