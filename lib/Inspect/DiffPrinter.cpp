/// \file
/// Differences, for a person and for a script.

#include "Inspect/JsonWriter.h"
#include "Inspect/Types.h"
#include "Support/Format.h"

#include "espalier/Inspect/Diff.h"
#include "espalier/Inspect/Find.h"

#include "llvm/ADT/StringExtras.h"

using namespace espalier;
using namespace espalier::inspect;

/// By Difference::Kind.
static constexpr std::array kindNames = {"added", "removed", "changed"};

static StringRef nameOfPart(Difference::Part part) {
  static constexpr std::array names = {
      "node",          "name",     "op",        "device", "input",
      "control input", "output",   "attribute", "weight", "body",
      "function",      "metadata", "signature", "file"};
  return names[size_t(part)];
}

static auto rowsOf(const DiffCounts &counts) {
  return std::array{
      std::pair("nodes", counts.nodes), std::pair("edges", counts.edges),
      std::pair("attributes", counts.attributes),
      std::pair("weights", counts.weights), std::pair("others", counts.others)};
}

namespace {

class DifferencePrinter {
public:
  DifferencePrinter(raw_ostream &os, const DiffPrintOptions &options)
      : os(os), options(options) {}

  void print(const Difference &difference);
  void printCounts(const DiffCounts &counts);

private:
  void printHeaderOnce();
  void printLine(Difference::Kind kind, StringRef indent, StringRef text);

  raw_ostream &os;
  const DiffPrintOptions &options;
  bool hasHeader = false;
  Node current;
  std::string line;
};

} // namespace

void DifferencePrinter::printHeaderOnce() {
  if (std::exchange(hasHeader, true))
    return;
  for (const std::string &title :
       {"--- " + options.beforeName, "+++ " + options.afterName})
    os << options.paint(Tone::Strong, printable(title)) << '\n';
}

void DifferencePrinter::printLine(Difference::Kind kind, StringRef indent,
                                  StringRef text) {
  static constexpr std::array signs = {"+ ", "- ", "~ "};
  static constexpr std::array tones = {Tone::Good, Tone::Bad, Tone::Notice};
  line.assign(signs[size_t(kind)]).append(text);
  os << indent << options.paint(tones[size_t(kind)], printable(line)) << '\n';
}

/// "name = Op(input, ^control)".
static std::string spellNode(Node node) {
  constexpr unsigned mostInputs = 8;
  std::string text;
  text.reserve(256);
  text.append(qualifiedName(node)).append(" = ").append(node.op()).append("(");
  unsigned count = 0;
  auto add = [&](const char *mark, auto source) {
    if (count++ < mostInputs)
      text.append(count > 1 ? ", " : "")
          .append(mark)
          .append(source ? source.label() : "_");
  };
  for (OutDataAnchor value : node.operands())
    add("", value);
  for (Node before : node.inControl())
    add("^", before);
  if (count > mostInputs)
    text += formatText(", {} more", count - mostInputs);
  text += ')';
  if (node.is(Trait::Constant))
    text += " " + spell(typeOfWeight(node));
  return text;
}

static std::string spellChange(const Difference &difference) {
  std::string text = difference.part == Difference::Part::Fact
                         ? ""
                         : nameOfPart(difference.part).str();
  text += (text.empty() || difference.key.empty() ? "" : " ") + difference.key;
  text += ": " + difference.before;
  if (difference.before != difference.after)
    text += (difference.kind == Difference::Kind::Changed ? " -> " : "") +
            difference.after;
  return difference.detail.empty() ? text : text + "; " + difference.detail;
}

void DifferencePrinter::print(const Difference &difference) {
  printHeaderOnce();
  Node node = difference.node;
  if (difference.part == Difference::Part::Node)
    return printLine(difference.kind, "", spellNode(node));
  if (node && std::exchange(current, node) != node)
    printLine(Difference::Kind::Changed, "",
              node.is(Trait::NetOutput) && node.name().empty()
                  ? "the outputs of " + describe(node.graph())
                  : formatText("{} ({})", qualifiedName(node), node.op()));
  printLine(difference.kind, node ? "    " : "", spellChange(difference));
}

void DifferencePrinter::printCounts(const DiffCounts &counts) {
  if (!counts.any())
    return;
  printHeaderOnce();
  for (auto [name, row] : rowsOf(counts)) {
    std::vector<std::string> parts;
    for (size_t kind = 0; kind < row.size(); ++kind)
      if (row[kind])
        parts.push_back(grouped(row[kind]) + " " + kindNames[kind]);
    if (!parts.empty())
      os << name << ": " << llvm::join(parts, ", ") << '\n';
  }
}

static void writeDifference(JsonWriter &json, const Difference &difference) {
  json.object([&] {
    json["kind"].string(kindNames[size_t(difference.kind)]);
    json["part"].string(nameOfPart(difference.part));
    if (difference.node) {
      json["node"].string(qualifiedName(difference.node));
      json["op"].string(difference.node.op());
    }
    for (auto [key, text] : {std::pair("key", &difference.key),
                             std::pair("before", &difference.before),
                             std::pair("after", &difference.after),
                             std::pair("detail", &difference.detail)})
      if (!text->empty())
        json[key].string(*text);
  });
}

static void writeCounts(JsonWriter &json, const DiffCounts &counts) {
  json.object([&] {
    for (const auto &row : rowsOf(counts))
      json[row.first].object([&] {
        for (size_t kind = 0; kind < row.second.size(); ++kind)
          json[kindNames[kind]].number(row.second[kind]);
      });
  });
}

static DiffCounts printDiffAsJson(const Model &before, const Model &after,
                                  raw_ostream &os,
                                  const DiffPrintOptions &options) {
  DiffCounts counts;
  JsonWriter json(os);
  json.object([&] {
    json["before"].string(options.beforeName);
    json["after"].string(options.afterName);
    if (options.onlyCounts)
      counts = compareModels(before, after);
    else
      json["differences"].array([&] {
        counts = compareModels(before, after, [&](const Difference &one) {
          writeDifference(json, one);
        });
      });
    writeCounts(json["counts"], counts);
  });
  os << '\n';
  return counts;
}

DiffCounts espalier::printDiff(const Model &before, const Model &after,
                               raw_ostream &os,
                               const DiffPrintOptions &options) {
  if (options.json)
    return printDiffAsJson(before, after, os, options);
  DifferencePrinter printer(os, options);
  auto print = [&](const Difference &one) { printer.print(one); };
  DiffCounts counts = compareModels(
      before, after, options.onlyCounts ? DifferenceHandler() : print);
  printer.printCounts(counts);
  return counts;
}
