// minicc runs on the machine that it compiles for, so the host's floating-point formats and byte
// order are the target's.
#include "frontend/ast/constant.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>

namespace minicc::c {
namespace {

static_assert(std::endian::native == std::endian::little);
static_assert(std::numeric_limits<long double>::digits == 64);
constexpr size_t kLongDoubleValueBytes = 10;
constexpr uint64_t kAddressSize = 8;

// The format of _Float16.
constexpr int kHalfFractionBits = 10, kHalfLowestExponent = -14;
constexpr uint16_t kHalfSign = 0x8000, kHalfInfinity = 0x7c00, kHalfQuietBit = 0x200;

uint16_t encodeHalf(long double value) {
  uint16_t sign = std::signbit(value) ? kHalfSign : 0;
  if (!std::isfinite(value)) return sign | kHalfInfinity | (std::isnan(value) ? kHalfQuietBit : 0);
  int exponent = std::max(std::ilogb(value), kHalfLowestExponent);
  // The leading bit adds one to the exponent's field, and so does a carry from rounding.
  auto bits =
      static_cast<int>(std::nearbyint(std::ldexp(std::fabs(value), kHalfFractionBits - exponent)));
  bits += (exponent - kHalfLowestExponent) << kHalfFractionBits;
  return sign | std::min<int>(bits, kHalfInfinity);
}

long double decodeHalf(uint16_t bits) {
  int magnitude = bits & ~kHalfSign;
  int scale = std::max((magnitude >> kHalfFractionBits) - 1, 0);
  long double value = std::ldexp(magnitude - (scale << kHalfFractionBits),
                                 scale + kHalfLowestExponent - kHalfFractionBits);
  if (magnitude >= kHalfInfinity) value = magnitude == kHalfInfinity ? HUGE_VALL : NAN;
  return bits & kHalfSign ? -value : value;
}

/// The first address that ends after `offset`.
auto firstAddressAfter(auto& addresses, uint64_t offset) {
  return std::partition_point(addresses.begin(), addresses.end(), [&](const auto& address) {
    return address.offset + address.size <= offset;
  });
}

int64_t wrappingAdd(int64_t left, uint64_t right) { return static_cast<int64_t>(left + right); }

std::optional<AddressConstant> evaluateSum(const Expr* expr) {
  auto right = evaluateAddress(rightOf(expr));
  auto left = right ? evaluateAddress(leftOf(expr)) : std::nullopt;
  if (!left) return std::nullopt;
  if (!expr->is(ExprKind::Subtract)) {
    if (right->target) std::swap(left, right);
    if (right->target) return std::nullopt;
    left->addend = wrappingAdd(left->addend, right->addend);
    return left;
  }
  left->addend = wrappingAdd(left->addend, -static_cast<uint64_t>(right->addend));
  if (!right->target) return left;
  if (!left->target || left->minus || right->minus) return std::nullopt;
  if (left->target == right->target) return AddressConstant{.addend = left->addend};
  // Only the assembler can subtract two labels; the distance of other objects is unknown.
  bool areLabels =
      left->target->role == Global::Role::Label && right->target->role == Global::Role::Label;
  left->minus = right->target;
  return areLabels ? left : std::nullopt;
}

std::optional<AddressConstant> evaluateConversion(const Expr* expr) {
  const Type* type = expr->type;
  if (type->isBool() || !(type->isInteger() || type->isPointer())) return std::nullopt;
  auto address = evaluateAddress(operandOf(expr));
  if (!address || type->size == kAddressSize) return address;
  if (type->size > kAddressSize || (address->target && !address->minus)) return std::nullopt;
  address->addend = wrapToBits(address->addend, type->bits(), type->isSigned);
  return address;
}

/// Whether the initializer in sight is the one that the object will have for good.
bool hasFinalData(const Global* global) {
  return global && global->isDefined && !global->isBeingInitialized && !global->isFunction() &&
         !global->attributes.has(Attributes::kWeak) && !global->attributes.alias &&
         global->isReadOnly();
}

/// Whether a static initializer may read the object.
bool hasInitialData(const Global* global) {
  return hasFinalData(global) || (global && global->role == Global::Role::CompoundLiteral);
}

}  // namespace

UInt128 encodeReal(long double value, const Type* type) {
  if (type->is(TypeKind::Float)) return std::bit_cast<uint32_t>(static_cast<float>(value));
  if (type->is(TypeKind::Double)) return std::bit_cast<uint64_t>(static_cast<double>(value));
  if (type->is(TypeKind::Float16)) return encodeHalf(value);
  if (type->is(TypeKind::Float128)) return std::bit_cast<UInt128>(static_cast<__float128>(value));
  UInt128 bits = 0;
  std::memcpy(&bits, &value, kLongDoubleValueBytes);
  return bits;
}

long double decodeReal(UInt128 bits, const Type* type) {
  if (type->is(TypeKind::Float)) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (type->is(TypeKind::Double)) return std::bit_cast<double>(static_cast<uint64_t>(bits));
  if (type->is(TypeKind::Float16)) return decodeHalf(bits);
  long double value = 0;
  std::memcpy(&value, &bits, kLongDoubleValueBytes);
  return value;
}

std::optional<AddressConstant> evaluateAddress(const Expr* expr) {
  switch (expr->kind) {
    case ExprKind::Integer: return AddressConstant{.addend = static_cast<int64_t>(integerOf(expr))};
    case ExprKind::AddressOf: return evaluateLvalue(operandOf(expr));
    case ExprKind::Convert: return evaluateConversion(expr);
    case ExprKind::PointerAdd:
    case ExprKind::Add:
    case ExprKind::Subtract: return evaluateSum(expr);
    default: return std::nullopt;
  }
}

std::optional<AddressConstant> evaluateLvalue(const Expr* lvalue) {
  auto displaced = [](const Expr* whole, uint64_t offset) {
    auto address = evaluateLvalue(whole);
    if (address) address->addend = wrappingAdd(address->addend, offset);
    return address;
  };
  switch (lvalue->kind) {
    case ExprKind::GlobalName:
      if (globalOf(lvalue)->isThreadLocal) return std::nullopt;
      return AddressConstant{.target = globalOf(lvalue)};
    case ExprKind::Dereference: return evaluateAddress(operandOf(lvalue));
    case ExprKind::MemberAccess:
      return displaced(lvalue->as<MemberExpr>().record, lvalue->as<MemberExpr>().member->offset);
    case ExprKind::RealPart: return displaced(operandOf(lvalue), 0);
    case ExprKind::ImaginaryPart: return displaced(operandOf(lvalue), lvalue->type->size);
    default: return std::nullopt;
  }
}

std::optional<StoredConstant> readConstant(const Expr* lvalue) {
  const Type* type = lvalue->type;
  if (!type->isScalar() || type->isComplex() || type->has(kVolatile)) return std::nullopt;
  const Member* field = bitFieldOf(lvalue);
  auto place = evaluateLvalue(field ? lvalue->as<MemberExpr>().record : lvalue);
  if (!place || !hasInitialData(place->target)) return std::nullopt;
  uint64_t length = field ? field->unitSize : type->size;
  const StaticData& data = place->target->data;
  uint64_t offset = place->addend + (field ? field->offset : 0);
  uint64_t size = place->target->type->size;
  if (offset > size || length > std::min<uint64_t>(size - offset, sizeof(UInt128)))
    return std::nullopt;

  auto address = firstAddressAfter(data.addresses, offset);
  if (address != data.addresses.end() && address->offset < offset + length) {
    bool isWhole = address->offset == offset && address->size == length && !field &&
                   !address->value.minus && !type->isFloating();
    return isWhole ? std::optional(StoredConstant{.address = &address->value}) : std::nullopt;
  }
  StoredConstant result;
  if (offset < data.bytes.size()) {
    data.bytes.copy(reinterpret_cast<char*>(&result.bits), length, offset);
  }
  if (field)
    result.bits = wrapToBits(result.bits >> field->bitOffset, field->bitWidth, type->isSigned);
  return result;
}

std::optional<std::string_view> readConstantString(const Expr* pointer) {
  auto place = evaluateAddress(pointer);
  if (!place || !hasFinalData(place->target) || !place->target->data.addresses.empty()) {
    return std::nullopt;
  }
  std::string_view bytes = place->target->data.bytes;
  uint64_t start = place->addend;
  if (start > bytes.size()) return std::nullopt;
  size_t end = std::min(bytes.find('\0', start), bytes.size());
  if (end >= place->target->type->size) return std::nullopt;
  return bytes.substr(start, end - start);
}

bool DataWriter::write(const InitializerEntry& entry) {
  if (entry.offset < extent_ && !entry.bitField) clear(entry.offset, entry.size);
  extent_ = std::max(extent_, entry.offset + entry.size);
  if (!entry.value) return true;
  if (!entry.bitField) return writeValue(entry.offset, entry.size, entry.value);
  if (!entry.value->is(ExprKind::Integer)) return false;
  writeBitField(entry.offset, *entry.bitField, integerOf(entry.value));
  return true;
}

bool DataWriter::writeValue(uint64_t offset, uint64_t size, const Expr* value) {
  switch (value->kind) {
    case ExprKind::Integer: writeBits(offset, size, integerOf(value)); return true;
    case ExprKind::Real:
      writeBits(offset, size, encodeReal(realOf(value), value->type));
      return true;
    case ExprKind::Reinterpret: return writeValue(offset, size, operandOf(value));
    case ExprKind::MakeComplex:
      return writeValue(offset, size / 2, leftOf(value)) &&
             writeValue(offset + size / 2, size / 2, rightOf(value));
    default: break;
  }
  if (value->type->isAggregate() || value->type->isComplex() || value->type->isVector())
    return copyObject(offset, size, value);
  auto address = evaluateAddress(value);
  if (!address || (address->target && address->target->hasNoAddress)) return false;
  if (address->target) {
    writeAddress({offset, size, *address});
  } else {
    writeBits(offset, size, address->addend);
  }
  return true;
}

char* DataWriter::reserve(uint64_t offset, uint64_t size) {
  usedBytes_ = std::max(usedBytes_, offset + size);
  if (usedBytes_ > bytes_.size()) bytes_.resize(std::max(usedBytes_, 2 * bytes_.size()));
  return bytes_.data() + offset;
}

void DataWriter::writeBits(uint64_t offset, uint64_t size, UInt128 bits) {
  if (bits != 0) std::memcpy(reserve(offset, size), &bits, size);
}

void DataWriter::writeBitField(uint64_t offset, const Member& member, UInt128 bits) {
  char* unit = reserve(offset, member.unitSize);
  for (unsigned i = 0; i < member.bitWidth; ++i) {
    unsigned position = member.bitOffset + i;
    int mask = 1 << position % 8;
    unit[position / 8] = (unit[position / 8] & ~mask) | ((bits >> i & 1) != 0 ? mask : 0);
  }
}

void DataWriter::writeAddress(const StaticData::Address& address) {
  reserve(address.offset, address.size);
  addresses_.emplace_hint(addresses_.end(), address.offset + address.size, address);
}

/// Copies a string, a static compound literal or a constant.
bool DataWriter::copyObject(uint64_t offset, uint64_t size, const Expr* source) {
  while (source->is(ExprKind::Convert) && source->type->plain == operandOf(source)->type->plain)
    source = operandOf(source);
  auto place = evaluateLvalue(source);
  if (!place || !place->target || place->addend < 0) return false;
  const Global* global = place->target;
  if (!hasInitialData(global)) return false;
  uint64_t start = place->addend;
  if (start < global->data.bytes.size()) {
    std::string_view bytes = global->data.bytes.substr(start, size);
    bytes.copy(reserve(offset, bytes.size()), bytes.size());
  }
  auto addresses = global->data.addresses;
  for (StaticData::Address address :
       std::span(firstAddressAfter(addresses, start), addresses.end())) {
    if (address.offset + address.size > start + size) break;
    if (address.offset < start) continue;
    address.offset += offset - start;
    writeAddress(address);
  }
  return true;
}

void DataWriter::clear(uint64_t offset, uint64_t size) {
  if (offset >= usedBytes_) return;
  std::memset(bytes_.data() + offset, 0, std::min(size, usedBytes_ - offset));
  auto next = addresses_.upper_bound(offset);
  while (next != addresses_.end() && next->second.offset < offset + size)
    next = addresses_.erase(next);
}

StaticData DataWriter::finish(Arena& arena) const {
  std::span addresses(arena.allocate<StaticData::Address>(addresses_.size()), addresses_.size());
  auto next = addresses.begin();
  for (const auto& [end, address] : addresses_) std::construct_at(&*next++, address);
  return {arena.copy(std::string_view(bytes_.data(), usedBytes_)), addresses, extent_};
}

}  // namespace minicc::c
