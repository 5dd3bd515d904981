// What lasts from the start of a translation unit to its end.
#pragma once

#include <string_view>
#include <unordered_set>
#include <vector>

#include "frontend/ast/decl.h"

namespace minicc::c {

struct Unit {
  struct TopLevelAsm {
    std::string_view text;
    Location location;
  };

  explicit Unit(const LanguageOptions& language) : types(arena, !language.unsignedChar) {}

  Global* addGlobal(const Identifier* name, const Type* type, Location location) {
    auto index = static_cast<uint32_t>(globals.size());
    return globals.emplace_back(
        arena.make<Global>(Decl{DeclKind::Global, location, name, type}, index));
  }

  Arena arena;
  uint32_t definitionCount = 0;
  TypeTable types;
  std::vector<Global*> globals;
  std::vector<TopLevelAsm> assembly;
  std::unordered_set<std::string_view> wordsOfAssembly;  ///< of statements too
  bool asksObjectSizes = false;                          ///< some size is left to the optimizer
  uint64_t initializedSize = 0;  ///< the bytes that static initializers hold so far
};

}  // namespace minicc::c
