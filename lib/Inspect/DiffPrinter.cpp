/// \file
/// Differences, for a person and for a script.

#include "Inspect/JsonWriter.h"
#include "Inspect/Types.h"
#include "Support/Format.h"

#include "espalier/Inspect/Diff.h"
#include "espalier/Inspect/Find.h"

#include "llvm/ADT/SmallString.h"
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
  /// A line is put together in one buffer, as there may be millions.
  void startLine(Difference::Kind kind, StringRef indent);
  void endLine();
  void addName(Node node);
  void addLabel(Node node);
  void addLabel(OutDataAnchor value);
  void addDefinition(Node node);
  void addChange(const Difference &difference);

  raw_ostream &os;
  const DiffPrintOptions &options;
  bool hasHeader = false;
  Node current;
  llvm::SmallString<256> line;
  Tone tone = Tone::Plain;
};

} // namespace

void DifferencePrinter::printHeaderOnce() {
  if (std::exchange(hasHeader, true))
    return;
  for (const std::string &title :
       {"--- " + options.beforeName, "+++ " + options.afterName})
    os << options.paint(Tone::Strong, printable(title)) << '\n';
}

void DifferencePrinter::startLine(Difference::Kind kind, StringRef indent) {
  static constexpr std::array signs = {'+', '-', '~'};
  static constexpr std::array tones = {Tone::Good, Tone::Bad, Tone::Notice};
  os << indent;
  line.clear();
  line += signs[size_t(kind)];
  line += ' ';
  tone = tones[size_t(kind)];
}

void DifferencePrinter::endLine() {
  options.paint.print(os, tone, line);
  os << '\n';
}

void DifferencePrinter::addName(Node node) {
  if (node.graph().isMain())
    addLabel(node);
  else
    line += qualifiedName(node);
}

void DifferencePrinter::addLabel(Node node) {
  if (node.name().empty())
    line += node.label();
  else
    line += node.name();
}

void DifferencePrinter::addLabel(OutDataAnchor value) {
  if (!value)
    line += '_';
  else if (value.index() == 0 && value.name().empty())
    addLabel(value.node());
  else
    line += value.label();
}

/// "name = Op(input, ^control)".
void DifferencePrinter::addDefinition(Node node) {
  constexpr unsigned mostInputs = 8;
  addName(node);
  line.append({" = ", node.op(), "("});
  unsigned count = 0;
  auto add = [&](StringRef mark, auto source) {
    if (count++ >= mostInputs)
      return;
    if (count > 1)
      line += ", ";
    line += mark;
    addLabel(source);
  };
  for (OutDataAnchor value : node.operands())
    add("", value);
  for (Node before : node.inControl())
    add("^", before);
  if (count > mostInputs)
    line += formatText(", {} more", count - mostInputs);
  line += ')';
  if (node.is(Trait::Constant))
    line.append({" ", spell(typeOfWeight(node))});
}

void DifferencePrinter::addChange(const Difference &difference) {
  if (difference.part != Difference::Part::Fact)
    line.append(
        {nameOfPart(difference.part), difference.key.empty() ? "" : " "});
  line.append({difference.key, ": ", difference.before});
  if (difference.before != difference.after)
    line.append({difference.kind == Difference::Kind::Changed ? " -> " : "",
                 difference.after});
  if (!difference.detail.empty())
    line.append({"; ", difference.detail});
}

void DifferencePrinter::print(const Difference &difference) {
  printHeaderOnce();
  Node node = difference.node;
  if (difference.part == Difference::Part::Node) {
    startLine(difference.kind, "");
    addDefinition(node);
    return endLine();
  }
  if (node && std::exchange(current, node) != node) {
    startLine(Difference::Kind::Changed, "");
    if (node.is(Trait::NetOutput) && node.name().empty()) {
      line += "the outputs of " + describe(node.graph());
    } else {
      addName(node);
      line.append({" (", node.op(), ")"});
    }
    endLine();
  }
  startLine(difference.kind, node ? "    " : "");
  addChange(difference);
  endLine();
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
