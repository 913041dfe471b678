#include "espalier/Instrumentation/Bisect.h"

#include "Support/Format.h"

#include "espalier/Instrumentation/Remarks.h"

using namespace espalier;

void Bisect::afterRewrite(const RewriteRecord &rewrite) {
  ++count;
  last = toString(remarkOn(rewrite, 0));
  if (rewrite.removed.size() > 1)
    last += formatText(" (and {} more)", rewrite.removed.size() - 1);
}

std::string Bisect::summary() const {
  std::string text = counted(count, "rewrite");
  text = count < limit ? text + " in all" : "stopped after " + text;
  return count == 0 ? text : text + "; the last: " + last;
}
