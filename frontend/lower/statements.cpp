// Statements, and the initialization of local variables.
#include <algorithm>

#include "frontend/ast/limits.h"
#include "frontend/lower/function_lowering.h"
#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc::c {
namespace {

/// A range of cases up to this long is listed case by case, so that it can be part of a jump table.
constexpr UInt128 kLongestListedRange = 256;
constexpr uint32_t kAllocaAlignment = 16;

bool isZero(const Expr* value) {
  return !value || (value->is(ExprKind::Integer) && integerOf(value) == 0);
}

bool returnsRecord(const Expr* value) {
  return value->is(ExprKind::Call) && value->type->isRecord();
}

const CallExpr& tailCallOf(const JumpStmt& jump) {
  auto refuse = [&](std::string_view why) {
    throw CompileError{jump.location, concat("'musttail' cannot be obeyed: ", why)};
  };
  const Expr* value = jump.value;
  while (value && value->is(ExprKind::Convert)) {
    const Expr* operand = value->as<UnaryExpr>().operand;
    bool changesNothing = value->type->plain == operand->type->plain ||
                          (value->type->isPointer() && operand->type->isPointer());
    if (!changesNothing) refuse("the value is converted before it is returned");
    value = operand;
  }
  if (!value || !value->is(ExprKind::Call))
    refuse("what is returned is not a call, or is built in");
  for (const JumpScope* scope = jump.scope; scope; scope = scope->outer) {
    if (scope->cleanup) refuse("a cleanup must run after the call");
  }
  return value->as<CallExpr>();
}

}  // namespace

void FunctionLowering::checkSize() const {
  if (function_.instructionCount() <= kMaxInstructions) return;
  throw CompileError{builder_.location, concat("the function has more than ", kMaxInstructions,
                                               " instructions, which is minicc's limit")};
}

void FunctionLowering::lower(const Stmt* statement) {
  if (!statement) return;
  if (!isLive_ && !statement->hasLabel && statement->kind != StmtKind::Declaration) return;
  // The jump to a label keeps the location of the code before it, out of a debugger's way.
  if (statement->kind == StmtKind::Label) return placeLabel(*statement->as<LabelStmt>().label);
  builder_.location = statement->location;
  checkSize();
  switch (statement->kind) {
    case StmtKind::Expression: return discard(statement->as<ExprStmt>().expr);
    case StmtKind::Declaration: return lowerDeclaration(statement->as<DeclarationStmt>());
    case StmtKind::If: return lowerIf(&statement->as<IfStmt>());
    case StmtKind::Loop: return lowerLoop(statement->as<LoopStmt>());
    case StmtKind::Switch: return lowerSwitch(statement->as<SwitchStmt>());
    case StmtKind::ComputedGoto: return lowerComputedGoto(statement->as<JumpStmt>());
    case StmtKind::Return: return lowerReturn(statement->as<JumpStmt>());
    case StmtKind::Asm: return lowerAsm(statement->as<AsmStmt>());
    case StmtKind::Goto: {
      const auto& jump = statement->as<JumpStmt>();
      leaveScopes(jump.scope, commonScope(jump.scope, jump.label->scope), jump.label);
      return jumpTo(blockOf(*jump.label));
    }
    default: {
      const auto& block = statement->as<BlockStmt>();
      if (unit_.debug) unit_.debug->openScope(block.location, block.end);
      uint32_t firstSlot = function_.slots.size();
      lowerBlock(block);
      closeScope(firstSlot);
      if (unit_.debug) unit_.debug->closeScope();
    }
  }
}

void FunctionLowering::lowerBlock(const BlockStmt& block) {
  SlotId outerCleanup = cleanup_;
  for (const Stmt* statement = block.first; statement; statement = statement->next)
    lower(statement);
  if (block.innerScope == block.outerScope) return;
  builder_.location = block.end;
  leaveScopes(block.innerScope, block.outerScope);
  cleanup_ = outerCleanup;
}

Value FunctionLowering::lowerStatements(const StatementsExpr& expr) {
  const BlockStmt& block = *expr.body;
  SlotId outerCleanup = cleanup_;
  if (unit_.debug) unit_.debug->openScope(block.location, block.end);
  uint32_t firstSlot = function_.slots.size();
  for (const Stmt* statement = block.first; statement != expr.result; statement = statement->next) {
    lower(statement);
  }
  Value value = expr.result ? evaluate(expr.result->expr) : Value();
  // The copy of the result belongs to the block around this one.
  closeScope(firstSlot);
  value = snapshot(value, expr.type);
  leaveScopes(block.innerScope, block.outerScope);
  cleanup_ = outerCleanup;
  if (unit_.debug) unit_.debug->closeScope();
  return value;
}

