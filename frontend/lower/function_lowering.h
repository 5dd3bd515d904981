// Lowers the tree of one function to generic MIR, in one walk.
//
// Every variable gets a stack slot, and build-ssa later promotes those that it can. An expression
// gives a Value; an lvalue gives a Place; a condition is never computed as a number if it can be a
// branch. Statements that nothing reaches are skipped.
#pragma once

#include <map>
#include <vector>

#include "frontend/lower/unit_lowering.h"
#include "mir/ir/builder.h"

namespace minicc::c {

/// `forwarded` are the types of the variable arguments of a function that forwards them. They
/// become parameters of this copy of it.
std::unique_ptr<Function> lowerFunction(UnitLowering& unit, const FunctionDefinition& definition,
                                        SymbolId symbol, const TypeList* forwarded);

/// Of a function with the attribute `ms_abi`, or of a call of one.
const Signature& microsoftSignature(UnitLowering& unit, const Type* result, size_t argumentCount);

/// | C type                        | first              | second               |
/// |-------------------------------|--------------------|----------------------|
/// | fits a register               | the value          |                      |
/// | long double, struct, union    | an Address of it   |                      |
/// | __int128                      | the low half       | the high half        |
/// | _Complex                      | the real part      | the imaginary part   |
/// | a vector                      | see vectors.cpp    |                      |
struct Value {
  Operand first = {};
  Operand second = {};
};

struct Place {
  Operand address = {};
  const Type* type = nullptr;
  const Member* bitField = nullptr;
  uint32_t alignment = 1;
  /// It is reached through a union or a cast of an address, so its type says nothing of aliasing.
  bool isPunned = false;
  /// Non-zero for a member of a structure, or an element of one. It stands for the member's offset.
  uint8_t aliasPart = 0;
};

/// `a condition b`, not yet used for a branch or a number.
struct Test {
  Condition condition;
  Operand a;
  Operand b;
};

Condition conditionOf(ExprKind comparison, const Type* type);

class FunctionLowering {
 public:
  FunctionLowering(UnitLowering& unit, const FunctionDefinition& definition, Function& function);
  void lowerBody(const TypeList* forwarded);

 private:
  /// What the program expects of a condition.
  enum class Hint : int8_t { False = -1, None = 0, True = 1 };

  struct Argument {
    const Type* type;
    Value value;
  };

  // function_lowering.cpp: blocks, variables, and the function as a whole.

  /// Code that follows a jump goes to a block of its own, which nothing reaches.
  Builder& emit() {
    if (!isOpen_) [[unlikely]] {
      openDeadBlock();
    }
    return builder_;
  }
  BlockId newBlock() { return function_.newBlock(); }
  void openDeadBlock();
  void open(BlockId block);
  /// Falls into `block` and goes on there, if anything reaches it.
  void continueAt(BlockId block);
  /// Ends the current block. Returns true if the caller is to add its terminator.
  bool close();
  void jumpTo(BlockId target) {
    if (close()) builder_.jump(target);
  }
  void branchOn(Test test, BlockId ifTrue, BlockId ifFalse, Hint hint = Hint::None);
  Operand newSlot(uint64_t size, uint32_t alignment);
  Operand newSlotFor(const Type* type, uint32_t alignment);
  /// Gives a scope to the slots from `first` on, unless an inner scope has them.
  void closeScope(uint32_t first);
  Place temporary(const Type* type);
  Operand addressOf(const Local& local);
  void declareVariable(const Local& local, bool isParameter);
  void receiveParameters();
  Operand withPromisedSize(size_t index, Operand pointer, const Operand* received);
  void returnValue(Value value);
  void finishBody();
  bool reachesEnd() const;

