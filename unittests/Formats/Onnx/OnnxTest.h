/// \file
/// Builds small ONNX models, field by field.

#ifndef ESPALIER_UNITTESTS_FORMATS_ONNX_ONNXTEST_H
#define ESPALIER_UNITTESTS_FORMATS_ONNX_ONNXTEST_H

#include "Formats/FormatTest.h"

#include "espalier/IR/Interface.h"
#include "espalier/IR/Text.h"

namespace espalier::onnx_test {

using Names = std::vector<std::string>;

inline Proto list(uint32_t number, const Names &items) {
  Proto fields;
  for (const std::string &item : items)
    fields.bytes(number, item);
  return fields;
}

inline Proto entry(const std::string &key, const std::string &value) {
  return Proto().bytes(1, key).bytes(2, value);
}

inline Proto node(const std::string &op, const Names &inputs,
                  const Names &outputs, const Names &attributes = {}) {
  return list(1, inputs)
      .raw(list(2, outputs))
      .bytes(4, op)
      .raw(list(5, attributes));
}

inline Proto attribute(const std::string &name, int type, const Proto &value) {
  return Proto().bytes(1, name).raw(value).varint(20, type);
}

inline Proto body(const std::string &name, const std::string &graph) {
  return attribute(name, 5, Proto().bytes(6, graph));
}

/// A ValueInfoProto for a vector of two elements.
inline Proto info(const std::string &name, int dataType = 1) {
  Proto shape = Proto().bytes(1, Proto().varint(1, 2));
  return Proto().bytes(1, name).bytes(
      2, Proto().bytes(1, Proto().varint(1, dataType).bytes(2, shape)));
}

/// A TensorProto for a vector, without its values.
inline Proto vectorOf(const std::string &name, int dataType, int64_t size) {
  return Proto().varint(1, size).varint(2, dataType).bytes(8, name);
}

/// A vector of uint8.
inline Proto weights(const std::string &name, const std::string &bytes = "ab") {
  return vectorOf(name, 2, int64_t(bytes.size())).bytes(9, bytes);
}

inline Proto graph(const Names &nodes, const Names &inputs,
                   const Names &outputs, const Names &initializers = {}) {
  Proto message = list(1, nodes).bytes(2, "g").raw(list(5, initializers));
  for (const std::string &name : inputs)
    message.bytes(11, info(name));
  for (const std::string &name : outputs)
    message.bytes(12, info(name));
  return message;
}

inline Proto opSetImport(const std::string &domain, int version) {
  return Proto().bytes(1, domain).varint(2, version);
}

inline Proto function(const std::string &name, const Names &nodes,
                      const Names &inputs, const Names &outputs) {
  return Proto()
      .bytes(1, name)
      .raw(list(4, inputs))
      .raw(list(5, outputs))
      .raw(list(7, nodes))
      .bytes(9, opSetImport("", 16))
      .bytes(10, "local");
}

inline Proto model(const std::string &mainGraph, int irVersion = 8,
                   int opSet = 17) {
  return Proto()
      .varint(1, irVersion)
      .bytes(7, mainGraph)
      .bytes(8, opSetImport("", opSet));
}

/// "Op(a,b)->c" for each node of a GraphProto, or with 7 of a FunctionProto.
inline Names nodesOf(const std::string &message, uint32_t number = 1) {
  auto join = [](const Names &names) {
    std::string text;
    for (const std::string &name : names)
      text += "," + name;
    return text.erase(0, 1);
  };
  Names nodes;
  for (const std::string &next : fieldsAt(message, number))
    nodes.push_back(join(fieldsAt(next, 4)) + "(" + join(fieldsAt(next, 1)) +
                    ")->" + join(fieldsAt(next, 2)));
  return nodes;
}

inline OutDataAnchor valueNamed(const Graph &scope, StringRef name) {
  for (Node next : scope.nodes())
    for (OutDataAnchor value : next.outputs())
      if (value.name() == name && !next.is(Trait::NetOutput))
        return value;
  ADD_FAILURE() << "no value is called " << name.str();
  return {};
}

class OnnxTest : public FormatTest {
protected:
  Model read(const std::string &bytes, const Files &others = {}) {
    return load("m.onnx", bytes, others);
  }
  Error readError(const std::string &bytes, const Files &others = {}) {
    return loadError("m.onnx", bytes, others);
  }
  /// Also checks that the result can be read.
  std::string write(const Model &written) {
    Files files = saveAll(written, "m.onnx");
    std::string bytes = std::move(files.extract("m.onnx").mapped());
    EXPECT_TRUE(succeeds(readError(bytes, files)));
    return bytes;
  }
  std::string writeGraph(const Model &written) {
    return fieldsAt(write(written), 7).at(0);
  }
  Model fromText(const std::string &text) {
    return modelFrom("opset onnx 17\n" + text);
  }
};

} // namespace espalier::onnx_test

#endif // ESPALIER_UNITTESTS_FORMATS_ONNX_ONNXTEST_H
