#include "mir/ir/module.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "mir/ir/debug_info.h"
#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc {

struct Module::Storage {
  std::mutex mutex;  // guards the arena
  Arena arena;
  std::unordered_map<std::string_view, SymbolId> symbolsByName;
  uint32_t uniqueCount = 0;
};

Module::Module(const Target& target)
    : target_(&target),
      storage_(std::make_unique<Storage>()),
      pages_(std::make_unique_for_overwrite<Symbol*[]>(kMaxPages)) {
  for (std::string_view name :
       {"memcpy", "memset", "__stack_chk_fail", "_Unwind_Resume", "__gcc_personality_v0"}) {
    intern(name, SymbolKind::Function);
  }
}

Module::~Module() {
  for (uint32_t i = 0; i < symbolCount_; ++i) symbol(SymbolId(i)).~Symbol();
  for (uint32_t i = 0; i * kPageSize < symbolCount_; ++i) ::operator delete(pages_[i]);
}

SymbolId Module::intern(std::string_view name, SymbolKind kind) {
  if (SymbolId known = find(name)) return known;
  if (symbolCount_ == kMaxPages * kPageSize) {
    throw CompileError{{}, concat("more than the limit of ", symbolCount_, " symbols")};
  }
  if (symbolCount_ % kPageSize == 0) {
    pages_[symbolCount_ / kPageSize] =
        static_cast<Symbol*>(::operator new(kPageSize * sizeof(Symbol)));
  }
  SymbolId id(symbolCount_++);
  Symbol& added = *new (&symbol(id)) Symbol;
  added.name = keep(name);
  added.kind = kind;
  storage_->symbolsByName.emplace(added.name, id);
  return id;
}

SymbolId Module::addUnique(std::string_view prefix, SymbolKind kind, Linkage linkage) {
  std::string name;
  do name = concat(prefix, '.', storage_->uniqueCount++);
  while (find(name));
  SymbolId id = intern(name, kind);
  symbol(id).linkage = linkage;
  return id;
}

std::vector<SymbolId> Module::symbolsByRank() const {
  std::vector<SymbolId> ids, ranked;
  for (uint32_t i = 0; i < symbolCount_; ++i) {
    if (symbol(ids.emplace_back(i)).rank != 0) ranked.emplace_back(i);
  }
  std::ranges::sort(ranked, {}, [&](SymbolId id) { return symbol(id).rank; });
  auto next = ranked.begin();
  for (SymbolId& id : ids) {
    if (symbol(id).rank != 0) id = *next++;
  }
  return ids;
}

SymbolId Module::find(std::string_view name) const {
  auto entry = storage_->symbolsByName.find(name);
  return entry == storage_->symbolsByName.end() ? SymbolId() : entry->second;
}

bool Module::isFinal(const Symbol& symbol) const {
  if (symbol.isLocal()) return true;
  return symbol.isDefined && symbol.linkage == Linkage::External &&
         (!isShared || symbol.visibility != Visibility::Default);
}

bool Module::canBeDirect(const Symbol& symbol) const {
  if (symbol.isLocal()) return true;
  // An undefined weak symbol is at address 0, which is no fixed distance from relocatable code.
  if (symbol.linkage == Linkage::Weak && !symbol.isDefined) return false;
  if (symbol.visibility == Visibility::Hidden || symbol.visibility == Visibility::Internal) {
    return true;
  }
  // The linker copies a library's data into the executable, but not its code or its thread's data.
  return !isShared && (symbol.isDefined ||
                       (symbol.kind == SymbolKind::Data && !symbol.isThreadLocal && !isUnlinked));
}

void Module::noteUse(SymbolId id) {
  Symbol& used = symbol(id);
  if (!std::exchange(used.isUseNoted, true)) used.isDirect = canBeDirect(used);
}

const Signature& Module::keep(const Signature& signature) {
  std::scoped_lock lock(storage_->mutex);
  Arena& arena = storage_->arena;
  return *arena.make<Signature>(arena.copy(signature.parameters), arena.copy(signature.results),
                                signature.isVariadic, signature.isError,
                                arena.copy(signature.diagnostic));
}

const Aggregate& Module::keep(const Aggregate& aggregate) {
  std::scoped_lock lock(storage_->mutex);
  Aggregate& kept = *storage_->arena.make<Aggregate>(aggregate);
  kept.fields = storage_->arena.copy(aggregate.fields);
  return kept;
}

std::string_view Module::keep(std::string_view text) {
  std::scoped_lock lock(storage_->mutex);
  return storage_->arena.copy(text);
}

std::span<const SlotId> Module::keep(std::span<const SlotId> slots) {
  std::scoped_lock lock(storage_->mutex);
  return storage_->arena.copy(slots);
}

}  // namespace minicc