/// From here to the end of its scope, an unwinder runs the variable's cleanup too.
void FunctionLowering::enterCleanup(const Local& variable) {
  Operand argument = temporary(types_.voidPointer()).address;
  Slot& slot = function_.slots[argument.slot()];
  slot.cleanup = unit_.cleanupOf(*variable.cleanup, *definition_.function);
  slot.outerCleanup = std::exchange(cleanup_, argument.slot());
  MemoryAccess access;
  access.isVolatile = true;
  // A jump may pass the declaration, unless it is that of a variable-length array. So an address
  // that is known from the start is stored at the start.
  Operand address = addressOf(variable);
  Instruction& parameters = function_.parameters();
  Builder builder =
      address.isSlot() && parameters.next ? Builder(function_, *parameters.next) : emit();
  if (address.isSlot()) builder.location = parameters.location;
  builder.store(builder.pointerTo(address), argument, access);
}

/// Runs the innermost cleanup. If the stack is unwound from inside it, only the others are left.
void FunctionLowering::runCleanup(const Expr* call) {
  if (cleanup_) cleanup_ = function_.slots[cleanup_].outerCleanup;
  discard(call);
}

/// Jumps with the same `destination` share the code that leaves each scope, so that many cleanups
/// and many returns do not make the square of code. One that joins such code is no longer live.
void FunctionLowering::leaveScopes(const JumpScope* from, const JumpScope* to,
                                   const void* destination) {
  constexpr uint32_t kMostUnsharedScopes = 64;
  SlotId innermost = cleanup_;
  // Of arrays that end together, the outermost frees them all.
  const Local* savedStack = nullptr;
  auto freeArrays = [&] {
    if (const Local* saved = std::exchange(savedStack, nullptr))
      emit().add(Opcode::StackRestore, MirType::None, {}, {locals_[saved->index]});
  };
  for (; from != to && isLive_; from = from->outer) {
    // Now and then arrays share too, so that no jump walks through thousands of them.
    bool isShared = from->cleanup || (from->savedStack && from->depth % kMostUnsharedScopes == 0);
    if (isShared) freeArrays();
    if (isShared && destination) {
      auto [exit, isFirst] = exits_.try_emplace({from, destination});
      if (isFirst) exit->second = newBlock();
      jumpTo(exit->second);
      if (!isFirst) break;
      open(exit->second);
    }
    if (from->cleanup) runCleanup(from->cleanup);
    if (from->savedStack && !from->keepsStack) savedStack = from->savedStack;
  }
  freeArrays();
  cleanup_ = innermost;
}

void FunctionLowering::lowerDeclaration(const DeclarationStmt& declaration) {
  if (declaration.variable->kind == DeclKind::Global) {
    const auto& variable = static_cast<const Global&>(*declaration.variable);
    SymbolId symbol = unit_.symbolOf(variable);
    if (unit_.debug) unit_.debug->addVariable(variable, {.symbol = symbol});
    return;
  }
  const auto& local = static_cast<const Local&>(*declaration.variable);
  if (declaration.arrayScope) allocateArray(local, *declaration.arrayScope);
  declareVariable(local, false);
  if (isLive_) {
    initialize({addressOf(local), local.type, nullptr, local.type->alignment},
               declaration.initializer);
  }
  if (local.cleanup && unit_.language.exceptions) enterCleanup(local);
}

/// No jump enters the array's scope, so the values that are defined here reach all their uses.
void FunctionLowering::allocateArray(const Local& array, const JumpScope& scope) {
  if (!scope.keepsStack) {
    locals_[scope.savedStack->index] =
        emit().compute(Opcode::StackSave, MirType::None, MirType::I64, {});
  }
  const Local& sizeVariable = *array.type->sizeVariable;
  Operand size = load({addressOf(sizeVariable), sizeVariable.type}).first;
  int64_t alignment = std::max(array.alignment, array.type->alignment);
  int64_t slack = alignment > kAllocaAlignment ? alignment - 1 : 0;
  size = fold(Opcode::Add, size, slack);
  Operand start = emit().compute(Opcode::Alloca, MirType::None, MirType::I64, {size});
  locals_[array.index] = fold(Opcode::And, fold(Opcode::Add, start, slack), ~slack).at();
}

