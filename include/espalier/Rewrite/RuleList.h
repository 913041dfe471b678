/// \file
/// The bookkeeping of a pass that is made of named rules.

#ifndef ESPALIER_REWRITE_RULELIST_H
#define ESPALIER_REWRITE_RULELIST_H

#include "espalier/Pass/Pass.h"
#include "espalier/Rewrite/Rewriter.h"

#include <deque>

namespace espalier {

/// A member of such a pass. It gives each rule a statistic under its name, and
/// is the option `skip=a,b`, which leaves rules out.
class RuleList final : public OptionBase {
public:
  class Entry {
  public:
    Entry(Pass &owner, StringRef name, StringRef description)
        : name(name), description(description),
          reason((name + ": " + description).str()),
          applied(owner, this->name, this->description) {}

    bool isSkipped() const { return skipped; }

    /// Calls `rule` with a Rewriter for `root`, as one rewrite. Returns whether
    /// it has changed the graph.
    template <typename Rule>
    bool attempt(Node root, PassContext &context, const Rule &rule) {
      if (skipped || !context.rewrite(root, reason))
        return false;
      Graph &graph = root.graph();
      uint64_t revision = graph.revision();
      {
        Rewriter rewriter(root, context);
        rule(rewriter);
      }
      if (graph.revision() == revision)
        return false;
      ++applied;
      return true;
    }

  private:
    friend class RuleList;

    std::string name;
    std::string description;
    /// For remarks.
    std::string reason;
    Statistic applied;
    bool skipped = false;
  };

  explicit RuleList(Pass &owner)
      : OptionBase(owner, "skip", "The rules to leave out"), owner(owner) {}

  /// The strings are copied.
  Entry &add(StringRef name, StringRef description) {
    return entries.emplace_back(owner, name, description);
  }

  /// For Pass::ruleNames.
  std::vector<StringRef> names() const;

  std::string syntax() const override;
  std::string spelling() const override;

private:
  bool parse(StringRef text) override;

  Pass &owner;
  std::deque<Entry> entries;
};

} // namespace espalier

#endif // ESPALIER_REWRITE_RULELIST_H
