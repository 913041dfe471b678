/// \file
/// A picture in the DOT language.

#include "Inspect/Picture.h"
#include "Inspect/Table.h"
#include "Inspect/Types.h"
#include "Support/Format.h"

#include "espalier/IR/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace espalier;
using namespace espalier::inspect;

namespace {

struct Colours {
  const char *fill;
  const char *line;
  const char *text = "#1f2933";
  const char *note = "#52606d";
};

class DotWriter {
public:
  DotWriter(const Picture &picture, const DrawOptions &options, raw_ostream &os)
      : picture(picture), options(options), os(os) {}

  void write();

private:
  /// What lies directly in a cluster.
  struct Contents {
    std::vector<ClusterId> clusters;
    std::vector<BoxId> boxes;
  };

  void writeContents(const Contents &contents, ArrayRef<Contents> all);
  void writeBox(BoxId id);
  std::vector<std::string> describeSingle(const Box &box, Colours colours);
  std::string describeConstant(Node constant);
  void writeArrow(const Arrow &arrow);
  std::string labelOf(const Arrow &arrow);

  const Picture &picture;
  const DrawOptions &options;
  raw_ostream &os;
  Types types;
};

} // namespace

static constexpr Colours removedColours = {"#f7f7f7", "#cfcfcf", "#a0a0a0",
                                           "#a8a8a8"};

static Colours coloursOf(const Box &box) {
  if (box.isRemoved())
    return removedColours;
  if (!box.isSingle())
    return {"#e9e3f7", "#7a63b8"};
  if (box.node.is({Trait::Input, Trait::Capture, Trait::NetOutput}) ||
      box.node.pins().has(Pin::Fetch))
    return {"#dcf2e0", "#3f9150"};
  if (box.node.is(Trait::Constant) || isVariable(box.node.op()))
    return {"#fdf3d4", "#c19a1b"};
  if (box.node.is(dataflowControl |
                  OpTraits{Trait::If, Trait::Loop, Trait::Call}))
    return {"#fde3d3", "#cc6b2c"};
  return {"#e1edfa", "#4a7fb8"};
}

/// `text` for an HTML-like label, broken into lines and cut short if it is very
/// long. Graphviz gives a backslash a meaning even there.
static std::string markup(StringRef text) {
  constexpr size_t breakAfterSlash = 24;
  constexpr size_t breakAnywhere = 44;
  constexpr size_t mostLines = 6;
  std::string result;
  size_t column = 0;
  size_t lines = 1;
  char previous = 0;
  for (char c : printable(text)) {
    bool startsCharacter = (uint8_t(c) & 0xc0) != 0x80;
    if (startsCharacter &&
        column >= (previous == '/' ? breakAfterSlash : breakAnywhere)) {
      if (++lines > mostLines)
        return result + "&#8230;";
      result += "<br/>";
      column = 0;
    }
    column += startsCharacter;
    previous = c;
    if (c == '\\')
      result += R"(\\)";
    else if (StringRef("&<>\"]").contains(c))
      result += formatText("&#{};", int(c));
    else
      result += c;
  }
  // Graphviz refuses an empty element.
  return result.empty() ? " " : result;
}

static std::string smallPrint(StringRef text, const char *colour) {
  return formatText(R"(<font point-size="9" color="{}">{}</font>)", colour,
                    markup(text));
}

static std::string boldPrint(StringRef text) {
  return "<b>" + markup(text) + "</b>";
}

std::string DotWriter::describeConstant(Node constant) {
  constexpr int64_t mostShown = 4;
  std::optional<Tensor> value = constant.constantValue();
  std::string shown = value && value->numElements() <= mostShown
                          ? toString(Attribute(*value))
                          : "";
  if (shown.empty() || shown.size() > 44)
    shown = types.spell(constant);
  return shown.empty() ? "constant" : shown;
}

std::vector<std::string> DotWriter::describeSingle(const Box &box,
                                                   Colours colours) {
  constexpr size_t mostConstants = 5;
  Node node = box.node;
  StringRef op = node.is(Trait::Implicit) ? node.op().ltrim('_') : node.op();
  bool isResults = node.is(Trait::NetOutput) && node.is(Trait::Implicit);
  std::vector<std::string> lines = {boldPrint(isResults ? "outputs" : op)};
  if (!isResults)
    lines.push_back(smallPrint(node.label(), colours.text));
  if (node.is(Trait::Constant) && node.numOutputs() > 0)
    lines.push_back(smallPrint(describeConstant(node), colours.note));

  ArrayRef<Node> constants = box.constants;
  for (Node constant : constants.take_front(mostConstants)) {
    bool isRemoved = options.forecast && options.forecast->removes(constant);
    lines.push_back(smallPrint(describeConstant(constant),
                               isRemoved ? removedColours.note : "#8a6d0b"));
  }
  if (constants.size() > mostConstants)
    lines.push_back(
        smallPrint(amount(constants.size() - mostConstants, "more constant"),
                   colours.note));
  return lines;
}

static std::vector<std::string> describeGroup(const Box &box, Colours colours) {
  std::vector<std::string> lines = {boldPrint(box.title)};
  if (!box.lastTitle.empty())
    lines.push_back(boldPrint("to " + box.lastTitle));
  std::string size = amount(box.numNodes, "node");
  if (box.numRemoved && !box.isRemoved())
    size += ", " + grouped(box.numRemoved) + " removed";
  lines.push_back(smallPrint(size, colours.note));
  return lines;
}

