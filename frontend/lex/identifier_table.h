// Interns names: an open-addressed hash table of Identifiers.
#pragma once

#include <string_view>
#include <vector>

#include "frontend/lex/token.h"
#include "frontend/options.h"
#include "mir/support/arena.h"

namespace minicc::c {

class IdentifierTable {
 public:
  /// Starts with the keywords of `language`.
  explicit IdentifierTable(const LanguageOptions& language);

  Identifier* intern(std::string_view name);
  /// The same, but faster: the 16 bytes after `name` must be readable.
  Identifier* internPadded(std::string_view name);

  /// In no particular order.
  std::vector<const Identifier*> all() const;

 private:
  struct Slot {
    Identifier* identifier = nullptr;
    uint32_t hash = 0;
  };

  Identifier* insert(Slot& slot, std::string_view name, uint32_t hash);
  void grow();

  Arena arena_;
  std::vector<Slot> slots_;
  uint32_t mask_;
  uint32_t count_ = 0;
};

}  // namespace minicc::c
