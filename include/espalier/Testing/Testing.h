/// \file
/// GoogleTest helpers for passes, in terms of the text form.
///
/// \code
///   EXPECT_TRUE(tester.rewrites("prune", R"(
///     x = Data()
///     dead = Neg(x)
///     out = NetOutput(x)
///   )", R"(
///     x = Data()
///     out = NetOutput(x)
///   )"));
/// \endcode

#ifndef ESPALIER_TESTING_TESTING_H
#define ESPALIER_TESTING_TESTING_H

#include "espalier/Instrumentation/VerifyEach.h"
#include "espalier/Pass/PassRegistry.h"

#include <gtest/gtest.h>

namespace espalier {

/// Parses the text form, in which the version mark may be left out. A mistake
/// fails the test and gives an empty graph.
std::unique_ptr<Graph> graphFrom(StringRef text,
                                 const OpSetLookup &opSets = {});

/// Whether `graph` verifies and prints as `expected` does, up to layout and
/// comments. The message is a diff.
::testing::AssertionResult matches(const Graph &graph, StringRef expected);

::testing::AssertionResult succeeds(Error error);
/// Whether `error` is a failure whose message contains each of `fragments`.
::testing::AssertionResult failsWith(Error error,
                                     ArrayRef<StringRef> fragments);

/// Runs pipelines on graphs in the text form. Fill `registry` first.
class PassTester {
public:
  /// As graphFrom, with the ops of `registry` and `opSets`.
  std::unique_ptr<Graph> parse(StringRef text) const;

  /// Runs `pipeline`, verifying the graph after each step as VerifyEach does.
  Error run(StringRef pipeline, Graph &graph);

  ::testing::AssertionResult rewrites(StringRef pipeline, StringRef before,
                                      StringRef after);
  /// Also checks that no mutation was reported.
  ::testing::AssertionResult leavesAlone(StringRef pipeline, StringRef text);
  ::testing::AssertionResult rejects(StringRef pipeline, StringRef text,
                                     ArrayRef<StringRef> fragments);

  PassRegistry registry;
  OpSetLookup opSets;
  VerifyOptions verification;
  /// Those of the last run.
  std::vector<std::string> warnings;
};

} // namespace espalier

#endif // ESPALIER_TESTING_TESTING_H
