// Calls, and the primitives that built-in functions come down to.
#include <algorithm>

#include "frontend/lower/function_lowering.h"
#include "mir/support/text.h"

namespace minicc::c {
namespace {

/// What the attributes promise, as far as it stays true once aggregates are passed by address.
Flags<InstructionFlag> effectsOf(const Attributes& attributes, const Signature& signature) {
  if (!attributes.has(Attributes::kPure | Attributes::kConstFunction) ||
      signature.results.empty() || signature.returnsAggregate() ||
      attributes.has(Attributes::kNoReturn | Attributes::kReturnsTwice)) {
    return {};
  }
  bool passesMemory = std::any_of(signature.parameters.begin(), signature.parameters.end(),
                                  [](const Parameter& each) { return each.aggregate; });
  if (passesMemory) return {};
  return attributes.has(Attributes::kConstFunction) ? InstructionFlag::Pure
                                                    : InstructionFlag::ReadOnly;
}

/// Whether `__builtin_va_arg_pack()` stands for the last of its variable arguments.
bool forwardsArguments(const CallExpr& call) {
  if (call.arguments.size() <= call.callee->type->base->parameters.size()) return false;
  const Expr* last = call.arguments.back();
  return last->is(ExprKind::Primitive) && last->as<BuiltinExpr>().builtin == Builtin::VaArgPack;
}

Opcode opcodeOf(Builtin builtin) {
  switch (builtin) {
    case Builtin::Clz: return Opcode::LeadingZeros;
    case Builtin::Ctz: return Opcode::TrailingZeros;
    case Builtin::Popcount: return Opcode::PopCount;
    case Builtin::ByteSwap: return Opcode::ByteSwap;
    case Builtin::Fabs: return Opcode::FAbs;
    default: return Opcode::FSqrt;
  }
}

}  // namespace

Operand FunctionLowering::pass(Value value, const Type* type) {
  if (fitsRegister(type)) return value.first;
  Operand address = inMemory(value, type);
  return emit().pointerTo(address);
}

Value FunctionLowering::emitCall(const Signature& signature, Operand callee, size_t firstArgument,
                                 const Type* result, Flags<InstructionFlag> flags) {
  Place returned;
  if (signature.returnsAggregate()) {
    Operand& destination = arguments_[firstArgument];
    returned = destination ? Place{destination, result, nullptr, 1, true} : temporary(result);
    destination = emit().pointerTo(returned.address);
  }
  auto operands = std::span(arguments_).subspan(firstArgument + !signature.returnsAggregate());
  Instruction& call = emit().call(signature, callee, operands);
  call.flags = flags;
  function_.callSites[call.detail].cleanup = cleanup_;
  arguments_.resize(firstArgument);
  if (signature.returnsAggregate()) return load(returned);
  return call.defCount != 0 ? Value{call.result()} : Value();
}

TypeList FunctionLowering::typesPassedBy(const CallExpr& call) const {
  TypeList passed;
  passed.reserve(call.arguments.size());
  for (const Expr* argument : call.arguments) passed.push_back(argument->type->plain);
  if (!forwardsArguments(call)) return passed;
  passed.pop_back();
  passed.insert(passed.end(), forwarded_->begin(), forwarded_->end());
  return passed;
}

/// `passed` may be empty if the call passes just what a prototype lists.
const Signature& FunctionLowering::signatureOf(const CallExpr& call, const TypeList& passed) {
  const Type* type = call.callee->type->base;
  const Global* function = addressedGlobal(call.callee);
  Features features =
      function ? unit_.featuresOf(*function).value_or(function_.features()) : function_.features();
  if (features.has(Feature::Avx) && !function_.features().has(Feature::Avx) &&
      unit_.signatures.needsAvx(type)) {
    throw CompileError{call.location,
                       concat("the call of ", function->name,
                              " passes a vector of 32 bytes in a register, which needs avx")};
  }
  if (type->hasPrototype && passed.size() <= type->parameters.size()) {
    return unit_.signatures.of(type, features);
  }
  // Without a prototype the callee may be variadic, unless its definition is in sight.
  bool isVariadic = type->hasPrototype || !function || !function->oldStyleType;
  return unit_.signatures.make(call.type, passed, isVariadic, features,
                               type->hasPrototype ? type->parameters.size() : passed.size());
}

const Signature& FunctionLowering::withDiagnostic(const Signature& signature, const Global& callee,
                                                  bool isEndless) {
  const Attributes& attributes = callee.attributes;
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the module owns all signatures
  if (!attributes.diagnostic && !isEndless) return signature;
  Signature marked = signature;
  marked.isError = isEndless || attributes.isDiagnosticError;
  std::string text =
      isEndless
          ? concat("the always_inline function ", callee.name, " cannot be inlined into itself")
          : concat("call of ", callee.name, ", which is declared with the attribute '",
                   marked.isError ? "error" : "warning", "': ", attributes.diagnostic->name());
  marked.diagnostic = text;
  return unit_.module.keep(marked);
}

/// `arguments` count from 1. There is no size if the attribute names something else than integers.
Operand FunctionLowering::allocationSize(const Attributes& callee,
                                         std::span<const Operand> arguments) {
  Operand size = Operand::ofInteger(MirType::I64, 1);
  for (uint8_t position : callee.allocationSize) {
    if (position == 0) continue;
    if (position >= arguments.size() || !isInteger(arguments[position].type)) return {};
    size = fold(Opcode::Mul, size, emit().resizeInteger(MirType::I64, arguments[position], false));
  }
  return size;
}

Operand FunctionLowering::ask(Opcode question, MirType result, Builder::Operands uses) {
  function_.flags.set(FunctionFlag::Unsettled);
  return emit().compute(question, uses.begin()->type, result, uses);
}

void FunctionLowering::requireForwarded(Location location) const {
  if (forwarded_) return;
  throw CompileError{location, concat(definition_.function->name,
                                      " uses '__builtin_va_arg_pack', so it can only be called "
                                      "directly, after its definition")};
}

Value FunctionLowering::lowerCall(const CallExpr& call, Operand destination) {
  if (call.callee->type->base->isMicrosoftAbi) return lowerMicrosoftCall(call, destination);
  const Global* function = addressedGlobal(call.callee);
  Operand callee = function ? Operand() : scalar(call.callee);
  size_t first = arguments_.size();
  arguments_.push_back(destination);
  bool forwards = forwardsArguments(call);
  for (const Expr* argument : call.arguments.first(call.arguments.size() - forwards)) {
    Operand operand = pass(evaluate(argument), argument->type);
    arguments_.push_back(operand);
  }
  builder_.location = call.location;
  if (forwards) {
    requireForwarded(call.location);
    for (const Operand& parameter : function_.parameters().defs().last(forwarded_->size()))
      arguments_.push_back(parameter);
  }
  const Type* type = call.callee->type->base;
  bool isAsDeclared = type->hasPrototype && !type->isVariadic;
  TypeList passed = isAsDeclared ? TypeList() : typesPassedBy(call);
  const Signature& signature = signatureOf(call, passed);
  if (!function) {
    size_t site = function_.callSites.size();
    Value result = emitCall(signature, callee, first, call.type);
    function_.callSites[site].isUntracked =
        type->marks.has(Mark::Untracked) && unit_.module.tracksBranches;
    if (type->marks.has(Mark::NoReturn)) presumedEnds_.push_back(builder_.block());
    return result;
  }

  callee = Operand::ofSymbol(unit_.calleeOf(*function, *definition_.function, passed));
  const Attributes& attributes = function->attributes;
  Operand size = attributes.allocationSize[0] && unit_.asksObjectSizes()
                     ? allocationSize(attributes, std::span(arguments_).subspan(first))
                     : Operand();
  if (attributes.has(Attributes::kReturnsTwice))
    function_.flags.set(FunctionFlag::CallsReturnsTwice);
  if (attributes.has(Attributes::kCold)) markCold();
  bool isEndless = callee.symbol() == function_.symbol && function_.inlining == Inlining::Always;
  size_t site = function_.callSites.size();
  Value result = emitCall(withDiagnostic(signature, *function, isEndless), callee, first, call.type,
                          effectsOf(attributes, signature));
  // With no -O, every variable keeps its last value, even if a signal's handler calls longjmp.
  if (attributes.has(Attributes::kReturnsTwice) && !definition_.callsReturnsTwice &&
      definition_.options.level >= Level::O1) {
    function_.callSites[site].returnsTwice = true;
  }
  if (size && call.type->isPointer()) {
    result.first = ask(Opcode::ObjectWithin, MirType::I64,
                       {result.first, size, Operand::ofInteger(MirType::I32, 0)});
  }
  if (attributes.has(Attributes::kNoReturn) && close()) builder_.unreachable();
  return result;
}

/// Tells the one branch that leads to the current block, if there is one, not to expect that.
void FunctionLowering::markCold() {
  const Block& block = function_.block(emit().block());
  if (block.predecessors.size() != 1) return;
  Edge edge = block.predecessors[0];
  Instruction& branch = function_.block(edge.block).terminator();
  if (branch.opcode != Opcode::Branch || !branch.flags.empty()) return;
  branch.flags.set(edge.index == 0 ? InstructionFlag::Unlikely : InstructionFlag::Likely);
}

Value FunctionLowering::callRuntime(std::string_view name, const Type* result,
                                    const std::vector<Argument>& arguments) {
  size_t first = arguments_.size();
  arguments_.emplace_back();
  std::vector<const Type*> passed;
  for (const Argument& argument : arguments) {
    arguments_.push_back(pass(argument.value, argument.type));
    passed.push_back(argument.type->plain);
  }
  return emitCall(unit_.signatures.make(result, passed, false),
                  Operand::ofSymbol(unit_.runtimeFunction(name)), first, result);
}

Value FunctionLowering::lowerVaArg(const BuiltinExpr& call) {
  Operand list = scalar(call.arguments[0]);
  const Signature& signature = unit_.signatures.make(call.type, {}, false);
  if (fitsRegister(call.type)) {
    Operand value = emit().compute(Opcode::VaArg, MirType::None, registerTypeOf(call.type), {list});
    function_.setSignature(builder_.last(), signature);
    return {value};
  }
  Place fetched = temporary(call.type);
  function_.setSignature(
      emit().add(Opcode::VaArg, MirType::None, {}, {list, fetched.address.plain()}), signature);
  return load(fetched);
}

Value FunctionLowering::lowerMemoryBuiltin(const BuiltinExpr& call) {
  Operand to = pointeeOf(call.arguments[0]).address;
  uint64_t size = integerOf(call.arguments[2]);
  if (call.builtin == Builtin::Memset) {
    Operand byte = scalar(call.arguments[1]);
    byte = emit().resizeInteger(MirType::I8, byte, false);
    builder_.location = call.location;
    if (size != 0) emit().setMemory(to, byte, size);
  } else {
    Operand from = pointeeOf(call.arguments[1]).address;
    builder_.location = call.location;
    if (isWordSize(size)) {
      emit().store(emit().load(integerOfSize(size), from), to);
    } else if (size != 0) {
      emit().copyMemory(to, from, size);
    }
  }
  return {emit().pointerTo(to)};
}

/// A frame starts with the address of its caller's frame, and then the address to return to.
Value FunctionLowering::lowerFrameBuiltin(const BuiltinExpr& call) {
  Operand frame = emit().compute(Opcode::FrameAddress, MirType::None, MirType::I64, {});
  for (Int128 level = integerOf(call.arguments[0]); level > 0; --level) {
    frame = emit().load(MirType::I64, frame);
  }
  if (call.builtin == Builtin::FrameAddress) return {frame};
  return {emit().load(MirType::I64, frame.at(sizeOf(MirType::I64)))};
}

Value FunctionLowering::lowerBuiltin(const BuiltinExpr& call) {
  builder_.location = call.location;
  if (call.builtin >= kFirstAtomicBuiltin) return lowerAtomicBuiltin(call);
  switch (call.builtin) {
    case Builtin::Intrinsic: return lowerIntrinsic(call);
    case Builtin::Shuffle:
    case Builtin::ShuffleVector: return lowerShuffle(call);
    case Builtin::VaArg: return lowerVaArg(call);
    case Builtin::Memcpy:
    case Builtin::Memset: return lowerMemoryBuiltin(call);
    case Builtin::FrameAddress:
    case Builtin::ReturnAddress: return lowerFrameBuiltin(call);
    case Builtin::VaArgPack:
      throw CompileError{call.location,
                         "'__builtin_va_arg_pack' must be the last variable argument of a call"};
    case Builtin::VaArgPackLength:
      requireForwarded(call.location);
      return constant(forwarded_->size(), call.type);
    case Builtin::Unreachable:
    case Builtin::Trap:
      if (call.builtin == Builtin::Unreachable && (sanitized_ & kCheckUnreachable))
        report(kCheckUnreachable, "builtin_unreachable", {}, {});
      if (close()) {
        builder_.add(call.builtin == Builtin::Trap ? Opcode::Trap : Opcode::Unreachable,
                     MirType::None, {}, {});
      }
      return {};
    default: break;
  }
  Operand x = scalar(call.arguments[0]);
  builder_.location = call.location;
  switch (call.builtin) {
    case Builtin::Expect: return {x};
    case Builtin::ConstantP: return {ask(Opcode::IsConstant, MirType::I32, {x})};
    case Builtin::ObjectSize:
      return {ask(Opcode::ObjectSize, x.type, {x, scalar(call.arguments[1])})};
    case Builtin::ObjectWithin:
      return {ask(Opcode::ObjectWithin, x.type,
                  {x, scalar(call.arguments[1]), scalar(call.arguments[2])})};
    case Builtin::Alloca: return {emit().compute(Opcode::Alloca, MirType::None, MirType::I64, {x})};
    case Builtin::VaStart: emit().add(Opcode::VaStart, MirType::None, {}, {x.at()}); return {};
    default:
      if (x.isAddress()) return {computeF80(Opcode::F80Abs, x)};
      return {emit().unary(opcodeOf(call.builtin), x)};
  }
}

}  // namespace minicc::c
