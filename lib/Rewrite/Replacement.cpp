/// \file
/// Plans a replacement, touching only the draft, and then applies it.

#include "Rewrite/Replacement.h"

#include "Rewrite/Waits.h"

using namespace espalier;
using namespace espalier::detail;

/// More control edges than this are gathered in one node, so that a cascade of
/// rewrites does not hand an ever longer list along.
static constexpr size_t maxLooseWaits = 16;

namespace {

class Replacement {
public:
  Replacement(Node root, ArrayRef<NodeId> matched, Draft &draft, bool isInert)
      : root(root), draft(draft), finder(root, matched, draft, isInert),
        doomed(root.graph()) {}

  EditResult plan(ArrayRef<OutDataAnchor> given);
  void apply();

private:
  EditResult chooseValues(ArrayRef<OutDataAnchor> given);
  EditResult planOutput(OutDataAnchor output, OutDataAnchor &value);
  bool canForward(OutDataAnchor output, OutDataAnchor value,
                  const NodeList &waits) const;
  bool canRenameProducer(OutDataAnchor value, const NodeList &waits) const;
  void handOnWaits(OutDataAnchor output, const NodeList &waits);
  EditResult orderWaitersAfter(OutDataAnchor value);

  EditResult place(Node result);
  bool isTiedToMatch(Node node) const;
  EditResult addWaits(const NodeList &nodes, const NodeList &waits);
  EditResult anchorInFrame(const NodeList &nodes, const NodeList &waits,
                           ArrayRef<OutDataAnchor> reads);

  EditResult chooseHeir();
  EditResult findDoomed();

  Node root;
  Draft &draft;
  WaitFinder finder;
  /// By output of the root.
  SmallVector<OutDataAnchor, 2> values;
  /// Takes the root's identity. Null if nothing does.
  Node heir;
  /// The root, and then each node after all of its readers.
  NodeList doomed;
  SmallVector<std::pair<Node, Node>, 4> newControls;
};

} // namespace

Node detail::copyWithoutValueNames(Node original) {
  Node copy = original.graph().addCopyOf(original);
  for (OutDataAnchor value : copy.outputs())
    value.setName({});
  return copy;
}

/// Keeps the values of the outputs that are read, and at least one.
EditResult Replacement::chooseValues(ArrayRef<OutDataAnchor> given) {
  bool any = false;
  for (OutDataAnchor output : root.outputs()) {
    OutDataAnchor value =
        output.index() < given.size() ? given[output.index()] : OutDataAnchor();
    if (value && &value.node().graph() != &root.graph())
      return Refusal::OtherGraph;
    if (value ? value.index() >= value.node().numOutputs() : output.hasUses())
      return Refusal::NothingToForward;
    if (value.node() == root)
      return Refusal::WouldMakeCycle;
    values.emplace_back() = any && !output.hasUses() ? OutDataAnchor() : value;
    any |= bool(value);
  }
  return any ? Refusal::None : Refusal::NothingToForward;
}

/// Where values have names, an output's name can move to the value that it
/// turned out to equal, unless that has a name to keep too.
bool Replacement::canRenameProducer(OutDataAnchor value,
                                    const NodeList &waits) const {
  Node producer = value.node();
  return root.graph().semantics().namesValues() && root.pins() == Pin::Fetch &&
         root.numOutputs() == 1 && producer.numOutputs() == 1 &&
         waits.empty() && !producer.isPinned() &&
         !producer.is({Trait::Input, Trait::Implicit, Trait::Constant}) &&
         llvm::none_of(value.uses(), [](InDataAnchor use) {
           return use.node().is(Trait::NetOutput);
         });
}

/// Whether the readers of `output` can read `value` directly, and each take on
/// `waits`.
bool Replacement::canForward(OutDataAnchor output, OutDataAnchor value,
                             const NodeList &waits) const {
  // The root read the variable at its own time.
  if (value.node().is(Trait::ReferenceOutput))
    return false;
  if (root.isPinned())
    return canRenameProducer(value, waits);
  if (waits.empty())
    return true;
  auto successors =
      size_t(std::distance(root.outControl().begin(), root.outControl().end()));
  for (InDataAnchor use : output.uses()) {
    if (use.node().is({Trait::Merge, Trait::NetOutput, Trait::NoControlInputs}))
      return false;
    ++successors;
  }
  return waits.size() == 1 || waits.size() * successors <= maxLooseWaits;
}

void Replacement::handOnWaits(OutDataAnchor output, const NodeList &waits) {
  for (Node wait : waits) {
    for (InDataAnchor use : output.uses())
      newControls.emplace_back(wait, use.node());
    for (Node waiter : root.outControl())
      newControls.emplace_back(wait, waiter);
  }
}

