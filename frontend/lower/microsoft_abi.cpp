// The calling convention of 64-bit Windows, for the attribute `ms_abi`.
//
// Each argument is one word, or the address of a copy. The first four go in the registers of their
// positions, and the rest on the stack, above four words that are the callee's. That can be said as
// a System V signature with unused parameters, so the back end needs no second convention:
//
//     System V    rdi rsi rdx rcx r8  r9   xmm0 xmm1 xmm2 xmm3   stack: 4 words, then
//     position     -   -   1   0   2   3    0    1    2    3              -      4, 5, ...
//
// The frame layout saves the registers that only this convention preserves.
#include "frontend/lower/function_lowering.h"
#include "mir/support/text.h"

namespace minicc::c {

namespace {

constexpr size_t kInRegisters = 4;
constexpr size_t kIntegerPlaces[kInRegisters] = {3, 2, 4, 5};
constexpr size_t kFirstFloatPlace = 6, kFirstStackPlace = 14;
constexpr uint32_t kCopyAlignment = 16;

size_t placeOfWord(size_t position) {
  return position < kInRegisters ? kIntegerPlaces[position]
                                 : kFirstStackPlace + position - kInRegisters;
}

bool returnsInMemory(const Type* result) { return !result->isVoid() && !isWordSize(result->size); }

void requireMicrosoftType(const Type* type, Location location, bool isResult) {
  if (type->isVector() || type->isSoftFloat() || (isResult && type->isInt128()))
    throw CompileError{location, concat("'ms_abi' is not supported with the type ", type->plain)};
}

}  // namespace

const Signature& microsoftSignature(UnitLowering& unit, const Type* result, size_t argumentCount) {
  size_t words = std::max(argumentCount + returnsInMemory(result), kInRegisters);
  TypeList parameters(placeOfWord(words), unit.types.longType());
  std::fill_n(parameters.begin() + kFirstFloatPlace, kInRegisters, unit.types.doubleType());
  if (!result->isVoid() && !fitsRegister(result))
    result = unit.types.integer(returnsInMemory(result) ? sizeof(int64_t) : result->size, false);
  return unit.signatures.make(result, parameters, false);
}

Value FunctionLowering::lowerMicrosoftCall(const CallExpr& call, Operand destination) {
  const Type* result = call.type;
  requireMicrosoftType(result, call.location, true);
  const Global* function = addressedGlobal(call.callee);
  Operand callee = function
                       ? Operand::ofSymbol(unit_.calleeOf(*function, *definition_.function, {}))
                       : scalar(call.callee);
  const Signature& signature = microsoftSignature(unit_, result, call.arguments.size());
  std::vector<Operand> operands;
  for (const Parameter& parameter : signature.parameters)
    operands.push_back(Operand::ofBits(parameter.type, 0));

  bool isScalar = result->isVoid() || fitsRegister(result);
  Place returned = isScalar      ? Place()
                   : destination ? Place{destination, result, nullptr, 1, true}
                                 : temporary(result);
  size_t position = 0;
  if (returnsInMemory(result))
    operands[placeOfWord(position++)] = emit().pointerTo(returned.address);
  for (const Expr* argument : call.arguments) {
    const Type* type = argument->type->plain;
    requireMicrosoftType(type, argument->location, false);
    Value value = evaluate(argument);
    Operand word;
    if (isWordSize(type->size)) {
      word = reinterpret(value, type, types_.integer(type->size, false)).first;
      word = emit().resizeInteger(MirType::I64, word, type->isSigned);
    } else {
      Operand copy = newSlotFor(type, std::max(type->alignment, kCopyAlignment));
      store({copy, type, nullptr, type->alignment, true}, value);
      word = emit().pointerTo(copy);
    }
    // A variadic function looks for a floating-point number in the general register.
    if (type->isFloating() && fitsRegister(type) && position < kInRegisters)
      operands[kFirstFloatPlace + position] = emit().convert(Opcode::Bitcast, MirType::F64, word);
    operands[placeOfWord(position++)] = word;
  }

  builder_.location = call.location;
  size_t first = arguments_.size();
  arguments_.emplace_back();
  arguments_.insert(arguments_.end(), operands.begin(), operands.end());
  Value value = emitCall(signature, callee, first, result);
  if (function && function->attributes.has(Attributes::kNoReturn) && close())
    builder_.unreachable();
  if (isScalar) return value;
  if (!returnsInMemory(result)) emit().store(value.first, returned.address);
  return load(returned);
}

void FunctionLowering::receiveMicrosoftParameters() {
  function_.flags.set({FunctionFlag::KeepsCalls, FunctionFlag::PreservesWindowsRegisters});
  const Type* result = definition_.type->base->plain;
  requireMicrosoftType(result, function_.location, true);
  const Operand* received = function_.parameters().firstOperand;
  size_t position = 0;
  if (returnsInMemory(result)) {
    resultAddress_ = received[placeOfWord(position++)].at();
  } else if (!result->isVoid() && !fitsRegister(result)) {
    resultAddress_ = temporary(result).address;
  }
  for (size_t i = 0; i < definition_.parameters.size(); ++i, ++position) {
    const Local& parameter = *definition_.parameters[i];
    const Type* type = parameter.type->plain;
    const Type* passed = definition_.type->parameters[i]->plain;
    requireMicrosoftType(passed, parameter.location, false);
    Operand word = received[placeOfWord(position)];
    if (passed->isFloating() && fitsRegister(passed) && position < kInRegisters)
      word = emit().convert(Opcode::Bitcast, MirType::I64, received[kFirstFloatPlace + position]);
    Value value =
        isWordSize(passed->size)
            ? reinterpret({emit().resizeInteger(integerOfSize(passed->size), word, false)},
                          types_.integer(passed->size, false), passed)
            : load({word.at(), passed, nullptr, 1, true});
    if (passed->isArithmetic()) value = convert(value, passed, type);
    store({addressOf(parameter), type, nullptr, type->alignment}, value);
    declareVariable(parameter, true);
  }
}

/// For a result that is not a scalar, once it is at `resultAddress_`.
void FunctionLowering::returnMicrosoftValue() {
  const Type* result = definition_.type->base;
  Operand word = returnsInMemory(result) ? emit().pointerTo(resultAddress_)
                                         : emit().load(integerOfSize(result->size), resultAddress_);
  if (close()) builder_.returnValues({&word, 1});
}

}  // namespace minicc::c
