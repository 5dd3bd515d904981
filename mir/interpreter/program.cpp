// A whole program around the machine: its symbols, the C library, and its start and end.

#include <algorithm>
#include <cstdio>

#include "mir/interpreter/interpreter.h"
#include "mir/interpreter/library.h"
#include "mir/support/error.h"

namespace minicc {

namespace interpreter {

namespace {

constexpr uint64_t kWord = sizeof(uint64_t);

class Program final : public Environment {
 public:
  Program(const Module& module, const Processor& processor, Watcher* watcher)
      : module_(module),
        machine_(module.target(), processor, *this),
        memory_(machine_.memory),
        addresses_(module.symbolCount()),
        bodies_(module.symbolCount()) {
    machine_.watcher = watcher;
    if (watcher) memory_.journal = watcher->journal();
    for (const auto& function : module.functions) bodies_[function->symbol] = function.get();
  }

  /// Runs the constructors, `main` and the destructors, and returns the exit status.
  int run(std::span<const std::string> arguments);
  Location location() const { return machine_.location(); }

  uint64_t addressOf(SymbolId symbol) override;
  const Function* bodyAt(uint64_t address) override { return bodies_[functionAt(address)]; }
  Transfer callOutside(uint64_t address, const Transfer& arguments) override {
    std::string_view name = module_.symbol(functionAt(address)).name;
    uint64_t& table = characterTables_[address];
    if (!table) table = placeCharacterTable(memory_, name);
    return table ? Transfer::of({{{table}}}) : callLibrary(machine_, name, arguments);
  }

 private:
  SymbolId functionAt(uint64_t address) const {
    auto entry = functionsByAddress_.find(address);
    if (entry == functionsByAddress_.end()) throw Failure{"what is called is not a function"};
    return entry->second;
  }
  void placeSymbols();
  void initialize(const Symbol& data, uint64_t address);
  void runAll(std::vector<Initializer> initializers, bool isBackwards);
  int runMain(std::span<const std::string> arguments);

  const Module& module_;
  Machine machine_;
  Memory& memory_;
  IdVector<SymbolId, uint64_t> addresses_;
  std::unordered_map<uint64_t, SymbolId> functionsByAddress_;
  IdVector<SymbolId, const Function*> bodies_;
  std::unordered_map<uint64_t, uint64_t> characterTables_;  ///< By the function that gives each.
};

void Program::placeSymbols() {
  // Labels are close together, since data may hold their differences in a few bytes.
  uint64_t nextLabel = memory_.allocate(0, Storage::Elsewhere, "a label");
  for (uint32_t i = 0; i < module_.symbolCount(); ++i) {
    const Symbol& symbol = module_.symbol(SymbolId(i));
    uint64_t& address = addresses_[SymbolId(i)];
    if (symbol.aliasOf || (symbol.linkage == Linkage::Weak && !symbol.isDefined)) continue;
    if (symbol.kind == SymbolKind::Label) {
      address = nextLabel++;
    } else if (symbol.kind == SymbolKind::Data && symbol.isDefined) {
      address = memory_.allocate(symbol.size, Storage::Static, "@", symbol.name);
    } else if (symbol.kind == SymbolKind::Data) {
      address = placeLibraryData(memory_, symbol.name);
    } else {
      address = memory_.allocate(0, Storage::Elsewhere, "@", symbol.name);
      functionsByAddress_[address] = SymbolId(i);
    }
  }
  for (uint32_t i = 0; i < module_.symbolCount(); ++i) {
    const Symbol& symbol = module_.symbol(SymbolId(i));
    if (symbol.kind != SymbolKind::Data || !symbol.isDefined || symbol.aliasOf) continue;
    initialize(symbol, addresses_[SymbolId(i)]);
  }
}

void Program::initialize(const Symbol& data, uint64_t address) {
  memory_.fill(address, {}, data.size);
  memory_.write(address, {reinterpret_cast<const char*>(data.bytes.data()), data.bytes.size()});
  for (const Relocation& relocation : data.relocations) {
    uint64_t origin = relocation.relativeTo ? addressOf(relocation.relativeTo) : 0;
    memory_.store(address + relocation.offset, relocation.size,
                  {addressOf(relocation.symbol) + relocation.addend - origin});
  }
  if (data.isConstant) memory_.makeConstant(address);
}

uint64_t Program::addressOf(SymbolId symbol) {
  while (SymbolId original = module_.symbol(symbol).aliasOf) symbol = original;
  return addresses_[symbol];
}

int Program::run(std::span<const std::string> arguments) {
  placeSymbols();
  int status = 0;
  try {
    runAll(module_.constructors, false);
    status = runMain(arguments);
  } catch (const Exit& exit) {
    status = exit.status;
  }
  try {
    runAll(module_.destructors, true);
  } catch (const Exit& exit) {
    status = exit.status;
  }
  return status & UINT8_MAX;
}

void Program::runAll(std::vector<Initializer> initializers, bool isBackwards) {
  std::ranges::stable_sort(initializers, {}, &Initializer::priority);
  if (isBackwards) std::ranges::reverse(initializers);
  for (const Initializer& each : initializers) machine_.callBack(addressOf(each.function), {});
}

int Program::runMain(std::span<const std::string> arguments) {
  SymbolId main = module_.find("main");
  if (!main || !bodies_[main]) throw Failure{"there is no function 'main' to interpret"};
  uint64_t list = memory_.allocate(kWord * (arguments.size() + 1), Storage::Static, "argv");
  uint64_t entry = list;
  for (const std::string& argument : arguments) {
    uint64_t copy = memory_.allocate(argument.size() + 1, Storage::Static, "a program argument");
    memory_.write(copy, {argument.c_str(), argument.size() + 1});
    memory_.store(std::exchange(entry, entry + kWord), kWord, {copy});
  }
  memory_.store(entry, kWord, {});  // ends the arguments, and is an empty environment
  Transfer results =
      machine_.run(*bodies_[main], Transfer::of({{{arguments.size()}}, {{list}}, {{entry}}}));
  if (bodies_[main]->signature->results.empty()) return 0;
  Scalar status = results.firstInteger().as(Type::I8);
  if (!status.undefined) return int(status.bits);
  throw CompileError{bodies_[main]->location, "the exit status depends on an undefined value"};
}

}  // namespace

}  // namespace interpreter

int interpret(const Module& module, const interpreter::Processor& processor,
              std::span<const std::string> arguments, interpreter::Watcher* watcher) {
  interpreter::Program program(module, processor, watcher);
  std::string message;
  try {
    int status = program.run(arguments);
    std::fflush(stdout);
    return status;
  } catch (interpreter::Failure& failure) {
    message = std::move(failure.message);
  } catch (const interpreter::Trapped&) {
    message = "the program has reached 'trap'";
  }
  std::fflush(stdout);
  throw CompileError{program.location(), std::move(message)};
}

}  // namespace minicc
