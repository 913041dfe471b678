/// \file
/// The names by which pipelines and tools find passes, analyses and ops.

#ifndef ESPALIER_PASS_PASSREGISTRY_H
#define ESPALIER_PASS_PASSREGISTRY_H

#include "espalier/Pass/Pass.h"

namespace espalier {

struct Interface;

/// A request to show an analysis to a person or a script.
struct AnalysisQuery {
  Graph &graph;
  AnalysisManager &analyses;
  const Interface &interface;
  bool json;
  raw_ostream &os;
};

/// The host makes one and fills it; nothing registers itself. A name that is
/// registered twice is ambiguous, and using it is an error.
class PassRegistry {
public:
  using PassFactory = std::function<std::unique_ptr<Pass>()>;

  /// A pass, or a named pipeline.
  struct Entry {
    std::string name;
    std::string description;
    std::vector<std::string> aliases;
    /// Empty for a pipeline.
    PassFactory create;
    std::string pipeline;
  };

  struct AnalysisEntry {
    std::string name;
    std::string description;
    std::function<Error(const AnalysisQuery &)> show;
    /// Whether it wants the graph as loaded, and reads the interface itself.
    bool readsInterface = false;
  };

  template <typename PassT>
  void add(StringRef name, StringRef description,
           ArrayRef<StringRef> aliases = {}) {
    add(name, description, [] { return std::make_unique<PassT>(); }, aliases);
  }
  void add(StringRef name, StringRef description, PassFactory create,
           ArrayRef<StringRef> aliases = {});

  void addNodePass(StringRef name, StringRef description,
                   std::function<void(Node, PassContext &)> run);
  void addGraphPass(StringRef name, StringRef description,
                    std::function<Error(Graph &, PassContext &)> run);

  /// `pipeline` is parsed when it is used, so it may name later passes.
  void addPipeline(StringRef name, StringRef description, StringRef pipeline);

  /// `Analysis` also has `print(raw_ostream &)` and `printJson(raw_ostream &)`.
  template <typename Analysis>
  void addAnalysis(StringRef description) {
    addAnalysis({Analysis::name.str(), description.str(),
                 [](const AnalysisQuery &query) -> Error {
                   auto result = query.analyses.get<Analysis>(query.graph);
                   if (!result)
                     return result.takeError();
                   if (query.json)
                     result->printJson(query.os);
                   else
                     result->print(query.os);
                   return Error::success();
                 }});
  }
  void addAnalysis(AnalysisEntry analysis);

  /// Gives `op` exactly these traits in every version of the op set `opSet`. A
  /// later definition replaces an earlier one. See applyOpDefinitions.
  void defineOp(StringRef opSet, StringRef op, OpTraits traits);
  /// The same for what ops compute: see OpSet::define.
  void defineOp(StringRef opSet, OpMapping mapping);

  /// Brings defineOp's definitions into `graph` and all graphs within it.
  void applyOpDefinitions(Graph &graph) const;

  /// Adds an op set that the text form can name. See opSets.
  void addOpSet(OpSet opSet);

  /// Finds the op sets added so far, the latest first, and then asks `others`.
  OpSetLookup opSets(OpSetLookup others = {}) const;

  /// In order of registration.
  ArrayRef<Entry> entries() const { return allEntries; }
  ArrayRef<AnalysisEntry> analyses() const { return allAnalyses; }

  /// By name or alias. The error suggests the nearest name.
  Expected<const Entry &> find(StringRef name) const;
  Expected<const AnalysisEntry &> findAnalysis(StringRef name) const;

private:
  struct OpDefinition {
    std::string opSet;
    std::function<void(OpSet &)> apply;
  };

  std::vector<Entry> allEntries;
  std::vector<AnalysisEntry> allAnalyses;
  std::vector<OpDefinition> opDefinitions;
  std::vector<OpSet> allOpSets;
};

} // namespace espalier

#endif // ESPALIER_PASS_PASSREGISTRY_H
