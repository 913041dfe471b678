#include "Inspect/Picture.h"

#include "Inspect/Collapse.h"
#include "Support/Format.h"

#include "espalier/Analysis/Calls.h"
#include "espalier/Analysis/Frames.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::inspect;

/// A plain constant is listed by its readers, and they read through a capture
/// if the graph around them is drawn.
static bool needsBox(Node node, const DrawOptions &options) {
  if (node.is(Trait::Capture))
    return bool(options.around);
  return !node.is(Trait::Constant) || !node.hasUses() || node.isPinned() ||
         node.numInputs() > 0 || !node.inControl().empty() ||
         !node.outControl().empty() || node == options.around;
}

/// The nearest nodes, in node order.
static std::vector<Node> findNeighbourhood(const DrawOptions &options) {
  std::vector<Node> nodes = {options.around};
  NodeSet seen;
  seen.insert(options.around);
  auto reach = [&](Node node) {
    if (nodes.size() < options.maxBoxes && needsBox(node, options) &&
        seen.insert(node))
      nodes.push_back(node);
  };
  size_t next = 0;
  for (uint64_t left = options.distance; left > 0 && next < nodes.size();
       --left)
    for (size_t end = nodes.size(); next < end; ++next) {
      Node node = nodes[next];
      node.forEachPredecessor(reach);
      node.forEachSuccessor(reach);
    }
  llvm::sort(nodes, [](Node a, Node b) { return a.id() < b.id(); });
  return nodes;
}

/// A tangle is unreadable, and takes Graphviz minutes. This leaves out the
/// arrows that pass the most boxes, but none that is the shortest at one of its
/// ends.
static void thinArrows(Picture &picture) {
  size_t most = std::max<size_t>(3 * picture.boxes.size(), 100);
  std::vector<Arrow> &arrows = picture.arrows;
  if (arrows.size() <= most)
    return;
  auto keyOf = [](const Arrow &arrow) {
    auto [first, last] = std::minmax(arrow.from, arrow.to);
    return std::tuple(last - first, arrow.kind, arrow.from, arrow.to);
  };
  llvm::sort(arrows, [&](const Arrow &a, const Arrow &b) {
    return keyOf(a) < keyOf(b);
  });

  llvm::BitVector leaves(unsigned(picture.boxes.size()));
  llvm::BitVector arrives = leaves;
  std::vector<Arrow> kept;
  for (const Arrow &arrow : arrows) {
    uint32_t from = arrow.from.index();
    uint32_t to = arrow.to.index();
    if (kept.size() < most || !leaves[from] || !arrives[to]) {
      leaves.set(from);
      arrives.set(to);
      kept.push_back(arrow);
    } else {
      ++picture.boxes[from].numHiddenEdges;
      ++picture.boxes[to].numHiddenEdges;
    }
  }
  arrows = std::move(kept);
}

namespace {

/// Frames, bodies and functions are scopes too, so all collapse in one way.
class Composer {
public:
  explicit Composer(const DrawOptions &options) : options(options) {}

  Expected<Picture> run(Graph &mainGraph);

private:
  /// One graph's part of the picture.
  struct Sheet {
    std::vector<Node> nodes;
    ScopeId root;
    std::optional<FrameAnalysis> frames;
    NodeMap<ScopeId> scopeOf;
    NodeMap<BoxId> boxOf;
    /// For a capture without a box: the value that it stands for in the end.
    NodeMap<OutDataAnchor> originOf;
  };

  struct Region {
    /// Set for the scope of a whole graph.
    const Graph *graph = nullptr;
    bool isFrame = false;
    /// The outermost collapsed scope that holds it, which may be itself.
    ScopeId collapsed;
    ClusterId cluster;
    uint32_t clusterDepth = 0;
    /// Its box if it is collapsed, or else that of its last members.
    BoxId box;
    uint32_t membersInBox = 0;
  };

  void placeNodes(Graph &graph);
  Expected<std::vector<ScopeId>> findExpanded() const;
  std::string titleOf(ScopeId id) const;
  void addClusters();
  BoxId boxForMember(ScopeId parent, Node node, ScopeId member);
  void addToBox(Sheet &sheet, Node node);
  void addArrow(Arrow arrow);
  void resolveCaptures(const Graph &body);
  void addEdgesInto(Node node, const Sheet &sheet);
  void addRunArrows(Graph &mainGraph);
  BoxId boxOf(Node node) const {
    auto sheet = sheets.find(&node.graph());
    return sheet == sheets.end() ? BoxId() : sheet->second.boxOf.lookup(node);
  }

  const DrawOptions &options;
  llvm::DenseMap<const Graph *, Sheet> sheets;
  /// The main graph's inputs and outputs, if they are few enough to stand
  /// alone.
  NodeSet landmarks;
  ScopeTree tree;
  DenseArray<ScopeId, Region> regions;
  std::vector<uint32_t> runLengths;
  llvm::DenseMap<std::tuple<uint32_t, uint32_t, uint8_t>, size_t> arrowIndices;
  Picture picture;
};

} // namespace

