/// \file
/// Writes the inferred types into the model, for viewers and backends.

#include "SizeBudget.h"

#include "espalier/Passes/Passes.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

namespace {

class RecordShapesPass final : public GraphPass {
public:
  Error run(Graph &top, PassContext &context) override;
  bool runsOnNestedGraphs() const override { return false; }

private:
  Statistic recorded{*this, "recorded", "Types written or refined"};
  Statistic omitted{*this, "omitted", "Types left out to keep the model small"};
};

} // namespace

static int64_t recordBytes(OutDataAnchor value, const TensorType &type) {
  // An unnamed value gets its node's name or op, and a number.
  size_t bytes = 24 + std::max({value.name().size(), value.node().name().size(),
                                value.node().op().size()});
  for (size_t axis = 0; axis < type.shape.rank(); ++axis)
    bytes += 6 + type.shape.symbol(axis).size();
  return int64_t(bytes);
}

/// Whether all that callers know of an output stays true.
static bool refines(const TensorType &type, const TensorType &declared) {
  auto staysFixed = [](const auto &sizes) {
    auto [size, before] = sizes;
    return before < 0 || size == before;
  };
  return type.element == declared.element &&
         type.shape.rank() == declared.shape.rank() &&
         llvm::all_of(llvm::zip(type.shape.dims(), declared.shape.dims()),
                      staysFixed);
}

/// Nothing if there is nothing new to say about `value`.
static std::optional<TensorType> typeToRecord(OutDataAnchor value,
                                              Shapes &shapes) {
  if (!value.hasUses() || value.node().is({Trait::Implicit, Trait::Constant}))
    return std::nullopt;
  TensorType type = shapes.typeOf(value);
  std::optional<TensorType> declared = value.declaredType();
  if (type.element == ElementType::Unknown || !type.shape.hasRank() ||
      type == declared ||
      (declared && value.node().isPinned() && !refines(type, *declared)))
    return std::nullopt;
  return type;
}

Error RecordShapesPass::run(Graph &top, PassContext &context) {
  if (!top.semantics().namesValues() ||
      !context.rewrite({}, "its type is known"))
    return Error::success();
  Shapes shapes;
  std::vector<Graph *> graphs = top.allGraphs();
  int64_t estimate = 0;
  for (const Graph *graph : graphs)
    for (Node node : graph->nodes())
      estimate += estimateBytes(node, shapes);
  int64_t spare = spareBytes(top.mainGraph(), estimate);

  for (const Graph *graph : graphs)
    for (Node node : graph->nodes())
      for (OutDataAnchor value : node.outputs()) {
        std::optional<TensorType> type = typeToRecord(value, shapes);
        if (!type)
          continue;
        int64_t bytes = std::max<int64_t>(
            recordBytes(value, *type) - int64_t(value.source().size()), 0);
        if (bytes > std::max<int64_t>(spare, 0)) {
          ++omitted;
          continue;
        }
        spare -= bytes;
        value.setType(std::move(*type));
        ++recorded;
      }
  // Estimates leave these records out.
  top.mainGraph().setSizeLimit(estimate + spare);
  return Error::success();
}

void espalier::registerShapes(PassRegistry &registry) {
  registry.add<RecordShapesPass>(
      "record-shapes",
      "Write inferred types into a model that has a place for them");
  registry.addAnalysis(
      {"shapes", "The type and symbolic shape of each value",
       [](const AnalysisQuery &query) {
         return query.analyses.runUncached("shapes", query.graph, [&] {
           (query.json ? printShapesAsJson : printShapes)(query.graph,
                                                          query.os);
           return Error::success();
         });
       }});
}
