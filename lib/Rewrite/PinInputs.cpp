#include "espalier/Rewrite/PinInputs.h"

#include "Support/Format.h"

#include "espalier/IR/Draft.h"
#include "espalier/IR/Interface.h"
#include "espalier/IR/Text.h"
#include "espalier/Rewrite/Ordering.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

/// Completes `value` to a tensor in the text form.
static Expected<std::string> spellTensor(StringRef value,
                                         const TensorType &type) {
  auto [head, rest] = value.split('[');
  if (parseElementType(head) && !rest.empty())
    return value.str();
  if (type.element == ElementType::Unknown)
    return makeError("its type is not known; write the value as in "
                     "'bool[](false)'");

  bool isText = type.element == ElementType::String;
  bool isList = !isText && value.consume_front("[") && value.consume_back("]");
  auto count = int64_t(value.trim().empty() ? 0 : value.count(',') + 1);
  Shape shape = isList ? Shape(count) : Shape::scalar();
  if (!isList && !isText && count > 1)
    return makeError("a list needs brackets");
  if (type.shape.numElements() &&
      (!isList || type.shape.numElements() == count))
    shape = type.shape;

  std::string items = isText ? toString(Attribute(value))
                      : type.element == ElementType::Bool ? value.lower()
                                                          : value.str();
  return formatText("{}({})", toString(TensorType{type.element, shape}), items);
}

static bool fits(const TensorType &value, const TensorType &input) {
  if (input.element != ElementType::Unknown && input.element != value.element)
    return false;
  if (!input.shape.hasRank())
    return true;
  return value.shape.rank() == input.shape.rank() &&
         llvm::all_of(llvm::zip(value.shape.dims(), input.shape.dims()),
                      [](const auto &sizes) {
                        return std::get<1>(sizes) < 0 ||
                               std::get<0>(sizes) == std::get<1>(sizes);
                      });
}

static Expected<Tensor> parseValueFor(Node input, StringRef value) {
  TensorType type = input.output().type();
  Expected<std::string> text = spellTensor(value, type);
  if (!text)
    return text.takeError();
  Expected<Attribute> parsed = parseAttribute(*text);
  if (!parsed)
    return parsed.takeError();
  const auto *tensor = parsed->getIf<Tensor>();
  if (!tensor || !tensor->hasPayload())
    return formatError("{} gives no values", quote(value));
  if (tensor->elementType() == ElementType::Bool &&
      tensor->bytes().find_first_not_of(StringRef("\0\1", 2)) !=
          StringRef::npos)
    return makeError("expected 'true' or 'false'");
  if (!fits(tensor->type(), type))
    return formatError("the input is {}, but the value is {}", toString(type),
                       toString(tensor->type()));
  return *tensor;
}

/// Returns the input, and the constant that is to replace it.
static Expected<std::pair<Node, Node>> preparePin(Graph &graph,
                                                  StringRef assignment) {
  auto [name, value] = assignment.split('=');
  if (name.size() == assignment.size())
    return makeError("expected a value, as in 'is_training=false'");
  Expected<Node> input = resolveNode(graph, name);
  if (!input)
    return input.takeError();
  if (!input->is(Trait::Input) || input->numOutputs() != 1)
    return formatError("{} is not an input", describe(*input));
  if (input->pins().has(Pin::Root) || !canMoveControlOutputs(*input))
    return formatError("the model needs {} to stay an input", describe(*input));

  Expected<Tensor> tensor = parseValueFor(*input, value);
  if (!tensor)
    return tensor.takeError();
  Node constant = graph.semantics().createConstant(graph, *tensor, {});
  if (!constant)
    return formatError("the format has no constants of {}",
                       toString(tensor->elementType()));
  return std::pair(*input, constant);
}

Error espalier::pinInputs(Graph &graph, ArrayRef<std::string> assignments) {
  Draft draft(graph);
  std::map<NodeId, Node> constants;
  for (StringRef assignment : assignments) {
    auto pair = preparePin(graph, assignment);
    if (pair && !constants.emplace(pair->first.id(), pair->second).second)
      pair = makeError("the input is pinned twice");
    if (!pair)
      return addContext(pair.takeError(), "pin " + quote(assignment));
  }

  for (auto [id, constant] : constants) {
    Node input = graph.node(id);
    draft.keep(constant);
    constant.setDevice(input.device());
    for (InDataAnchor use : input.output().uses())
      use.connect(constant);
    input.unpin(Pin::Feed);
    takePlaceOf(input, constant);
  }
  return Error::success();
}
