// The functions of the C library whose effects the optimizer knows.
#pragma once

#include "mir/ir/module.h"

namespace minicc {

enum class LibraryFunction : uint8_t {
  None,
  // These write only through their first argument, and return it.
  Memcpy,
  Memmove,
  Memset,
  // These only read through their arguments.
  Strlen,
  Memcmp,
  CompareBytes,
  // These touch no memory.
  Abs,
  Fabs,
  // These touch only errno.
  Sqrt,
  Math,
  Allocate,
};

class Library {
 public:
  /// Unless `isAssumed`, no name means anything.
  Library(const Module& module, bool isAssumed);

  /// None unless the module leaves the callee to the library, and the call has the right types.
  LibraryFunction calleeOf(const Instruction& call) const;

 private:
  IdVector<SymbolId, uint8_t> rows_;  ///< Counted from 1.
};

}  // namespace minicc
