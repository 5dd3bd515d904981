// The checks of -fsanitize=undefined and -ftrapv. Each is a branch to a cold call:
//
//     a + b    =>    sum = a + b, wrapping
//                    if it overflowed: __ubsan_handle_add_overflow(&{file, line, column, type}, a,
//                    b)
//
// The handlers are those of gcc's libubsan, so objects of both compilers can be linked together.
#include <bit>

#include "frontend/lower/function_lowering.h"
#include "mir/support/prefix_map.h"
#include "mir/support/text.h"

namespace minicc::c {

using enum ExprKind;

namespace {

// libubsan's numbers.
constexpr uint16_t kIntegerType = 0, kOtherType = 0xffff;
enum class Access : char { Load = 0, Store = 1, Member = 3 };

constexpr uint32_t kFieldSize = 8;

template <class Number>
std::string bytesOf(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

SymbolId describeType(UnitLowering& unit, const Type* type) {
  std::string bytes =
      concat(bytesOf(type->isInteger() ? kIntegerType : kOtherType),
             bytesOf<uint16_t>(
                 type->isInteger() ? std::countr_zero(type->bits()) << 1 | type->isSigned : 0),
             type);
  return unit.constant(bytes, bytes.size() + 1, alignof(uint16_t));
}

/// What a handler is told of its check. It is not constant: the handler marks it, to report once.
SymbolId describeCheck(UnitLowering& unit, Location location, const TypeList& types,
                       std::string_view details) {
  SourcePosition position = unit.diagnostics.sources().position(location);
  std::string file = mapPrefix(position.file, unit.language.prefixMaps);
  std::vector<Relocation> pointers = {{0, unit.constant(file, file.size() + 1, 1)}};
  std::string bytes =
      concat(bytesOf(uint64_t{0}), bytesOf(position.line), bytesOf(position.column));
  for (const Type* type : types) {
    pointers.push_back({bytes.size(), describeType(unit, type)});
    bytes.append(kFieldSize, '\0');
  }
  bytes += details;

  SymbolId id = unit.module.addUnique("check", SymbolKind::Data, minicc::Linkage::Private);
  Symbol& symbol = unit.module.symbol(id);
  symbol.isDefined = true;
  symbol.size = bytes.size();
  symbol.alignment = kFieldSize;
  symbol.bytes.assign(bytes.begin(), bytes.end());
  symbol.relocations = std::move(pointers);
  unit.module.noteUse(id);
  return id;
}

/// Programs allocate more than the type says for an array at the end of a structure.
bool hasKnownLength(const Expr* array) {
  if (!array->type->isComplete || (array->type->size == 0 && !array->type->isVariableLength()))
    return false;
  if (!array->is(MemberAccess)) return true;
  const Type* record = array->as<MemberExpr>().record->type;
  return !record->is(TypeKind::Union) &&
         array->as<MemberExpr>().member != &record->record->members.back();
}

}  // namespace

void FunctionLowering::guard(Test fails, const auto& complain) {
  if (!isLive_) return;
  BlockId failure = newBlock();
  BlockId end = newBlock();
  branchOn(fails, failure, end, Hint::False);
  continueAt(failure);
  if (isLive_) complain();
  continueAt(end);
}

void FunctionLowering::report(Checks check, std::string_view handler, const TypeList& described,
                              const std::vector<Argument>& values, std::string_view details) {
  const FunctionOptions& options = definition_.options;
  if (options.trapping & check) {
    if (close()) builder_.add(Opcode::Trap, MirType::None, {}, {});
    return;
  }
  const Type* word = types_.sizeType();
  std::vector<Argument> arguments = {
      {word, {Operand::ofSymbol(describeCheck(unit_, builder_.location, described, details))}}};
  for (auto [type, value] : values) {
    arguments.push_back(
        {word, type->isInt128() ? Value{pass(value, type)} : convert(value, type, word)});
  }
  bool stops = !(options.recovering & check) && check != kCheckUnreachable;
  callRuntime(concat("__ubsan_handle_", handler, stops ? "_abort" : ""), types_.voidType(),
              arguments);
  if (stops && close()) builder_.unreachable();
}

/// 1 if `result`, which has wrapped, is not that of the signed operation.
Operand FunctionLowering::overflows(ExprKind kind, const Type* type, Value a, Value b,
                                    Value result) {
  auto isNegative = [&](Value x) { return truthOf(compare(Less, type, x, zero(type))); };
  if (kind != Multiply) {
    // The result has lost a's sign, although b pulled in a's direction.
    Value other = compute(Xor, type, b, kind == Add ? result : a);
    return isNegative(compute(And, type, compute(Xor, type, a, result), other));
  }
  if (!type->isInt128()) {
    const Type* twice = types_.integer(2 * type->size, true);
    a = convert(a, type, twice);
    Value exact = compute(Multiply, twice, a, convert(b, type, twice));
    return truthOf(compare(NotEqual, twice, exact, convert(result, type, twice)));
  }
  // Wrapping moves a product by 2^128 at least, far more than a long double's rounding does.
  const Type* real = types_.basic(TypeKind::LongDouble);
  a = convert(a, type, real);
  Value estimate = compute(Multiply, real, a, convert(b, type, real));
  Value error = compute(Subtract, real, estimate, convert(result, type, real));
  return truthOf(compare(Greater, real, {computeF80(Opcode::F80Abs, error.first)},
                         realConstant(0x1p127L, real)));
}

Value FunctionLowering::computeChecked(ExprKind kind, const Type* type, Value a, Value b,
                                       const Type* rightType) {
  if (!type->isInteger()) return compute(kind, type, a, b);
  if (kind == ShiftLeft || kind == ShiftRight) checkShift(kind, type, a, b, rightType);
  if (kind == Divide || kind == Remainder) checkDivision(type, a, b);
  ExprKind operation = kind == Negate ? Subtract : kind;
  bool isSanitized = sanitized_ & kCheckOverflow;
  if ((operation != Add && operation != Subtract && operation != Multiply) || !type->isSigned ||
      definition_.options.wrapv || (!isSanitized && !definition_.options.trapv)) {
    return compute(operation, type, a, b);
  }
  Value result = compute(operation, types_.toUnsigned(type), a, b);
  guard(holds(overflows(operation, type, a, b, result)), [&] {
    if (!isSanitized) {
      callRuntime("abort", types_.voidType(), {});
      if (close()) builder_.unreachable();
    } else if (kind == Negate) {
      report(kCheckOverflow, "negate_overflow", {type}, {{type, b}});
    } else {
      report(kCheckOverflow,
             kind == Add        ? "add_overflow"
             : kind == Subtract ? "sub_overflow"
                                : "mul_overflow",
             {type}, {{type, a}, {type, b}});
    }
  });
  return result;
}

void FunctionLowering::checkShift(ExprKind kind, const Type* type, Value x, Value count,
                                  const Type* countType) {
  auto complainOf = [&](Checks check) {
    return [&, check] {
      report(check, "shift_out_of_bounds", {type, countType}, {{type, x}, {countType, count}});
    };
  };
  const Type* countBits = types_.toUnsigned(countType);
  Value highest = constant(type->bits() - 1, countBits);
  if (sanitized_ & kCheckShiftCount)
    guard(compare(Greater, countBits, count, highest), complainOf(kCheckShiftCount));
  if (!(sanitized_ & kCheckShiftBase) || kind != ShiftLeft || !type->isSigned ||
      definition_.options.wrapv || unit_.language.standard == Standard::C89) {
    return;
  }
  // No bit may reach the sign, or be there already.
  const Type* bits = types_.toUnsigned(type);
  Value room = compute(And, countBits, compute(Subtract, countBits, highest, count), highest);
  Operand losesBits = truthOf(isNonzero(bits, compute(ShiftRight, bits, x, room)));
  Operand isInRange = truthOf(compare(LessEqual, countBits, count, highest));
  guard(holds(fold(Opcode::And, losesBits, isInRange)), complainOf(kCheckShiftBase));
}

void FunctionLowering::checkDivision(const Type* type, Value a, Value b) {
  auto complainOf = [&](Checks check) {
    return [&, check] { report(check, "divrem_overflow", {type}, {{type, a}, {type, b}}); };
  };
  if (sanitized_ & kCheckDivision)
    guard(compare(Equal, type, b, zero(type)), complainOf(kCheckDivision));
  if (!(sanitized_ & kCheckOverflow) || !type->isSigned) return;
  Operand isLowest =
      truthOf(compare(Equal, type, a, constant(Int128{1} << (type->bits() - 1), type)));
  Operand negates = truthOf(compare(Equal, type, b, constant(-1, type)));
  guard(holds(fold(Opcode::And, isLowest, negates)), complainOf(kCheckOverflow));
}

/// `element` adds `offset` bytes to a pointer. One that is not accessed may be just past the end.
void FunctionLowering::checkBounds(const Expr* element, Operand offset, bool isAccessed) {
  const Expr* start = leftOf(element);
  if (element->isWritten || !start->is(AddressOf)) return;
  const Type* array = operandOf(start)->type;
  if (!array->isArray() || array->base != start->type->base || !hasKnownLength(operandOf(start)))
    return;
  auto sizeOf = [&](const Type* type) {
    if (!type->isVariableLength())
      return Operand::ofInteger(MirType::I64, static_cast<int64_t>(type->size));
    return load({addressOf(*type->sizeVariable), type->sizeVariable->type}).first;
  };
  builder_.location = element->location;
  guard({isAccessed ? Condition::UGe : Condition::UGt, offset, sizeOf(array)}, [&] {
    const Type* index = types_.longType();
    report(kCheckBounds, "out_of_bounds", {array, index},
           {{index, compute(Divide, index, {offset}, {sizeOf(array->base)})}});
  });
}

Place FunctionLowering::checkedPlaceOf(const Expr* dereference) {
  const Type* type = dereference->type;
  Access access = type->isRecord()           ? Access::Member
                  : dereference == assigned_ ? Access::Store
                                             : Access::Load;
  Place place = pointeeOf(operandOf(dereference), true);
  if (!type->isComplete || type->isArray() || place.address.isSlot() || place.address.isSymbol())
    return place;

  builder_.location = dereference->location;
  Operand pointer = emit().pointerTo(place.address);
  auto complainOf = [&](Checks check) {
    return [&, check] {
      std::string details = {static_cast<char>(std::countr_zero(place.alignment)),
                             static_cast<char>(access)};
      report(check, "type_mismatch_v1", {type}, {{types_.sizeType(), {pointer}}}, details);
    };
  };
  if (sanitized_ & kCheckNull)
    guard({Condition::Eq, pointer, Operand::ofInteger(MirType::I64, 0)}, complainOf(kCheckNull));
  if (sanitized_ & kCheckAlignment)
    guard(holds(fold(Opcode::And, pointer, int64_t{place.alignment} - 1)),
          complainOf(kCheckAlignment));
  return place;
}

}  // namespace minicc::c
