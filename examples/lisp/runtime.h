// What compiled code calls: a copying collector, printing, and failure.
//
// A value is one word, whose low bits tell its kind:
//
//     ...0   an integer, times two          011   nil, which is also false
//     .001   the address of an object + 1   101   what a global holds until it is defined
//
// An object is a header and its fields. A pair has two; a closure has its code and what it
// captures.
#pragma once

#include <minicc/roots.h>

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "reader.h"

using Word = uintptr_t;

constexpr int64_t kWordSize = sizeof(Word);
constexpr Word kTagMask = 7, kObjectTag = 1, kNil = 3, kUndefined = 5;

/// The low byte of a header. That of a closure is its number of parameters, so that one comparison
/// checks a call.
constexpr Word kPair = 100, kMoved = 101;
constexpr Word makeHeader(Word kind, Word fieldCount) { return fieldCount << 8 | kind; }

// NOLINTNEXTLINE(performance-no-int-to-ptr): a value is a tagged address
inline Word* objectOf(Word value) { return reinterpret_cast<Word*>(value - kObjectTag); }
inline uint8_t kindOf(Word value) { return uint8_t(objectOf(value)[0]); }
inline bool isObject(Word value) { return (value & kTagMask) == kObjectTag; }
inline bool isPair(Word value) { return isObject(value) && kindOf(value) == kPair; }

/// Cheney's algorithm: copy what the roots refer to, then what those copies refer to, in order.
class Heap {
 public:
  std::map<std::string, Word> globals;
  bool isStressed = false;  ///< Collect at every allocation.

  /// The fields start as the integer 0.
  Word allocate(Word header) {
    size_t size = sizeOf(header);
    if (isStressed || space_.size() + size > space_.capacity()) collect(size);
    Word value = nextValue();
    space_.push_back(header);
    space_.resize(space_.size() + size - 1);
    return value;
  }

 private:
  static constexpr size_t kLeastRoom = 1 << 16;

  static size_t sizeOf(Word header) { return 1 + (header >> 8); }
  Word nextValue() { return reinterpret_cast<Word>(space_.data() + space_.size()) + kObjectTag; }

  void collect(size_t needed) {
    old_ = std::move(space_);
    space_ = {};
    // Objects must not move while they are copied, so there is room for all of them.
    space_.reserve(std::max({old_.size(), 2 * liveSize_, isStressed ? 0 : kLeastRoom}) + needed);
    minicc_visit_roots([](Word* root, void* heap) { static_cast<Heap*>(heap)->forward(*root); },
                       this);
    for (auto& global : globals) forward(global.second);
    for (size_t object = 0; object < space_.size(); object += sizeOf(space_[object])) {
      for (size_t i = 1; i < sizeOf(space_[object]); ++i) forward(space_[object + i]);
    }
    liveSize_ = space_.size();
    // A reference that was missed then fails at once.
    if (isStressed) std::fill(old_.begin(), old_.end(), ~Word{0});
  }

  void forward(Word& value) {
    // The address of a closure's code may look like an object, but is outside the heap.
    Word offset = value - reinterpret_cast<Word>(old_.data());
    if (!isObject(value) || offset >= old_.size() * kWordSize) return;
    Word* object = objectOf(value);
    if (object[0] != kMoved) {
      Word copy = nextValue();
      space_.insert(space_.end(), object, object + sizeOf(object[0]));
      object[0] = kMoved;
      object[1] = copy;
    }
    value = object[1];
  }

  std::vector<Word> space_, old_;
  size_t liveSize_ = 0;
};

inline Heap heap;

inline void write(Word value) {
  if (value % 2 == 0) {
    std::cout << static_cast<int64_t>(value) / 2;
  } else if (!isPair(value)) {
    std::cout << (value == kNil ? "nil" : "<function>");
  } else {
    for (const char* before = "("; isPair(value); value = objectOf(value)[2], before = " ") {
      std::cout << before;
      write(objectOf(value)[1]);
    }
    if (value != kNil) {
      std::cout << " . ";
      write(value);
    }
    std::cout << ')';
  }
}

inline Word allocate(Word header) { return heap.allocate(header); }

inline void print(Word value) {
  write(value);
  std::cout << '\n' << std::flush;
}

/// The exception passes through compiled frames, which have unwind tables like any others.
[[noreturn]] inline void fail(const char* message, unsigned line) {
  throw LispError(line, message);
}

/// Recursion fails when the stack pointer comes below this.
inline Word stackLimit = 0;
