// Turns one native instruction into its shortest encoding.
#pragma once

#include <cstdint>
#include <vector>

#include "target-x86/native/native.h"

namespace minicc::x86 {

enum class FixupKind : uint8_t {
  Direct,
  Call,
  GotEntry,
  GotLoad,       ///< In a `mov`, which the linker may turn into a `lea`.
  GotTransfer,   ///< In a call or jump, which the linker may make direct.
  ThreadOffset,  ///< Initial-exec TLS.
  ThreadIndex,   ///< General-dynamic TLS: the argument of __tls_get_addr,
  ThreadLookup,  ///< and the call. Through the GOT, that is a GotTransfer with no target.
};

/// Four bytes that are to hold the distance from the end of their instruction to `target`.
struct Fixup {
  NativeOperand target;
  uint32_t offset;
  FixupKind kind;
  uint8_t distanceToEnd;  ///< From `offset` to the end of the instruction.
};

/// The longest encoding: ThreadCall's.
constexpr size_t kMaxEncodingSize = 16;

class InstructionEncoder {
 public:
  /// The caller sees to it that `buffer` has kMaxEncodingSize bytes for each instruction.
  InstructionEncoder(uint8_t* buffer, std::vector<Fixup>& fixups)
      : begin_(buffer), next_(buffer), fixups_(fixups) {}

  /// Takes ThreadCall and every real instruction but a jump to a label.
  void encode(const NativeInstruction& instruction);
  uint32_t size() const { return next_ - begin_; }

 private:
  /// What precedes ModRM.
  struct Head {
    uint32_t opcode;
    uint8_t prefix = 0;
    uint8_t rex = 0;
    bool isVex = false;
    uint8_t vexRegister = 0;
    bool isWide = false;  ///< Of 256 bits.
  };
  static Head sized(uint32_t opcode, unsigned size);
  static Head anySized(uint32_t byteOpcode, unsigned size);

  void put(unsigned byte) { *next_++ = byte; }
  void putNumber(int64_t number, unsigned size);
  void putHead(Head head);
  void putVexHead(Head head);
  void putFixup(FixupKind kind, const NativeOperand& target, unsigned immediateSize = 0);
  void putWithRegister(Head head, const NativeOperand& reg);
  void putForm(Head head, const NativeOperand& reg, const NativeOperand& other,
               unsigned immediateSize = 0);
  void putExtendedForm(Head head, unsigned field, const NativeOperand& other,
                       unsigned immediateSize = 0);
  void putMemory(unsigned field, const NativeOperand& memory);
  void putImmediateForm(Head head, unsigned extension, const NativeOperand& other, int64_t number,
                        unsigned immediateSize);
  void allowGotRelaxation(const NativeOperand& operand, FixupKind kind);

  void move(const NativeInstruction& instruction);
  void arithmetic(const NativeInstruction& instruction);
  void test(const NativeInstruction& instruction);
  void multiply(const NativeInstruction& instruction);
  void shift(const NativeInstruction& instruction);
  void exchange(const NativeInstruction& instruction);
  void transfer(const NativeInstruction& instruction);
  void sse(const NativeInstruction& instruction);
  void row(const NativeInstruction& instruction);
  void x87(const NativeInstruction& instruction);
  void threadCall(const NativeOperand& symbol, bool usesGot);

  uint8_t* begin_;
  uint8_t* next_;
  std::vector<Fixup>& fixups_;
};

}  // namespace minicc::x86
