// The output for NASM, which has no unwind or debug tables.
//
// NASM binds a reference to a definition in the same file by itself, even where a linker may pick
// another: a weak one, or an exported one in a shared library. Such a reference goes through a
// pointer or a stub of our own, in another section, where NASM does leave it to the linker.

#include <algorithm>
#include <set>

#include "mir/support/error.h"
#include "mir/support/text.h"
#include "target-x86/emit/mnemonics.h"
#include "target-x86/emit/text/spelling.h"

namespace minicc::x86 {

namespace {

constexpr size_t kBytesPerLine = 32;
constexpr Section kStubs{".text.stubs", sections::kText.flags};

// NASM's own `align` has no limit on the padding, and fills it with one-byte instructions.
constexpr std::string_view kPrologue = R"(default rel

; pad BOUNDARY, LIMIT: aligns code, unless that takes more than LIMIT bytes.
%macro pad 2
  sectalign %1
%%start:
  %xdefine %%gap (($$ - %%start) & (%1 - 1))
  times %%gap / 8 * (%%gap <= %2) db 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0
  times (%%gap & 7) * (%%gap <= %2) nop
%endmacro

)";

bool isIdentifier(std::string_view name) {
  auto isLetter = [](uint8_t c) { return uint8_t((c | 0x20) - 'a') < 26 || c == '_' || c >= 0x80; };
  auto isAllowed = [&](uint8_t c) {
    return isLetter(c) || std::string_view("0123456789$#@~.?").find(c) != std::string_view::npos;
  };
  return !name.empty() && isLetter(name[0]) && std::ranges::all_of(name, isAllowed);
}

std::string_view sizeName(unsigned size) {
  constexpr std::string_view kBySizeLog2[] = {"byte", "word", "dword", "qword"};
  return size > 8 ? "tword" : kBySizeLog2[std::countr_zero(size)];
}

/// Whether no register tells the size of the instruction's memory operand.
bool needsSize(const NativeInstruction& instruction) {
  const auto& [first, second, third] = instruction.operands;
  Shape shape = infoOf(instruction.mnemonic).shape;
  if (shape == Shape::Extend || instruction.mnemonic == Mnemonic::IntToScalar) return true;
  bool isControlWord =
      instruction.mnemonic == Mnemonic::Fnstcw || instruction.mnemonic == Mnemonic::Fldcw;
  return first.isMemory() && (!second.isRegister() || shape == Shape::Shift) &&
         shape != Shape::Transfer && shape != Shape::Row && !isControlWord;
}

/// A number that tells the files of a program apart, even those with the same name.
size_t fingerprintOf(const Module& module) {
  std::string text = module.sourceName;
  for (uint32_t i = 0; i < module.symbolCount(); ++i) {
    const Symbol& symbol = module.symbol(SymbolId(i));
    if (symbol.isDefined) append(text, ' ', symbol.name);
  }
  return std::hash<std::string>()(text);
}

class NasmOutput : public Output {
 public:
  explicit NasmOutput(const Emission& emission)
      : emission_(emission), module_(emission.module), heading_(kPrologue) {}

  void switchTo(const Section& section) override {
    if (section.name == section_) return;
    section_ = section.name;
    isInZeros_ = section.type == Section::Zeros;
    if (std::ranges::any_of(section.name, [](uint8_t c) { return c <= ' ' || c == ';'; })) {
      refuse({}, concat("a section named '", section.name, "'"));
    }
    append(text_, "\n[section ", section.name);
    if (knownSections_.insert(section_).second) {
      auto flag = [&](uint32_t bit, std::string_view word) {
        append(text_, section.flags & bit ? " " : " no", word);
      };
      append(text_, ' ', sectionTypeName(section.type));
      flag(Section::kLoaded, "alloc");
      flag(Section::kExecutable, "exec");
      flag(Section::kWritable, "write");
      append(text_, section.flags & Section::kThreadLocal ? " tls" : "", " align=1");
    }
    text_ += "]\n";
  }

