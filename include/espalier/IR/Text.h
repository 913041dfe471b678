/// \file
/// The text form of a graph, described in docs/text-form.md.

#ifndef ESPALIER_IR_TEXT_H
#define ESPALIER_IR_TEXT_H

#include "espalier/IR/OpSet.h"
#include "espalier/Support/Diagnostics.h"

namespace espalier {

class Attribute;

struct PrintOptions {
  /// A tensor with more elements is printed as its type alone.
  uint64_t mostElements = UINT64_MAX;
};

/// Prints `graph` and all within it, so that parseGraph gives it back.
void printGraph(const Graph &graph, raw_ostream &os,
                const PrintOptions &options = {});
std::string toString(const Graph &graph, const PrintOptions &options = {});

/// One attribute value, as the text form spells it.
std::string toString(const Attribute &attribute);
Expected<Attribute> parseAttribute(StringRef text);

/// Parses the text form. `opSets` is asked first for the op set that the text
/// names; "builtin" is known without it. An error gives the line and column.
Expected<std::unique_ptr<Graph>> parseGraph(StringRef text,
                                            const OpSetLookup &opSets = {});

} // namespace espalier

#endif // ESPALIER_IR_TEXT_H
