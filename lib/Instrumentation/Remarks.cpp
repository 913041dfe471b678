#include "espalier/Instrumentation/Remarks.h"

#include "Support/Format.h"

#include "espalier/Pass/Pass.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

static std::string describeDeed(const Remark &remark) {
  if (remark.kind == Remark::Kind::Changed)
    return "changed " +
           (remark.node.empty() ? "the graph" : quote(remark.node));
  std::string node = describeNode(remark.node, remark.op);
  if (remark.kind == Remark::Kind::Removed)
    return "removed " + node;
  return formatText("replaced {} with {}", node, quote(remark.replacement));
}

std::string espalier::toString(const Remark &remark) {
  return formatText("pass {} {}{}{}", quote(remark.pass), describeDeed(remark),
                    remark.graph.empty() ? "" : " in " + remark.graph,
                    remark.reason.empty() ? "" : ": " + remark.reason);
}

Remark espalier::remarkOn(const RewriteRecord &rewrite, size_t index) {
  Remark remark;
  remark.pass = rewrite.pass->name().str();
  remark.graph = rewrite.graph;
  remark.node = rewrite.subject;
  remark.reason = rewrite.reason;
  if (rewrite.removed.empty())
    return remark;

  const RewriteRecord::Removal &removal = rewrite.removed[index];
  remark.kind = removal.replacement.empty() ? Remark::Kind::Removed
                                            : Remark::Kind::Replaced;
  remark.graph = removal.graph;
  remark.node = removal.node;
  remark.op = removal.op;
  remark.values = removal.values;
  remark.replacement = removal.replacement;
  return remark;
}

void Remarks::afterRewrite(const RewriteRecord &rewrite) {
  size_t count = std::max<size_t>(rewrite.removed.size(), 1);
  for (size_t index = 0; index < count; ++index) {
    if (handle)
      handle(remarkOn(rewrite, index));
    else
      remarks.push_back(remarkOn(rewrite, index));
  }
}

std::vector<Remark> Remarks::about(StringRef name) const {
  std::vector<Remark> found;
  for (const Remark &remark : remarks)
    if (remark.node == name || llvm::is_contained(remark.values, name))
      found.push_back(remark);
  return found;
}
