// minicc's back end as a library: build MIR, and get x86-64 code for it.
//
// This header is the whole C++ interface, and programs that use it will go on compiling with
// later versions. docs/library.md has an example, and docs/mir.md defines the operations.
// Where a function takes `text`, that is written as in MIR.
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

/// An address is an I64. A Ref is an I64 that a collector may change during any call; see
/// docs/collectors.md. Module::aggregate and Module::type make further types, for signatures.
enum class Type { I8, I16, I32, I64, F32, F64, Ref, V128, V256 };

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
  std::optional<Type> secondResult = {};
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

struct Checked {
  Value result;      ///< Wrapped around.
  Value overflowed;  ///< An I32 that is 1 or 0.
};
enum class Signedness { Signed, Unsigned };

/// What happens if a tail call cannot be a jump: an Error, or a warning.
enum class Tail { Required, IfPossible };

// clang-format off
enum class DebugKind {
  Boolean, Signed, Unsigned, Character, Float, Pointer, Array, Struct, Union, Enum, Typedef,
};
// clang-format on

/// A type of the source language, as a debugger shows it. The default is no type: `void`.
class DebugType {
 private:
  friend struct Access;
  uint32_t index_ = 0;
  uint64_t owner_ = 0;
};

/// Adds instructions to the end of the current block, which at first is the entry. It belongs to
/// its Module, and lives until that is compiled or destroyed.
///
/// There is no need to build phis: keep each variable in a local(), and minicc puts it in
/// registers.
class Function {
 public:
  Function(const Function&) = delete;
  Function& operator=(const Function&) = delete;

  /// As after a signature: "inline never", "weak visibility hidden", "features(avx2)".
  void setAttributes(std::string_view text);

  /// For an aggregate, the address of the function's own copy.
  Value parameter(size_t index);
  /// Where the function must put its result, if that is an aggregate.
  Value resultAddress();
  /// The address of new memory on the stack.
  Value local(uint64_t size, uint32_t alignment);
  /// A local for one value of `type`. This is how a local comes to hold a Ref.
  Value variable(Type type);
  /// As after `slot`: "cleanup @close then $0", where $0 is the first of `locals`.
  void setLocalAttributes(Value local, std::string_view text,
                          const std::vector<Value>& locals = {});

  Block addBlock();
  void moveTo(Block block);
  Block currentBlock();
  /// For `indirectjump`.
  Value blockAddress(Block block);
  void setBlockAttributes(Block block, std::string_view text);
  /// Marks the instructions that follow with a place in the module's source file.
  void setLocation(uint32_t line, uint32_t column = 0);

  Value unary(Unary operation, Value x);
  Value binary(Binary operation, Value x, Value y);
  Value convert(Conversion conversion, Type to, Value x);
  /// An I32 that is 1 or 0.
  Value compare(Condition condition, Value x, Value y);
  Value load(Type type, Value address);
  void store(Value x, Value address);
  /// `address + bytes`. For a local or a symbol that takes no instruction.
  Value offset(Value address, int64_t bytes);
  Value select(Condition condition, Value x, Value y, Value ifTrue, Value ifFalse);
  /// `operation` is Add, Sub or Mul.
  Checked checked(Binary operation, Signedness signedness, Value x, Value y);
  /// The same bits as a Ref, such as a tagged integer.
  Value reference(Value x);
  /// Goes to the top of the current block. It needs a value from each block that leads there.
  Value phi(Type type);
  void addIncoming(Value phi, Value x, Block from);
  /// An aggregate is passed by its address. Returns no value if the signature has no result, and
  /// for an aggregate result the address of a new local.
  Value call(Value callee, const Signature& signature, const std::vector<Value>& arguments);

  /// Any instruction but a call or a phi. `text` is its opcode, with any condition, type and
  /// attributes: "popcount", "atomic.cas", "v.add i32", "load i32 acquire". The types of `results`
  /// are needed where the opcode does not imply them. Returns the first result, if there is one.
  Value instruction(std::string_view text, const std::vector<Value>& operands,
                    const std::vector<Type>& results = {},
                    const std::vector<Block>& successors = {});
  /// A result of the current block's last instruction, such as the second of a call.
  Value result(size_t index);
  /// Gives that instruction attributes: "nsw", "unlikely", "volatile align 8", "cleanup $0".
  void annotate(std::string_view text, const std::vector<Value>& locals = {});

