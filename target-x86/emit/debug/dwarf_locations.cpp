// Says where variables are, in DWARF's little stack language.

#include "target-x86/emit/debug/dwarf_unit.h"
#include "target-x86/emit/mnemonics.h"

namespace minicc::x86 {

using namespace dwarf;

namespace {

/// There is an operation for each of the first 32 registers, and a general one for the rest.
void addRegisterOperation(std::string& bytes, Register reg, unsigned first, unsigned general) {
  unsigned number = dwarfNumber(reg);
  appendByte(bytes, number < 32 ? first + number : general);
  if (number >= 32) appendUnsignedLeb(bytes, number);
}

void addPiece(std::string& bytes, uint64_t size) {
  appendByte(bytes, DW_OP_piece);
  appendUnsignedLeb(bytes, size);
}

}  // namespace

bool DwarfUnit::isEmitted(SymbolId symbol) const {
  bool isOmitted = symbol.index() < omitted_.size() && omitted_[symbol.index()];
  return module_.symbol(symbol).isDefined && !isOmitted;
}

void DwarfUnit::addLocation(const DebugVariable& variable, const Whereabouts& whereabouts) {
  DebugSection operations;
  if (!whereabouts.locationLists.empty()) {
    startList(DW_AT_location, locationLists_);
    addBase(locationLists_, function_);
    for (const LocationList* list : whereabouts.locationLists) addEntries(variable, *list);
    return endList(locationLists_);
  }
  if (whereabouts.homes.size() == 1) {
    Place place = whereabouts.homes[0]->place;
    // Beside an alloca, such a variable lies at the first aligned address of a larger slot.
    bool isRounded = variable.alignment > module_.target().stackAlignment;
    if (isRounded) place.number += variable.alignment - 1;
    addPlace(operations, place, variable.isIndirect);
    if (isRounded) {
      appendByte(operations.bytes, DW_OP_consts);
      appendSignedLeb(operations.bytes, -int64_t{variable.alignment});
      appendByte(operations.bytes, DW_OP_and);
    }
  } else if (!variable.symbol || !isEmitted(variable.symbol)) {
    return;
  } else if (module_.symbol(variable.symbol).isThreadLocal) {
    appendByte(operations.bytes, DW_OP_const8u);
    operations.add({.target = Anchor::of(variable.symbol), .isThreadOffset = true});
    appendByte(operations.bytes, DW_OP_form_tls_address);
  } else {
    addPlace(operations, {.base = Place::Base::Symbol, .isMemory = true, .symbol = variable.symbol},
             false);
  }
  writer_.expression(DW_AT_location, operations);
}

void DwarfUnit::addEntries(const DebugVariable& variable, const LocationList& list) {
  std::span<const PlacedPiece> allPieces = emission_.functions[function_]->trace.pieces;
  uint64_t size = variable.isIndirect ? sizeOf(Type::I64) : sizeOfType(variable.type);
  for (const LocationEntry& entry : list.entries) {
    DebugSection operations;
    uint64_t covered = 0;
    for (const PlacedPiece& piece : allPieces.subspan(entry.firstPiece, entry.pieceCount)) {
      if (piece.place.symbol && !isEmitted(piece.place.symbol)) continue;
      if (piece.offset + piece.size > size) break;
      // A piece with no operations before it is optimized out.
      if (piece.offset > covered) addPiece(operations.bytes, piece.offset - covered);
      addPlace(operations, piece.place, variable.isIndirect);
      if (piece.size != size) addPiece(operations.bytes, piece.size);
      covered = piece.offset + piece.size;
    }
    if (covered == 0) continue;
    if (covered < size) addPiece(operations.bytes, size - covered);
    addRange(locationLists_, {entry.begin, entry.end});
    isVersion4_ ? appendLittleEndian(locationLists_.bytes, operations.size(), 2)
                : appendUnsignedLeb(locationLists_.bytes, operations.size());
    locationLists_.append(operations);
  }
}

// What the operations compute is taken to be the variable's address, unless they say otherwise.
void DwarfUnit::addPlace(DebugSection& operations, const Place& place, bool isIndirect) const {
  std::string& bytes = operations.bytes;
  if (place.base == Place::Base::Symbol) {
    appendByte(bytes, DW_OP_addr);
    operations.add({Anchor::of(place.symbol), place.number});
  } else if (place.base != Place::Base::Register) {
    appendByte(bytes, place.base == Place::Base::Frame ? DW_OP_fbreg : DW_OP_consts);
    appendSignedLeb(bytes, place.number);
  } else if (place.isMemory || place.number != 0 || isIndirect) {
    addRegisterOperation(bytes, place.reg, DW_OP_breg0, DW_OP_bregx);
    appendSignedLeb(bytes, place.number);
  } else {
    return addRegisterOperation(bytes, place.reg, DW_OP_reg0, DW_OP_regx);
  }
  if (place.isMemory && isIndirect) appendByte(bytes, DW_OP_deref);
  if (!place.isMemory && !isIndirect) appendByte(bytes, DW_OP_stack_value);
}

}  // namespace minicc::x86
