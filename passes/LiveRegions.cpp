#include "LiveRegions.h"

#include "Deadness.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

using Region = LiveRegions::Region;

LiveRegions::LiveRegions(const Graph &graph, const TopologicalOrder &order,
                         const FrameAnalysis &frames)
    : graph(graph), frames(frames), records(1) {
  auto inferAll = [&] {
    order.forEach([&](Node node) {
      place(node, infer(node));
      if (node.is(deadOutputs))
        addBranches(node);
    });
  };
  inferAll();
  trustsLoops = loopsAreRegular();
  if (!trustsLoops)
    inferAll();
}

Region LiveRegions::of(OutDataAnchor value) const {
  Region first = outputRegions.lookup(value.node());
  return first == always ? of(value.node()) : first + value.index();
}

bool LiveRegions::encloses(Region outer, Region inner) const {
  constexpr uint32_t farthest = 64;
  if (outer == always)
    return true;
  uint32_t depth = records[outer].depth;
  if (records[inner].depth > depth + farthest)
    return false;
  while (records[inner].depth > depth)
    inner = records[inner].parent;
  return inner == outer;
}

std::optional<Region> LiveRegions::join(Region a, Region b) const {
  if (b == always || records[a].opposite != b)
    return std::nullopt;
  return records[a].parent;
}

Region LiveRegions::add(Region parent) {
  records.push_back({parent, records[parent].depth + 1, always});
  return Region(records.size() - 1);
}

Region LiveRegions::intersect(Region a, Region b) {
  if (encloses(a, b))
    return b;
  if (encloses(b, a))
    return a;
  auto [entry, isNew] =
      intersections.try_emplace({std::min(a, b), std::max(a, b)});
  if (isNew)
    entry->second = add(std::max(a, b));
  return entry->second;
}

Region LiveRegions::intersectInputs(Node node) {
  Region region = always;
  for (OutDataAnchor operand : node.operands())
    if (operand)
      region = intersect(region, of(operand));
  for (Node predecessor : node.inControl())
    region = intersect(region, of(predecessor));
  return region;
}

/// The same for all the Identities of one value.
static uint64_t keyOfPredicate(OutDataAnchor value) {
  constexpr unsigned mostSteps = 16;
  for (unsigned step = 0; step < mostSteps; ++step) {
    Node node = value.node();
    OutDataAnchor source = node.operand(value.index());
    if (!node.is(Trait::Forwarding) || node.mayBeFed() || !source ||
        source.node().refinedTraits().has(Trait::ReferenceOutput))
      break;
    value = source;
  }
  return uint64_t(value.node().id().index()) << 32 | value.index();
}

void LiveRegions::addBranches(Node node) {
  Region outer = of(node);
  auto first = Region(records.size());
  OutDataAnchor predicate = node.operand(1);
  // Each reader of a reference may see another value.
  if (!node.is(Trait::Switch) || !predicate || node.numOutputs() > 2 ||
      graph.semantics().countOutputs(node).value_or(3) > 2 ||
      predicate.node().is(Trait::ReferenceOutput)) {
    for (unsigned count = node.numOutputs(); count > 0; --count)
      add(outer);
    outputRegions[node] = first;
    return;
  }
  auto [entry, isNew] =
      branches.try_emplace({outer, keyOfPredicate(predicate)}, first);
  if (isNew) {
    add(outer);
    add(outer);
    records[first].opposite = first + 1;
    records[first + 1].opposite = first;
  }
  outputRegions[node] = entry->second;
}

/// A new region is the answer wherever nothing better is known.
Region LiveRegions::infer(Node node) {
  if (node.is(Trait::ControlTrigger))
    return always;
  if (node.is(Trait::Merge)) {
    OutDataAnchor first = node.operand(0);
    OutDataAnchor second = node.operand(1);
    if (OutDataAnchor entry = initialValue(node); entry && trustsLoops)
      return intersectInputs(entry.node());
    if (first && node.numInputs() == 1)
      return of(first);
    std::optional<Region> joined =
        first && second && node.numInputs() == 2 && !node.mayBeFed()
            ? join(of(first), of(second))
            : std::nullopt;
    return joined ? *joined : add(always);
  }

  Region region = intersectInputs(node);
  if (node.is(Trait::Exit))
    return trustsLoops ? records[region].parent : add(always);
  if (node.is(Trait::NextIteration) && !trustsLoops)
    return add(always);
  if (node.is(Trait::Enter) && node.attr("is_constant") != Attribute(true))
    return add(region);
  return node.mayBeFed() && region != always ? add(always) : region;
}

/// In a regular loop, all back edges leave from one branch of the region that
/// the loop is in, and all Exits from the other.
bool LiveRegions::loopsAreRegular() const {
  std::map<FrameId, Region> bodies;
  for (Node next : graph.nodesWith(Trait::NextIteration)) {
    Region body =
        bodies.try_emplace(frames.frameOf(next), of(next)).first->second;
    bool feedsLanes = next.outControl().empty() && next.numOutputs() == 1 &&
                      llvm::all_of(next.output().uses(), [&](InDataAnchor use) {
                        return initialValue(use.node()) &&
                               of(use.node()) == records[body].parent;
                      });
    if (of(next) != body || !feedsLanes)
      return false;
  }
  return llvm::all_of(graph.nodesWith(Trait::Exit), [&](Node exit) {
    auto body = bodies.find(frames.frameOf(exit));
    return body != bodies.end() && exit.operand(0) &&
           join(body->second, of(exit.operand(0))) == of(exit) &&
           llvm::all_of(exit.inControl(), [&](Node awaited) {
             return encloses(of(awaited), of(exit.operand(0)));
           });
  });
}
