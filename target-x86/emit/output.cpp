#include "target-x86/emit/output.h"

#include <algorithm>
#include <charconv>

#include "mir/support/prefix_map.h"
#include "mir/support/text.h"

namespace minicc::x86 {

Anchor Anchor::of(const NativeOperand& operand, uint32_t function) {
  switch (operand.kind) {
    case NativeKind::Label: return {Kind::Label, function, operand.id};
    case NativeKind::Table: return {Kind::Table, function, operand.id};
    case NativeKind::Literal:
      return {Kind::Literal, std::max<uint32_t>(operand.size, sizeof(uint64_t)),
              uint64_t(operand.number)};
    case NativeKind::Callee:
    case NativeKind::SymbolMemory:
    case NativeKind::GotEntry:
    case NativeKind::ThreadOffset: return of(operand.symbol());
    default: return {};
  }
}

std::string Emission::pathOf(std::string_view file) const {
  return mapPrefix(file, options.prefixMaps);
}

bool isPrivate(Anchor anchor, const Module& module) {
  return anchor.kind != Anchor::Kind::Symbol ||
         module.symbol(anchor.symbol()).linkage == Linkage::Private;
}

void appendName(std::string& text, Anchor anchor, const Module& module) {
  switch (anchor.kind) {
    case Anchor::Kind::None: break;
    case Anchor::Kind::Symbol:
      if (isPrivate(anchor, module)) text += '.';
      text += module.symbol(anchor.symbol()).name;
      break;
    case Anchor::Kind::Begin: return append(text, "begin", anchor.function);
    case Anchor::Kind::End: return append(text, "end", anchor.function);
    case Anchor::Kind::Label: return append(text, anchor.function, '_', anchor.number);
    case Anchor::Kind::Table: return append(text, "table", anchor.function, '_', anchor.number);
    case Anchor::Kind::CallSites: return append(text, "call_sites", anchor.function);
    case Anchor::Kind::Personality: return append(text, "personality");
    case Anchor::Kind::Debug: return append(text, "debug", anchor.number);
    case Anchor::Kind::Literal: {
      char digits[16];
      char* end = std::to_chars(digits, std::end(digits), anchor.number, 16).ptr;
      if (anchor.function > sizeof(uint64_t)) append(text, "vector", anchor.function, '_');
      return append(text, "literal_", std::string_view(digits, end));
    }
  }
}

}  // namespace minicc::x86
