/// \file
/// Which pass removed or replaced a node, and why.

#ifndef ESPALIER_INSTRUMENTATION_REMARKS_H
#define ESPALIER_INSTRUMENTATION_REMARKS_H

#include "espalier/Pass/Instrumentation.h"

namespace espalier {

/// What one rewrite did to one node.
struct Remark {
  enum class Kind : uint8_t {
    Removed,
    /// Its readers now read `replacement`. If it was not erased at once, a
    /// later remark may say that it was removed.
    Replaced,
    /// The rewrite removed nothing. `node` is its subject, if it has one.
    Changed,
  };

  Kind kind = Kind::Changed;
  std::string pass;
  /// The body or function, in words. Empty for the main graph.
  std::string graph;
  std::string node;
  std::string op;
  /// The names of the node's outputs, where the format gives them any.
  std::vector<std::string> values;
  std::string replacement;
  std::string reason;
};

/// "pass 'prune' removed 'n' (Add): no output depends on it".
std::string toString(const Remark &remark);

/// The remark on removal `index` of `rewrite`, or on the whole if it has none.
Remark remarkOn(const RewriteRecord &rewrite, size_t index);

/// Collects the remarks of a run. They outlive the graph and the pipeline.
class Remarks final : public Instrumentation {
public:
  using Handler = std::function<void(const Remark &)>;

  Remarks() = default;
  /// Hands each remark to `handle` as it is made, and keeps none.
  explicit Remarks(Handler handle) : handle(std::move(handle)) {}

  /// In the order of the rewrites.
  ArrayRef<Remark> all() const { return remarks; }

  /// Those on a node that is called `name`, or has an output called so, in any
  /// graph. Takes time linear in all remarks.
  std::vector<Remark> about(StringRef name) const;

  bool watchesRewrites() const override { return true; }
  void afterRewrite(const RewriteRecord &rewrite) override;

private:
  Handler handle;
  std::vector<Remark> remarks;
};

} // namespace espalier

#endif // ESPALIER_INSTRUMENTATION_REMARKS_H