EditResult Replacement::orderWaitersAfter(OutDataAnchor value) {
  if (root.outControl().empty() ||
      (!draft.contains(value.node()) && isAlwaysThere(value.node())))
    return {};
  Node anchor = finder.anchorOn(value);
  if (!anchor)
    return Refusal::WouldLoseBranch;
  for (Node waiter : root.outControl())
    newControls.emplace_back(anchor, waiter);
  return {};
}

EditResult Replacement::planOutput(OutDataAnchor output, OutDataAnchor &value) {
  bool needsIdentity = root.isPinned() && value.index() != output.index();
  if (!draft.contains(value.node())) {
    // Such a reader would overwrite the value for its other readers too.
    for (InDataAnchor use : output.uses())
      if (use.node().is(Trait::MutatesInput))
        return Refusal::StillRead;

    NodeList waits(root.graph());
    if (EditResult result = finder.findWaits(value, waits); !result)
      return result;
    if (canForward(output, value, waits)) {
      handOnWaits(output, waits);
      return orderWaitersAfter(value);
    }
    needsIdentity = true;
  }

  if (needsIdentity) {
    value = finder.makeIdentity(value);
    if (!value)
      return root.isPinned() ? Refusal::Pinned : Refusal::Inexpressible;
  }
  EditResult result = place(value.node());
  return result ? orderWaitersAfter(value) : result;
}

/// Whether `node` is a constant that only the match reads, and that hangs from
/// a matched node. The replacement must read a copy, or it could not stand in
/// for that node.
bool Replacement::isTiedToMatch(Node node) const {
  auto isComputed = [&](Node other) {
    return !other.is(Trait::Constant) && finder.canAbsorb(other);
  };
  return node.is(Trait::Constant) &&
         llvm::any_of(node.inControl(), isComputed) &&
         llvm::all_of(node.output().uses(), [&](InDataAnchor use) {
           Node reader = use.node();
           return reader == root || draft.contains(reader) ||
                  isComputed(reader);
         });
}

/// Gives `result`, and the new nodes before it, the root's place in the graph.
EditResult Replacement::place(Node result) {
  NodeList nodes(root.graph());
  SmallVector<OutDataAnchor, 8> reads;
  StringRef device = root.device();
  nodes.insert(result);
  for (size_t next = 0; next < nodes.size(); ++next) {
    Node node = nodes[next];
    if (!device.empty() && node.device().empty())
      node.setDevice(device);
    for (InDataAnchor input : node.inputs()) {
      Node producer = input.source().node();
      if (!producer)
        continue;
      if (!draft.contains(producer) && isTiedToMatch(producer))
        input.connect(copyWithoutValueNames(producer));
      else if (!draft.contains(producer))
        reads.push_back(input.source());
    }
    bool needsRoot = false;
    node.forEachPredecessor([&](Node predecessor) {
      needsRoot |= predecessor == root;
      if (draft.contains(predecessor))
        nodes.insert(predecessor);
    });
    if (needsRoot)
      return Refusal::WouldMakeCycle;
  }

  NodeList waits(root.graph());
  if (EditResult found = finder.findWaits(reads, waits); !found)
    return found;
  EditResult added = addWaits(nodes, waits);
  return added ? anchorInFrame(nodes, waits, reads) : added;
}

/// Makes the first computations among `nodes` wait, and so all the others.
EditResult Replacement::addWaits(const NodeList &nodes, const NodeList &waits) {
  if (waits.empty())
    return {};
  SmallVector<Node> sources(waits.begin(), waits.end());
  Node gather;
  if (waits.size() > maxLooseWaits)
    gather = root.graph().semantics().createNoOp(root.graph(), {});
  if (gather) {
    gather.setDevice(root.device());
    for (Node wait : std::exchange(sources, {gather}))
      gather.inControl().add(wait);
  }

  auto isNewComputation = [&](OutDataAnchor value) {
    return value && nodes.contains(value.node()) &&
           !value.node().is(Trait::Constant);
  };
  for (Node node : nodes) {
    if ((node != nodes[0] && node.is(Trait::Constant)) ||
        llvm::any_of(node.operands(), isNewComputation))
      continue;
    if (node.is(Trait::Merge))
      return Refusal::WouldOrderMerge;
    for (Node source : sources)
      if (EditResult result = node.inControl().add(source); !result)
        return result;
  }
  return {};
}

