/// \file
/// Builders for TensorFlow's messages.

#ifndef ESPALIER_UNITTESTS_FORMATS_TENSORFLOW_GRAPHDEFTEST_H
#define ESPALIER_UNITTESTS_FORMATS_TENSORFLOW_GRAPHDEFTEST_H

#include "Formats/FormatTest.h"

namespace espalier::tfproto {

using Strings = std::vector<std::string>;

inline constexpr int floatType = 1;
inline constexpr int int32Type = 3;
inline constexpr int stringType = 7;
inline constexpr int int64Type = 9;

inline Proto entry(const std::string &key, const std::string &value) {
  return Proto().bytes(1, key).bytes(2, value);
}

inline Proto repeated(uint32_t number, const Strings &items) {
  Proto message;
  for (const std::string &item : items)
    message.bytes(number, item);
  return message;
}

inline Proto shapeOf(const std::vector<int64_t> &dims) {
  Proto shape;
  for (int64_t size : dims)
    shape.bytes(2, Proto().varint(1, size));
  return shape;
}

/// An attribute, as a field of a NodeDef or a FunctionDef.
inline Proto attr(const std::string &name, const std::string &value) {
  return Proto().bytes(5, entry(name, value));
}

inline Proto typeAttr(const std::string &name, int type = floatType) {
  return attr(name, Proto().varint(6, type));
}

inline Proto nodeDef(const std::string &name, const std::string &op,
                     const Strings &inputs = {}, const std::string &rest = "") {
  return Proto().bytes(1, name).bytes(2, op).raw(repeated(3, inputs)).raw(rest);
}

inline Proto placeholder(const std::string &name) {
  return nodeDef(name, "Placeholder", {}, typeAttr("dtype"));
}

inline Proto graphDef(const Strings &nodes) { return repeated(1, nodes); }

inline Proto argDef(const std::string &name) {
  return Proto().bytes(1, name).varint(3, floatType);
}

/// A function from floats to the one float "y".
inline Proto functionDef(const std::string &name, const Strings &arguments,
                         const Strings &nodes, const std::string &result) {
  Proto signature = Proto().bytes(1, name);
  for (const std::string &argument : arguments)
    signature.bytes(2, argDef(argument));
  return Proto()
      .bytes(1, signature.bytes(3, argDef("y")))
      .raw(repeated(3, nodes))
      .bytes(4, entry("y", result));
}

/// The map with string keys that is the last field of `path`.
inline Files mapAt(StringRef message, ArrayRef<uint32_t> path) {
  Files map;
  for (const std::string &item : fieldsAt(message, path))
    map[fieldsAt(item, {1}).at(0)] = fieldsAt(item, {2}).at(0);
  return map;
}

} // namespace espalier::tfproto

#endif // ESPALIER_UNITTESTS_FORMATS_TENSORFLOW_GRAPHDEFTEST_H
