/// \file
///
///     pipeline := [element ("," element)*]
///     element  := NAME [options] | "fixpoint" [options] "(" pipeline ")"
///     options  := "{" (NAME ["=" VALUE])* "}"

#include "Pass/PipelineElement.h"
#include "Support/Format.h"

#include "espalier/Pass/PassRegistry.h"

#include "llvm/ADT/StringExtras.h"

using namespace espalier;
using namespace espalier::detail;

namespace {

struct GivenOption {
  StringRef name;
  std::string value;
  /// Where the value starts, or the name if there is none.
  const char *valuePosition;
};

class PipelineParser {
public:
  PipelineParser(StringRef text, const PassRegistry &registry, unsigned depth)
      : text(text), rest(text), registry(registry), depth(depth) {}

  Expected<PassManager> parseAll();

private:
  static constexpr unsigned maxDepth = 32;

  Expected<PassManager> parseSequence();
  Error parseElement(PassManager &into);
  Error parseFixpoint(ArrayRef<GivenOption> options, PassManager &into);
  Error addEntry(StringRef name, ArrayRef<GivenOption> options,
                 PassManager &into);
  Expected<std::vector<GivenOption>> parseOptions();
  Expected<std::string> parseValue();

  bool accept(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }
  StringRef take(function_ref<bool(char)> belongs) {
    StringRef taken = rest.take_while(belongs);
    rest = rest.drop_front(taken.size());
    return taken;
  }
  StringRef takeName() {
    rest = rest.ltrim();
    return take([](char c) {
      return llvm::isAlnum(c) || c == '-' || c == '_' || c == '.';
    });
  }

  Error errorAt(const char *position, const Twine &message) const {
    return makeError(message + "\n" +
                     showCaret(text, size_t(position - text.begin())));
  }
  Error errorAt(const char *position, Error error) const {
    return errorAt(position, llvm::toString(std::move(error)));
  }
  Error expected(const Twine &what) const {
    return errorAt(rest.begin(), "expected " + what);
  }

  StringRef text;
  StringRef rest;
  const PassRegistry &registry;
  unsigned depth;
};

} // namespace

Expected<PassManager> PipelineParser::parseAll() {
  if (text.trim().empty())
    return PassManager();
  Expected<PassManager> pipeline = parseSequence();
  if (pipeline && !rest.empty())
    return expected("',' or the end of the pipeline");
  return pipeline;
}

Expected<PassManager> PipelineParser::parseSequence() {
  PassManager sequence;
  do {
    if (Error error = parseElement(sequence))
      return error;
  } while (accept(","));
  return sequence;
}

Error PipelineParser::parseElement(PassManager &into) {
  StringRef name = takeName();
  if (name.empty())
    return expected("the name of a pass");
  if (depth >= maxDepth)
    return errorAt(name.begin(), "pipelines are nested too deeply");
  Expected<std::vector<GivenOption>> options = parseOptions();
  if (!options)
    return options.takeError();
  if (name == fixpointKeyword)
    return parseFixpoint(*options, into);
  if (accept("("))
    return errorAt(name.begin(),
                   formatText("{} takes no passes; did you mean {}, or options "
                              "in braces?",
                              quote(name), quote(fixpointKeyword)));
  return addEntry(name, *options, into);
}

Error PipelineParser::parseFixpoint(ArrayRef<GivenOption> options,
                                    PassManager &into) {
  std::optional<unsigned> maxRounds;
  for (const GivenOption &option : options) {
    if (option.name != maxRoundsOption)
      return errorAt(option.name.begin(),
                     formatText("unknown option {}; a fixed point has {}",
                                quote(option.name), quote(maxRoundsOption)));
    unsigned rounds = 0;
    if (StringRef(option.value).getAsInteger(10, rounds) || rounds == 0)
      return errorAt(option.valuePosition, "expected a positive integer");
    maxRounds = rounds;
  }

  if (!accept("("))
    return expected("'(' and the passes to repeat");
  ++depth;
  Expected<PassManager> body = parseSequence();
  --depth;
  if (!body)
    return body.takeError();
  if (!accept(")"))
    return expected("',' or ')'");
  into.addFixpoint(std::move(*body), maxRounds);
  return Error::success();
}

Error PipelineParser::addEntry(StringRef name, ArrayRef<GivenOption> options,
                               PassManager &into) {
  Expected<const PassRegistry::Entry &> entry = registry.find(name);
  if (!entry)
    return errorAt(name.begin(), entry.takeError());

  if (!entry->create) {
    if (!options.empty())
      return errorAt(options.front().name.begin(),
                     "the pipeline " + quote(name) + " has no options");
    Expected<PassManager> body =
        PipelineParser(entry->pipeline, registry, depth + 1).parseAll();
    if (!body && depth == 0)
      return addContext(body.takeError(), "in the pipeline " + quote(name));
    if (!body)
      return body.takeError();
    into.addNamed(name, std::move(*body));
    return Error::success();
  }

  std::unique_ptr<Pass> pass = entry->create();
  for (const GivenOption &option : options)
    if (Error error = pass->setOption(option.name, option.value))
      return errorAt(pass->findOption(option.name) ? option.valuePosition
                                                   : option.name.begin(),
                     std::move(error));
  into.add(entry->name, std::move(pass), name);
  return Error::success();
}

Expected<std::vector<GivenOption>> PipelineParser::parseOptions() {
  std::vector<GivenOption> options;
  if (!accept("{"))
    return options;
  while (!accept("}")) {
    StringRef name = takeName();
    if (name.empty())
      return expected("the name of an option, or '}'");
    for (const GivenOption &earlier : options)
      if (earlier.name == name)
        return errorAt(name.begin(),
                       "option " + quote(name) + " is given twice");

    if (!accept("=")) {
      options.push_back({name, "true", name.begin()});
      continue;
    }
    rest = rest.ltrim();
    const char *position = rest.begin();
    Expected<std::string> value = parseValue();
    if (!value)
      return value.takeError();
    options.push_back({name, std::move(*value), position});
  }
  return options;
}

Expected<std::string> PipelineParser::parseValue() {
  const char *start = rest.begin();
  if (!accept("\"")) {
    StringRef word = take([](char c) { return c != '}' && !llvm::isSpace(c); });
    if (word.empty())
      return expected("a value");
    return word.str();
  }
  std::string value;
  while (!rest.consume_front("\"")) {
    rest.consume_front("\\");
    if (rest.empty())
      return errorAt(start, "this quote is never closed");
    value += rest.front();
    rest = rest.drop_front();
  }
  return value;
}

Expected<PassManager> PassManager::parse(StringRef pipeline,
                                         const PassRegistry &registry) {
  return PipelineParser(pipeline, registry, 0).parseAll();
}
