#include "espalier/Instrumentation/PassSelection.h"

#include "Support/Format.h"

#include "espalier/Pass/PassManager.h"
#include "espalier/Pass/PassRegistry.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

static constexpr llvm::StringLiteral allPasses = "all";

/// Null if `name` is not registered.
static const PassRegistry::Entry *findEntry(const PassRegistry &registry,
                                            StringRef name) {
  Expected<const PassRegistry::Entry &> entry = registry.find(name);
  return llvm::errorToBool(entry.takeError()) ? nullptr : &*entry;
}

static std::vector<const Pass *> passesMeantBy(StringRef name,
                                               const PassManager &pipeline,
                                               const PassRegistry &registry) {
  if (name == allPasses)
    return pipeline.passes();
  const PassRegistry::Entry *entry = findEntry(registry, name);
  return pipeline.passesNamed(entry ? entry->name : name);
}

static Error meansNoPass(StringRef name, const PassManager &pipeline,
                         const PassRegistry &registry, bool withRules) {
  if (findEntry(registry, name))
    return formatError("{} is not in the pipeline", quote(name));
  NearestName nearest(name);
  for (const Pass *pass : pipeline.passes()) {
    nearest.consider(pass->name());
    if (withRules)
      for (StringRef rule : pass->ruleNames())
        nearest.consider(rule);
  }
  for (const PassRegistry::Entry &entry : registry.entries())
    if (!pipeline.passesNamed(entry.name).empty())
      nearest.consider(entry.name);
  return formatError("the pipeline has no pass{} {}{}",
                     withRules ? " or rule" : "", quote(name),
                     nearest.suggestion());
}

Expected<PassSet> espalier::selectPasses(const PassManager &pipeline,
                                         const PassRegistry &registry,
                                         ArrayRef<std::string> names) {
  PassSet selected;
  for (StringRef name : names) {
    std::vector<const Pass *> meant = passesMeantBy(name, pipeline, registry);
    if (meant.empty() && name != allPasses)
      return meansNoPass(name, pipeline, registry, /*withRules=*/false);
    selected.insert(meant.begin(), meant.end());
  }
  return selected;
}

static Error skipRule(Pass &pass, StringRef rule) {
  constexpr llvm::StringLiteral optionName = "skip";
  const OptionBase *option = pass.findOption(optionName);
  std::string rules = option ? option->spelling() : "";
  return pass.setOption(optionName,
                        (rules + (rules.empty() ? "" : ",") + rule).str());
}

Error SkipPasses::add(PassManager &pipeline, const PassRegistry &registry,
                      StringRef name) {
  std::vector<const Pass *> meant = passesMeantBy(name, pipeline, registry);
  skipped.insert(meant.begin(), meant.end());
  bool found = !meant.empty() || name == allPasses;
  for (Pass *pass : pipeline.passes()) {
    if (!llvm::is_contained(pass->ruleNames(), name))
      continue;
    found = true;
    if (Error error = skipRule(*pass, name))
      return error;
  }
  return found ? Error::success()
               : meansNoPass(name, pipeline, registry, /*withRules=*/true);
}
