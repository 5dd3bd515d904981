// The module around the random functions: their arrays, and a `main` that calls them.

#include "tests/random_mir/generator.h"

#include "tests/random_mir/function_generator.h"

namespace minicc::random_mir {

namespace {

using enum Opcode;

constexpr int64_t kWord = sizeof(uint64_t);
/// Arrays that overlap do so at distances up to this.
constexpr int64_t kLargestShift = 4 * kWord;
constexpr int64_t kArraySize = 2 * (kArrayReach + kLargestShift);

constexpr Parameter kWords[] = {{Type::I64}, {Type::I64}};
constexpr Parameter kStatus[] = {{Type::I32}};
constexpr Signature kMainSignature{{}, kStatus};
constexpr Signature kDriverSignature{};
constexpr Signature kPrintSignature{kWords, kStatus, true};

class ProgramGenerator {
 public:
  ProgramGenerator(Module& module, uint64_t seed) : module_(module), random_(seed) {}

  /// Returns the function that runs the program.
  SymbolId generate() {
    format_ = addData(module_, "format", Linkage::Internal);
    Symbol& format = module_.symbol(format_);
    format.bytes = {'%', 'l', 'x', '\n', '\0'};
    format.size = format.bytes.size();
    scratch_ = addArray("scratch", kScratchSize, Type::I64);
    integers_ = addArray("integers", 2 * kArraySize, Type::I64);
    floats_ = addArray("floats", 2 * kArraySize, Type::F64);
    singles_ = addArray("singles", kArrayReach, Type::F32);
    for (unsigned i = 0; i < kFunctionsPerProgram; ++i) addRandomFunction();
    return addDriver();
  }

 private:
  SymbolId addArray(std::string_view name, int64_t size, Type type) {
    SymbolId id = addData(module_, name, Linkage::Internal);
    Symbol& data = module_.symbol(id);
    data.size = size;
    while (data.bytes.size() < data.size) {
      uint64_t bits = isFloat(type)
                          ? Operand::ofFloat(type, double(random_.between(-999, 999)) / 512).number
                          : random_.bits();
      for (unsigned byte = 0; byte < sizeOf(type); ++byte) data.bytes.push_back(bits >> 8 * byte);
    }
    return id;
  }

  void addRandomFunction() {
    std::vector<Parameter> parameters(kFirstScalar, {.isRestrict = random_.chance(35)});
    parameters[0].isRestrict = false;
    for (int64_t count = random_.pick({0, 1, 3, 14}); count > 0; --count) {
      parameters.push_back({random_.scalarType(), random_.chance(50)});
    }
    Function& function = addFunction(module_, random_, "f", {parameters, std::span(kWords, 1)});
    Operand singles = Operand::ofSymbol(singles_, kArrayReach / 2);
    int64_t cost = FunctionGenerator(function, random_, scratch_, singles, callees_).generate();
    callees_.push_back({function.symbol, function.signature, cost});
  }

  /// Runs `body(i, hash)`, which gives the next hash, for each i from 0 to `last`.
  template <class Body>
  static Operand repeat(Builder& builder, int64_t last, int64_t step, Body body) {
    BlockId loop = builder.function().newBlock();
    builder.jump(loop);
    builder.moveToEnd(loop);
    Instruction& counter = builder.phi(loop, Type::I64);
    Instruction& hash = builder.phi(loop, Type::I64);
    Operand nextHash = body(counter.result(), hash.result());
    Operand next = builder.binary(Add, counter.result(), step);
    BlockId exit = builder.function().newBlock();
    builder.branch(Condition::SLe, next, word(last), loop, exit);
    counter.use(0) = hash.use(0) = word(0);
    counter.use(1) = next;
    hash.use(1) = nextHash;
    builder.moveToEnd(exit);
    return nextHash;
  }

  void print(Builder& builder, Operand hash) {
    const Operand arguments[] = {Operand::ofSymbol(format_), hash};
    builder.call(kPrintSignature, Operand::ofSymbol(module_.intern("printf", SymbolKind::Function)),
                 arguments);
  }

  Operand call(Builder& builder, const Callee& callee, Operand tripCount, bool arraysOverlap) {
    std::vector<Operand> arguments{tripCount};
    for (SymbolId array : {integers_, floats_}) {
      int64_t shift = arraysOverlap
                          ? random_.between(-kLargestShift / kWord, kLargestShift / kWord) * kWord
                          : kArraySize;
      arguments.push_back(Operand::ofSymbol(array, kArraySize / 2));
      arguments.push_back(Operand::ofSymbol(array, kArraySize / 2 + shift));
    }
    for (const Parameter& scalar : callee.signature->parameters.subspan(kFirstScalar)) {
      arguments.push_back(isFloat(scalar.type)
                              ? Operand::ofFloat(scalar.type, double(random_.between(-9, 9)) / 4)
                              : Operand::ofBits(scalar.type, random_.bits()));
    }
    return builder.call(*callee.signature, Operand::ofSymbol(callee.symbol), arguments).result();
  }

  SymbolId addDriver() {
    Function& driver = addFunction(module_, random_, "run", {});
    driver.inlining = Inlining::Never;
    Builder builder = Builder::startFunction(driver);
    for (const Callee& callee : callees_) {
      bool mayOverlap = !callee.signature->parameters[kFirstArray].isRestrict;
      print(builder, repeat(builder, kLargestTripCount, 1, [&](Operand tripCount, Operand hash) {
              hash = addToHash(builder, hash, call(builder, callee, tripCount, false));
              return mayOverlap ? addToHash(builder, hash, call(builder, callee, tripCount, true))
                                : hash;
            }));
    }
    for (SymbolId data : {scratch_, integers_, floats_, singles_}) {
      Type type = data == floats_ ? Type::F64 : data == singles_ ? Type::F32 : Type::I64;
      auto last = int64_t(module_.symbol(data).size - sizeOf(type));
      print(builder, repeat(builder, last, sizeOf(type), [&](Operand offset, Operand hash) {
              Operand address = builder.binary(PointerAdd, Operand::ofSymbol(data), offset);
              return addToHash(builder, hash, builder.load(type, address));
            }));
    }
    builder.returnValues({});
    return driver.symbol;
  }

  Module& module_;
  Random random_;
  SymbolId format_;
  SymbolId scratch_;
  SymbolId integers_;
  SymbolId floats_;
  SymbolId singles_;
  std::vector<Callee> callees_;
};

}  // namespace

void generatePrograms(Module& module, uint64_t firstSeed, uint64_t count) {
  SymbolId symbol = module.intern("main", SymbolKind::Function);
  module.symbol(symbol).isDefined = true;
  auto main = std::make_unique<Function>(module, symbol, kMainSignature);
  Builder builder = Builder::startFunction(*main);
  for (uint64_t i = 0; i < count; ++i) {
    SymbolId driver = ProgramGenerator(module, firstSeed + i).generate();
    builder.call(kDriverSignature, Operand::ofSymbol(driver), {});
  }
  builder.returnValues({{Operand::ofInteger(Type::I32, 0)}});
  module.functions.push_back(std::move(main));
  for (uint32_t i = 0; i < module.symbolCount(); ++i) module.noteUse(SymbolId(i));
}

}  // namespace minicc::random_mir