  // statements.cpp
  void checkSize() const;
  void lower(const Stmt* statement);
  void lowerBlock(const BlockStmt& block);
  void lowerDeclaration(const DeclarationStmt& declaration);
  void allocateArray(const Local& array, const JumpScope& scope);
  void initialize(const Place& object, const Initializer& initializer);
  void lowerIf(const IfStmt* statement);
  void lowerLoop(const LoopStmt& loop);
  enum class Rereads : uint8_t { Nothing, Statics, Memory };
  void branchAnew(Rereads rereads, const Expr* condition, BlockId ifTrue, BlockId ifFalse);
  void lowerSwitch(const SwitchStmt& statement);
  void dispatch(const SwitchStmt& statement, Value value);
  BlockId blockOf(const Label& label);
  void placeLabel(const Label& label);
  void placeIfUsed(const Label& label);
  void enterCleanup(const Local& variable);
  void runCleanup(const Expr* call);
  void leaveScopes(const JumpScope* from, const JumpScope* to, const void* destination = nullptr);
  void lowerComputedGoto(const JumpStmt& jump);
  void returnThroughCleanups(const JumpStmt& jump, Value value);
  void lowerReturn(const JumpStmt& jump);
  Value lowerStatements(const StatementsExpr& expr);

  // places.cpp
  Place placeOf(const Expr* expr);
  Place pointeeOf(const Expr* pointer, bool isAccessed = false);
  Place placeOfGlobal(const Global& global, const Type* type);
  static Place partOf(const Place& whole, const Type* type, uint64_t offset);
  Place halfOf(const Place& pair, unsigned index);
  MemoryAccess accessTo(const Place& place) const;
  Value load(const Place& place);
  void store(const Place& place, Value value);
  /// Stores, and returns what the place then holds.
  Value assign(const Place& place, Value value);
  /// A Value that later stores cannot change.
  Value snapshot(Value value, const Type* type);
  Operand inMemory(Value value, const Type* type);
  Value loadBitField(const Place& place);
  void storeBitField(const Place& place, Value value);
  Value narrowToBitField(Value value, const Type* type, unsigned width);

  // expressions.cpp
  Value evaluate(const Expr* expr);
  Operand scalar(const Expr* expr) { return evaluate(expr).first; }
  void discard(const Expr* expr);
  static Value constant(Int128 number, const Type* type);
  Value realConstant(long double number, const Type* type);
  Value lowerLoad(const Expr* expr);
  Value lowerAddress(const Expr* expr);
  Value lowerBinary(const BinaryExpr& expr);
  Value lowerUnary(const UnaryExpr& expr);
  Value lowerAssign(const BinaryExpr& expr, bool isUsed);
  Value lowerUpdate(const UpdateExpr& update, bool isUsed);
  Value updated(const UpdateExpr& update, Value old, Value operand);
  Value lowerConditional(const ConditionalExpr& expr, bool isUsed);
  Operand merge(MirType type, std::span<const Operand> incoming);
  Operand lowerLogical(const Expr* expr);
  void branch(const Expr* condition, BlockId ifTrue, BlockId ifFalse, Hint hint = Hint::None);
  Test testOf(const Expr* condition);

  // arithmetic.cpp: operations on Values of any type.
  Value compute(ExprKind kind, const Type* type, Value a, Value b);
  Operand computeInteger(ExprKind kind, const Type* type, Operand a, Operand b);
  bool cannotWrap(const Type* type) const {
    return type->isSigned && signedOverflowIsUndefined_ && type->kind >= TypeKind::Int;
  }
  /// Like Builder::binary, but adds nothing for constants and identities.
  Operand fold(Opcode opcode, Operand a, Operand b);
  Operand fold(Opcode opcode, Operand a, int64_t b) {
    return fold(opcode, a, Operand::ofInteger(a.type, b));
  }
  Value negate(const Type* type, Value x);
  Operand computeF80(Opcode opcode, Operand a, Operand b = {});
  Test compare(ExprKind kind, const Type* type, Value a, Value b);
  Test isNonzero(const Type* type, Value x);
  Value zero(const Type* type);
  Operand truthOf(Test test) { return emit().compare(test.condition, test.a, test.b); }
  static Test holds(Operand truth) {
    return {Condition::Ne, truth, Operand::ofInteger(truth.type, 0)};
  }
  Value convert(Value x, const Type* from, const Type* to);
  Operand toLongDouble(Operand x, const Type* from);
  Operand fromLongDouble(Operand x, const Type* to);
  Value reinterpret(Value x, const Type* from, const Type* to);