void FunctionLowering::initialize(const Place& object, const Initializer& initializer) {
  if (Operand built =
          object.type->isVector() ? buildFromInitializer(object.type, initializer) : Operand())
    return storeVector(object, built);
  constexpr Operand kZeroByte = Operand::ofInteger(MirType::I8, 0);
  MemoryAccess access;
  access.isVolatile = object.type->holdsVolatile();
  if (initializer.needsZeroing)
    emit().setMemory(object.address, kZeroByte, object.type->size, access);
  uint64_t zeroFrom = initializer.needsZeroing ? 0 : UINT64_MAX;
  for (const InitializerEntry& entry : initializer.entries) {
    checkSize();
    if (entry.size == 0 && isZero(entry.value)) continue;
    if (entry.offset >= zeroFrom && isZero(entry.value)) continue;
    zeroFrom = std::max(zeroFrom, entry.offset + entry.size);
    Operand address = object.address.at(entry.offset);
    if (!entry.value) {
      emit().setMemory(address, kZeroByte, entry.size, access);
    } else if (entry.value->type->isArray()) {
      Operand source = placeOf(entry.value).address;
      if (entry.size != 0) emit().copyMemory(address, source, entry.size, access);
    } else if (initializer.cannotSeeObject && returnsRecord(entry.value) &&
               entry.size == object.type->size &&
               object.alignment >= entry.value->type->alignment) {
      lowerCall(entry.value->as<CallExpr>(), address);
    } else {
      const Type* type = entry.value->type->plain;
      Place part =
          partOf(object, types_.qualified(type, access.isVolatile ? kVolatile : 0), entry.offset);
      part.bitField = entry.bitField;
      part.isPunned = !object.type->isScalar();
      store(part, evaluate(entry.value));
    }
  }
}

void FunctionLowering::lowerIf(const IfStmt* statement) {
  BlockId end = newBlock();
  for (;;) {
    BlockId then = newBlock();
    BlockId otherwise = statement->ifFalse ? newBlock() : end;
    builder_.location = statement->location;
    if (isLive_) branchAnew(Rereads::Statics, statement->condition, then, otherwise);
    continueAt(then);
    lower(statement->ifTrue);
    if (!statement->ifFalse) break;
    jumpTo(end);
    continueAt(otherwise);
    if (statement->ifFalse->kind != StmtKind::If) {
      lower(statement->ifFalse);
      break;
    }
    statement = &statement->ifFalse->as<IfStmt>();
  }
  continueAt(end);
}

/// With no -O flag, a loop may wait for a signal or a thread to set a flag that is not volatile.
/// So an `if` in a loop reads statics each time, and a `while` all but the function's variables.
void FunctionLowering::branchAnew(Rereads rereads, const Expr* condition, BlockId ifTrue,
                                  BlockId ifFalse) {
  bool mayWait = isInLoop_ && definition_.options.level == Level::Default;
  Rereads outer = std::exchange(rereads_, mayWait ? rereads : Rereads::Nothing);
  branch(condition, ifTrue, ifFalse);
  rereads_ = outer;
}

void FunctionLowering::lowerLoop(const LoopStmt& loop) {
  const Expr* condition = loop.condition;
  // `do ... while (0)` is how macros make a statement, and no loop at all.
  bool repeats = loop.testsFirst || !isZero(condition);
  bool wasInLoop = std::exchange(isInLoop_, isInLoop_ || repeats);
  Rereads rereads = loop.step ? Rereads::Nothing : Rereads::Memory;
  BlockId head;
  if (repeats) {
    head = newBlock();
    jumpTo(head);
    open(head);
  }
  if (loop.testsFirst && condition) {
    BlockId body = newBlock();
    branchAnew(rereads, condition, body, blockOf(*loop.breakLabel));
    continueAt(body);
  }
  lower(loop.body);
  placeIfUsed(*loop.continueLabel);
  if (isLive_ && loop.testsFirst) {
    if (loop.step) discard(loop.step);
    jumpTo(head);
  } else if (isLive_ && repeats) {
    branchAnew(rereads, condition, head, blockOf(*loop.breakLabel));
  }
  isInLoop_ = wasInLoop;
  placeIfUsed(*loop.breakLabel);
}

/// The body is lowered first, so that labels in a row can share a block.
void FunctionLowering::lowerSwitch(const SwitchStmt& statement) {
  Value value = isLive_ ? evaluate(statement.value) : Value();
  BlockId head = builder_.block();
  bool isReached = close();
  lower(statement.body);
  if (isReached) {
    if (isLive_) jumpTo(blockOf(*statement.breakLabel));
    close();
    BlockId last = builder_.block();
    builder_.moveToEnd(head);
    builder_.location = statement.location;
    isOpen_ = isLive_ = true;
    dispatch(statement, value);
    if (last != head) builder_.moveToEnd(last);
  }
  placeIfUsed(*statement.breakLabel);
}