void DotWriter::writeBox(BoxId id) {
  const Box &box = picture.boxes[id.index()];
  Colours colours = coloursOf(box);
  os << formatText(R"(n{} [fillcolor="{}", color="{}", fontcolor="{}", )",
                   id.index(), colours.fill, colours.line, colours.text);
  if (!box.isSingle())
    os << "shape=box3d, style=filled, margin=0.1, ";
  if (box.node == options.around)
    os << "penwidth=3, ";
  os << R"(label=<<table border="0" cellspacing="0" cellpadding="1">)";
  std::vector<std::string> lines = box.isSingle() ? describeSingle(box, colours)
                                                  : describeGroup(box, colours);
  if (box.numHiddenEdges)
    lines.push_back(
        smallPrint(amount(box.numHiddenEdges, "more edge"), colours.note));
  for (const std::string &line : lines)
    os << "<tr><td>" << line << "</td></tr>";
  os << "</table>>]\n";
}

/// Clusters nest only so deep, so this may recurse.
void DotWriter::writeContents(const Contents &contents,
                              ArrayRef<Contents> all) {
  for (BoxId id : contents.boxes)
    writeBox(id);
  for (ClusterId id : contents.clusters) {
    const Cluster &cluster = picture.clusters[id.index()];
    os << formatText(
        "subgraph cluster{} {{\ngraph [label=<{}>, color=\"{}\"]\n", id.index(),
        markup(cluster.title), cluster.isFrame ? "#cc6b2c" : "#7a63b8");
    writeContents(all[id.index()], all);
    os << "}\n";
  }
}

/// The tensor's type, after its name if the box that it leaves does not tell.
std::string DotWriter::labelOf(const Arrow &arrow) {
  OutDataAnchor value = arrow.value;
  const Box &to = picture.boxes[arrow.to.index()];
  std::string name;
  if (to.isSingle() && to.node.is(Trait::NetOutput) && to.node.graph().isMain())
    name = value.name().str();
  if (name.empty() && value.index() > 0 &&
      picture.boxes[arrow.from.index()].isSingle())
    name = formatText(":{}", value.index());
  return StringRef(name + " " + types.spell(value)).trim().str();
}

void DotWriter::writeArrow(const Arrow &arrow) {
  // Each label is one more box to lay out.
  constexpr size_t mostLabelled = 1000;
  const Box &from = picture.boxes[arrow.from.index()];
  bool isRemoved =
      from.isRemoved() || picture.boxes[arrow.to.index()].isRemoved();
  // Turned round, the edge that closes a loop does not upset the order.
  bool closesLoop = from.isSingle() && from.node.is(Trait::NextIteration);
  os << formatText("n{} -> n{} [", (closesLoop ? arrow.to : arrow.from).index(),
                   (closesLoop ? arrow.from : arrow.to).index());
  if (closesLoop)
    os << "dir=back, ";
  if (arrow.kind == Arrow::Kind::Control)
    os << "style=dashed, ";
  else if (arrow.kind == Arrow::Kind::Runs)
    os << "style=dotted, arrowhead=empty, ";
  else if (!arrow.value)
    os << "penwidth=2, ";
  if (arrow.cluster)
    os << formatText("lhead=cluster{}, ", arrow.cluster.index());
  if (arrow.value && picture.arrows.size() <= mostLabelled)
    if (std::string label = labelOf(arrow); !label.empty())
      os << "label=<"
         << smallPrint(" " + label, isRemoved ? removedColours.note : "#52606d")
         << ">, ";
  os << "color=\"" << (isRemoved ? removedColours.line : "#52606d") << "\"]\n";
}

void DotWriter::write() {
  os << "digraph model {\n"
        "graph [fontname=Helvetica, fontsize=10, labeljust=l, style=rounded, "
        "pad=0.1, nodesep=0.25, ranksep=0.25, compound=true, newrank=true]\n"
        "node [fontname=Helvetica, fontsize=11, shape=box, "
        "style=\"rounded,filled\", margin=\"0.08,0.05\", height=0.3]\n"
        "edge [fontname=Helvetica, arrowsize=0.6]\n";
  // Straightening many long edges is what takes Graphviz its time.
  if (picture.arrows.size() > 100)
    os << "graph [nslimit=3]\n";
  Contents top;
  std::vector<Contents> all(picture.clusters.size());
  auto contentsOf = [&](ClusterId id) -> Contents & {
    return id ? all[id.index()] : top;
  };
  for (uint32_t index = 0; index < picture.clusters.size(); ++index)
    contentsOf(picture.clusters[index].parent).clusters.emplace_back(index);
  for (uint32_t index = 0; index < picture.boxes.size(); ++index)
    contentsOf(picture.boxes[index].cluster).boxes.emplace_back(index);
  writeContents(top, all);
  for (const Arrow &arrow : picture.arrows)
    writeArrow(arrow);
  os << "}\n";
}

Expected<std::string> espalier::drawGraph(Graph &graph,
                                          const DrawOptions &options) {
  Expected<Picture> picture = composePicture(graph, options);
  if (!picture)
    return picture.takeError();
  std::string dot;
  llvm::raw_string_ostream os(dot);
  DotWriter(*picture, options, os).write();
  return dot;
}