  // Each block must end with one of these.

  void jump(Block target);
  void branch(Condition condition, Value x, Value y, Block ifTrue, Block ifFalse);
  void switchOn(Value x, const std::vector<Case>& cases, Block otherwise);
  void returnValue(Value x);
  void returnValues(const std::vector<Value>& values);
  void returnNothing();
  /// Returns what the callee returns, and uses no stack. No argument may point into the frame.
  void tailCall(Value callee, const Signature& signature, const std::vector<Value>& arguments,
                Tail tail = Tail::Required);
  void unreachable();
  void trap();

  // For debuggers. Each takes the place that setLocation gave last.

  /// Names the file of the locations that follow.
  void setSourceFile(std::string_view path);
  /// Gives the function its name in the source, and the type of its result.
  void describe(std::string_view name, DebugType result = {});
  /// `place` is a local; any other value is copied into a new one. It is seen in the current scope.
  void describeVariable(Value place, std::string_view name, DebugType type,
                        bool isParameter = false);
  /// A scope holds the instructions that are added between these two.
  void openScope();
  void closeScope();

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
  /// As after -march: "x86-64-v3", "native". Each function may use what it has. Null is the
  /// baseline.
  const char* processor = nullptr;
  bool remarks = false;  ///< Say what each pass did, and why it did not.
  /// Warnings and remarks are appended here, or else written to standard error.
  std::string* messages = nullptr;
};

/// The functions and data of one object file. Several threads may each use a Module of their own.
class Module {
 public:
  explicit Module(std::string_view sourceName);
  /// Reads a whole file of the text form.
  static Module fromText(std::string_view sourceName, std::string_view text);
  Module(Module&& other) noexcept;
  Module& operator=(Module&& other) noexcept;
  ~Module();

  /// Adds lines of the text form: "constructor @f", "alias function @g = @f", "shared".
  void addText(std::string_view text);

  /// A structure of scalars, laid out as in C, to be passed or returned by value.
  Type aggregate(const std::vector<Type>& fields);
  /// Any type of a parameter: "{size 100, align 4}", "i8 signed", "i64 restrict".
  Type type(std::string_view text);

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
  /// Makes the eight bytes at `offset` in `data` start as the address `target + addend`.
  void setAddress(Value data, uint64_t offset, Value target, int64_t addend = 0);
  /// Of data, or of a function: "const", "thread", "weak", "visibility hidden", "align 64".
  void setAttributes(Value symbol, std::string_view text);

  /// `size` is in bytes; of an Array it is the length. A Pointer, Array, Enum or Typedef has a
  /// `base`.
  DebugType debugType(DebugKind kind, std::string_view name, uint64_t size, DebugType base = {});
  /// A field of a Struct or Union at the offset `number`, or an Enum's name for `number`. A
  /// bit-field has a `bitWidth`, and its offset counts bits.
  void addMember(DebugType owner, std::string_view name, DebugType type, int64_t number,
                 uint32_t bitWidth = 0);
  void describeData(Value data, std::string_view name, DebugType type);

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

/// Names a module that a Jit has loaded.
enum class Code : uint64_t {};

/// Compiles modules into this process's memory, where they stay until they are removed or the Jit
/// is destroyed. Several threads may use one at the same time.
class Jit {
 public:
  Jit();
  Jit(Jit&& other) noexcept;
  Jit& operator=(Jit&& other) noexcept;
  ~Jit();

  /// Lets later modules refer to a function or data of the host's.
  void define(std::string_view name, const void* address);
  /// Uses the module up, and runs its constructors. A symbol that it lacks is the latest of that
  /// name here, or else the process's own, as `dlsym` finds it.
  Code add(Module&& module, const Options& options = {});
  /// The latest external symbol of this name, or null.
  void* find(std::string_view name) const;
  /// Forgets a module's symbols. Once no other module refers to them, its destructors run and its
  /// memory is freed; no thread may be in its code by then.
  void remove(Code code);

 private:
  struct State;
  State& state() const;
  std::unique_ptr<State> state_;
};

}  // namespace minicc::api
