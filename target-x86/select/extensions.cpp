// Selection of extensions. Many cost nothing, because the instruction that makes the narrow value
// can define the wide one instead. Its other users then read the low part.
//
//     %c = load i8 [%p]                  %n:i64 = x86.movzx i8 [%p]
//     %n:i64 = zext i8 %c        =>      x86.store i8 %n, [%q]
//     store i8 %c, [%q]

#include <algorithm>
#include <vector>

#include "mir/ir/forwarding.h"
#include "target-x86/select/selector.h"

namespace minicc::x86 {

namespace {

/// No more phis than this are made wide for one extension.
constexpr size_t kMostPhis = 6;

bool isNarrowLoad(const Instruction& source, const Instruction& extension) {
  return source.opcode == Load && source.type == extension.type && source.def().type == source.type;
}

/// Whether `source` can do the work of `extension` too.
bool canAbsorb(const Function& function, const Instruction& source, const Instruction& extension) {
  if (isNarrowLoad(source, extension)) return true;
  // An extension of a load goes all the way to 64 bits at the same price.
  if (source.opcode == extension.opcode && source.type == extension.type) return true;
  if (extension.opcode != ZeroExtend) return false;
  if (source.opcode == Set || source.opcode == TestSet) return true;
  if (source.opcode == ZeroExtend) return source.type <= extension.type;
  return function.has(source, Trait::ClearsUpperHalf) && source.type == Type::I32 &&
         extension.type == Type::I32;
}

void absorb(Function& function, Instruction& source, const Instruction& extension) {
  if (isNarrowLoad(source, extension)) source.opcode = extension.opcode;
  Operand& wide = source.def();
  wide.type = std::max(wide.type, extension.def().type);
  function.setType(wide.value(), wide.type);
}

/// A phi can absorb an extension if all that flows into it can, through other phis too.
bool absorbInPhis(Function& function, Instruction& first, const Instruction& extension) {
  std::vector<Instruction*> phis{&first};
  for (size_t i = 0; i < phis.size(); ++i) {
    if (phis[i]->type != extension.type) return false;
    for (const Operand& use : phis[i]->uses()) {
      Instruction* source = function.definition(use);
      if (use.isImmediate()) continue;
      if (!source || source->isErased()) return false;
      if (!source->isPhi() && !canAbsorb(function, *source, extension)) return false;
      if (source->isPhi() && std::ranges::count(phis, source) == 0) phis.push_back(source);
      if (phis.size() > kMostPhis) return false;
    }
  }
  for (Instruction* phi : phis) {
    phi->type = extension.def().type;
    for (Operand& use : phi->uses()) {
      if (Instruction* source = function.definition(use)) absorb(function, *source, extension);
      if (use.isImmediate() && extension.opcode == ZeroExtend)
        use.number = int64_t(use.unsignedNumber());
      use.type = phi->type;
    }
    absorb(function, *phi, extension);
  }
  return true;
}

}  // namespace

void Selector::selectExtension(Instruction& extension, Op op) {
  Operand x = extension.use(0);
  if (op == ZeroExtend && selectCarry(extension)) return;
  if (x.isImmediate()) {
    return becomeCopy(builder_.resizeInteger(extension.def().type, x, op == SignExtend));
  }
  Source source = registerOrMemory(x);
  if (!source.isMemory()) extensions_.push_back(&extension);
  become(op, {source});
}

void Selector::removeImplicitExtensions() {
  Forwarding forwarding(function_);
  for (Instruction* extension : extensions_) {
    Instruction* source = function_.definition(extension->use(0));
    if (extension->isErased() || !source || !canAbsorb(function_, *source, *extension)) continue;
    absorb(function_, *source, *extension);
    forwarding.replaceAndErase(*extension, source->result());
  }
  forwarding.apply();
  IdVector<InstructionId, uint8_t> hasRefused(extensions_.empty() ? 0
                                                                  : function_.instructionCount());
  for (Instruction* extension : extensions_) {
    Instruction* phi = function_.definition(extension->use(0));
    if (extension->isErased() || !phi || !phi->isPhi() || hasRefused[phi->id]) continue;
    hasRefused[phi->id] = !absorbInPhis(function_, *phi, *extension);
    if (!hasRefused[phi->id]) forwarding.replaceAndErase(*extension, phi->result());
  }
  forwarding.apply();
}

}  // namespace minicc::x86
