#include "Formats/Onnx/Attributes.h"
#include "Formats/Onnx/GraphWriter.h"
#include "Formats/Onnx/Order.h"
#include "Formats/Onnx/Semantics.h"
#include "Support/Format.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::onnx;

namespace {

class NodeWriter {
public:
  NodeWriter(const Graph &graph, WriteContext &context)
      : graph(graph), context(context), out(context.out),
        plan(context.plans.of(graph)), key(GraphKeys(graph).node) {}

  void writeAll();

private:
  bool matchesSource(Node node) const;
  void write(Node node);
  void encode(Node node);
  void keepLoadedFields(Node node, ArrayRef<Graph *> &bodies);
  void keepBodies(StringRef attribute, ArrayRef<Graph *> &bodies);
  void writeNewBodies(ArrayRef<Graph *> bodies);
  void writeAttribute(Node node, const NamedAttribute &attribute,
                      Lifetime lifetime, StringRef loaded = {});
  void writeAsConstant(Node initializer);

  const Graph &graph;
  WriteContext &context;
  wire::Writer &out;
  const GraphPlan &plan;
  Key key;
  /// The edited attributes of the current node that are written already.
  SmallVector<StringRef> replaced;
};

} // namespace

bool onnx::writeConstantValue(Node constant, StringRef name, Key denseKey,
                              Key sparseKey, WriteContext &context) {
  if (std::optional<EncodedTensor> encoded = encodedValueOf(constant)) {
    if (!encoded->isSparse && liesIn(name, encoded->message) &&
        hasKey(constant.source(), denseKey))
      context.tensors.keep(constant.source());
    else
      context.tensors.keepNamed(encoded->isSparse ? sparseKey : denseKey,
                                *encoded, name);
    return encoded->isSparse;
  }
  std::optional<Tensor> value =
      constant.graph().semantics().constantValue(constant);
  // The payload of an initializer's value is shared with its attribute.
  if (value && TensorWriter::canWrite(*value))
    context.tensors.write(
        denseKey, *value,
        isInitializer(constant) ? Lifetime::Lasting : Lifetime::Temporary,
        hasSource(constant, SourceKind::Tensor) ? messageIn(constant.source())
                                                : StringRef(),
        name);
  else
    context.refuse(describe(constant) + " has no value that ONNX can hold");
  return false;
}

/// A function has no initializers.
void NodeWriter::writeAsConstant(Node initializer) {
  context.addedNodes = true;
  out.message(key, [&] {
    out.bytes(NodeProto::output, plan.nameOf(initializer.output()));
    out.bytes(NodeProto::opType, "Constant");
    out.message(NodeProto::attribute, [&] {
      bool isSparse = writeConstantValue(initializer, {}, AttributeProto::t,
                                         AttributeProto::sparseTensor, context);
      out.bytes(AttributeProto::name, isSparse ? sparseValue : denseValue);
      out.varint(AttributeProto::type,
                 uint64_t(isSparse ? AttributeType::SparseTensor
                                   : AttributeType::Tensor));
    });
  });
}

void NodeWriter::writeAttribute(Node node, const NamedAttribute &attribute,
                                Lifetime lifetime, StringRef loaded) {
  if (attribute.value.exists() &&
      !encodeAttribute(out, context.tensors, attribute, lifetime, loaded))
    context.refuse(
        formatText("ONNX cannot hold the value of the attribute {} of {}",
                   quote(attribute.name), describe(node)));
}

/// A node's first bodies are those that it was loaded with, in order.
void NodeWriter::keepBodies(StringRef attribute, ArrayRef<Graph *> &bodies) {
  out.message(NodeProto::attribute, [&] {
    for (Field field : wire::fields(attribute)) {
      if (!isGraphField(field)) {
        out.keep(field.record);
        continue;
      }
      out.message(field.key, [&] { writeGraph(*bodies.front(), context); });
      bodies = bodies.drop_front();
    }
  });
}

/// Neighbours with the roles "name[0]", "name[1]"... make one list.
void NodeWriter::writeNewBodies(ArrayRef<Graph *> bodies) {
  auto attributeOf = [](const Graph *body) {
    StringRef role = body->role();
    return role.take_back() == "]" ? role.rsplit('[').first : role;
  };
  while (!bodies.empty()) {
    StringRef name = attributeOf(bodies.front());
    bool isList = name != bodies.front()->role();
    out.message(NodeProto::attribute, [&] {
      out.bytes(AttributeProto::name, name);
      do {
        out.message(isList ? AttributeProto::graphs : AttributeProto::g,
                    [&] { writeGraph(*bodies.front(), context); });
        bodies = bodies.drop_front();
      } while (isList && !bodies.empty() && attributeOf(bodies[0]) == name);
      out.varint(AttributeProto::type, uint64_t(isList ? AttributeType::Graphs
                                                       : AttributeType::Graph));
    });
  }
}