void Composer::placeNodes(Graph &graph) {
  ScopeId outer = tree.size() ? ScopeId(0) : ScopeId();
  if (Node owner = graph.owner(); owner && !options.around)
    outer = sheets[graph.parent()].scopeOf.lookup(owner);
  Sheet &sheet = sheets[&graph];
  sheet.root =
      tree.add(outer, graph.isFunction() ? graph.name() : graph.role());
  regions.getOrCreate(sheet.root).graph = &graph;

  // A picture may be what it takes to mend malformed frames.
  AnalysisManager analyses;
  llvm::consumeError(
      FrameAnalysis::compute(graph, analyses).moveInto(sheet.frames));
  auto scopeOfFrame = [&](FrameId id) {
    return id ? sheet.root + 1 + id.index() : sheet.root;
  };
  if (sheet.frames)
    for (const Frame &frame : sheet.frames->frames())
      regions.getOrCreate(tree.add(scopeOfFrame(frame.parent), frame.name))
          .isFrame = true;

  if (options.around)
    sheet.nodes = findNeighbourhood(options);
  else
    llvm::copy_if(graph.nodes(), std::back_inserter(sheet.nodes),
                  [&](Node node) { return needsBox(node, options); });
  for (Node node : sheet.nodes) {
    ScopeId root =
        scopeOfFrame(sheet.frames ? sheet.frames->frameOf(node) : FrameId());
    sheet.scopeOf[node] = graph.isMain() && landmarks.contains(node)
                              ? tree.placeDirectly(root)
                              : tree.place(node, root);
  }
}

Expected<std::vector<ScopeId>> Composer::findExpanded() const {
  std::vector<ScopeId> found;
  for (StringRef name : options.expanded) {
    size_t before = found.size();
    for (uint32_t index = 1; index < tree.size(); ++index)
      if (tree[ScopeId(index)].name.trim('/') == name.trim('/'))
        found.emplace_back(index);
    if (found.size() > before)
      continue;
    NearestName nearest(name);
    for (uint32_t index = 1; index < tree.size(); ++index)
      nearest.consider(tree[ScopeId(index)].name);
    return formatError("no scope, frame, body or function is called {}{}",
                       quote(name), nearest.suggestion());
  }
  return found;
}

std::string Composer::titleOf(ScopeId id) const {
  const Region &region = regions[id];
  if (region.isFrame)
    return "frame " + tree[id].name.str();
  if (!region.graph)
    return tree[id].name.str() + "/";
  if (Node owner = region.graph->owner())
    return tree[id].name.str() + " of " + owner.label();
  return "function " + tree[id].name.str();
}

void Composer::addClusters() {
  // Graphviz recurses on clusters.
  constexpr uint32_t deepest = 32;
  regions.getOrCreate(ScopeId(tree.size() - 1));
  for (uint32_t index = 0; index < tree.size(); ++index) {
    ScopeId id(index);
    Region &region = regions[id];
    Region outer = regions.lookup(tree[id].parent);
    region.collapsed =
        outer.collapsed || runLengths[index] ? outer.collapsed : id;
    region.cluster = outer.cluster;
    region.clusterDepth = outer.clusterDepth;
    if (region.collapsed || tree[id].numNodes == 0 ||
        outer.clusterDepth == deepest ||
        !(region.isFrame || (region.graph && !region.graph->isMain())))
      continue;
    region.cluster = ClusterId(uint32_t(picture.clusters.size()));
    ++region.clusterDepth;
    picture.clusters.push_back({outer.cluster, titleOf(id), region.isFrame});
  }
}

/// The member is the collapsed scope `member`, or else `node`.
BoxId Composer::boxForMember(ScopeId parent, Node node, ScopeId member) {
  Region &region = regions[parent];
  bool standsAlone = node.graph().isMain() && landmarks.contains(node);
  auto title = [&] { return member ? titleOf(member) : node.label(); };
  if (!standsAlone && region.box &&
      region.membersInBox < runLengths[parent.index()]) {
    ++region.membersInBox;
    Box &box = picture.boxes[region.box.index()];
    if (box.isSingle())
      box.title = box.node.label();
    box.lastTitle = title();
    return region.box;
  }

  BoxId added(uint32_t(picture.boxes.size()));
  picture.boxes.push_back({node, region.cluster, member ? title() : ""});
  if (!standsAlone) {
    region.box = added;
    region.membersInBox = 1;
  }
  return added;
}