  void align(uint32_t boundary) override {
    append(text_, isInZeros_ ? "\talignb\t" : "\talign\t", boundary,
           isInZeros_ ? "\n" : ", db 0\n");
  }

  void define(Anchor anchor) override { append(text_, name(anchor), ":\n"); }

  void putBytes(std::string_view bytes) override {
    for (size_t i = 0; i < bytes.size(); i += kBytesPerLine) {
      text_ += "\tdb\t`";
      for (uint8_t c : bytes.substr(i, kBytesPerLine)) {
        if (c >= ' ' && c <= '~' && c != '`' && c != '\\') {
          text_ += char(c);
        } else {
          append(text_, '\\', c >> 6, c >> 3 & 7, c & 7);
        }
      }
      text_ += "`\n";
    }
  }

  void putZeros(uint64_t count) override {
    append(text_, isInZeros_ ? "\tresb\t" : "\ttimes\t", count, isInZeros_ ? "\n" : " db 0\n");
  }

  void put(const Expression& expression) override {
    append(text_, "\td", "bwdq"[std::countr_zero(expression.size)], '\t');
    if (!expression.target) return append(text_, expression.addend, '\n');
    text_ += name(expression.target);
    if (expression.relativeTo) append(text_, '-', name(expression.relativeTo));
    appendOffset(text_, expression.addend);
    text_ += isReplaceable(expression.target) ? " wrt ..sym\n" : "\n";
  }

  void declare(SymbolId id, const Symbol& meaning) override {
    const Symbol& symbol = module_.symbol(id);
    if (symbol.isIndirect)
      refuse(symbol.location, "a function that is chosen when the program is loaded");
    if (symbol.isRetained) refuse(symbol.location, "a section that the linker must retain");
    if (symbol.linkage == Linkage::Private && !symbol.isThreadLocal) return;
    bool isData = meaning.kind == SymbolKind::Data;
    append(text_, isData ? "" : "\n",
           !symbol.isLocal() || symbol.isThreadLocal ? "global " : "static ", name(Anchor::of(id)),
           isData ? ":data" : ":function", attributes(symbol));
    if (isData) append(text_, ' ', meaning.size);
    if (!isData && !symbol.aliasOf) {
      append(text_, " (", name({Anchor::Kind::End, functionCount_}), " - ", name(Anchor::of(id)),
             ')');
    }
    text_ += '\n';
  }

  void declareUndefined(SymbolId id) override {
    std::string more = attributes(module_.symbol(id));
    append(heading_, "extern ", name(Anchor::of(id)), more.empty() ? "" : ":", more, '\n');
  }

  void defineCommon(SymbolId id) override {
    const Symbol& symbol = module_.symbol(id);
    append(heading_, "common ", name(Anchor::of(id)), ' ', symbol.size, ':', symbol.alignment,
           '\n');
  }

  void defineAlias(SymbolId alias, SymbolId original) override {
    if (!module_.symbol(original).isDefined) {
      refuse(module_.symbol(alias).location, "an alias of an undefined symbol");
    }
    append(text_, name(Anchor::of(alias)), " equ ", name(Anchor::of(original)), '\n');
  }

  void putFunction(uint32_t index, uint32_t boundary, const FunctionMarks& /*marks*/) override {
    const PreparedFunction& function = *emission_.functions[index];
    const NativeCode& code = function.code;
    for (size_t i = 0; i < code.inlineAsms.size(); ++i) {
      if (!isBlank(code.inlineAsms[i])) refuse(function.asmLocations[i], "inline assembly");
    }
    if (!code.callSites.empty()) refuse(function.location, "cleanups that run during unwinding");
    if (!code.stackMaps.empty()) refuse(function.location, "the roots of a collector");
    std::vector<bool> isUsed = findUsedLabels(code);
    Commentator commentator(function, emission_.sources, "; ");
    if (boundary > 1) append(text_, "\tpad\t", boundary, ", ", boundary, '\n');
    define(Anchor::of(function.symbol));
    for (size_t i = 0; i < code.instructions.size(); ++i) {
      const NativeInstruction& next = code.instructions[i];
      commentator.before(text_, i);
      size_t start = text_.size();
      if (next.mnemonic != Mnemonic::Label || isUsed[next.operands[0].id]) instruction(next);
      commentator.after(text_, i, start);
    }
    define({Anchor::Kind::End, functionCount_++});
  }

