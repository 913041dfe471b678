/// \file
/// A model at a glance.

#ifndef ESPALIER_INSPECT_SUMMARY_H
#define ESPALIER_INSPECT_SUMMARY_H

#include "espalier/Formats/Metadata.h"
#include "espalier/IR/Size.h"
#include "espalier/Inspect/Ends.h"
#include "espalier/Inspect/Style.h"
#include "espalier/Inspect/SynchronousPart.h"

namespace espalier {

struct SummaryOptions {
  /// The model's path, for the suggested commands.
  std::string path = "MODEL";
  /// Whether these need `--format`.
  bool namesFormat = false;
  /// How many weights, scopes and frames to collect, and how many entries of a
  /// list the text shows.
  uint64_t limit = 12;
};

/// Valid while the model lives and does not change.
struct Summary {
  struct Tensor {
    OutDataAnchor value;
    TensorType type;
  };

  struct OpCount {
    StringRef op;
    uint64_t count = 0;
  };

  /// A constant or a variable.
  struct Weight {
    Node node;
    TensorType type;
    /// With every element spelled out.
    uint64_t bytes = 0;
  };

  struct Scope {
    StringRef name;
    uint64_t numNodes = 0;
    /// What it computes from the inputs for nodes outside it: places to cut.
    std::vector<Tensor> results;
    uint64_t numResults = 0;
  };

  struct Loop {
    std::string frame;
    /// With those of the frames within it.
    uint64_t numNodes = 0;
  };

  struct Suggestion {
    std::string purpose;
    /// Quoted for a shell.
    std::string command;
  };

  static Summary compute(const Model &model,
                         const SummaryOptions &options = {});

  void print(raw_ostream &os, Palette paint = Palette()) const;
  void printJson(raw_ostream &os) const;

  uint64_t limit = 0;
  Format format = Format::Text;
  ModelMetadata metadata;
  uint64_t bytes = 0;
  GraphSize size;
  uint64_t numFunctions = 0;
  uint64_t numBodies = 0;

  std::vector<Tensor> inputs;
  /// The declared ones, or else the likeliest.
  std::vector<Tensor> outputs;
  std::vector<Node> targets;
  /// Only if the model declares no outputs.
  std::optional<Ends> ends;
  /// The end that restores, or else initializes, the variables that the likely
  /// outputs read. May be null.
  Node setUp;
  /// The nodes, in all graphs, that `outputs` and `targets` do not need.
  uint64_t numDead = 0;

  /// In all graphs, the most frequent first.
  std::vector<OpCount> ops;

  /// In all graphs, the largest first.
  std::vector<Weight> weights;
  uint64_t numWeights = 0;
  uint64_t weightBytes = 0;

  /// The main graph's live name scopes, in node order. One that holds most of
  /// the graph gives way to those within it.
  std::vector<Scope> scopes;
  uint64_t numScopes = 0;

  /// The main graph's outermost frames.
  std::vector<Loop> loops;
  uint64_t numLoops = 0;
  uint64_t numFrames = 0;
  /// What is wrong, if the frames are malformed.
  std::string frameError;

  /// The live ops that TF.js cannot run synchronously. Nothing for a model that
  /// is not TensorFlow's.
  std::optional<std::vector<OpCount>> asynchronousOps;
  /// For a TF.js model that has such ops.
  std::optional<SynchronousPart> synchronousPart;

  /// The last is the likeliest next step.
  std::vector<Suggestion> suggestions;
};

} // namespace espalier

#endif // ESPALIER_INSPECT_SUMMARY_H
