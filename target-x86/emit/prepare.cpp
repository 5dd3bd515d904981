// The first step of emission: everything that can be done to one function alone.

#include <algorithm>

#include "mir/support/error.h"
#include "mir/support/text.h"
#include "target-x86/emit/emitter.h"
#include "target-x86/emit/mnemonics.h"
#include "target-x86/emit/prepared_function.h"
#include "target-x86/native/expand.h"

namespace minicc::x86 {

namespace {

/// Processors fetch instructions in aligned groups of at least this many bytes.
constexpr uint32_t kFunctionAlignment = 16;

/// Of the parts that an instruction becomes, only one that `isInMemory` spills or reloads.
std::string commentOn(const Function& function, const Instruction& instruction, bool isInMemory) {
  std::string comment;
  auto say = [&](const auto&... parts) { append(comment, comment.empty() ? "" : ", ", parts...); };
  auto nameOf = [&](const Operand& value) {
    bool isNamed =
        function.valueNames.contains(value.value()) && !function.valueNames[value.value()].empty();
    return isNamed ? concat('%', function.valueNames[value.value()]) : concat('%', value.id);
  };
  for (const Operand& def : instruction.defs()) {
    if (isInMemory && def.is(OperandFlag::InSlot)) say("spill ", nameOf(def));
  }
  for (const Operand& use : instruction.uses()) {
    if (isInMemory && use.is(OperandFlag::InSlot)) say("reload ", nameOf(use));
  }
  if (function.stages.contains(instruction.id) && function.stages[instruction.id] >= 0) {
    say("stage ", function.stages[instruction.id]);
  }
  return comment;
}

Note noteOn(const Function& function, const NativeInstruction& instruction) {
  if (instruction.mnemonic == Mnemonic::Label) {
    if (instruction.operands[0].id >= function.blockCount()) return {};
    return {{}, std::string(function.block(BlockId(instruction.operands[0].id)).name)};
  }
  if (!instruction.origin || isDirective(instruction.mnemonic)) return {};
  bool isInMemory = std::ranges::any_of(instruction.operands, &NativeOperand::isMemory);
  return {function.sourceOf(instruction.origin->location),
          commentOn(function, *instruction.origin, isInMemory)};
}

/// Copies what inline assembly borrows from the function.
void keepInlineAsms(const Function& function, PreparedFunction& prepared) {
  NativeCode& code = prepared.code;
  prepared.asmLocations.resize(code.inlineAsms.size());
  for (NativeAsm& inlineAsm : code.inlineAsms) {
    inlineAsm.text = function.module().keep(inlineAsm.text);
  }
  for (const NativeInstruction& instruction : code.instructions) {
    if (instruction.mnemonic != Mnemonic::InlineAsm) continue;
    prepared.asmLocations[instruction.operands[0].number] =
        function.sourceOf(instruction.origin->location);
  }
}

}  // namespace

PreparedPointer prepareFunction(const Function& function, const EmitOptions& options) {
  auto prepared = std::make_shared<PreparedFunction>();
  prepared->symbol = function.symbol;
  prepared->location = function.location;
  NativeCode& code = prepared->code;
  code.instructions.reserve(function.instructionCount() + 2 * function.blockCount());
  expandFunction(function, code);
  if (!code.stackMaps.empty() && !options.unwindTables) {
    throw CompileError{function.location, concat("a collector cannot find the roots of '",
                                                 function.name(), "' without unwind tables")};
  }
  bool isForSpeed = options.isOptimized && !function.is(FunctionFlag::Small);
  prepared->alignment = std::max(planLoopAlignment(code), isForSpeed ? kFunctionAlignment : 1);

  if (options.debugInfo && options.format != Format::Nasm) {
    prepared->trace = traceFunction(function, code);
  }

  // It is MC that writes .debug_frame.
  bool needsDebugFrame = options.debugInfo && !options.unwindTables;
  if (options.format == Format::Object && !needsDebugFrame &&
      std::ranges::all_of(code.inlineAsms, isBlank)) {
    prepared->machineCode = encodeFunction(code);
    code.instructions = std::vector<NativeInstruction>();
    code.inlineAsms.clear();
    return prepared;
  }
  keepInlineAsms(function, *prepared);
  if (options.verboseAssembly) {
    for (const NativeInstruction& instruction : code.instructions) {
      prepared->notes.push_back(noteOn(function, instruction));
    }
  }
  return prepared;
}

}  // namespace minicc::x86