  // pairs.cpp: __int128 and _Complex.
  Value computeWide(ExprKind kind, const Type* type, Value a, Value b);
  Value multiplyWide(Value a, Value b);
  Value shiftWide(ExprKind kind, bool isSigned, Value x, Operand count);
  Test compareWide(Condition condition, Value a, Value b);
  Value convertWide(Value x, const Type* from, const Type* to);
  /// An operand without a `second` is real.
  Value computeComplex(ExprKind kind, const Type* type, Value x, Value y);
  Value callComplex(std::string_view operation, const Type* type, Value a, Value b);

  // vectors.cpp
  /// None if it stays in memory.
  MirType registerOfVector(const Type* type) const;
  bool hasVectorOpcodes(const Type* type) const;
  Value loadVector(const Place& place);
  void storeVector(const Place& place, Operand vector);
  template <class Compute>
  Value byRegisters(const Type* type, Compute compute);
  template <class Compute>
  Value byLanes(const Type* type, Compute compute);
  Value laneAt(Operand memory, const Type* element, uint64_t lane);
  Value computeVector(ExprKind kind, const Type* type, Value a, Value b);
  Value splatVector(const Type* type, Value scalar);
  Value invertVector(ExprKind kind, const Type* type, Value x);
  Value convertVector(Value x, const Type* from, const Type* to);
  Operand convertRegister(Operand x, const Type* from, const Type* to);
  Operand buildFromInitializer(const Type* type, const Initializer& initializer);
  Value lowerShuffle(const BuiltinExpr& call);

  // intrinsics.cpp
  Value lowerIntrinsic(const BuiltinExpr& call);

  // soft_floats.cpp
  Value evaluateAsFloat(const Expr* half);
  Value computeSoft(ExprKind kind, const Type* type, Value a, Value b);
  Value negateSoft(const Type* type, Value x);
  Test compareSoft(ExprKind kind, const Type* type, Value a, Value b);
  Value convertSoft(Value x, const Type* from, const Type* to);

  // sanitizer.cpp
  /// Like compute(). For Negate, `a` is zero.
  Value computeChecked(ExprKind kind, const Type* type, Value a, Value b, const Type* rightType);
  Operand overflows(ExprKind kind, const Type* type, Value a, Value b, Value result);
  void checkShift(ExprKind kind, const Type* type, Value x, Value count, const Type* countType);
  void checkDivision(const Type* type, Value a, Value b);
  void checkBounds(const Expr* element, Operand offset, bool isAccessed);
  Place checkedPlaceOf(const Expr* dereference);
  /// Makes the code of `complain` run, out of the way, if `fails` holds.
  void guard(Test fails, const auto& complain);
  void report(Checks check, std::string_view handler, const TypeList& described,
              const std::vector<Argument>& values, std::string_view details = {});

  // microsoft_abi.cpp
  Value lowerMicrosoftCall(const CallExpr& call, Operand destination);
  void receiveMicrosoftParameters();
  void returnMicrosoftValue();

