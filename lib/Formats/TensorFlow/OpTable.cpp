#include "Formats/TensorFlow/OpTable.h"

#include "Formats/TensorFlow/ListCache.h"
#include "Formats/TensorFlow/Tensors.h"

#include "espalier/IR/GraphLoader.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::tensorflow;

const RegisteredOp *tensorflow::findOp(StringRef name) {
  constexpr unsigned pure = RegisteredOp::pure;
  constexpr unsigned stateful = RegisteredOp::stateful;
  constexpr unsigned mutatesInput = RegisteredOp::mutatesInput;
  constexpr unsigned referenceOutput = RegisteredOp::referenceOutput;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): the table sets the size.
  static constexpr RegisteredOp registry[] = {
#include "Formats/TensorFlow/OpTable.inc"
  };
  const RegisteredOp *found = llvm::partition_point(
      registry, [&](const RegisteredOp &op) { return op.name < name; });
  return found != std::end(registry) && found->name == name ? found : nullptr;
}

/// Evaluates "attribute=default", in which either part may be missing.
static Attribute evaluate(Node node, StringRef text) {
  auto [name, fallback] = text.split('=');
  if (Attribute value = name.empty() ? Attribute() : node.attr(name);
      value.exists())
    return value;
  int64_t number = 0;
  return fallback.getAsInteger(10, number) ? Attribute() : number;
}

static std::optional<OutputArgument> evaluateArgument(Node node, StringRef text,
                                                      const ListCache &lists) {
  OutputArgument argument;
  std::tie(argument.name, text) = text.split(':');
  if (text.consume_front("[")) {
    argument.typeList = text.drop_back();
    std::optional<size_t> size = lists.size(node, argument.typeList);
    if (!size)
      return std::nullopt;
    argument.size = unsigned(*size);
    return argument;
  }

  auto [typeText, countText] = text.split('*');
  Attribute type = evaluate(node, typeText);
  const auto *dataType = type.getIf<int64_t>();
  argument.type = dataType
                      ? decodeDataType(uint64_t(*dataType))
                      : type.as<ElementType>().value_or(ElementType::Unknown);
  if (countText.empty())
    return argument;
  std::optional<int64_t> count = evaluate(node, countText).as<int64_t>();
  if (!count || *count < 0 || *count > GraphLoader::maxOutputs)
    return std::nullopt;
  argument.size = unsigned(*count);
  return argument;
}

std::optional<SmallVector<OutputArgument, 2>>
tensorflow::outputArguments(Node node, const ListCache &lists) {
  const RegisteredOp *op = findOp(node.op());
  if (!op)
    return std::nullopt;
  SmallVector<OutputArgument, 2> arguments;
  for (StringRef rest = op->outputs, text; !rest.empty();) {
    std::tie(text, rest) = rest.split(' ');
    std::optional<OutputArgument> argument =
        evaluateArgument(node, text, lists);
    if (!argument)
      return std::nullopt;
    arguments.push_back(std::move(*argument));
  }
  return arguments;
}

const SmallVectorImpl<OutputArgument> *OutputLayouts::of(Node node) {
  auto known = byOp.find(node.opId().index());
  if (known == byOp.end()) {
    const RegisteredOp *op = findOp(node.op());
    bool varies =
        op && StringRef(op->outputs).find_first_of("[*") != StringRef::npos;
    bool isNew = false;
    std::tie(known, isNew) = varies ? byNode.try_emplace(node.id().index())
                                    : byOp.try_emplace(node.opId().index());
    if (isNew)
      known->second = outputArguments(node);
  }
  return known->second ? &*known->second : nullptr;
}
