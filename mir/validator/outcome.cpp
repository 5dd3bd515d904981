#include "mir/validator/outcome.h"

#include <algorithm>
#include <charconv>

#include "mir/support/text.h"
#include "mir/validator/setting.h"

namespace minicc::validator {

namespace {

constexpr size_t kMostCellsShown = 40;

template <class... Format>
std::string digitsOf(auto number, Format... format) {
  char buffer[32];
  return {buffer, std::to_chars(buffer, std::end(buffer), number, format...).ptr};
}

std::string describeAddress(uint64_t address, const Setting& setting) {
  std::string text;
  switch (regionOf(address)) {
    case Region::Symbol: text = concat('@', setting.symbolAt(address)->name); break;
    case Region::Open: text = concat("object", numberOf(address)); break;
    case Region::Restricted: text = concat("restricted", numberOf(address)); break;
    case Region::Lent: text = "local"; break;
    case Region::Given: text = "allocation"; break;
    default: return concat("0x", digitsOf(address, 16));
  }
  int64_t offset = Memory::offsetOf(address);
  return offset == 0 ? text : concat(text, offset < 0 ? " - " : " + ", std::abs(offset));
}

std::string describeValue(uint64_t bits, Type type, const Setting& setting) {
  Operand number = Operand::ofBits(type == Type::F80 ? Type::I64 : type, bits);
  if (type == Type::F32) return digitsOf(float(number.floatNumber()));
  if (type == Type::F64) return digitsOf(number.floatNumber());
  bool isPointer = regionOf(bits) == Region::Open || regionOf(bits) == Region::Restricted ||
                   setting.symbolAt(bits);
  if (isPointer) return describeAddress(bits, setting);
  return fitsIn32Bits(number.number) ? concat(number.number) : concat("0x", digitsOf(bits, 16));
}

/// "second float "
std::string describeRegister(uint64_t address) {
  constexpr std::string_view kTurns[] = {"first", "second", "third",   "fourth",
                                         "fifth", "sixth",  "seventh", "eighth"};
  constexpr std::string_view kClasses[] = {" integer", " float", " long double"};
  return concat(kTurns[Memory::offsetOf(address) / 8], kClasses[numberOf(address)]);
}

std::string describeEvent(const Outcome& outcome, size_t number, const Setting& setting) {
  if (number == outcome.events.size()) return concat("fails: ", outcome.failure->message);
  const Event& event = outcome.events[number];
  if (event.kind != Event::Call) return event.kind == Event::Return ? "returns" : "traps";
  return concat("calls ", describeAddress(event.callee, setting), " (outside call ", number + 1,
                ")");
}

/// What is in the bytes `mask` of a word. A null sighting stands for an untouched word.
std::string describeSighting(uint64_t address, uint64_t mask, const Sighting* sighting,
                             const Event& event, const Setting& setting) {
  unsigned start = std::countr_zero(mask) / 8;
  unsigned size = std::bit_ceil((unsigned(std::bit_width(mask)) + 7) / 8 - start);
  Type type = integerOfSize(size);
  std::string place = concat(nameOf(type), " [", describeAddress(address + start, setting), "]");
  if (regionOf(address) == Region::Registers) {
    place = concat("the ", describeRegister(address),
                   event.kind == Event::Call ? " argument" : " result");
    if (numberOf(address) == unsigned(RegisterClass::Float))
      type = size == 8 ? Type::F64 : Type::F32;
  }
  if (!sighting || !(sighting->changed & mask)) return concat(" with ", place, " untouched");
  if (sighting->value.undefined & mask) return concat(" with ", place, " undefined");
  uint64_t bits = zeroExtend(int64_t(sighting->value.bits >> 8 * start), type);
  return concat(" with ", place, " = ", describeValue(bits, type, setting));
}

struct Mismatch {
  uint64_t address;
  uint64_t mask;
  const Sighting* before;
  const Sighting* after;
};

std::optional<Mismatch> findMismatch(std::span<const Sighting> before,
                                     std::span<const Sighting> after) {
  auto lookUp = [](std::span<const Sighting> sightings, uint64_t address) {
    auto found = std::ranges::lower_bound(sightings, address, {}, &Sighting::address);
    return found != sightings.end() && found->address == address ? &*found : nullptr;
  };
  for (const Sighting& wanted : before) {
    const Sighting* found = lookUp(after, wanted.address);
    uint64_t required = wanted.changed & ~wanted.value.undefined;
    Scalar value = found ? found->value : Scalar{0, UINT64_MAX};
    if (required & (value.undefined | (value.bits ^ wanted.value.bits))) {
      return Mismatch{wanted.address, required, &wanted, found};
    }
  }
  for (const Sighting& found : after) {
    const Sighting* wanted = lookUp(before, found.address);
    uint64_t extra = found.changed & ~(wanted ? wanted->changed : 0);
    if (found.isExact && extra) return Mismatch{found.address, extra, wanted, &found};
  }
  return std::nullopt;
}

/// The part of `items` that belongs to one event.
template <class Items>
auto partOf(const Items& items, const Outcome& outcome, size_t number, size_t Event::* end) {
  size_t begin = number ? outcome.events[number - 1].*end : 0;
  return std::span(items).subspan(begin, outcome.events[number].*end - begin);
}

std::optional<Discrepancy> compareEvent(const Outcome& before, const Outcome& after, size_t number,
                                        const Setting& setting) {
  auto differ = [&](std::string_view first, std::string_view second) {
    return Discrepancy{concat(describeEvent(before, number, setting), first),
                       concat(describeEvent(after, number, setting), second)};
  };
  if (number == after.events.size()) return differ("", "");
  const Event& wanted = before.events[number];
  const Event& found = after.events[number];
  if (wanted.kind != found.kind || wanted.callee != found.callee) return differ("", "");
  if (wanted.shape != found.shape) return differ("", " with other kinds of argument");

  auto mismatch = findMismatch(partOf(before.sightings, before, number, &Event::sightingsEnd),
                               partOf(after.sightings, after, number, &Event::sightingsEnd));
  if (mismatch) {
    auto [address, mask, old, recent] = *mismatch;
    return differ(describeSighting(address, mask, old, wanted, setting),
                  describeSighting(address, mask, recent, found, setting));
  }

  // A volatile copy of a structure counts only once it has become loads and stores.
  auto rest = partOf(after.volatiles, after, number, &Event::volatilesEnd);
  for (auto access : partOf(before.volatiles, before, number, &Event::volatilesEnd)) {
    auto same = std::ranges::find(rest, access);
    if (same == rest.end()) {
      return differ(concat(" after a volatile ", access.second ? "write" : "read", " of [",
                           describeAddress(access.first, setting), "]"),
                    " without it");
    }
    rest = {same + 1, rest.end()};
  }
  return std::nullopt;
}

std::string describeCell(const Cell& cell, const Setting& setting) {
  std::string value = describeValue(cell.bits, cell.type, setting);
  bool isOfPureCall = cell.epoch > UINT32_MAX;
  if (regionOf(cell.address) != Region::Registers) {
    std::string when = cell.epoch ? concat(" after outside call ", cell.epoch) : "";
    return concat(nameOf(cell.type), " [", describeAddress(cell.address, setting), "] = ", value,
                  when);
  }
  if (cell.epoch == 0) return concat("the ", describeRegister(cell.address), " argument = ", value);
  return concat(isOfPureCall ? "a pure call" : concat("outside call ", cell.epoch), " returns ",
                value);
}

}  // namespace

void Outcome::clear() {
  events.clear();
  sightings.clear();
  volatiles.clear();
  touched.clear();
  cells.clear();
  failure.reset();
  steps = 0;
  skippedCallee = false;
}

std::optional<Discrepancy> findDiscrepancy(const Outcome& before, const Outcome& after,
                                           const Setting& setting) {
  for (size_t i = 0; i < before.events.size(); ++i) {
    if (auto discrepancy = compareEvent(before, after, i, setting)) return discrepancy;
  }
  if (before.failure || before.events.back().kind != Event::Return) return std::nullopt;
  // Memory that the original leaves alone need not exist, unless it lies in a short gap.
  constexpr int64_t kLongestGap = 32;
  auto isTouched = [](const Outcome& outcome, uint64_t byte) {
    const uint64_t* mask = outcome.touched.find(byte - byte % 8);
    return mask && (*mask >> byte % 8 * 8 & 1) != 0;
  };
  auto isNear = [&](uint64_t byte, int64_t way) {
    for (int64_t distance = 0; distance < kLongestGap; ++distance) {
      if (isTouched(before, byte + way * distance)) return true;
    }
    return false;
  };
  for (auto [address, mask] : after.touched) {
    const uint64_t* allowed = before.touched.find(address);
    for (uint64_t extra = mask & ~(allowed ? *allowed : 0); extra; extra &= extra - 1) {
      uint64_t byte = address + std::countr_zero(extra) / 8;
      if (isNear(byte, 1) && isNear(byte, -1)) continue;
      return Discrepancy{concat("never touches [", describeAddress(byte, setting), "]"),
                         "accesses it"};
    }
  }
  return std::nullopt;
}

std::string describeInput(const Outcome& before, const Outcome& after, const Setting& setting) {
  std::vector<std::string> lines;
  size_t leftOut = 0;
  for (const Outcome* outcome : {&before, &after}) {
    for (const Cell& cell : outcome->cells) {
      std::string line = describeCell(cell, setting);
      if (std::ranges::count(lines, line)) continue;
      if (lines.size() < kMostCellsShown) {
        lines.push_back(line);
      } else {
        leftOut += outcome == &before;
      }
    }
  }
  std::string text = lines.empty() ? "\n    nothing" : "";
  for (const std::string& line : lines) append(text, "\n    ", line);
  if (leftOut) append(text, "\n    and ", leftOut, " more");
  return text;
}

}  // namespace minicc::validator
