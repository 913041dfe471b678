#include "espalier/Testing/Testing.h"

#include "Diff.h"

#include "espalier/IR/Text.h"
#include "espalier/IR/Verifier.h"
#include "espalier/Pass/PassManager.h"

using namespace espalier;
using ::testing::AssertionFailure;
using ::testing::AssertionResult;
using ::testing::AssertionSuccess;

/// Whether the first word after any comments is the version mark.
static bool hasVersionMark(StringRef text) {
  text.consume_front("\xef\xbb\xbf");
  while ((text = text.ltrim()).consume_front("#"))
    text = text.split('\n').second;
  return text.consume_front("espalier ") && !text.ltrim().consume_front("=");
}

std::unique_ptr<Graph> espalier::graphFrom(StringRef text,
                                           const OpSetLookup &opSets) {
  auto graph = parseGraph(
      hasVersionMark(text) ? text.str() : ("espalier 1 " + text).str(), opSets);
  if (graph)
    return std::move(*graph);
  ADD_FAILURE() << llvm::toString(graph.takeError());
  return std::make_unique<Graph>();
}

AssertionResult espalier::succeeds(Error error) {
  if (error)
    return AssertionFailure() << llvm::toString(std::move(error));
  return AssertionSuccess();
}

AssertionResult espalier::failsWith(Error error,
                                    ArrayRef<StringRef> fragments) {
  if (!error)
    return AssertionFailure() << "there was no error";
  std::string message = llvm::toString(std::move(error));
  for (StringRef fragment : fragments)
    if (!StringRef(message).contains(fragment))
      return AssertionFailure()
             << "the error does not say " << quote(fragment) << ":\n"
             << message;
  return AssertionSuccess();
}

AssertionResult espalier::matches(const Graph &graph, StringRef expected) {
  if (AssertionResult sound = succeeds(verify(graph)); !sound)
    return sound;
  auto ownOpSets = [&](StringRef name,
                       int64_t version) -> std::optional<OpSet> {
    for (const Graph *one : graph.allGraphs())
      if (one->opSet().name() == name && one->opSet().version() == version)
        return one->opSet();
    return std::nullopt;
  };
  std::string wanted = toString(*graphFrom(expected, ownOpSets));
  std::string actual = toString(graph);
  if (wanted == actual)
    return AssertionSuccess();
  return AssertionFailure() << "the graph differs (- expected, + actual):\n"
                            << detail::diffLines(wanted, actual);
}

std::unique_ptr<Graph> PassTester::parse(StringRef text) const {
  std::unique_ptr<Graph> graph = graphFrom(text, registry.opSets(opSets));
  registry.applyOpDefinitions(*graph);
  return graph;
}

Error PassTester::run(StringRef pipeline, Graph &graph) {
  warnings.clear();
  Expected<PassManager> manager = PassManager::parse(pipeline, registry);
  if (!manager)
    return manager.takeError();
  VerifyEach verifier(verification);
  RunOptions options;
  options.warn = [&](StringRef message) { warnings.push_back(message.str()); };
  options.instrumentations = {&verifier};
  return manager->run(graph, options);
}

AssertionResult PassTester::rewrites(StringRef pipeline, StringRef before,
                                     StringRef after) {
  std::unique_ptr<Graph> graph = parse(before);
  AssertionResult ran = succeeds(run(pipeline, *graph));
  return ran ? matches(*graph, after) : ran;
}

AssertionResult PassTester::leavesAlone(StringRef pipeline, StringRef text) {
  std::unique_ptr<Graph> graph = parse(text);
  uint64_t mutationsBefore = graph->allMutations().total();
  AssertionResult result = succeeds(run(pipeline, *graph));
  if (result)
    result = matches(*graph, text);
  if (result && graph->allMutations().total() != mutationsBefore)
    return AssertionFailure() << "the graph was changed and changed back";
  return result;
}

AssertionResult PassTester::rejects(StringRef pipeline, StringRef text,
                                    ArrayRef<StringRef> fragments) {
  return failsWith(run(pipeline, *parse(text)), fragments);
}
