// Fills in the templates of inline assembly, as gcc does:
//
//     %2   operand 2         %k2  the same, changed by a modifier      %%   a percent sign
//     %=   a number unique to this copy of the statement               {a|b}  a, for AT&T syntax

#include <charconv>

#include "mir/support/error.h"
#include "mir/support/text.h"
#include "target-x86/emit/text/gas_printer.h"
#include "target-x86/emit/text/spelling.h"

namespace minicc::x86 {

namespace {

constexpr char kNoModifier = 0;
constexpr std::string_view kSizeModifiers = "bwkq";

}  // namespace

bool GasPrinter::modifiedOperand(char modifier, const NativeOperand& value) {
  bool isSymbol = value.kind == NativeKind::Callee;
  bool isConstant = isSymbol || value.isImmediate();
  bool isGeneral = value.isRegister() && kGeneralRegisters.contains(value.reg);
  auto bare = [&] { isSymbol ? reference(value) : append(text_, value.number); };
  auto whole = [&](const NativeOperand& changed) {
    if (isConstant) text_ += '$';
    isConstant ? bare() : operand(changed);
    return true;
  };

  if (size_t sizeLog2 = kSizeModifiers.find(modifier); sizeLog2 != std::string_view::npos) {
    return whole(value.sized(1 << sizeLog2));
  }
  switch (modifier) {
    case kNoModifier: return whole(value);
    case 'x':
    case 't':  // An xmm or a ymm register.
      return whole(isGeneral ? value
                             : value.sized(sizeOf(modifier == 'x' ? Type::V128 : Type::V256)));
    case 'h':  // The second byte.
      if (!isGeneral || value.reg > kRbx) return false;
      append(text_, '%', registerName(value.reg, 2)[0], 'h');
      return true;
    case 'V':  // A register without its percent sign.
      if (value.isRegister()) text_ += registerName(value.reg, value.size);
      return value.isRegister();
    case 'z':  // The suffix for its size, which is not known of memory.
      text_ += "bwlq"[std::countr_zero(value.size) & 3];
      return !value.isMemory() && value.size <= 8;
    case 'H': {  // The next eight bytes.
      NativeOperand upper = value;
      upper.number += 8;
      return (value.kind == NativeKind::Memory || value.kind == NativeKind::SymbolMemory) &&
             whole(upper);
    }
    case 'n': append(text_, int64_t(-uint64_t(value.number))); return value.isImmediate();
    case 'A': text_ += '*'; return whole(value.sized(8));
    case 'a':  // The memory at this address.
      if (isGeneral) return whole(NativeOperand::ofMemory(value.reg, 0));
      isConstant ? bare() : operand(value);
      if (isSymbol) text_ += "(%rip)";
      return true;
    case 'c':
    case 'p':
    case 'P':  // A constant without its dollar sign.
      if (isConstant) bare();
      return isConstant || (modifier != 'c' && whole(value));
    default: return false;
  }
}

void GasPrinter::inlineAsm(const NativeAsm& inlineAsm, Location location) {
  if (isBlank(inlineAsm)) return;
  ++inlineAsmCount_;
  const char* next = inlineAsm.text.data();
  const char* end = next + inlineAsm.text.size();
  enum class Dialect : uint8_t { Any, Att, Other } dialect = Dialect::Any;
  text_ += '\t';
  while (next != end) {
    const char* start = next++;
    size_t written = text_.size();
    auto refuse = [&](std::string_view reason) {
      throw CompileError{
          location, concat("'", std::string_view(start, next), "' in inline assembly ", reason)};
    };
    if (*start == '{') {
      dialect = Dialect::Att;
    } else if (dialect != Dialect::Any && (*start == '|' || *start == '}')) {
      dialect = *start == '|' ? Dialect::Other : Dialect::Any;
    } else if (*start != '%') {
      text_ += *start;
    } else if (next == end) {
      refuse("needs an operand's number");
    } else if (std::string_view("%{|}").find(*next) != std::string_view::npos) {
      text_ += *next++;
    } else if (*next == '=') {
      ++next;
      append(text_, inlineAsmCount_);
    } else {
      char modifier = uint8_t(*next - '0') < 10 ? kNoModifier : *next++;
      size_t index = SIZE_MAX;
      const char* digits = std::exchange(next, std::from_chars(next, end, index).ptr);
      if (next == digits) refuse("needs an operand's number; write %% for a percent sign");
      if (index >= inlineAsm.operands.size()) refuse("names an operand that does not exist");
      if (!modifiedOperand(modifier, inlineAsm.operands[index])) {
        refuse("has a modifier that does not suit its operand");
      }
    }
    if (dialect == Dialect::Other) text_.resize(written);
  }
  text_ += '\n';
}

}  // namespace minicc::x86
