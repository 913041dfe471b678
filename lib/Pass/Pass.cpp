#include "espalier/Pass/Pass.h"

#include "Support/Format.h"

using namespace espalier;

Pass::~Pass() = default;
PassContext::~PassContext() = default;

OptionBase *Pass::findOption(StringRef name) const {
  for (OptionBase *option : allOptions)
    if (option->name() == name)
      return option;
  return nullptr;
}

Error Pass::setOption(StringRef name, StringRef value) {
  OptionBase *option = findOption(name);
  if (!option) {
    NearestName nearest(name);
    std::vector<std::string> known;
    for (OptionBase *other : allOptions) {
      nearest.consider(other->name());
      known.push_back(quote(other->name()));
    }
    std::string hint = nearest.suggestion();
    if (hint.empty())
      hint = known.empty() ? "; this pass has none"
                           : "; this pass has " + listSome(known);
    return formatError("unknown option {}{}", quote(name), hint);
  }
  if (!option->parse(value))
    return formatError("option {} takes {}, not {}", quote(name),
                       option->syntax(), quote(value));
  std::erase_if(given, [&](const auto &old) { return old.first == name; });
  given.emplace_back(name, value);
  return Error::success();
}

Statistic::Statistic(Pass &owner, StringRef name, StringRef description)
    : statisticName(name), help(description) {
  owner.allStatistics.push_back(this);
}
