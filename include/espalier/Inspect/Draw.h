/// \file
/// Pictures of a graph, laid out by Graphviz.

#ifndef ESPALIER_INSPECT_DRAW_H
#define ESPALIER_INSPECT_DRAW_H

#include "espalier/IR/NodeSet.h"
#include "espalier/Pass/PassManager.h"

#include "llvm/ADT/DenseMap.h"

namespace espalier {

/// Which nodes a pipeline would remove.
class Forecast {
public:
  /// Runs `pipeline` on a copy of `graph`.
  static Expected<Forecast> compute(const Graph &graph, PassManager &pipeline,
                                    const RunOptions &options = {});

  bool removes(Node node) const;

private:
  /// Lacks the bodies and functions that go as a whole.
  llvm::DenseMap<const Graph *, NodeSet> survivors;
};

struct DrawOptions {
  /// About how many boxes to draw. Name scopes, frames, bodies and functions
  /// collapse into one box each until the graph fits.
  uint64_t maxBoxes = 120;
  /// The name scopes, frames and functions that must not collapse.
  std::vector<std::string> expanded;
  /// If not null, only the nodes within `distance` edges of it are drawn.
  Node around;
  uint64_t distance = 2;
  /// What it removes is grey.
  const Forecast *forecast = nullptr;
};

/// The model whose main graph is `graph`, in the DOT language. Fails if a name
/// in `expanded` is unknown.
Expected<std::string> drawGraph(Graph &graph, const DrawOptions &options = {});

enum class PictureFormat : uint8_t { Dot, Svg, Png, Pdf };

/// The format that the extension of `path` stands for.
Expected<PictureFormat> pictureFormatOf(StringRef path);

/// The bytes of a picture. For any format but Dot it runs Graphviz's program
/// `dot`, from the PATH.
Expected<std::string> renderPicture(StringRef dot, PictureFormat format);

} // namespace espalier

#endif // ESPALIER_INSPECT_DRAW_H
