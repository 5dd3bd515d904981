// What a function takes and returns, in enough detail for a target to apply its calling convention.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "mir/ir/type.h"

namespace minicc {

/// A scalar inside an aggregate. Fields may overlap.
struct Field {
  uint32_t offset;
  Type type;
};

/// The layout of something that is passed by value but is not one scalar: a structure, a union, a
/// 128-bit integer, a complex number or an F80.
struct Aggregate {
  uint64_t size = 0;
  uint32_t alignment = 1;
  bool isComplex = false;
  std::span<const Field> fields = {};  ///< Needed only if it might go in registers.
  bool isInMemory = false;             ///< It does not, however small it is.
  bool isEmpty = false;  ///< It is all padding, so where it would travel in memory it is left out.
};

/// One parameter or result.
struct Parameter {
  Type type = Type::I64;    ///< I64 for an aggregate: the operand is its address.
  bool isSigned = false;    ///< How an I8 or I16 is extended to fill its register.
  bool isRestrict = false;  ///< C's `restrict`.
  const Aggregate* aggregate = nullptr;
};

/// A caller passes the address of an aggregate, and the callee receives the address of its own
/// copy. An aggregate result must be the only result. It defines no value: the address of the
/// memory to fill, which nothing else may refer to during the call, comes before the arguments of
/// the call and before the values of the callee's `parameters`, and `return` has no operand.
struct Signature {
  std::span<const Parameter> parameters = {};
  /// At most two scalars, or one aggregate.
  std::span<const Parameter> results = {};
  /// A function takes more arguments than `parameters`. A call lists all that it passes.
  bool isVariadic = false;
  /// What to report, as an error or as a warning, if the optimizer does not remove the call.
  bool isError = false;
  std::string_view diagnostic = {};

  bool returnsAggregate() const { return !results.empty() && results[0].aggregate; }
};

}  // namespace minicc
