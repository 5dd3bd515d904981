// The machine verifier checks a function in any form. docs/verifier.md lists its rules.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "mir/ir/function.h"

namespace minicc {

class Diagnostics;
class SourceManager;

/// One breach of one rule. The checkers of allocations and schedules report theirs this way too.
struct Fault {
  std::string_view rule;  ///< A literal, such as "dominance".
  std::string message;
  BlockId block = {};                        ///< None if it concerns the whole function.
  const Instruction* instruction = nullptr;  ///< Null if it concerns the whole block.
  const Operand* operand = nullptr;          ///< One of the instruction's, to be underlined.
  const Instruction* culprit = nullptr;      ///< An earlier one that the message blames.
};

/// Thrown to stop the compilation of a function that has faults. The pipeline describes them.
struct Rejection {
  std::vector<Fault> faults;
  std::string when;
  bool isOfInput = false;  ///< The user is at fault, and not minicc.
};

enum class Thoroughness : uint8_t {
  /// One walk over the instructions, with no analysis. It runs before emission at every level.
  Quick,
  /// Also dominance, liveness and what each register holds. For --verify-each and for MIR input.
  Full,
};

/// Returns every fault that it can: broken structure hides the rules that rest on it.
std::vector<Fault> verify(const Function& function, Thoroughness thoroughness);

/// A message for each fault, with no line ending after the last. `when` is "after regalloc", say.
///
///     verifier, after regalloc, in 'sum', block loop (sum.c:4):
///         rax:%9 = x86.add i64 rax:%8, rcx:%7
///                                      ^~~~~~ the call in block body clobbered rcx [clobbered]
///
/// Without `sources` there is no file and line.
std::string describeFaults(const Function& function, std::span<const Fault> faults,
                           std::string_view when, const SourceManager* sources);
/// For MIR that a user wrote: an error at the line of each fault.
void reportFaults(const Function& function, std::span<const Fault> faults,
                  Diagnostics& diagnostics);

}  // namespace minicc
