#include "frontend/lower/function_lowering.h"

#include <algorithm>

#include "frontend/lower/demote.h"

#include "mir/ir/evaluate.h"
#include "mir/ir/variable_states.h"
#include "mir/support/text.h"

namespace minicc::c {
namespace {

/// A larger structure comes in memory, and is used where the caller put it.
constexpr uint64_t kLargestCopiedParameter = 16;

Inlining inliningOf(const Global& function) {
  if (function.attributes.has(Attributes::kNoInline | Attributes::kReturnsTwice))
    return Inlining::Never;
  if (function.attributes.has(Attributes::kAlwaysInline)) return Inlining::Always;
  return function.isInline ? Inlining::Hinted : Inlining::Default;
}

const Signature& signatureOfCopy(UnitLowering& unit, const FunctionDefinition& definition,
                                 const TypeList* forwarded) {
  const Type* type = definition.type;
  if (type->isMicrosoftAbi) return microsoftSignature(unit, type->base, type->parameters.size());
  if (!forwarded) return unit.signatures.of(type, definition.options.features);
  TypeList parameters(type->parameters.begin(), type->parameters.end());
  parameters.insert(parameters.end(), forwarded->begin(), forwarded->end());
  return unit.signatures.make(type->base, parameters, false, definition.options.features,
                              type->parameters.size());
}

void checkCanBeInlined(UnitLowering& unit, const FunctionDefinition& definition,
                       const Function& function) {
  bool jumpsIndirectly = false;
  for (BlockId block : function.blocks())
    jumpsIndirectly |= function.block(block).terminator().opcode == Opcode::IndirectJump;
  std::string_view obstacle = definition.readsArguments ? "'va_start'"
                              : function.is(FunctionFlag::CallsReturnsTwice)
                                  ? "a function that returns twice"
                              : jumpsIndirectly ? "a computed goto"
                                                : "";
  if (obstacle.empty()) return;
  unit.diagnostics.error(function.location,
                         concat("the always_inline function ", definition.function->name,
                                " cannot be inlined, because it uses ", obstacle));
}

}  // namespace

std::unique_ptr<Function> lowerFunction(UnitLowering& unit, const FunctionDefinition& definition,
                                        SymbolId symbol, const TypeList* forwarded) {
  const Global& global = *definition.function;
  auto function =
      std::make_unique<Function>(unit.module, symbol, signatureOfCopy(unit, definition, forwarded));
  function->location = global.location;
  function->inlining = inliningOf(global);
  const FunctionOptions& options = definition.options;
  function->frame.usesFramePointer = options.framePointer.value_or(options.level < Level::O1);
  function->flags = options.flags;
  function->setFeatures(options.features);
  bool contracts = options.contracts.value_or(unit.language.gnu) && options.level == Level::O2;
  function->flags.set(FunctionFlag::FusesFloats, contracts && options.features.has(Feature::Fma));
  // Inlined, it would lose the canary that it asks for.
  if (global.attributes.has(Attributes::kStackProtect) && options.obeysStackProtect &&
      function->inlining != Inlining::Always) {
    function->inlining = Inlining::Never;
  }
  unit.module.symbol(symbol).alignment = options.alignment;
  function->flags.set(FunctionFlag::CallsReturnsTwice, definition.callsReturnsTwice);
  if (unit.debug) unit.debug->beginFunction(definition, symbol);
  FunctionLowering(unit, definition, *function).lowerBody(forwarded);
  if (function->inlining == Inlining::Always) {
    unit.module.hasAlwaysInline = true;
    checkCanBeInlined(unit, definition, *function);
  }
  return function;
}

FunctionLowering::FunctionLowering(UnitLowering& unit, const FunctionDefinition& definition,
                                   Function& function)
    : unit_(unit),
      types_(unit.types),
      definition_(definition),
      function_(function),
      builder_(Builder::startFunction(function)),
      signedOverflowIsUndefined_(
          !definition.options.wrapv &&
          (definition.options.level >= Level::O1 || unit.language.reportsOverflow)),
      hasStrictAliasing_(
          definition.options.strictAliasing.value_or(definition.options.level == Level::O2)),
      locals_(definition.localCount),
      labels_(definition.labelCount) {
  function.slots.reserve(definition.localCount);
}

void FunctionLowering::lowerBody(const TypeList* forwarded) {
  forwarded_ = forwarded;
  for (const Label* label : definition_.addressTakenLabels) {
    SymbolId symbol = unit_.symbolOf(*label->address);
    function_.block(blockOf(*label)).label = symbol;
    function_.labels.push_back(symbol);
  }
  receiveParameters();
  lowerBlock(*definition_.body);
  finishBody();
}

void FunctionLowering::openDeadBlock() {
  open(newBlock());
  isLive_ = false;
}

/// Blocks are made as soon as something jumps to them, and put in order here.
void FunctionLowering::open(BlockId block) {
  if (function_.block(block).previous != builder_.block())
    function_.moveBlock(block, builder_.block());
  builder_.moveToEnd(block);
  isOpen_ = isLive_ = true;
}

void FunctionLowering::continueAt(BlockId block) {
  jumpTo(block);
  function_.block(block).predecessors.empty() ? function_.discardBlock(block) : open(block);
}

bool FunctionLowering::close() {
  if (isOpen_ && !isLive_) builder_.unreachable();
  isOpen_ = false;
  return std::exchange(isLive_, false);
}

void FunctionLowering::branchOn(Test test, BlockId ifTrue, BlockId ifFalse, Hint hint) {
  if (test.a.isImmediate() && test.b.isImmediate() && !comparesFloats(test.condition))
    return jumpTo(minicc::holds(test.condition, test.a, test.b) ? ifTrue : ifFalse);
  if (!close()) return;
  Instruction& branch = builder_.branch(test.condition, test.a, test.b, ifTrue, ifFalse);
  if (hint == Hint::None) return;
  branch.flags.set(hint == Hint::True ? InstructionFlag::Likely : InstructionFlag::Unlikely);
}

Operand FunctionLowering::newSlot(uint64_t size, uint32_t alignment) {
  SlotId slot = function_.slots.add({size, alignment});
  if (size >= SlotScope::kSmallestSlot) unscopedSlots_.push_back(slot);
  return Operand::ofSlot(slot).at();
}

/// The count of slots serves as the clock: those of a block are made while it is lowered.
void FunctionLowering::closeScope(uint32_t first) {
  for (; !unscopedSlots_.empty() && unscopedSlots_.back().index() >= first;
       unscopedSlots_.pop_back())
    function_.slots[unscopedSlots_.back()].scope = {first, function_.slots.size()};
  for (; !visibleSlots_.empty() && visibleSlots_.back().index() >= first;
       visibleSlots_.pop_back()) {
    auto& scopeEnds = VariableStates::of(function_).scopeEnds;
    scopeEnds.grow(function_.slots.size());
    scopeEnds[visibleSlots_.back()] = SlotId(function_.slots.size());
  }
}

Operand FunctionLowering::newSlotFor(const Type* type, uint32_t alignment) {
  Operand address = newSlot(type->size, alignment);
  using enum FunctionFlag;
  if (type->isAggregate() && function_.is({ProtectsBuffers, ProtectsLocals, ProtectsAlways})) {
    function_.slots[address.slot()].contents = unit_.contentsOf(type);
  }
  return address;
}

Place FunctionLowering::temporary(const Type* type) {
  return {newSlotFor(type, type->alignment), type->plain, nullptr, type->alignment, true};
}

Operand FunctionLowering::addressOf(const Local& local) {
  Operand& address = locals_[local.index];
  if (address) return address;
  address = newSlotFor(local.type, storageAlignment(local.type, local.alignment));
  if (local.name) function_.slots[address.slot()].name = function_.arena().copy(local.name->name());
  return address;
}

/// Makes the slots in which a debugger finds a variable and the lengths in its type. They are made
/// without -g too, so that -g changes no code.
void FunctionLowering::declareVariable(const Local& local, bool isParameter) {
  if (local.asmRegister) checkAsmRegister(local);
  Operand home = addressOf(local);
  bool isIndirect = !home.isSlot();
  if (isIndirect) {
    Place pointer = temporary(types_.voidPointer());
    store(pointer, {home.plain()});
    home = pointer.address;
  }
  auto variableIn = [&](Operand slot) -> auto& { return function_.slots[slot.slot()].variable.id; };
  if (unit_.debug) {
    variableIn(home) =
        unit_.debug->addVariable(local, {.isParameter = isParameter,
                                         .isIndirect = isIndirect,
                                         .alignment = function_.slots[home.slot()].alignment});
    if (definition_.options.level != Level::O0) visibleSlots_.push_back(home.slot());
  }
  for (const Type* type = local.type; type->isVariablyModified && !type->isFunction();
       type = type->base) {
    if (!type->lengthVariable) continue;
    DebugVariableId& length = variableIn(addressOf(*type->lengthVariable));
    if (!unit_.debug) continue;
    if (!length) length = unit_.debug->addVariable(*type->lengthVariable, {});
    unit_.debug->noteLength(type, length);
  }
}

void FunctionLowering::receiveParameters() {
  if (definition_.type->isMicrosoftAbi) return receiveMicrosoftParameters();
  const Operand* received = function_.parameters().firstOperand;
  if (function_.signature->returnsAggregate()) resultAddress_ = (received++)->at();
  for (size_t i = 0; i < definition_.parameters.size(); ++i) {
    const Local& parameter = *definition_.parameters[i];
    const Type* type = parameter.type->plain;
    const Type* passed = definition_.type->parameters[i]->plain;
    // The caller aligns its copy for the structure itself, whatever a typedef asks.
    bool isAligned = std::max(parameter.type->alignment, parameter.alignment) <= type->alignment;
    if (type->isRecord() && type->size > kLargestCopiedParameter && isAligned) {
      locals_[parameter.index] = received[i].at();
    } else {
      Value value{received[i]};
      if (!fitsRegister(passed))
        value = load({received[i].at(), passed, nullptr, passed->alignment, true});
      value = type->isRecord() || passed->isRecord() ? reinterpret(value, passed, type)
                                                     : convert(value, passed, type);
      if (type->isPointer()) value.first = withPromisedSize(i, value.first, received);
      store({addressOf(parameter), type, nullptr, type->alignment}, value);
    }
    declareVariable(parameter, true);
  }
}

/// Marks a parameter with the size that the attribute `access` promises. The C library's checking
/// wrappers have that attribute too, and must see the room that there really is.
Operand FunctionLowering::withPromisedSize(size_t index, Operand pointer, const Operand* received) {
  const Attributes& attributes = definition_.function->attributes;
  size_t position = attributes.lengthOfArgument(index + 1);
  if (position == 0 || position > definition_.parameters.size() || !unit_.asksObjectSizes() ||
      attributes.has(Attributes::kAlwaysInline)) {
    return pointer;
  }
  const Type* counter = definition_.type->parameters[position - 1];
  const Type* pointee = definition_.parameters[index]->type->base;
  if (!counter->isInteger() || !fitsRegister(counter) || pointee->isVariableLength())
    return pointer;
  uint64_t element = std::max<uint64_t>(pointee->size, 1);
  Operand length = emit().resizeInteger(MirType::I64, received[position - 1], counter->isSigned);
  Operand size = fold(Opcode::Mul, length, Operand::ofInteger(MirType::I64, int64_t(element)));
  return ask(Opcode::ObjectWithin, MirType::I64,
             {pointer, size, Operand::ofInteger(MirType::I32, kDynamicSize)});
}

void FunctionLowering::returnValue(Value value) {
  const Type* type = definition_.type->base->plain;
  if (resultAddress_ && value.first)
    store({resultAddress_, type, nullptr, type->alignment, true}, value);
  if (resultAddress_ && definition_.type->isMicrosoftAbi) return returnMicrosoftValue();
  Operand result = value.first ? value.first : Operand::undef(registerTypeOf(type));
  if (close()) builder_.returnValues({&result, fitsRegister(type) ? 1U : 0U});
}

/// Whether a path leads from the entry to the current block.
bool FunctionLowering::reachesEnd() const {
  std::vector<bool> isReached(function_.blockCount());
  std::vector<bool> skipsDefault(function_.blockCount());
  for (BlockId block : coveredSwitches_) skipsDefault[block.index()] = true;
  for (BlockId block : presumedEnds_) isReached[block.index()] = true;
  if (isReached[function_.entry().index()]) return false;
  for (std::vector<BlockId> work = {function_.entry()}; !work.empty();) {
    BlockId id = work.back();
    work.pop_back();
    if (id == builder_.block()) return true;
    const Block& block = function_.block(id);
    for (uint32_t i = skipsDefault[id.index()]; i < block.successors.size(); ++i) {
      BlockId next = block.successor(i);
      if (!isReached[next.index()]) work.push_back(next);
      isReached[next.index()] = true;
    }
  }
  return false;
}

/// Whether values are live at a label that only jumps from nearby may reach: the address of a
/// variable-length array, or the operands around a statement expression. The one indirect jump
/// leads there from everywhere.
static bool followsValues(const Label* label) {
  for (const JumpScope* scope = label->scope; scope; scope = scope->outer) {
    if (scope->kind == JumpScope::Kind::VariableArray ||
        scope->kind == JumpScope::Kind::StatementExpression) {
      return true;
    }
  }
  return false;
}

void FunctionLowering::finishBody() {
  std::vector<BlockId> targets;
  for (const Label* label : definition_.addressTakenLabels) targets.push_back(blockOf(*label));
  if (dispatchPhi_) {
    Builder(function_, dispatchPhi_->block, dispatchPhi_->location)
        .indirectJump(dispatchPhi_->result(), targets);
  }

  builder_.location = definition_.body->end;
  const Global& global = *definition_.function;
  const Type* result = definition_.type->base;
  bool isMain = global.name->name() == "main" && result->isInteger();
  if (isLive_ && !result->isVoid() && !isMain && unit_.language.standard != Standard::C89 &&
      reachesEnd()) {
    unit_.diagnostics.warning(
        "return-type", builder_.location,
        concat("control reaches the end of the non-void function ", global.name));
  }
  returnValue(isMain ? constant(0, result) : Value());

  // A label in an operand that is never evaluated has not been placed.
  for (BlockId block : labels_) {
    if (block && !function_.block(block).last && !function_.block(block).isRemoved) {
      Builder(function_, block, builder_.location).unreachable();
    }
  }
  if (dispatchPhi_ && std::ranges::any_of(definition_.addressTakenLabels, followsValues)) {
    demoteValuesToSlots(function_);
  }
}

}  // namespace minicc::c
