// What the three outputs have in common: an assembler's directives, as calls.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "target-x86/emit/emitter.h"
#include "target-x86/emit/prepared_function.h"
#include "target-x86/emit/sections.h"

namespace minicc::x86 {

/// A place in the output that has a name.
struct Anchor {
  enum class Kind : uint8_t {
    None,
    Symbol,
    Begin,  ///< Of `function`. Unlike its symbol, no other definition can take this over.
    End,
    Label,
    Table,
    CallSites,    ///< The table of `function`'s landing pads.
    Personality,  ///< A pointer to the routine that reads such tables.
    Literal,      ///< `number` is each 8 bytes of it, and `function` its size.
    Debug,        ///< The start of a debug section.
  };
  Kind kind = Kind::None;
  uint32_t function = 0;  ///< An index in Emission::functions.
  uint64_t number = 0;

  static Anchor of(SymbolId symbol) { return {Kind::Symbol, 0, symbol.index()}; }
  /// What a Label, Callee or rip-relative operand in `function` refers to.
  static Anchor of(const NativeOperand& operand, uint32_t function);

  explicit operator bool() const { return kind != Kind::None; }
  SymbolId symbol() const { return SymbolId(uint32_t(number)); }
};

/// What to add to Anchor::of(operand).
inline int64_t addendOf(const NativeOperand& operand) {
  return operand.kind == NativeKind::Literal ? 0 : operand.number;
}

/// A datum: `target + addend - relativeTo`.
struct Expression {
  static constexpr uint8_t kLeb = 0;  ///< As a size: unsigned LEB128.

  Anchor target;
  int64_t addend = 0;
  Anchor relativeTo = {};
  uint8_t size = 8;
  bool isThreadOffset = false;  ///< Counts from the start of the module's thread-local data.
};

/// From `label` on, the code comes from this place in the source.
struct LineRow {
  uint32_t label;
  uint32_t file;
  uint32_t line;
  uint32_t column;
  bool isPrologueEnd;
};

/// What DWARF needs of a function's code.
struct FunctionMarks {
  std::vector<LineRow> rows;     ///< In the order of the code.
  std::vector<uint32_t> labels;  ///< Those that debug sections refer to.
};

/// What is being emitted.
struct Emission {
  const Module& module;
  std::span<const PreparedPointer> functions;
  const SourceManager& sources;
  const EmitOptions& options;

  /// As the output names it.
  std::string pathOf(std::string_view file) const;
};

/// Whether the object's symbol table leaves `anchor` out.
bool isPrivate(Anchor anchor, const Module& module);
/// Appends the name of a symbol, or for any other anchor one that no symbol has. A private name
/// still needs the assembler's prefix.
void appendName(std::string& text, Anchor anchor, const Module& module);

class Output {
 public:
  virtual ~Output() = default;

  virtual void switchTo(const Section& section) = 0;
  virtual void align(uint32_t boundary) = 0;
  virtual void define(Anchor anchor) = 0;
  virtual void putBytes(std::string_view bytes) = 0;
  virtual void putZeros(uint64_t count) = 0;
  virtual void put(const Expression& expression) = 0;

  /// States the binding, visibility and type of a symbol, and the size of data, before it is
  /// defined. `meaning` is the symbol itself, or what it is an alias of.
  virtual void declare(SymbolId symbol, const Symbol& meaning) = 0;
  virtual void declareUndefined(SymbolId symbol) = 0;
  virtual void defineCommon(SymbolId symbol) = 0;
  virtual void defineAlias(SymbolId alias, SymbolId original) = 0;

  /// Aligns, defines and writes a function, with its unwind table and its lines.
  virtual void putFunction(uint32_t function, uint32_t boundary, const FunctionMarks& marks) = 0;
  virtual void putAssembly(std::span<const TopLevelAssembly> parts) = 0;
  /// Names the files that LineRows count from 0, before any function.
  virtual void listSourceFiles(std::string_view folder, std::span<const std::string> files) = 0;

  virtual std::string finish() = 0;
};

std::unique_ptr<Output> makeObjectOutput(const Emission& emission);
std::unique_ptr<Output> makeGasOutput(const Emission& emission);
std::unique_ptr<Output> makeNasmOutput(const Emission& emission);

}  // namespace minicc::x86
