/// \file
/// What the reader and the writer both know about ONNX's messages.

#ifndef ESPALIER_LIB_FORMATS_ONNX_MESSAGES_H
#define ESPALIER_LIB_FORMATS_ONNX_MESSAGES_H

#include "Formats/Onnx/Schema.h"

#include "espalier/IR/Graph.h"

#include "llvm/ADT/MapVector.h"

namespace espalier::onnx {

/// How deep bodies may nest. Protobuf's own parsers give up at half of this.
inline constexpr unsigned maxNesting = 64;
Error nestedTooDeeply();

/// The source of a node or a value is a whole field, key included. That of a
/// graph is a message. This tells what a node's field holds.
enum class SourceKind : uint8_t { Node, Input, Tensor, SparseTensor };

inline bool hasSource(Node node, SourceKind kind) {
  return !node.source().empty() && node.sourceKind() == uint8_t(kind);
}

/// The message in `record`, a field. Empty if `record` is.
inline StringRef messageIn(StringRef record) {
  return record.empty() ? record : wire::firstField(record).bytes;
}

inline bool hasKey(StringRef record, Key key) {
  return !record.empty() && wire::firstField(record).key == key;
}

/// Whether `part` is a view into `whole`.
inline bool liesIn(StringRef part, StringRef whole) {
  return uintptr_t(part.data()) - uintptr_t(whole.data()) < whole.size();
}

/// The keys of the lists that a GraphProto and a FunctionProto both have.
struct GraphKeys {
  explicit GraphKeys(const Graph &graph);

  Key node = GraphProto::node;
  Key input = GraphProto::input;
  Key output = GraphProto::output;
  Key valueInfo = GraphProto::valueInfo;
};

/// An op or a function, which a graph spells "domain::type#overload", or just
/// "type" in the default domain.
struct OpName {
  static OpName parse(StringRef spelling);
  static OpName ofNode(StringRef message);
  static OpName ofFunction(StringRef message);

  /// The result may point into `buffer`.
  StringRef spell(SmallVectorImpl<char> &buffer) const;
  std::string str() const;

  void write(wire::Writer &out, Key typeKey, Key domainKey,
             Key overloadKey) const;

  StringRef domain;
  StringRef type;
  StringRef overload;
};

/// The default domain has two names; this gives the empty one.
inline StringRef canonicalDomain(StringRef domain) {
  return domain == "ai.onnx" ? "" : domain;
}

/// The version of each domain.
using Imports = llvm::MapVector<StringRef, int64_t>;

/// Adds the import in `message`, an OperatorSetIdProto.
void addImport(Imports &imports, StringRef message);
Imports readImports(StringRef message, Key key);

enum class MessageKind : uint8_t {
  Model,
  TrainingInfo,
  Function,
  Graph,
  Node,
  Attribute,
  SparseTensor,
  Tensor,
};

/// Calls `visit` on `message` and on all messages of those kinds within it.
void forEachMessage(MessageKind kind, StringRef message,
                    function_ref<void(MessageKind, StringRef)> visit);

} // namespace espalier::onnx

#endif // ESPALIER_LIB_FORMATS_ONNX_MESSAGES_H
