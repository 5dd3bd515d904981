// A function as it was at some point, with what the choice of its inputs needs to know.
#pragma once

#include <memory>
#include <vector>

#include "mir/ir/function.h"

namespace minicc::validator {

/// MIR does not tell pointers from other 64-bit integers, so this is a guess from the uses.
enum class Role : uint8_t { Unknown, Pointer, Number };

class Version {
 public:
  /// Copies what the interpreter reads. Ids stay the same.
  explicit Version(const Function& original);

  const Function& function() const { return *function_; }
  /// Whether `other` has the same instructions, edges and frame.
  bool equals(const Function& other) const;
  Role roleOf(ValueId value) const { return roles_[value]; }

  std::vector<Operand> integers;  ///< Its constants.
  std::vector<Operand> floats;
  std::vector<SymbolId> sharedData;  ///< The variables that it names, and other files can too.
  bool hasLoop = false;
  uint32_t size = 0;  ///< In instructions.

 private:
  std::unique_ptr<Function> function_;
  IdVector<ValueId, Role> roles_;
};

}  // namespace minicc::validator
