// libgcc can give each thread a copy of some data, at its first use there. The data is replaced by
// a record that describes it, under a name of its own:
//
//     %p = thread.address @x      =>      %p = call @__emutls_get_address(@__emutls_v.x)

#include "driver/load/thread_data.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <utility>
#include <vector>

#include "mir/ir/builder.h"
#include "mir/ir/module.h"
#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

/// The first contents follow it.
struct Record {
  uint64_t size;
  uint64_t alignment;
  uint64_t index = 0;
  uint64_t contents = 0;  ///< Their address; 0 for zeros.
};

void replaceByRecord(Symbol& data, SymbolId id) {
  Record record{std::exchange(data.size, sizeof record),
                std::exchange(data.alignment, alignof(Record))};
  for (Relocation& relocation : data.relocations) relocation.offset += sizeof record;
  if (!data.bytes.empty() || !data.relocations.empty()) {
    data.size += record.size;
    data.relocations.insert(data.relocations.begin(),
                            {offsetof(Record, contents), id, sizeof record});
  }
  data.bytes.insert(data.bytes.begin(), sizeof record, 0);
  std::memcpy(data.bytes.data(), &record, sizeof record);
  data.isConstant = false;
  data.section = {};
  if (data.linkage == Linkage::Common) data.linkage = Linkage::External;
}

void replaceByCall(Function& function, Instruction& lookUp) {
  static constexpr Parameter kAddress[] = {{Type::I64}};
  static constexpr Signature kSignature{kAddress, kAddress};
  SymbolId callee = function.module().intern("__emutls_get_address", SymbolKind::Function);
  Operand record = Operand::ofSymbol(lookUp.use(0).symbol());
  Instruction& call =
      Builder(function, lookUp).call(kSignature, Operand::ofSymbol(callee), {&record, 1});
  call.flags.set(InstructionFlag::Pure);
  lookUp.type = Type::I64;
  function.rewrite(lookUp, Opcode::PointerAdd,
                   {call.result(), Operand::ofInteger(Type::I64, lookUp.use(0).number)});
}

void replaceLookUps(Function& function) {
  auto isThreadLocal = [&](const Operand& use) {
    return use.isSymbol() && function.module().symbol(use.symbol()).isThreadLocal;
  };
  for (BlockId block : function.blocks()) {
    for (Instruction& user : function.block(block).instructions()) {
      if (std::ranges::none_of(user.uses(), isThreadLocal)) continue;
      if (user.opcode != Opcode::ThreadAddress || user.useCount() != 1) {
        throw CompileError{function.sourceOf(user.location),
                           "only a generic 'thread.address' can find thread-local data"};
      }
      replaceByCall(function, user);
    }
  }
}

}  // namespace

void emulateThreadData(Module& module) {
  std::vector<SymbolId> found;
  for (uint32_t i = 0; i < module.symbolCount(); ++i) {
    const Symbol& symbol = module.symbol(SymbolId(i));
    if (symbol.isThreadLocal && symbol.kind == SymbolKind::Data) found.emplace_back(i);
  }
  if (found.empty()) return;
  for (const auto& function : module.functions) replaceLookUps(*function);
  for (SymbolId id : found) {
    Symbol& symbol = module.symbol(id);
    symbol.name = module.keep(concat("__emutls_v.", symbol.name));
    symbol.isThreadLocal = symbol.isInitialExec = false;
    if (symbol.isDefined && !symbol.aliasOf) replaceByRecord(symbol, id);
  }
}

}  // namespace minicc
