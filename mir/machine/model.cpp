#include "mir/machine/model.h"

#include "mir/support/text.h"

namespace minicc {

std::string MachineModel::describe(uint32_t resource) const {
  bool isIssue = resource == resources.size();
  uint32_t count = isIssue ? issueWidth : resources[resource].units;
  std::string unit = isIssue ? "issue slot" : describeUnit(resource);
  return count == 1 ? concat("the ", unit) : concat("the ", count, ' ', unit, 's');
}

}  // namespace minicc
