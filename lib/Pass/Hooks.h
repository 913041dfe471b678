/// \file
/// All of a run's instrumentations, as one.

#ifndef ESPALIER_LIB_PASS_HOOKS_H
#define ESPALIER_LIB_PASS_HOOKS_H

#include "espalier/Pass/Instrumentation.h"

#include "llvm/ADT/STLExtras.h"

#include <mutex>

namespace espalier::detail {

/// Forwards each call to every instrumentation, one thread at a time.
class Hooks final : public Instrumentation {
public:
  explicit Hooks(ArrayRef<Instrumentation *> all) : all(all) {
    llvm::copy_if(all, std::back_inserter(watchers),
                  [](auto *one) { return one->watchesRewrites(); });
  }

  bool empty() const { return all.empty(); }

  /// Calls a hook that cannot fail.
  template <typename... Params, typename... Args>
  void tell(void (Instrumentation::*hook)(Params...), Args &&...args) {
    std::scoped_lock lock(mutex);
    for (Instrumentation *one : all)
      (one->*hook)(args...);
  }

  /// Calls a hook until one instrumentation returns an error.
  template <typename... Params, typename... Args>
  Error check(Error (Instrumentation::*hook)(Params...), Args &&...args) {
    std::scoped_lock lock(mutex);
    for (Instrumentation *one : all)
      if (Error error = (one->*hook)(args...))
        return error;
    return Error::success();
  }

  bool shouldRun(const Pass &pass) override {
    return llvm::all_of(all, [&](auto *one) { return one->shouldRun(pass); });
  }

  void afterAnalysis(StringRef name, const Graph &graph,
                     Milliseconds time) override {
    tell(&Instrumentation::afterAnalysis, name, graph, time);
  }

  bool watchesRewrites() const override { return !watchers.empty(); }

  // The next three come with every visit of a node, and std::all_of does not
  // get inlined.

  bool allowRewrite(const Pass &pass) override {
    for (Instrumentation *one : watchers)
      if (!one->allowRewrite(pass))
        return false;
    return true;
  }

  void afterRewrite(const RewriteRecord &rewrite) override {
    for (Instrumentation *one : watchers)
      one->afterRewrite(rewrite);
  }

  bool followsNode(Node node) const override {
    for (const Instrumentation *one : watchers)
      if (one->followsNode(node))
        return true;
    return false;
  }

private:
  ArrayRef<Instrumentation *> all;
  SmallVector<Instrumentation *> watchers;
  std::mutex mutex;
};

} // namespace espalier::detail

#endif // ESPALIER_LIB_PASS_HOOKS_H
