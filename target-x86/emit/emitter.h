// Emission turns Framed functions and a module's data into an ELF object, GNU assembly or NASM
// assembly. It has two steps, so that nearly all the work runs in parallel:
//
//     Function ──► prepareFunction ──► PreparedFunction ─┐
//     Function ──► prepareFunction ──► PreparedFunction ─┼─► emitModule ──► bytes
//                  (any thread)                  Module ─┘   (one thread)
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mir/ir/module.h"
#include "target-x86/emit/options.h"

namespace minicc {
class SourceManager;
}

namespace minicc::x86 {

struct PreparedFunction;
using PreparedPointer = std::shared_ptr<const PreparedFunction>;

/// Expands and encodes a function, which can then be freed. Of the module it reads only what may be
/// read while the module grows.
PreparedPointer prepareFunction(const Function& function, const EmitOptions& options);

/// Writes `functions` in that order, then the rest of the module, which must be complete. It leaves
/// out the data and aliases that are true in `omitted`; that may be shorter than the module's list
/// of symbols. Throws a CompileError at faulty inline assembly and at what NASM cannot express.
std::string emitModule(const Module& module, std::span<const PreparedPointer> functions,
                       const std::vector<bool>& omitted, const SourceManager& sources,
                       const EmitOptions& options);

/// Assembles GNU assembly into an ELF object. The text's first byte is at `start`, for the sake of
/// the CompileError that a fault throws.
/// Debug information gives the lines of the file `name`, unless the text has its own.
std::string assemble(std::string_view text, Location start, std::string_view name = {},
                     const EmitOptions& options = {});

/// A line of GNU assembly, and the instruction that it comes from; null for labels.
struct ListedLine {
  std::string text;
  const Instruction* origin;
};

/// One Framed function of a complete module, without directives, for people to read.
std::vector<ListedLine> listFunction(const Function& function);

}  // namespace minicc::x86
