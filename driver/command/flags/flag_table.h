// Every one of gcc's flags that minicc knows, and what it does about each.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "driver/command/flags/settings.h"
#include "frontend/treatment.h"

namespace minicc {

/// One flag, as it was written.
struct FlagUse {
  std::string word;
  std::string value;  ///< What a `*` or a `+` of the spelling stands for.
  bool on;            ///< False if the spelling's `[no-]` is there.
};

struct Flag {
  /// In a spelling, `[no-]` may be left out. A last `*` stands for the rest of the word. So does a
  /// last `+`, or for the next word if there is no rest.
  Accepted entry;
  void (*obey)(Settings&, const FlagUse&) = nullptr;
  /// The flags that have this may also be given to one function, by an attribute or a pragma.
  void (*obeyInFunction)(c::FunctionOptions&, const FlagUse&) = nullptr;
};

std::span<const Flag> flagTable();

bool terminalWantsColor();

}  // namespace minicc
