/// \file
/// How a reader fills a graph: quickly, and without copying any text.

#ifndef ESPALIER_IR_GRAPHLOADER_H
#define ESPALIER_IR_GRAPHLOADER_H

#include "espalier/IR/Graph.h"

namespace espalier {

/// Fills an empty graph. Every string is borrowed, so it must lie in memory
/// that the graph has been told to `retain`, or come from `save`.
///
/// Inputs may name nodes that come later. Until `finish` has succeeded, nodes
/// cannot be found by name and those edges do not exist.
class GraphLoader {
public:
  /// The most outputs that a node may have.
  static constexpr unsigned maxOutputs = 1U << 20;

  /// `source` is the graph's own record in the file. A model has one decoder:
  /// give it when loading the main graph.
  explicit GraphLoader(Graph &graph, StringRef source = {},
                       std::shared_ptr<const SourceDecoder> decoder = nullptr);
  GraphLoader(const GraphLoader &) = delete;
  GraphLoader &operator=(const GraphLoader &) = delete;
  ~GraphLoader();

  /// Keeps `memory` alive for as long as any graph of the model, or any clone.
  static void retain(Graph &graph, std::shared_ptr<const void> memory);
  /// A copy of `text` that lives as long.
  StringRef save(StringRef text);

  /// Saves time when the number of nodes is roughly known.
  void expectNodes(size_t count);

  /// Adds a node with one output, or none if its op has the trait NoOutputs. A
  /// name that is taken is an error, unless the op set names values: then the
  /// later node is anonymous.
  Node addNode(StringRef name, StringRef op, StringRef source = {},
               uint8_t sourceKind = 0);

  /// These add an input to the newest node. Naming a `port` that the producer
  /// lacks gives it that many outputs, unless its count was fixed.
  void addInput(StringRef producer, unsigned port);
  void addControlInput(StringRef producer);
  /// `value` may be null, to be connected later or never.
  void addInput(OutDataAnchor value);

  /// Makes the input just added a capture, for which `inner`, a Capture node in
  /// a body of the newest node, stands. Only more captures may follow it.
  void bindCapture(Node inner);

  /// Gives `node` exactly `count` outputs: naming another is then an error.
  void fixNumOutputs(Node node, unsigned count);

  /// Gives `node` an output `port` that its file names, if it lacks it. Fails
  /// past the limits on outputs, which keep a short file from taking much
  /// memory.
  [[nodiscard]] static bool provideOutput(Node node, unsigned port);

  /// Borrows a value's name, and the bytes that describe it.
  void describeValue(OutDataAnchor value, StringRef name,
                     StringRef source = {});

  /// Makes the writer look at `parts` of the node rather than copy them.
  void markStale(Node node, StaleParts parts);

  /// Resolves the names. The error lists the dangling and duplicate ones.
  Error finish();

  /// Declares that `graph`, and all within it, now matches its file: forgets
  /// the mutations and stale parts that came of editing it while loading.
  /// Parts given to `markStale` stay stale.
  static void markPristine(Graph &graph);

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace espalier

#endif // ESPALIER_IR_GRAPHLOADER_H
