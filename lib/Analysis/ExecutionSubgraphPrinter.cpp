/// \file
/// The execution subgraph, for a person and for a script.

#include "espalier/Analysis/ExecutionSubgraph.h"

#include "Analysis/NodeLists.h"
#include "Support/Format.h"
#include "Support/Shell.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

/// "'a' -> 'b' ^> 'c'", without the middle of a long path.
static void printPath(raw_ostream &os, ArrayRef<Node> path) {
  constexpr size_t shownAtEachEnd = 3;
  os << quote(path.front().label());
  for (size_t index = 1; index < path.size(); ++index) {
    if (index == shownAtEachEnd && path.size() > 2 * shownAtEachEnd + 1) {
      os << formatText(" -> ({} more)", path.size() - 2 * shownAtEachEnd);
      index = path.size() - shownAtEachEnd;
    }
    bool reads =
        llvm::any_of(path[index].operands(), [&](OutDataAnchor operand) {
          return operand.node() == path[index - 1];
        });
    os << (reads ? " -> " : " ^> ") << quote(path[index].label());
  }
}

static void printDetour(raw_ostream &os,
                        const ExecutionSubgraph::Detour &detour) {
  if (!detour.unavoidable.empty()) {
    std::vector<std::string> labels;
    labels.reserve(detour.unavoidable.size());
    for (Node output : detour.unavoidable)
      labels.push_back(quote(output.label()));
    os << formatText("No feed lies between these nodes and {}; to run "
                     "synchronously, fetch something else.\n",
                     listSome(labels));
    return;
  }
  os << "To run synchronously, feed these instead:\n";
  for (OutDataAnchor feed : detour.feeds)
    os << "  " << shellOption("--feed", feed.label()) << '\n';
}

void ExecutionSubgraph::print(raw_ostream &os) const {
  size_t total = llvm::count_if(graph->nodes(), [&](Node node) {
    return used.contains(node) || !node.is(Trait::Implicit);
  });
  os << formatText("Uses {} of {}.\n", used.size(), counted(total, "node"));
  std::vector<std::string> idle;
  fed.forEach(*graph, [&](Node node) {
    if (!used.contains(node))
      idle.push_back(quote(node.label()));
  });
  if (!idle.empty())
    os << "Fed but not used: " << listSome(idle) << ".\n";

  auto list = [&](ArrayRef<Node> nodes, bool withPaths) {
    constexpr size_t mostListed = 20;
    for (Node node : nodes.take_front(mostListed)) {
      os << "  " << describe(node);
      if (isOnlyWaitedFor(node))
        os << ", needed only through a control edge";
      if (withPaths) {
        os << "\n    ";
        printPath(os, pathToOutput(node));
      }
      os << '\n';
    }
    if (nodes.size() > mostListed)
      os << formatText("  and {} more\n", nodes.size() - mostListed);
  };

  if (unfed.empty())
    os << "No input is missing.\n";
  else
    os << formatText("Missing {}:\n", counted(unfed.size(), "input"));
  list(unfed, /*withPaths=*/true);

  if (async.empty()) {
    os << "Runs synchronously.\n";
    return;
  }
  os << formatText("Runs only asynchronously, because of {}:\n",
                   counted(async.size(), "node"));
  list(async, /*withPaths=*/false);
  printDetour(os, findDetour());
}

void ExecutionSubgraph::printJson(raw_ostream &os) const {
  std::vector<Node> nodes;
  used.forEach(*graph, [&](Node node) { nodes.push_back(node); });
  os << "{\"used_nodes\": ";
  printJsonLabels(os, nodes);
  os << ", \"missing_inputs\": ";
  printJsonLabels(os, missingInputs());
  os << ", \"dynamic_node\": "
     << (dynamic ? jsonString(dynamic.label()) : "null")
     << ", \"sync_inputs\": ";
  if (dynamic)
    printJsonLabels(os, readersOfDynamic);
  else
    os << "null";
  os << ", \"async_nodes\": ";
  printJsonLabels(os, async);
  os << "}\n";
}