  // calls.cpp
  /// A result in memory goes to `destination`, if there is one.
  Value lowerCall(const CallExpr& call, Operand destination = {});
  TypeList typesPassedBy(const CallExpr& call) const;
  const Signature& signatureOf(const CallExpr& call, const TypeList& passed);
  const Signature& withDiagnostic(const Signature& signature, const Global& callee, bool isEndless);
  Operand allocationSize(const Attributes& callee, std::span<const Operand> arguments);
  Operand ask(Opcode question, MirType result, Builder::Operands uses);
  void requireForwarded(Location location) const;
  Value callRuntime(std::string_view name, const Type* result,
                    const std::vector<Argument>& arguments);
  Operand pass(Value value, const Type* type);
  /// From `firstArgument` on, `arguments_` has the result's destination or none, then the
  /// arguments.
  Value emitCall(const Signature& signature, Operand callee, size_t firstArgument,
                 const Type* result, Flags<InstructionFlag> flags = {});
  void markCold();
  Value lowerBuiltin(const BuiltinExpr& call);
  Value lowerVaArg(const BuiltinExpr& call);
  Value lowerMemoryBuiltin(const BuiltinExpr& call);
  Value lowerFrameBuiltin(const BuiltinExpr& call);

  // atomics.cpp
  Value lowerAtomicBuiltin(const BuiltinExpr& call);
  Ordering orderingOf(const Expr* order);
  Operand toWord(Value value, const Type* type);
  Value fromWord(Operand word, const Type* type);
  Operand loadWord(const Place& place, Ordering ordering);
  void storeWord(const Place& place, Operand word, Ordering ordering);
  Operand modifyWord(Opcode opcode, const Place& place, std::initializer_list<Operand> uses);
  Operand exchangeWord(const Place& place, Operand word);
  /// Returns whether it succeeded, and replaces `expected` by what it found.
  Test compareExchangeWord(const Place& place, Operand& expected, Operand desired);
  bool canSwapPair(const Place& place) const;
  Test compareExchangePair(const Place& place, Operand expected, Operand desired);
  Value callAtomicLibrary(std::string_view name, const Place& place,
                          std::initializer_list<Operand> words);
  Value lowerCompareExchange(const BuiltinExpr& call, const Place& place);
  Value updateAtomically(const UpdateExpr& update, const Place& place, Value operand);

  // inline_asm.cpp
  friend class AsmLowering;
  void lowerAsm(const AsmStmt& statement);
  void checkAsmRegister(const Local& local) const;

  UnitLowering& unit_;
  TypeTable& types_;
  const FunctionDefinition& definition_;
  Function& function_;
  Builder builder_;
  bool isOpen_ = true;  ///< the builder's block has no terminator yet
  bool isLive_ = true;  ///< it is open, and something may reach it
  bool signedOverflowIsUndefined_;
  bool hasStrictAliasing_;
  Rereads rereads_ = Rereads::Nothing;
  bool isInLoop_ = false;
  Checks sanitized_ = definition_.options.sanitized;
  bool checksArithmetic_ = sanitized_ != 0 || definition_.options.trapv;
  const Expr* assigned_ = nullptr;  ///< the target of the latest assignment, for a report's wording
  std::vector<Operand> locals_;     ///< addresses, by Local::index
  std::vector<BlockId> labels_;     ///< by Label::index
  std::vector<SlotId> unscopedSlots_;  ///< those that are large enough to want a scope
  std::vector<SlotId> visibleSlots_;   ///< those of the variables that a debugger sees now
  const TypeList* forwarded_ = nullptr;
  Operand resultAddress_;
  Place pendingResult_;  ///< waits while cleanups run
  /// For a scope and a destination, the code that runs the cleanups from the one to the other.
  std::map<std::pair<const JumpScope*, const void*>, BlockId> exits_;
  SlotId cleanup_;                        ///< the innermost that an unwinder must run
  Instruction* dispatchPhi_ = nullptr;    ///< the target of every computed goto
  std::vector<BlockId> presumedEnds_;     ///< those that call through a `noreturn` pointer
  std::vector<BlockId> coveredSwitches_;  ///< those with a case for each enumerator
  std::vector<Operand> arguments_;        ///< a stack, since calls nest
};

}  // namespace minicc::c
