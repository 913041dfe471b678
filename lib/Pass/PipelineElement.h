/// \file
/// The tree that a PassManager holds.

#ifndef ESPALIER_LIB_PASS_PIPELINEELEMENT_H
#define ESPALIER_LIB_PASS_PIPELINEELEMENT_H

#include "espalier/Pass/PassManager.h"

namespace espalier::detail {

inline constexpr llvm::StringLiteral fixpointKeyword = "fixpoint";
inline constexpr llvm::StringLiteral maxRoundsOption = "max-rounds";

struct PipelineElement {
  enum class Kind : uint8_t { Pass, Fixpoint, Named };

  Kind kind;
  std::string spelling;
  std::unique_ptr<Pass> pass;
  PassManager body;
  std::optional<unsigned> maxRounds;
};

} // namespace espalier::detail

#endif // ESPALIER_LIB_PASS_PIPELINEELEMENT_H
