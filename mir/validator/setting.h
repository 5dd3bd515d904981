// A module as the runs of its functions see it.
#pragma once

#include <functional>
#include <memory>

#include "mir/ir/module.h"
#include "mir/validator/version.h"

namespace minicc::validator {

class Setting {
 public:
  /// Symbols get the addresses that those of the same name have in `reference`, if there is one.
  explicit Setting(const Module& module, const Setting* reference = nullptr)
      : module_(module), reference_(reference) {}

  const Module& module() const { return module_; }
  /// Makes a copy of `function` the body of its symbol, and returns the one that was.
  std::unique_ptr<Version> update(const Function& function);
  const Version* bodyOf(SymbolId symbol) const {
    return bodies_.contains(symbol) ? bodies_[symbol].get() : nullptr;
  }

  uint64_t addressOf(SymbolId id) const;
  /// None if the address is not in a symbol of this module.
  SymbolId idAt(uint64_t address) const;
  /// It may be one that only the reference has. Null if there is none.
  const Symbol* symbolAt(uint64_t address) const;

  /// Whether the data at this address starts as its definition says, and no outside call changes
  /// it. Other data may hold anything.
  bool isKnown(uint64_t address) const;
  /// Which variables are known, beside the constants.
  std::function<bool(SymbolId)> isKnownVariable;
  /// The eight bytes at `offset` in the definition.
  uint64_t wordOf(const Symbol& data, uint64_t offset) const;
  /// Whether some call has said that the function has no effect. Selection forgets that.
  bool isPure(uint64_t address) const;

 private:
  const Module& module_;
  const Setting* reference_;
  IdVector<SymbolId, std::unique_ptr<Version>> bodies_;
  IdVector<SymbolId, uint8_t> isPure_;
};

}  // namespace minicc::validator
