// Appends numbers to a string of bytes, in the encodings of ELF and DWARF.
#pragma once

#include <cstdint>
#include <string>

namespace minicc::x86 {

inline void appendByte(std::string& bytes, unsigned byte) { bytes += char(byte); }

inline void appendLittleEndian(std::string& bytes, uint64_t number, unsigned size) {
  for (unsigned i = 0; i < size; ++i) appendByte(bytes, number >> 8 * i);
}

// LEB128 holds seven bits in each byte, and sets the eighth if more follow.

inline void appendUnsignedLeb(std::string& bytes, uint64_t number) {
  for (; number >= 0x80; number >>= 7) appendByte(bytes, number | 0x80);
  appendByte(bytes, number);
}

inline void appendSignedLeb(std::string& bytes, int64_t number) {
  for (; number < -0x40 || number >= 0x40; number >>= 7) appendByte(bytes, number | 0x80);
  appendByte(bytes, number & 0x7f);
}

}  // namespace minicc::x86
