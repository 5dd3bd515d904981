// Reduces a C type of up to 16 bytes to what each half of it holds, as far as a call can tell.
#pragma once

#include <array>
#include <map>

#include "frontend/ast/type.h"
#include "mir/ir/eightbyte_class.h"

namespace minicc::c {

using Eightbytes = std::array<EightbyteClass, 2>;

class EightbyteClassifier {
 public:
  /// Of a `type` that lies `offset` bytes into an argument. The result begins with the eightbyte
  /// in which the type begins.
  Eightbytes classify(const Type* type, uint64_t offset = 0);
  /// Whether it is a vector of 32 bytes, or travels as one.
  bool isWideVector(const Type* type);

 private:
  Eightbytes classifyRecord(const Type* type, uint64_t offset);
  Eightbytes classifyArray(const Type* type, uint64_t offset);

  /// Without this, unions inside unions would take exponential time.
  std::map<std::pair<const Record*, uint64_t>, Eightbytes> records_;
};

}  // namespace minicc::c
