#include "Formats/GraphEngine/Subgraphs.h"

#include "Formats/GraphEngine/Attributes.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::ge;

static bool hasArgumentsInOrder(const Graph &body, int64_t first) {
  return llvm::all_of(body.inputs(), [&](Node argument) {
    return argument.attr(parentIndex) == Attribute(first++);
  });
}

static bool hasResultsInOrder(Node results) {
  if (results.attr(keptInputs).exists())
    return true;
  int64_t next = 0;
  return llvm::all_of(findAll(results.source(), OpDef::inputDesc),
                      [&](StringRef descriptor) {
                        std::optional<StringRef> tie = findAttr(
                            descriptor, TensorDescriptor::attr, parentIndex);
                        return tie && wire::findInt(*tie, AttrDef::i) == next++;
                      }) &&
         next == results.numInputs();
}

std::optional<CallSite> ge::describeSubgraphs(Node owner) {
  CallSite site;
  site.callees = owner.bodies();
  // An empty name holds the place of a subgraph that is not set.
  if (site.callees.size() !=
          findAll(owner.source(), OpDef::subgraphName).size() ||
      wire::findField(owner.source(), OpDef::inputOffsets) ||
      wire::findField(owner.source(), OpDef::outputOffsets))
    return std::nullopt;

  if (owner.is(Trait::If)) {
    site.kind = CallSite::Kind::Branch;
    site.firstInput = 1;
    // An If lists the branch for true first.
    if (!owner.op().contains("Case"))
      std::reverse(site.callees.begin(), site.callees.end());
  } else if (owner.op().contains("While") && site.callees.size() == 2) {
    site.kind = CallSite::Kind::Loop;
    site.condition = site.callees.front();
    site.callees.erase(site.callees.begin());
  } else if (!owner.is(Trait::Call) || site.callees.size() != 1) {
    return std::nullopt;
  }

  for (const Graph *body : owner.bodies())
    if (!hasArgumentsInOrder(*body, site.firstInput) ||
        (body != site.condition &&
         !llvm::all_of(body->netOutputs(), hasResultsInOrder)))
      return std::nullopt;
  return site;
}

static void noteLostInputs(Node node, ArrayRef<unsigned> lost) {
  auto before = node.attr(keptInputs).asInts();
  SmallVector<int64_t> kept;
  for (unsigned index = 0; index < node.numInputs(); ++index)
    if (!std::binary_search(lost.begin(), lost.end(), index))
      kept.push_back(before && index < before->size() ? (*before)[index]
                                                      : index);
  node.setAttr(keptInputs, Attribute::ints(kept));
}

void ge::renumberSubgraphPorts(Node owner, ArrayRef<unsigned> inputs,
                               ArrayRef<unsigned> outputs) {
  std::optional<CallSite> site = describeSubgraphs(owner);
  if (!site)
    return;
  noteLostInputs(owner, inputs);
  for (const Graph *body : owner.bodies()) {
    unsigned port = site->firstInput;
    for (Node argument : body->inputs()) {
      int64_t shift = llvm::lower_bound(inputs, port++) - inputs.begin();
      for (StringRef name : {StringRef(parentIndex), StringRef("index")})
        if (std::optional<int64_t> old = argument.attr(name).as<int64_t>())
          argument.setAttr(name, std::max(*old, shift) - shift);
    }
    if (body != site->condition)
      for (Node results : body->netOutputs())
        noteLostInputs(results, outputs);
  }
}

std::string ge::withParentIndex(StringRef descriptor, unsigned index) {
  return encodeFields([&](wire::Writer &out) {
    for (wire::Field field : wire::fields(descriptor)) {
      if (field.key != TensorDescriptor::attr ||
          wire::findBytes(field.bytes, AttrEntry::key) != parentIndex) {
        out.raw(field.record);
        continue;
      }
      out.message(field.key, [&] {
        out.bytes(AttrEntry::key, parentIndex);
        out.message(AttrEntry::value, [&] { out.varint(AttrDef::i, index); });
      });
    }
  });
}
