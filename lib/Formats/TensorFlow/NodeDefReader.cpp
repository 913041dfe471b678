#include "Formats/TensorFlow/Attributes.h"
#include "Formats/TensorFlow/NodeDefs.h"

#include "llvm/ADT/StringExtras.h"

using namespace espalier;
using namespace espalier::tensorflow;
using wire::Field;

std::pair<StringRef, unsigned> tensorflow::splitTensorName(StringRef name) {
  size_t digits = name.size();
  while (digits > 0 && llvm::isDigit(name[digits - 1]))
    --digits;
  unsigned port = 0;
  if (digits > 1 && name[digits - 1] == ':' &&
      !name.substr(digits).getAsInteger(10, port))
    name = name.take_front(digits - 1);
  return {name, port};
}

void tensorflow::readGraphInput(GraphLoader &loader, StringRef input) {
  auto [producer, port] = splitTensorName(input);
  loader.addInput(producer, port);
}

Node tensorflow::readNodeDef(GraphLoader &loader, const Field &record,
                             InputReader readInput) {
  StringRef name;
  StringRef op;
  // From the first input to the end of the last.
  const char *inputsBegin = nullptr;
  const char *inputsEnd = nullptr;
  bool isColocated = false;
  for (Field field : wire::fields(record.bytes)) {
    switch (field.key) {
    case NodeDef::name:
      name = field.bytes;
      break;
    case NodeDef::op:
      op = field.bytes;
      break;
    case NodeDef::input:
      inputsBegin = inputsBegin ? inputsBegin : field.record.begin();
      inputsEnd = field.record.end();
      break;
    case NodeDef::attr:
      isColocated |= attributeName(field.bytes) == colocationAttribute;
      break;
    default:
      break;
    }
  }

  Node node = loader.addNode(name, op, record.record);
  for (Field field :
       wire::fields({inputsBegin, size_t(inputsEnd - inputsBegin)})) {
    if (field.key != NodeDef::input)
      continue;
    if (field.bytes.consume_front("^"))
      loader.addControlInput(field.bytes);
    else
      readInput(loader, field.bytes);
  }
  // The nodes that it names may go without its being touched.
  if (isColocated)
    loader.markStale(node, Stale::Attributes);
  return node;
}
