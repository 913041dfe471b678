/// \file
/// Building and printing a pipeline.

#include "espalier/Pass/PassManager.h"

#include "Pass/PipelineElement.h"
#include "Support/Format.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace espalier;
using namespace espalier::detail;
using Kind = PipelineElement::Kind;

PassManager::PassManager() = default;
PassManager::PassManager(PassManager &&other) noexcept = default;
PassManager &PassManager::operator=(PassManager &&other) noexcept = default;
PassManager::~PassManager() = default;

void PassManager::add(StringRef name, std::unique_ptr<Pass> pass,
                      StringRef spelling) {
  pass->passName = name.str();
  elements.push_back({Kind::Pass,
                      (spelling.empty() ? name : spelling).str(),
                      std::move(pass),
                      {},
                      {}});
}

void PassManager::addFixpoint(PassManager body,
                              std::optional<unsigned> maxRounds) {
  elements.push_back({Kind::Fixpoint, fixpointKeyword.str(), nullptr,
                      std::move(body), maxRounds});
}

void PassManager::addNamed(StringRef name, PassManager body) {
  elements.push_back({Kind::Named, name.str(), nullptr, std::move(body), {}});
}

std::vector<const Pass *> PassManager::passes() const {
  std::vector<const Pass *> found;
  for (const PipelineElement &element : elements) {
    if (element.pass)
      found.push_back(element.pass.get());
    llvm::append_range(found, element.body.passes());
  }
  return found;
}

static std::string spellValue(StringRef value) {
  if (!value.empty() && value.find_first_of(" \t\r\n{}\"") == StringRef::npos)
    return value.str();
  std::string quoted = "\"";
  for (char c : value) {
    if (c == '"' || c == '\\')
      quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

static std::string spell(const PipelineElement &element) {
  SmallVector<std::string> options;
  if (element.pass)
    for (const auto &[name, value] : element.pass->givenOptions())
      options.push_back(name + "=" + spellValue(value));
  if (element.maxRounds)
    options.push_back(formatText("{}={}", maxRoundsOption, *element.maxRounds));

  std::string text = element.spelling;
  if (!options.empty())
    text += "{" + llvm::join(options, " ") + "}";
  if (element.kind == Kind::Fixpoint)
    text += "(" + element.body.toString() + ")";
  return text;
}

std::string PassManager::toString() const {
  SmallVector<std::string> parts;
  for (const PipelineElement &element : elements)
    parts.push_back(spell(element));
  return llvm::join(parts, ",");
}
