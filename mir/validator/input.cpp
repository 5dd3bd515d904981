#include "mir/validator/input.h"

#include <limits>

namespace minicc::validator {

namespace {

constexpr unsigned kNumberBits = 24;
/// Few enough that a wild address hardly ever falls into one of them.
constexpr uint32_t kOpenObjects = 1 << 12;
/// Lent and Given objects take the upper half of the address space, which has no other objects.
constexpr uint32_t kFirstLent = 2U << 30, kFirstGiven = 3U << 30, kOwnObjects = 1U << 30;

uint64_t keyOf(const Cell& cell) { return cell.address / 8 + cell.epoch * 0x9e3779b97f4a7c15; }

}  // namespace

uint64_t addressIn(Region region, uint64_t number) {
  if (region == Region::Lent || region == Region::Given) {
    return ((region == Region::Lent ? kFirstLent : kFirstGiven) + number % kOwnObjects) << 32;
  }
  return Memory::startOf(Memory::kFirstForeign + (uint32_t(region) << kNumberBits) + number);
}

Region regionOf(uint64_t address) {
  uint32_t index = Memory::indexOf(address);
  if (index >= kFirstLent) return index >= kFirstGiven ? Region::Given : Region::Lent;
  uint32_t region = (index - Memory::kFirstForeign) >> kNumberBits;
  if (region > uint32_t(Region::Registers)) return Region::None;
  bool exists = Region(region) == Region::Symbol || numberOf(address) < kOpenObjects;
  return exists ? Region(region) : Region::None;
}

uint32_t numberOf(uint64_t address) { return Memory::indexOf(address) % (1U << kNumberBits); }

uint64_t registerAddress(RegisterClass registerClass, size_t turn) {
  return addressIn(Region::Registers, unsigned(registerClass)) + 8 * turn;
}

bool Input::find(Cell& cell) const {
  const Word* word = words_.find(keyOf(cell));
  uint64_t mask = maskOf(cell.address, cell.size);
  if (!word || (word->mask & mask) != mask) return false;
  cell.bits = (word->bits & mask) >> 8 * (cell.address % 8);
  return true;
}

void Input::set(Cell& cell) {
  Word& word = words_[keyOf(cell)];
  uint64_t mask = maskOf(cell.address, cell.size);
  word.bits |= cell.bits << 8 * (cell.address % 8) & mask & ~word.mask;
  word.mask |= mask;
  cell.bits = (word.bits & mask) >> 8 * (cell.address % 8);
}

uint64_t Input::choose(const Cell& cell, Role role, const Version& version, uint64_t sharedData) {
  bool isArgument = cell.epoch == 0 && regionOf(cell.address) == Region::Registers;
  if (isFloat(cell.type)) return chooseFloat(cell.type, version);
  if (cell.type == Type::F80) {
    // Its digits begin with a one, and its exponent is near the bias.
    constexpr uint64_t kBias = 0x3fff;
    if (cell.size == 8) return (random_.next() << random_.below(64)) | uint64_t{1} << 63;
    return random_.below(2) << 15 | (kBias - 4 + random_.below(random_.chance(20) ? 72 : 12));
  }
  bool isPointer = role == Role::Pointer || (role == Role::Unknown && random_.chance(70));
  if (cell.type == Type::I64 && isPointer) return choosePointer(isArgument, sharedData);
  return chooseInteger(cell.type, isArgument, version);
}

uint64_t Input::choosePointer(bool isArgument, uint64_t sharedData) {
  // Lists must end, but most functions can do nothing with a null argument.
  if (!isArgument && random_.chance(8)) return 0;
  if (style.overlaps && sharedData && random_.chance(25)) return sharedData;
  if (style.overlaps && !pointers_.empty() && random_.chance(isArgument ? 80 : 25)) {
    constexpr uint64_t kElementSizes[] = {1, 2, 4, 4, 8, 8, 8, 16};
    uint64_t distance = style.tripCount >= 0 && random_.chance(30) ? style.tripCount
                        : random_.chance(30)                       ? 0
                                                                   : random_.below(9) - 4;
    return random_.among(pointers_) + distance * random_.among(kElementSizes);
  }
  return pointers_.emplace_back(addressIn(Region::Open, random_.below(kOpenObjects)));
}

uint64_t Input::chooseInteger(Type type, bool isArgument, const Version& version) {
  if (style.tripCount >= 0 && random_.chance(isArgument ? 80 : 20)) return style.tripCount;
  if ((style.tripCount >= 0 && isArgument) || !random_.chance(style.boldness)) {
    return random_.chance(10) ? -random_.below(4) : random_.below(random_.chance(50) ? 4 : 12);
  }
  uint64_t neighbour = random_.below(3) - 1;
  switch (random_.below(version.integers.empty() ? 4 : 6)) {
    case 0: return random_.next();
    case 1: return uint64_t(int64_t(random_.next()) >> random_.below(64));
    case 2: {
      // Where a type of this width, or of a narrower one, wraps.
      unsigned width = 8 << random_.below(std::bit_width(sizeOf(type)));
      uint64_t limit = uint64_t{1} << (width - 1) << random_.below(2);
      return (random_.chance(50) ? limit : -limit) + neighbour;
    }
    case 3: return (uint64_t{1} << random_.below(bitsOf(type))) + neighbour;
    default: {
      uint64_t constant = random_.among(version.integers).number;
      return (random_.chance(15) ? -constant : constant) + neighbour;
    }
  }
}

uint64_t Input::chooseFloat(Type type, const Version& version) {
  using Limits = std::numeric_limits<double>;
  constexpr double kEdges[] = {0,      0,      1,      0.5,    0x1p24,  0x1p31,
                               0x1p32, 0x1p53, 0x1p63, 0x1p64, 0x1p127, 0x1p-126};
  auto bitsOfNumber = [&](double number) {
    return Operand::ofFloat(type, random_.chance(30) ? -number : number).unsignedNumber();
  };
  // Sevenths round, so that a changed order of operations shows.
  if (!random_.chance(style.boldness)) return bitsOfNumber(double(random_.below(64)) / 7);
  uint64_t choice = random_.below(version.floats.empty() ? 6 : 8);
  if (choice == 0)
    return bitsOfNumber(random_.chance(70) ? Limits::quiet_NaN() : Limits::infinity());
  if (choice < 3) return bitsOfNumber(double(random_.next() >> random_.below(64)) / 3);
  double number = choice < 6 ? random_.among(kEdges) : random_.among(version.floats).floatNumber();
  bool hasNeighbours = number > 0 && number < std::numeric_limits<float>::max();
  return bitsOfNumber(number) + (hasNeighbours ? random_.below(3) - 1 : 0);
}

}  // namespace minicc::validator