  void putAssembly(std::span<const TopLevelAssembly> parts) override {
    refuse(parts[0].location, "top-level assembly");
  }

  void listSourceFiles(std::string_view, std::span<const std::string>) override {}

  std::string finish() override {
    for (auto [symbol, addend] : pointers_) {
      switchTo(sections::kRelocated);
      align(8);
      append(text_, pointerName(symbol, addend), ":\n");
      put({Anchor::of(symbol), addend});
    }
    for (SymbolId symbol : stubs_) {
      switchTo(kStubs);
      append(text_, stubName(symbol), ":\n\tjmp\t", name(Anchor::of(symbol)), " wrt ..plt\n");
    }
    return heading_ + text_;
  }

 private:
  [[noreturn]] static void refuse(Location location, std::string_view what) {
    throw CompileError{location, concat("NASM output cannot express ", what)};
  }
  const PreparedFunction& currentFunction() const { return *emission_.functions[functionCount_]; }

  bool isReplaceable(Anchor anchor) const {
    if (anchor.kind != Anchor::Kind::Symbol) return false;
    const Symbol& symbol = module_.symbol(anchor.symbol());
    return symbol.isDefined && symbol.linkage != Linkage::Common && !module_.isFinal(symbol);
  }

  static std::string attributes(const Symbol& symbol) {
    if (symbol.isLocal()) return symbol.isThreadLocal ? " hidden" : "";
    std::string text = symbol.linkage == Linkage::Weak ? " weak" : "";
    if (symbol.visibility != Visibility::Default) {
      append(text, ' ', visibilityName(symbol.visibility));
    }
    return text;
  }

  // The dollar sign keeps a name from being read as a register or a keyword.
  std::string name(Anchor anchor) const {
    std::string text = isPrivate(anchor, module_) ? "..@" : "$";
    appendName(text, anchor, module_);
    if (anchor.kind != Anchor::Kind::Symbol) return text;
    const Symbol& symbol = module_.symbol(anchor.symbol());
    if (symbol.isLocal() && symbol.isThreadLocal) {
      // NASM reaches only global thread-local data, so this gets a name that no other file has.
      return concat("$tls.", anchor.number, '.', fingerprint_);
    }
    if (isIdentifier(symbol.name)) return text;
    if (symbol.isLocal()) return concat("..@symbol", anchor.number);
    refuse(symbol.location, concat("the name '", symbol.name, "'"));
  }

  static std::string pointerName(SymbolId symbol, int64_t addend) {
    return concat("..@pointer", symbol.index(), '_', uint64_t(addend));
  }
  static std::string stubName(SymbolId symbol) { return concat("..@stub", symbol.index()); }

  void reference(const NativeOperand& operand) {
    Anchor anchor = Anchor::of(operand, functionCount_);
    bool isElsewhere = anchor.kind == Anchor::Kind::Symbol &&
                       (!module_.symbol(anchor.symbol()).isDefined ||
                        module_.symbol(anchor.symbol()).linkage == Linkage::Common);
    if (operand.kind == NativeKind::GotEntry && !isElsewhere) {
      pointers_.emplace(operand.symbol(), operand.number);
      return append(text_, pointerName(operand.symbol(), operand.number));
    }
    if (operand.kind == NativeKind::Callee && isReplaceable(anchor)) {
      stubs_.insert(operand.symbol());
      return append(text_, stubName(operand.symbol()));
    }
    text_ += name(anchor);
    appendOffset(text_, addendOf(operand));
    if (operand.kind == NativeKind::GotEntry) text_ += " wrt ..got";
    if (operand.kind == NativeKind::ThreadOffset) text_ += " wrt ..gottpoff";
    if (operand.kind == NativeKind::Callee && isElsewhere) text_ += " wrt ..plt";
    if (operand.kind == NativeKind::SymbolMemory && isReplaceable(anchor)) {
      if (operand.number != 0) refuse(currentFunction().location, "an offset into weak data");
      text_ += " wrt ..plt";  // For data this is an ordinary reference by name.
    }
  }

