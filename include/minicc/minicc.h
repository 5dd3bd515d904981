// minicc's back end as a library: build MIR, and get x86-64 code for it.
//
// This header is the whole public interface, and programs that use it will go on compiling with
// later versions. docs/library.md has an example, and docs/mir.md defines the operations.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace minicc::api {

/// Every failure: a misuse of this interface, MIR that the verifier refuses, a failed linker.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An address is an I64.
enum class Type { I8, I16, I32, I64, F32, F64 };

// clang-format off
enum class Binary {
  Add, Sub, Mul, SDiv, UDiv, SRem, URem, And, Or, Xor, Shl, LShr, AShr, PointerAdd,
  FAdd, FSub, FMul, FDiv,
};
enum class Unary { Neg, Not, FNeg, FAbs, FSqrt };
enum class Conversion {
  SExt, ZExt, Trunc, FloatToSigned, FloatToUnsigned, SignedToFloat, UnsignedToFloat, FloatResize,
  Bitcast,
};
/// Of the conditions on floats, only FNe holds for a NaN.
enum class Condition { Eq, Ne, SLt, SLe, SGt, SGe, ULt, ULe, UGt, UGe, FEq, FNe, FLt, FLe, FGt, FGe };
// clang-format on

/// Whether other object files can refer to a symbol.
enum class Linkage { External, Internal };

struct Signature {
  std::vector<Type> parameters;
  std::optional<Type> result;
  bool isVariadic = false;  ///< For calls, which then pass more arguments than `parameters`.
};

/// A constant, the address of a symbol or a local, or the result of an instruction.
class Value {
 public:
  /// No value at all. Only assignment is valid.
  Value() = default;
  /// Takes as many of the number's low bits as the type has.
  static Value integer(Type type, int64_t number);
  static Value floating(Type type, double number);

  Type type() const;

 private:
  friend struct Access;
  uint64_t bits_[2] = {};
  uint64_t owner_ = 0;
};

class Block {
 private:
  friend struct Access;
  uint32_t index_ = 0;
  uint64_t owner_ = 0;
};

struct Case {
  int64_t number;
  Block target;
};

/// Adds instructions to the end of the current block, which at first is the entry. It belongs to
/// its Module, and lives until that is compiled or destroyed.
///
/// There are no phis to build: keep each variable in a local(), and minicc puts it in registers.
class Function {
 public:
  Function(const Function&) = delete;
  Function& operator=(const Function&) = delete;

  Value parameter(size_t index);
  /// The address of new memory on the stack.
  Value local(uint64_t size, uint32_t alignment);

  Block addBlock();
  void moveTo(Block block);
  /// Marks the instructions that follow with a place in the module's source file.
  void setLocation(uint32_t line, uint32_t column = 0);

  Value unary(Unary operation, Value x);
  Value binary(Binary operation, Value x, Value y);
  Value convert(Conversion conversion, Type to, Value x);
  /// An I32 that is 1 or 0.
  Value compare(Condition condition, Value x, Value y);
  Value load(Type type, Value address);
  void store(Value x, Value address);
  /// Returns no value if the signature has no result.
  Value call(Value callee, const Signature& signature, const std::vector<Value>& arguments);

  // Each block must end with one of these.

  void jump(Block target);
  void branch(Condition condition, Value x, Value y, Block ifTrue, Block ifFalse);
  void switchOn(Value x, const std::vector<Case>& cases, Block otherwise);
  void returnValue(Value x);
  void returnNothing();

 protected:
  Function() = default;
  ~Function() = default;
};

/// Mir is the text of the module as it was built, before any pass.
enum class Output { Object, Assembly, Nasm, Mir };

struct Options {
  unsigned level = 1;  ///< 0, 1 or 2, as after -O.
  bool debugInfo = false;
  unsigned threads = 1;
};

/// The functions and data of one object file. Several threads may each use a Module of their own.
class Module {
 public:
  explicit Module(std::string_view sourceName);
  /// Reads the text form, which can say all that MIR can: aggregates, atomics, inline assembly.
  static Module fromText(std::string_view sourceName, std::string_view text);
  Module(Module&& other) noexcept;
  Module& operator=(Module&& other) noexcept;
  ~Module();

  // The addresses of symbols, which may be defined later, or in another file.

  Value functionAddress(std::string_view name);
  Value dataAddress(std::string_view name);

  Function& defineFunction(std::string_view name, const Signature& signature,
                           Linkage linkage = Linkage::External);
  /// Writable data that starts as `bytes`, and then zeros. Returns its address.
  Value defineData(std::string_view name, uint64_t size, uint32_t alignment,
                   std::string_view bytes = {}, Linkage linkage = Linkage::External);
  /// The address of a read-only copy of `text`, with a zero byte after it. Names that start with
  /// "minicc." are kept for such symbols.
  Value string(std::string_view text);

  // These verify the module, and use it up.

  /// The bytes of the output file.
  std::string compile(Output output, const Options& options = {}) &&;
  /// Links with the C library, and with any objects and libraries in `linkerArguments`. The linker
  /// is a child process, so SIGCHLD must not be ignored.
  void writeProgram(const std::string& path, const Options& options = {},
                    const std::vector<std::string>& linkerArguments = {}) &&;

 private:
  friend struct Access;
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace minicc::api
