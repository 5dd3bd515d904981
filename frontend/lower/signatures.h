// Describes C's types in MIR's terms, from which a target derives its calling convention.
#pragma once

#include <unordered_map>
#include <vector>

#include "frontend/ast/tree.h"
#include "frontend/lower/eightbytes.h"
#include "mir/ir/features.h"
#include "mir/ir/module.h"

namespace minicc::c {

using MirType = minicc::Type;

/// The type of the one register that holds a value of `type`, or None.
inline MirType registerTypeOf(const Type* type) {
  using enum MirType;
  // Indexed by TypeKind.
  static constexpr MirType kTypes[] = {I8,   I8,   I8,  I8,   I16,  I16,  I32,  I32,  I64,
                                       I64,  I64,  I64, None, None, None, F32,  F64,  None,
                                       None, None, I64, None, None, None, None, None, None};
  static_assert(std::size(kTypes) == static_cast<size_t>(TypeKind::Union) + 1);
  return kTypes[static_cast<size_t>(type->kind)];
}
inline bool fitsRegister(const Type* type) { return registerTypeOf(type) != MirType::None; }

class Signatures {
 public:
  explicit Signatures(Module& module) : module_(module) {}

  /// Of a function type with a prototype, or of a call that passes just its parameters.
  const Signature& of(const Type* function, Features features);
  /// With AVX, a result or a named parameter that is just a vector of 32 bytes takes a register.
  const Signature& make(const Type* result, std::span<const Type* const> parameters,
                        bool isVariadic, Features features = {}, size_t namedCount = 0);
  /// Whether AVX changes how it is called.
  bool needsAvx(const Type* function);

 private:
  Parameter parameterOf(const Type* type, bool hasAvx);
  bool isAllPadding(const Type* type);
  const Aggregate& aggregateOf(const Type* type);

  Module& module_;
  EightbyteClassifier classifier_;
  std::unordered_map<const Type*, const Signature*> signatures_[2];  ///< Without and with AVX.
  std::unordered_map<const Type*, const Aggregate*> aggregates_;
  std::unordered_map<const Record*, bool> isAllPadding_;
  std::vector<Parameter> parameters_;
};

}  // namespace minicc::c
