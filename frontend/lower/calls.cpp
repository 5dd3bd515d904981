// Calls, and the primitives that built-in functions come down to.
#include <algorithm>

#include "frontend/lower/function_lowering.h"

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

const Signature& FunctionLowering::signatureOf(const CallExpr& call) {
  const Type* type = call.callee->type->base;
  if (type->hasPrototype && call.arguments.size() == type->parameters.size()) {
    return unit_.signatures.of(type);
  }
  // Without a prototype the callee may be variadic, unless its definition is in sight.
  const Global* function = addressedGlobal(call.callee);
  bool isVariadic = type->hasPrototype || !function || !function->oldStyleType;
  std::vector<const Type*> passed;
  passed.reserve(call.arguments.size());
  for (const Expr* argument : call.arguments) passed.push_back(argument->type->plain);
  return unit_.signatures.make(call.type, passed, isVariadic);
}

Value FunctionLowering::lowerCall(const CallExpr& call, Operand destination) {
  const Global* function = addressedGlobal(call.callee);
  Operand callee = function ? Operand::ofSymbol(unit_.calleeOf(*function, *definition_.function))
                            : scalar(call.callee);
  size_t first = arguments_.size();
  arguments_.push_back(destination);
  for (const Expr* argument : call.arguments) {
    Operand operand = pass(evaluate(argument), argument->type);
    arguments_.push_back(operand);
  }
  builder_.location = call.location;
  const Signature& signature = signatureOf(call);
  if (!function && call.callee->type->base->isUntracked && unit_.module.tracksBranches) {
    size_t site = function_.callSites.size();
    Value result = emitCall(signature, callee, first, call.type);
    function_.callSites[site].isUntracked = true;
    return result;
  }
  if (!function || function->attributes.flags == 0)
    return emitCall(signature, callee, first, call.type);

  const Attributes& attributes = function->attributes;
  if (attributes.has(Attributes::kReturnsTwice))
    function_.flags.set(FunctionFlag::CallsReturnsTwice);
  if (attributes.has(Attributes::kCold)) markCold();
  Value result = emitCall(signature, callee, first, call.type, effectsOf(attributes, signature));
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
    case Builtin::VaArg: return lowerVaArg(call);
    case Builtin::Memcpy:
    case Builtin::Memset: return lowerMemoryBuiltin(call);
    case Builtin::FrameAddress:
    case Builtin::ReturnAddress: return lowerFrameBuiltin(call);
    case Builtin::VaArgPack:
      throw CompileError{call.location, "'__builtin_va_arg_pack' is not supported"};
    case Builtin::Unreachable:
    case Builtin::Trap:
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
    case Builtin::Alloca: return {emit().compute(Opcode::Alloca, MirType::None, MirType::I64, {x})};
    case Builtin::VaStart: emit().add(Opcode::VaStart, MirType::None, {}, {x.at()}); return {};
    default:
      if (x.isAddress()) return {computeF80(Opcode::F80Abs, x)};
      return {emit().unary(opcodeOf(call.builtin), x)};
  }
}

}  // namespace minicc::c