  void memory(const NativeOperand& operand) {
    text_ += '[';
    if (operand.kind == NativeKind::ThreadPointer) {
      append(text_, "abs fs:", operand.number);
    } else if (operand.kind != NativeKind::Memory) {
      reference(operand);
    } else if (operand.reg == Register::None && operand.index == Register::None) {
      append(text_, "abs ", operand.number);
    } else {
      bool hasBase = operand.reg != Register::None;
      text_ += hasBase ? registerName(operand.reg, 8) : "nosplit ";
      if (operand.index != Register::None) {
        append(text_, hasBase ? "+" : "", registerName(operand.index, 8), '*',
               unsigned(operand.scale));
      }
      appendOffset(text_, operand.number);
    }
    text_ += ']';
  }

  void pseudoInstruction(const NativeInstruction& instruction) {
    const auto& [first, second, unused] = instruction.operands;
    switch (instruction.mnemonic) {
      case Mnemonic::ThreadCall:
        refuse(currentFunction().location, "thread-local data in a shared library");
      case Mnemonic::AlignLoop:
        return append(text_, "\tpad\t", first.number, ", ", second.number, '\n');
      case Mnemonic::Label:
      case Mnemonic::SymbolLabel: return define(Anchor::of(first, functionCount_));
      default: return;
    }
  }

  void instruction(const NativeInstruction& original) {
    Shape shape = infoOf(original.mnemonic).shape;
    if (shape == Shape::Pseudo) return pseudoInstruction(original);
    NativeInstruction instruction = asEncoded(original);
    NativeOperand& second = instruction.operands[1];
    if (instruction.mnemonic == Mnemonic::Lea && isReplaceable(Anchor::of(second, 0))) {
      instruction.mnemonic = Mnemonic::Mov;
      second.kind = NativeKind::GotEntry;
    }
    if (shape == Shape::Shift) second.size = 1;
    // NASM has no word for this prefix but `ds`, of which it warns.
    if (original.mnemonic == Mnemonic::UntrackedJmp ||
        original.mnemonic == Mnemonic::UntrackedCall) {
      text_ += "\tdb\t0x3e\n";
      instruction.mnemonic = isCall(original.mnemonic) ? Mnemonic::Call : Mnemonic::Jmp;
    }
    text_ += '\t';
    appendMnemonic(text_, instruction);
    std::string_view separator = "\t";
    for (const NativeOperand& operand : spelledOperands(instruction)) {
      if (operand.kind == NativeKind::None) break;
      text_ += std::exchange(separator, ", ");
      if (operand.isMemory() && needsSize(instruction)) append(text_, sizeName(operand.size), ' ');
      if (operand.isRegister()) {
        text_ += registerName(operand.reg, operand.size);
      } else if (operand.isImmediate()) {
        append(text_, operand.number);
      } else {
        operand.isMemory() ? memory(operand) : reference(operand);
      }
    }
    text_ += '\n';
  }

  const Emission& emission_;
  const Module& module_;
  const size_t fingerprint_ = fingerprintOf(module_);
  std::string heading_;
  std::string text_;
  std::string section_;
  std::set<std::string> knownSections_;
  bool isInZeros_ = false;
  uint32_t functionCount_ = 0;  ///< Of those that are finished, and so the current one's index.
  std::set<std::pair<SymbolId, int64_t>> pointers_;
  std::set<SymbolId> stubs_;
};

}  // namespace

std::unique_ptr<Output> makeNasmOutput(const Emission& emission) {
  return std::make_unique<NasmOutput>(emission);
}

}  // namespace minicc::x86
