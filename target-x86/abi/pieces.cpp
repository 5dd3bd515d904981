#include "target-x86/abi/pieces.h"

namespace minicc::x86 {

static Piece bitsOfPiece(const Piece& piece) {
  return {integerOfSize(sizeOf(piece.type)), piece.offset, piece.size};
}

// A piece of 3, 5, 6 or 7 bytes moves in parts of 4, 2 and 1.

Operand loadPiece(Builder& builder, Operand aggregate, const Piece& piece) {
  if (piece.size == sizeOf(piece.type)) return builder.load(piece.type, aggregate.at(piece.offset));
  if (isFloat(piece.type))
    return builder.convert(Opcode::Bitcast, piece.type,
                           loadPiece(builder, aggregate, bitsOfPiece(piece)));
  Operand whole;
  for (uint32_t done = 0, size = 0; done < piece.size; done += size) {
    size = std::bit_floor(piece.size - done);
    Operand part = builder.load(integerOfSize(size), aggregate.at(piece.offset + done));
    part = builder.resizeInteger(piece.type, part, false);
    whole = done == 0 ? part
                      : builder.binary(Opcode::Or, whole,
                                       builder.binary(Opcode::Shl, part, int64_t{8} * done));
  }
  return whole;
}

void storePiece(Builder& builder, Operand value, Operand aggregate, const Piece& piece) {
  if (piece.size == sizeOf(piece.type)) return builder.store(value, aggregate.at(piece.offset));
  if (isFloat(piece.type)) {
    Piece bits = bitsOfPiece(piece);
    return storePiece(builder, builder.convert(Opcode::Bitcast, bits.type, value), aggregate, bits);
  }
  for (uint32_t done = 0, size = 0; done < piece.size; done += size) {
    size = std::bit_floor(piece.size - done);
    Operand part = done == 0 ? value : builder.binary(Opcode::LShr, value, int64_t{8} * done);
    builder.store(builder.resizeInteger(integerOfSize(size), part, false),
                  aggregate.at(piece.offset + done));
  }
}

}  // namespace minicc::x86
