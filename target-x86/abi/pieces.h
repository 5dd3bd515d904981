// Moves the pieces of an aggregate between memory and values, touching no byte outside it.
#pragma once

#include "mir/ir/builder.h"
#include "target-x86/abi/convention.h"

namespace minicc::x86 {

Operand loadPiece(Builder& builder, Operand aggregate, const Piece& piece);
void storePiece(Builder& builder, Operand value, Operand aggregate, const Piece& piece);

}  // namespace minicc::x86
