// What a scheduler knows of a processor: how long each instruction takes, and which of the
// processor's units it keeps busy.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace minicc {

class Function;
struct Instruction;

/// A port, or a group of ports of which any one will do.
struct Resource {
  std::string_view name;
  uint32_t units;
};

/// One unit of a resource, held for `cycles` cycles from the start of the instruction. Whatever
/// uses a port also lists each group that the port is in, so resources can be counted one by one.
struct ResourceUse {
  uint16_t resource;  ///< An index into MachineModel::resources.
  uint16_t cycles;
};

struct Timing {
  /// Cycles from the register operands to the results. A folded load is not counted, so for a plain
  /// load this is 0.
  uint16_t latency = 1;
  /// The further cycles from the address to the results, if the instruction reads memory.
  uint16_t loadLatency = 0;
  uint16_t issueSlots = 1;
  /// Lives as long as the model.
  std::span<const ResourceUse> uses = {};

  bool isPlainLoad() const { return latency == 0 && loadLatency != 0; }
  /// An instruction with a folded load starts when it operates, so the load counts against what
  /// supplies its address or stores its operand.
  int32_t foldedLoadLatency() const { return isPlainLoad() ? 0 : loadLatency; }
  /// From its start.
  int32_t resultLatency() const { return isPlainLoad() ? loadLatency : latency; }
};

/// Several threads may use one model at once.
class MachineModel {
 public:
  virtual ~MachineModel() = default;

  /// Of an instruction in selected or later code that is not a phi.
  virtual Timing timing(const Function& function, const Instruction& instruction) const = 0;
  /// What one unit of a resource is, in words: "floating-point adder".
  virtual std::string describeUnit(uint32_t resource) const = 0;
  /// "the 2 floating-point adders". After the last resource come the issue slots.
  std::string describe(uint32_t resource) const;

  bool isInOrder() const { return window == 0; }
  /// How long after a store an access of the same bytes can start.
  int32_t cyclesAfterStore(const Timing& access) const {
    return access.loadLatency ? storeLatency + access.foldedLoadLatency() : 1;
  }

  std::string name;
  uint32_t issueWidth = 1;
  /// How many instructions can wait for their operands while later ones overtake them: the size of
  /// the issue queues, not of the reorder buffer. 0 for a processor that runs in order.
  uint32_t window = 0;
  uint16_t loadLatency = 0;   ///< No folded load takes longer.
  uint16_t storeLatency = 1;  ///< From a store until a load of its bytes can start.
  std::vector<Resource> resources;
};

}  // namespace minicc
