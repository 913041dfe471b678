#include "espalier/Instrumentation/Statistics.h"

#include "Support/Format.h"

#include "espalier/Pass/PassManager.h"

using namespace espalier;

void espalier::printStatistics(const PassManager &pipeline, raw_ostream &os) {
  struct Sum {
    uint64_t value = 0;
    StringRef description;
  };
  std::map<std::string, Sum> sums;
  size_t width = StringRef("statistic").size();
  for (const Pass *pass : pipeline.passes())
    for (const Statistic *statistic : pass->statistics()) {
      if (statistic->value() == 0)
        continue;
      std::string name = (pass->name() + "." + statistic->name()).str();
      width = std::max(width, name.size());
      Sum &sum = sums[name];
      sum = {sum.value + statistic->value(), statistic->description()};
    }

  os << formatText("{:>10}  statistic\n", "count");
  for (const auto &[name, sum] : sums)
    os << formatText("{:>10}  {:<{}}  {}\n", sum.value, name, width,
                     sum.description);
}