void FunctionLowering::dispatch(const SwitchStmt& statement, Value value) {
  const Type* type = statement.value->type;
  const Type* bits = types_.toUnsigned(type);
  std::vector<SwitchCase> listed;
  for (const CaseRange& each : statement.cases) {
    UInt128 low = integerOf(each.low);
    UInt128 extent = integerOf(each.high) - low;
    if (extent < kLongestListedRange && !type->isInt128()) {
      for (UInt128 i = 0; i <= extent; ++i)
        listed.push_back({static_cast<int64_t>(low + i), blockOf(*each.label)});
      continue;
    }
    Value distance = compute(ExprKind::Subtract, bits, value, constant(low, bits));
    BlockId next = newBlock();
    branchOn(compare(ExprKind::LessEqual, bits, distance, constant(extent, bits)),
             blockOf(*each.label), next);
    open(next);
  }
  BlockId otherwise =
      blockOf(statement.defaultLabel ? *statement.defaultLabel : *statement.breakLabel);
  if (value.first.isImmediate()) {
    for (const SwitchCase& each : listed) {
      if (signExtend(each.number, value.first.type) == value.first.number) otherwise = each.target;
    }
    listed.clear();
  }
  if (listed.empty()) return jumpTo(otherwise);
  if (statement.coversEnumeration) coveredSwitches_.push_back(builder_.block());
  close();
  builder_.switchOn(value.first, otherwise, listed);
}

BlockId FunctionLowering::blockOf(const Label& label) {
  BlockId& block = labels_[label.index];
  if (!block) block = newBlock();
  return block;
}

void FunctionLowering::placeLabel(const Label& label) {
  if (label.name && !label.isUsed) return;
  BlockId& block = labels_[label.index];
  if (!block && isLive_ && !function_.block(builder_.block()).first) {
    block = builder_.block();
  } else {
    jumpTo(blockOf(label));
    open(block);
  }
  if (label.name) function_.block(block).name = function_.arena().copy(label.name->name());
}

/// Places the target of break or continue, all of whose jumps have been seen.
void FunctionLowering::placeIfUsed(const Label& label) {
  if (BlockId block = labels_[label.index]) continueAt(block);
}

/// All computed gotos share one indirect jump, or the edges would grow with the square.
void FunctionLowering::lowerComputedGoto(const JumpStmt& jump) {
  Operand target = scalar(jump.value);
  if (!close()) return;
  if (definition_.addressTakenLabels.empty()) return builder_.unreachable();
  if (!dispatchPhi_) dispatchPhi_ = &builder_.phi(newBlock(), MirType::I64);
  builder_.jump(dispatchPhi_->block);
  dispatchPhi_->uses().back() = target;
}

void FunctionLowering::returnThroughCleanups(const JumpStmt& jump, Value value) {
  const Type* type = definition_.type->base;
  bool hasResult = !type->isVoid();
  if (hasResult && !pendingResult_.type) {
    pendingResult_ = temporary(type);
    // It outlasts the scope in which it is first needed.
    std::erase(unscopedSlots_, pendingResult_.address.slot());
  }
  if (hasResult && jump.value) store(pendingResult_, value);
  leaveScopes(jump.scope, nullptr, &definition_);
  builder_.location = definition_.body->end;
  if (isLive_) returnValue(hasResult ? load(pendingResult_) : Value());
}

void FunctionLowering::lowerReturn(const JumpStmt& jump) {
  if (jump.mustBeTailCall) {
    Value result = lowerCall(tailCallOf(jump), resultAddress_);
    Instruction* call = &builder_.last();
    while (call->opcode != Opcode::Call) call = call->previous;
    call->flags.set(InstructionFlag::MustTail);
    function_.hasTailCalls = true;
    return returnValue(resultAddress_ ? Value() : result);
  }
  if (jump.value && !jump.scope && returnsRecord(jump.value)) {
    lowerCall(jump.value->as<CallExpr>(), resultAddress_);
    return returnValue({});
  }
  Value value = jump.value ? evaluate(jump.value) : Value();
  const JumpScope* scope = jump.scope;
  while (scope && !scope->cleanup) scope = scope->outer;
  if (scope) return returnThroughCleanups(jump, value);
  // The epilogue frees the stack, unless there is no epilogue.
  if (jump.scope && function_.inlining == Inlining::Always) {
    if (jump.value) value = snapshot(value, jump.value->type);
    leaveScopes(jump.scope, nullptr);
  }
  builder_.location = jump.location;
  returnValue(value);
}

}  // namespace minicc::c
