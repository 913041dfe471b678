/// \file
/// A loaded node keeps a view of its bytes in the model file. Its attributes
/// are decoded from them on demand, and a writer copies what has not changed.

#ifndef ESPALIER_IR_SOURCE_H
#define ESPALIER_IR_SOURCE_H

#include "espalier/IR/Attribute.h"
#include "espalier/Support/Flags.h"

namespace espalier {

class Node;
class OutDataAnchor;

/// The parts of a node that may no longer match its source.
enum class Stale : uint8_t {
  Name,
  Op,
  /// The inputs, or the name by which one of them is known.
  Inputs,
  Outputs,
  Attributes,
  Device,
};
using StaleParts = Flags<Stale>;

/// Reads one format's encoding of a node. It cannot fail: a value that it does
/// not understand is an OpaqueValue. Must be safe to call from several threads.
class SourceDecoder {
public:
  virtual ~SourceDecoder();

  virtual Attribute attribute(Node node, StringRef name) const = 0;
  virtual std::vector<NamedAttribute> attributes(Node node) const = 0;
  virtual StringRef device(Node node) const;

  /// Some of the node's bytes which, if they are the same for two nodes, prove
  /// that these have the same attributes and device. Saves decoding them.
  virtual std::optional<StringRef> settings(Node node) const;

  /// The type that the file records for `value`.
  virtual std::optional<TensorType> type(OutDataAnchor value) const;
};

} // namespace espalier

#endif // ESPALIER_IR_SOURCE_H