/// Writes all of the source that is not stale, and each edited attribute in the
/// place of the one that it hides.
void NodeWriter::keepLoadedFields(Node node, ArrayRef<Graph *> &bodies) {
  StaleParts stale = node.staleParts();
  ArrayRef<NamedAttribute> edits = node.editedAttrs();
  for (Field field : wire::fields(messageIn(node.source()))) {
    bool isOp = field.key == NodeProto::opType ||
                field.key == NodeProto::domain ||
                field.key == NodeProto::overload;
    if (field.key == NodeProto::input || field.key == NodeProto::output ||
        (field.key == NodeProto::name && stale.has(Stale::Name)) ||
        (isOp && stale.has(Stale::Op)))
      continue;
    if (field.key != NodeProto::attribute) {
      out.keep(field.record);
      continue;
    }
    if (!bodies.empty() && holdsGraphs(field.bytes)) {
      keepBodies(field.bytes, bodies);
      continue;
    }
    const auto *edit = llvm::find_if(edits, [&](const NamedAttribute &other) {
      return other.name == attributeName(field.bytes);
    });
    if (edit == edits.end()) {
      context.tensors.keep(field.record);
    } else {
      writeAttribute(node, *edit, Lifetime::Lasting, field.bytes);
      replaced.push_back(edit->name);
    }
  }
}

void NodeWriter::encode(Node node) {
  for (unsigned index = 0, count = node.numInputs() - node.numCaptures();
       index < count; ++index)
    out.bytes(NodeProto::input, plan.nameOf(node.operand(index)));
  for (OutDataAnchor value : node.outputs())
    out.bytes(NodeProto::output, plan.nameOf(value));
  bool isLoaded = hasSource(node, SourceKind::Node);
  if (!node.name().empty() && (!isLoaded || node.staleParts().has(Stale::Name)))
    out.bytes(NodeProto::name, node.name());
  if (!isLoaded || node.staleParts().has(Stale::Op))
    OpName::parse(node.op()).write(out, NodeProto::opType, NodeProto::domain,
                                   NodeProto::overload);

  SmallVector<Graph *, 2> allBodies = node.bodies();
  ArrayRef<Graph *> bodies = allBodies;
  replaced.clear();
  if (isLoaded)
    keepLoadedFields(node, bodies);
  if (isLoaded || node.source().empty()) {
    for (const NamedAttribute &edit : node.editedAttrs())
      if (!llvm::is_contained(replaced, edit.name))
        writeAttribute(node, edit, Lifetime::Lasting);
  } else {
    // An initializer that was given another op.
    for (const NamedAttribute &attribute : node.attrs())
      writeAttribute(node, attribute, Lifetime::Temporary);
  }
  writeNewBodies(bodies);
}

bool NodeWriter::matchesSource(Node node) const {
  if (!hasSource(node, SourceKind::Node) || !node.staleParts().empty())
    return false;
  if (node.hasBodies() && !llvm::all_of(node.bodies(), [&](Graph *body) {
        return context.plans.of(*body).isVerbatim;
      }))
    return false;
  return plan.names.empty() ||
         (!plan.renamed.contains(node) &&
          llvm::none_of(node.operands(), [&](OutDataAnchor value) {
            return value && plan.renamed.contains(value.node());
          }));
}

void NodeWriter::write(Node node) {
  if (node.is(Trait::Implicit)) {
    if (graph.isFunction() && isInitializer(node))
      writeAsConstant(node);
    return;
  }
  if (isAbsorbed(node))
    return;
  if (matchesSource(node))
    return context.tensors.keepAs(key, node.source());

  for (Node predecessor : node.inControl())
    if (!predecessor.is(Trait::Implicit))
      context.refuse(
          formatText("ONNX has no control edges, but {} waits for {}",
                     describe(node), describe(predecessor)));
  if (!node.device().empty())
    context.refuse(
        formatText("ONNX has no devices, but {} has one", describe(node)));
  out.message(key, [&] { encode(node); });
}

void NodeWriter::writeAll() {
  if (Error error = visitInOrder(graph, [&](Node node) { write(node); }))
    context.refuse(llvm::toString(std::move(error)));
  for (const GraphPlan::Result &result : plan.results) {
    if (result.alias.empty())
      continue;
    context.addedNodes = true;
    out.message(key, [&] {
      out.bytes(NodeProto::input, plan.nameOf(result.value));
      out.bytes(NodeProto::output, result.alias);
      out.bytes(NodeProto::opType, "Identity");
    });
  }
}

void onnx::writeNodes(const Graph &graph, WriteContext &context) {
  NodeWriter(graph, context).writeAll();
}
