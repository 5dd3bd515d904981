// Selection of extensions. Many cost nothing, because the instruction that makes the narrow value
// can define the wide one instead. Its other users then read the low part.
//
//     %c = load i8 [%p]                  %n:i64 = x86.movzx i8 [%p]
//     %n:i64 = zext i8 %c        =>      x86.store i8 %n, [%q]
//     store i8 %c, [%q]

#include <algorithm>

#include "mir/ir/forwarding.h"
#include "target-x86/select/selector.h"

namespace minicc::x86 {

namespace {

/// Makes `source` do the work of `extension` too, if it can, apart from the type of its result.
bool absorb(const Function& function, Instruction& source, const Instruction& extension) {
  if (source.opcode == Load && source.type == extension.type && source.def().type == source.type) {
    source.opcode = extension.opcode;
    return true;
  }
  // An extension of a load goes all the way to 64 bits at the same price.
  if (source.opcode == extension.opcode && source.type == extension.type) return true;
  if (extension.opcode != ZeroExtend) return false;
  if (source.opcode == Set || source.opcode == TestSet) return true;
  if (source.opcode == ZeroExtend) return source.type <= extension.type;
  return function.has(source, Trait::ClearsUpperHalf) && source.type == Type::I32 &&
         extension.type == Type::I32;
}

}  // namespace

void Selector::selectExtension(Instruction& extension, Op op) {
  Operand x = extension.use(0);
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
    if (extension->isErased() || !source || !absorb(function_, *source, *extension)) continue;
    Operand& wide = source->def();
    wide.type = std::max(wide.type, extension->def().type);
    function_.setType(wide.value(), wide.type);
    forwarding.replaceAndErase(*extension, source->result());
  }
  forwarding.apply();
}

}  // namespace minicc::x86
