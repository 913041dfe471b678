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

std::vector<Pass *> PassManager::passes() {
  std::vector<Pass *> found;
  for (PipelineElement &element : elements) {
    if (element.pass)
      found.push_back(element.pass.get());
    llvm::append_range(found, element.body.passes());
  }
  return found;
}

std::vector<const Pass *> PassManager::passes() const {
  std::vector<Pass *> found = const_cast<PassManager *>(this)->passes();
  return {found.begin(), found.end()};
}

std::vector<const Pass *> PassManager::passesNamed(StringRef name) const {
  std::vector<const Pass *> found;
  for (const PipelineElement &element : elements) {
    if (element.pass && element.pass->name() == name)
      found.push_back(element.pass.get());
    bool whole = element.kind == Kind::Named && element.spelling == name;
    llvm::append_range(found, whole ? element.body.passes()
                                    : element.body.passesNamed(name));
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

static std::string spellOptions(const Pass &pass) {
  SmallVector<std::string> options;
  for (const auto &[name, value] : pass.givenOptions())
    options.push_back(name + "=" + spellValue(value));
  return options.empty() ? "" : "{" + llvm::join(options, " ") + "}";
}

static std::string spellFixpoint(const PipelineElement &fixpoint,
                                 StringRef body) {
  if (!fixpoint.maxRounds)
    return formatText("{}({})", fixpointKeyword, body);
  return formatText("{}{{{}={}}}({})", fixpointKeyword, maxRoundsOption,
                    *fixpoint.maxRounds, body);
}

std::string Pass::toString() const { return passName + spellOptions(*this); }

std::string PassManager::toString() const {
  SmallVector<std::string> parts;
  for (const PipelineElement &element : elements) {
    if (element.kind == Kind::Fixpoint)
      parts.push_back(spellFixpoint(element, element.body.toString()));
    else
      parts.push_back(element.spelling +
                      (element.pass ? spellOptions(*element.pass) : ""));
  }
  return llvm::join(parts, ",");
}

std::string
PassManager::toExpandedString(function_ref<bool(const Pass &)> include) const {
  SmallVector<std::string> parts;
  for (const PipelineElement &element : elements) {
    if (element.pass && (!include || include(*element.pass)))
      parts.push_back(element.pass->toString());
    std::string body = element.body.toExpandedString(include);
    if (!body.empty())
      parts.push_back(
          element.kind == Kind::Fixpoint ? spellFixpoint(element, body) : body);
  }
  return llvm::join(parts, ",");
}