void Composer::addToBox(Sheet &sheet, Node node) {
  ScopeId scope = sheet.scopeOf.lookup(node);
  ScopeId collapsed = regions[scope].collapsed;
  if (collapsed && !regions[collapsed].box)
    regions[collapsed].box =
        boxForMember(tree[collapsed].parent, node, collapsed);
  BoxId id = collapsed ? regions[collapsed].box : boxForMember(scope, node, {});
  sheet.boxOf[node] = id;
  Box &box = picture.boxes[id.index()];
  ++box.numNodes;
  box.numRemoved += options.forecast && options.forecast->removes(node);
}

void Composer::addArrow(Arrow arrow) {
  if (!arrow.from || !arrow.to ||
      (arrow.from == arrow.to && !picture.boxes[arrow.to.index()].isSingle()))
    return;
  auto [entry, isNew] = arrowIndices.try_emplace(
      {arrow.from.index(), arrow.to.index(), uint8_t(arrow.kind)},
      picture.arrows.size());
  if (isNew)
    picture.arrows.push_back(arrow);
  else if (Arrow &first = picture.arrows[entry->second];
           first.value != arrow.value)
    first.value = {};
}

void Composer::resolveCaptures(const Graph &body) {
  for (Node capture : body.captures()) {
    InDataAnchor slot = capture.capturedInput();
    OutDataAnchor origin = slot ? slot.source() : OutDataAnchor();
    if (origin && origin.node().is(Trait::Capture))
      origin = sheets[body.parent()].originOf.lookup(origin.node());
    sheets[&body].originOf[capture] = origin;
  }
}

void Composer::addEdgesInto(Node node, const Sheet &sheet) {
  BoxId id = sheet.boxOf.lookup(node);
  Box &box = picture.boxes[id.index()];
  unsigned numInputs = node.numInputs();
  if (node.hasBodies() && !options.around)
    numInputs -= node.numCaptures();
  for (unsigned index = 0; index < numInputs; ++index) {
    OutDataAnchor value = node.operand(index);
    if (value && value.node().is(Trait::Capture) && !options.around)
      value = sheet.originOf.lookup(value.node());
    if (!value)
      continue;
    if (needsBox(value.node(), options))
      addArrow({boxOf(value.node()), id, Arrow::Kind::Data, value});
    else if (box.isSingle())
      box.constants.push_back(value.node());
  }
  for (Node before : node.inControl())
    addArrow({sheet.boxOf.lookup(before), id, Arrow::Kind::Control});

  if (!options.around)
    return;
  auto countIfHidden = [&](Node other) {
    box.numHiddenEdges +=
        !sheet.boxOf.lookup(other) && needsBox(other, options);
  };
  node.forEachPredecessor(countIfHidden);
  node.forEachSuccessor(countIfHidden);
}

void Composer::addRunArrows(Graph &mainGraph) {
  CallGraph calls(mainGraph);
  for (const Graph *graph : mainGraph.allGraphs()) {
    const Sheet &sheet = sheets[graph];
    if (graph->isMain() || sheet.nodes.empty())
      continue;
    const Region &region = regions[sheet.root];
    ClusterId own = region.cluster;
    if (own == regions[tree[sheet.root].parent].cluster)
      own = {};
    Node owner = graph->owner();
    for (Node user : owner ? ArrayRef<Node>(owner) : calls.referencesTo(*graph))
      addArrow({boxOf(user),
                boxOf(sheet.nodes.front()),
                Arrow::Kind::Runs,
                {},
                &user.graph() == graph ? ClusterId() : own});
  }
}

Expected<Picture> Composer::run(Graph &mainGraph) {
  SmallVector<Node> ends =
      mainGraph.nodesWith({Trait::Input, Trait::NetOutput});
  llvm::erase_if(
      ends, [](Node node) { return node.is(Trait::Input) && node.operand(0); });
  if (ends.size() <= options.maxBoxes / 4)
    for (Node node : ends)
      landmarks.insert(node);

  std::vector<Graph *> graphs =
      options.around ? std::vector<Graph *>{&options.around.graph()}
                     : mainGraph.allGraphs();
  for (Graph *graph : graphs)
    placeNodes(*graph);
  tree.sum();
  Expected<std::vector<ScopeId>> expanded = findExpanded();
  if (!expanded)
    return expanded.takeError();
  runLengths = chooseRunLengths(tree, *expanded,
                                std::max<uint64_t>(options.maxBoxes, 1));
  addClusters();

  for (const Graph *graph : graphs)
    for (Sheet &sheet = sheets[graph]; Node node : sheet.nodes)
      addToBox(sheet, node);
  for (const Graph *graph : graphs) {
    if (graph->owner() && !options.around)
      resolveCaptures(*graph);
    for (const Sheet &sheet = sheets[graph]; Node node : sheet.nodes)
      addEdgesInto(node, sheet);
  }
  if (graphs.size() > 1)
    addRunArrows(mainGraph);
  thinArrows(picture);
  return std::move(picture);
}

Expected<Picture> inspect::composePicture(Graph &graph,
                                          const DrawOptions &options) {
  return Composer(options).run(graph);
}
