/// \file
/// The commands with which a summary ends.

#ifndef ESPALIER_LIB_INSPECT_SUGGESTIONS_H
#define ESPALIER_LIB_INSPECT_SUGGESTIONS_H

#include "espalier/Inspect/Summary.h"

namespace espalier::inspect {

std::vector<Summary::Suggestion> suggestCommands(const Summary &summary,
                                                 const SummaryOptions &options);

} // namespace espalier::inspect

#endif // ESPALIER_LIB_INSPECT_SUGGESTIONS_H
