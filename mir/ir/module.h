// A module: the symbols, data and functions of one object file.
//
// Functions may be compiled on other threads while a front end still adds symbols and changes their
// attributes. So symbols never move, and until the module is complete a pass may read only the
// `name`, `kind`, `isThreadLocal`, `isInitialExec`, `isDirect` and `avoidsPlt` of the symbols that
// its function uses.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mir/ir/function.h"

namespace minicc {

struct DebugInfo;

enum class SymbolKind : uint8_t { Function, Data, Label };

enum class Linkage : uint8_t {
  Private,   ///< Not in the object's symbol table: string literals, labels.
  Internal,  ///< C's `static`.
  External,
  Weak,
  Common,
};

enum class Visibility : uint8_t { Default, Hidden, Protected, Internal };

/// An address within initialized data: `symbol + addend`, less `relativeTo` if there is one.
struct Relocation {
  uint64_t offset = 0;
  SymbolId symbol;
  int64_t addend = 0;
  SymbolId relativeTo = {};  ///< Only between labels of one function.
  uint8_t size = 8;
};

struct Symbol {
  /// As the linker sees it, and unique in the module. The emitter marks Private names as local.
  std::string_view name;
  SymbolKind kind = SymbolKind::Data;
  Linkage linkage = Linkage::External;
  Visibility visibility = Visibility::Default;
  bool isDefined = false;
  bool isThreadLocal = false;
  bool isInitialExec = false;  ///< Even a shared library finds it without a call.
  bool isConstant = false;     ///< Data that is never written.
  bool isKept = false;         ///< Emitted even if nothing refers to it.
  bool isRetained = false;     ///< The linker keeps its named section, even with --gc-sections.
  bool isStored = false;       ///< Its bytes are in the object file, even if they are all zero.
  bool avoidsPlt = false;      ///< Unless it `isDirect`, a call finds its address in the GOT.
  /// An alias, whose address is what the function `aliasOf` returns when the program is loaded.
  bool isIndirect = false;
  /// Whether code can reach it relative to the program counter. See Module::noteUse.
  bool isDirect = false;
  bool isUseNoted = false;
  uint32_t alignment = 1;
  uint32_t rank = 0;  ///< Symbols that have a rank are laid out in its order.
  Location location;
  SymbolId aliasOf;          ///< Makes this another name for that symbol.
  std::string_view section;  ///< Empty for the usual one.

  uint64_t size = 0;
  std::vector<uint8_t> bytes;           ///< The data's first bytes; the rest are zero.
  std::vector<Relocation> relocations;  ///< In order of offset. They may lie beyond `bytes`.

  bool isLocal() const { return linkage <= Linkage::Internal; }
};

/// A function to run before or after `main`.
struct Initializer {
  static constexpr uint32_t kDefaultPriority = 65535;
  SymbolId function;
  uint32_t priority = kDefaultPriority;
};

struct TopLevelAssembly {
  std::string text;
  Location location = {};
};

/// Library functions that the back end calls on its own.
enum class Runtime : uint8_t {
  Memcpy,
  Memset,
  StackCheckFailed,
  ResumeUnwinding,
  Personality,
  Count
};

class Module {
 public:
  explicit Module(const Target& target);
  ~Module();

  const Target& target() const { return *target_; }

  std::string sourceName;
  /// The code may go into a shared library. Otherwise it suits any executable, PIE or not.
  bool isShared = false;
  bool avoidsPlt = false;  ///< As if each symbol said so.
  /// It is loaded without the system's linker, so other modules' data may be far away.
  bool isUnlinked = false;
  /// Each place where an indirect jump or call may land is marked, so a processor can refuse
  /// others.
  bool tracksBranches = false;
  /// Each return goes back to its call, so a processor can check it against a shadow stack.
  bool suitsShadowStack = false;
  /// Set before any function is handed over that is `inline always`, or that refers to such a one.
  bool hasAlwaysInline = false;
  /// In the order of the input. Code that compiles functions as they come may leave this empty.
  std::vector<std::unique_ptr<Function>> functions;
  std::vector<Initializer> constructors;
  std::vector<Initializer> destructors;
  std::vector<TopLevelAssembly> assembly;
  /// Null unless a front end describes its source to debuggers.
  std::unique_ptr<DebugInfo> debugInfo;

  /// Finds the symbol of this name, or adds an external, undefined one of this kind.
  SymbolId intern(std::string_view name, SymbolKind kind);
  /// Adds a symbol with a new name, `prefix.N`, that no C identifier can have.
  SymbolId addUnique(std::string_view prefix, SymbolKind kind, Linkage linkage);
  SymbolId find(std::string_view name) const;
  Symbol& symbol(SymbolId id) const {
    return pages_[id.index() / kPageSize][id.index() % kPageSize];
  }
  uint32_t symbolCount() const { return symbolCount_; }
  std::vector<SymbolId> symbolsByRank() const;
  SymbolId runtime(Runtime function) const { return SymbolId(uint32_t(function)); }

  /// Whether a reference from this module is sure to reach this module's own definition.
  bool isFinal(const Symbol& symbol) const;
  /// Settles `isDirect` from what is known so far. Call it before handing over a function that
  /// uses the symbol. Only the first call counts.
  void noteUse(SymbolId id);
  /// What noteUse would decide now. A later declaration that makes this false for a symbol that
  /// `isDirect` comes too late.
  bool canBeDirect(const Symbol& symbol) const;

  /// Copies that live as long as the module. Any thread may ask for them.
  const Signature& keep(const Signature& signature);
  const Aggregate& keep(const Aggregate& aggregate);
  std::string_view keep(std::string_view text);
  std::span<const SlotId> keep(std::span<const SlotId> slots);

 private:
  static constexpr uint32_t kPageSize = 1024;
  static constexpr uint32_t kMaxPages = 8192;
  struct Storage;

  const Target* target_;
  std::unique_ptr<Storage> storage_;
  std::unique_ptr<Symbol*[]> pages_;
  uint32_t symbolCount_ = 0;
};

}  // namespace minicc