/// A node that waits for nothing is outside all loops. Whatever the root
/// depends on is in the root's frame, and can hold such a node there.
EditResult Replacement::anchorInFrame(const NodeList &nodes,
                                      const NodeList &waits,
                                      ArrayRef<OutDataAnchor> reads) {
  auto isLoose = [](Node node) {
    return node.inControl().empty() &&
           llvm::none_of(node.operands(),
                         [](OutDataAnchor value) { return bool(value); });
  };
  auto isAtTop = [](OutDataAnchor value) {
    return isAlwaysThere(value.node());
  };
  if (!finder.keepsOrder() || llvm::none_of(nodes, isLoose) ||
      (waits.empty() && reads.empty()) || llvm::any_of(reads, isAtTop) ||
      !root.graph().contains(Trait::Enter))
    return {};

  const OutDataAnchor *plain = llvm::find_if(
      reads, [](OutDataAnchor value) { return !value.node().is(deadOutputs); });
  Node anchor = !waits.empty()
                    ? waits[0]
                    : finder.anchorOn(plain != reads.end() ? *plain : reads[0]);
  if (!anchor)
    return Refusal::Inexpressible;
  for (Node node : nodes)
    if (isLoose(node))
      if (EditResult result = node.inControl().add(anchor); !result)
        return result;
  return {};
}

EditResult Replacement::chooseHeir() {
  bool whole = true;
  for (unsigned index = 0; index < values.size(); ++index) {
    OutDataAnchor value = values[index];
    if (!heir && value && value.index() == index &&
        (root.isPinned() || draft.contains(value.node())))
      heir = value.node();
    whole &= !value || value == OutDataAnchor(heir, index);
  }
  // No edge shows which outputs of a Pin::Root are needed.
  if (root.isPinned() &&
      (!whole || heir.isPinned() ||
       (root.pins().has(Pin::Root) && heir.numOutputs() < root.numOutputs())))
    return Refusal::Pinned;
  return {};
}

EditResult Replacement::findDoomed() {
  auto goes = [&](Node node) {
    return doomed.contains(node) || draft.contains(node);
  };
  auto staysRead = [&](Node node) {
    for (OutDataAnchor value : node.outputs())
      for (InDataAnchor use : value.uses())
        if (!goes(use.node()))
          return true;
    return false;
  };
  bool heirIsNew = heir && draft.contains(heir);

  doomed.insert(root);
  for (size_t next = 0; next < doomed.size(); ++next)
    doomed[next].forEachPredecessor([&](Node node) {
      if (finder.absorbed().contains(node) && !node.isPinned() &&
          !staysRead(node) &&
          ((heirIsNew && !node.is(Trait::Constant)) ||
           llvm::all_of(node.outControl(), goes)))
        doomed.insert(node);
    });

  for (Node node : llvm::drop_begin(doomed)) {
    size_t planned = newControls.size();
    for (Node waiter : node.outControl())
      if (!goes(waiter))
        newControls.emplace_back(heir, waiter);
    if (newControls.size() != planned)
      if (EditResult result = finder.canTakeOverWaiters(node, heir, doomed);
          !result)
        return result;
  }
  return {};
}

EditResult Replacement::plan(ArrayRef<OutDataAnchor> given) {
  if (root.is(dataflowControl))
    return Refusal::ControlFlow;
  if (root.is({Trait::Input, Trait::Implicit}) || root.pins().has(Pin::Feed))
    return Refusal::Pinned;
  if (EditResult result = chooseValues(given); !result)
    return result;
  for (OutDataAnchor output : root.outputs())
    if (OutDataAnchor &value = values[output.index()])
      if (EditResult result = planOutput(output, value); !result)
        return result;
  if (EditResult result = chooseHeir(); !result)
    return result;
  if (EditResult result = findDoomed(); !result)
    return result;
  for (auto [from, to] : newControls)
    if (to.is(Trait::NoControlInputs))
      return Refusal::NoControlInputs;
  return {};
}

void Replacement::apply() {
  for (OutDataAnchor output : root.outputs())
    for (InDataAnchor use : output.uses())
      use.connect(values[output.index()]);
  for (auto [from, to] : newControls)
    if (from != to)
      to.inControl().add(from);

  // What was built in vain must not keep a doomed node alive.
  if (heir)
    draft.keep(heir);
  draft.dropUnused();

  if (heir)
    heir.supersede(root);
  else
    root.erase();
  // With several results, one may need what another has absorbed.
  auto isNew = [&](Node node) { return draft.contains(node); };
  for (Node node : llvm::drop_begin(doomed))
    if (llvm::none_of(node.outControl(), isNew))
      node.erase();
}

// The steps are many and small, so that calls would take a sixth of the time.
[[gnu::flatten]] EditResult detail::replaceRoot(Node root,
                                                ArrayRef<OutDataAnchor> values,
                                                ArrayRef<NodeId> matched,
                                                Draft &draft, bool isInert) {
  Replacement replacement(root, matched, draft, isInert);
  EditResult result = replacement.plan(values);
  if (result)
    replacement.apply();
  return result;
}
