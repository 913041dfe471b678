/// \file
/// What you need to write a pass.

#ifndef ESPALIER_PASS_PASS_H
#define ESPALIER_PASS_PASS_H

#include "espalier/IR/Graph.h"
#include "espalier/Pass/Option.h"
#include "espalier/Pass/PassContext.h"
#include "espalier/Pass/Statistic.h"

namespace espalier {

class GraphPass;
class NodePass;

/// Derive from GraphPass or NodePass. Either runs on every body and function,
/// innermost first, and then on the main graph. A pass may change the graph
/// that it is run on and those within it. It never says what it changed: the
/// graph reports that.
class Pass {
public:
  Pass(const Pass &) = delete;
  Pass &operator=(const Pass &) = delete;
  virtual ~Pass();

  /// The name under which it was registered, or added to a PassManager.
  StringRef name() const { return passName; }

  /// A local pass reads and changes only the graph that it is run on and those
  /// within it, and changes no member but its statistics. It may then run on
  /// several graphs at once.
  virtual bool isLocal() const { return false; }

  ArrayRef<OptionBase *> options() const { return allOptions; }
  ArrayRef<Statistic *> statistics() const { return allStatistics; }

  /// Null if there is no such option.
  OptionBase *findOption(StringRef name) const;

  /// Sets an option from its spelling in a pipeline.
  Error setOption(StringRef name, StringRef value);

  /// The options that were set, in that order, as pairs of name and spelling.
  ArrayRef<std::pair<std::string, std::string>> givenOptions() const {
    return given;
  }

  /// The name and those options, as a pipeline spells them.
  std::string toString() const;

  /// For a pass made of named rules: the names that its option `skip` takes.
  virtual std::vector<StringRef> ruleNames() const { return {}; }

  virtual NodePass *asNodePass() { return nullptr; }

private:
  Pass() = default;

  friend class GraphPass;
  friend class NodePass;
  friend class OptionBase;
  friend class PassManager;
  friend class Statistic;

  std::string passName;
  std::vector<OptionBase *> allOptions;
  std::vector<Statistic *> allStatistics;
  std::vector<std::pair<std::string, std::string>> given;
};

/// Sees a whole graph at once.
class GraphPass : public Pass {
public:
  GraphPass() = default;

  virtual Error run(Graph &graph, PassContext &context) = 0;

  /// If not, the pass is run once, on the main graph, and may work on the whole
  /// model from there.
  virtual bool runsOnNestedGraphs() const { return true; }
};

/// Sees one node at a time. Adjacent node passes share one walk, which starts
/// in node order and comes back to each node that an edit touches, until no
/// pass changes anything.
class NodePass : public Pass {
public:
  NodePass() = default;

  virtual void run(Node node, PassContext &context) = 0;

  /// Asked once per op and graph. Nodes of other ops cost this pass nothing.
  virtual bool appliesTo(const OpInfo &) const { return true; }

  NodePass *asNodePass() final { return this; }
};

} // namespace espalier

#endif // ESPALIER_PASS_PASS_H
