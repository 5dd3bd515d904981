// The module around the random functions: their arrays, and a `main` that calls them.

#include "tests/random_mir/generator.h"

#include "mir/support/text.h"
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
constexpr Signature kPrintSignature{kWords, kStatus, true};

class ProgramGenerator {
 public:
  ProgramGenerator(Module& module, uint64_t seed) : module_(module), random_(seed) {}

  void generate() {
    format_ = addData("format", 0, false);
    Symbol& format = module_.symbol(format_);
    format.bytes = {'%', 'l', 'x', '\n', '\0'};
    format.size = format.bytes.size();
    scratch_ = addData("scratch", kScratchSize, false);
    integers_ = addData("integers", 2 * kArraySize, false);
    floats_ = addData("floats", 2 * kArraySize, true);
    for (int64_t count = random_.between(1, 4); count > 0; --count) addRandomFunction();
    addMain();
    for (uint32_t i = 0; i < module_.symbolCount(); ++i) module_.noteUse(SymbolId(i));
  }

 private:
  SymbolId addData(std::string_view name, int64_t size, bool holdsFloats) {
    SymbolId id = module_.intern(name, SymbolKind::Data);
    Symbol& data = module_.symbol(id);
    data.isDefined = true;
    data.linkage = Linkage::Internal;
    data.alignment = kWord;
    data.size = size;
    for (int64_t offset = 0; offset < size; offset += kWord) {
      uint64_t bits = holdsFloats
                          ? std::bit_cast<uint64_t>(double(random_.between(-999, 999)) / 512)
                          : random_.bits();
      for (int64_t byte = 0; byte < kWord; ++byte) data.bytes.push_back(bits >> 8 * byte);
    }
    return id;
  }

  Function& addFunction(std::string_view name, const Signature& signature) {
    SymbolId symbol = module_.intern(name, SymbolKind::Function);
    module_.symbol(symbol).isDefined = true;
    return *module_.functions.emplace_back(std::make_unique<Function>(module_, symbol, signature));
  }

  void addRandomFunction() {
    std::vector<Parameter> parameters(kFirstScalar, {.isRestrict = random_.chance(35)});
    parameters[0].isRestrict = false;
    for (int64_t count = random_.pick({0, 1, 3, 14}); count > 0; --count) {
      parameters.push_back({random_.scalarType(), random_.chance(50)});
    }
    const Signature& signature = module_.keep(Signature{parameters, std::span(kWords, 1)});
    Function& function = addFunction(concat('f', callees_.size()), signature);
    if (random_.chance(40)) module_.symbol(function.symbol).linkage = Linkage::Internal;
    if (random_.chance(50)) function.inlining = Inlining::Never;
    int64_t cost = FunctionGenerator(function, random_, scratch_, callees_).generate();
    callees_.push_back({function.symbol, &signature, cost});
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

  void addMain() {
    Builder builder = Builder::startFunction(addFunction("main", kMainSignature));
    for (const Callee& callee : callees_) {
      bool mayOverlap = !callee.signature->parameters[kFirstArray].isRestrict;
      print(builder, repeat(builder, kLargestTripCount, 1, [&](Operand tripCount, Operand hash) {
              hash = addToHash(builder, hash, call(builder, callee, tripCount, false));
              return mayOverlap ? addToHash(builder, hash, call(builder, callee, tripCount, true))
                                : hash;
            }));
    }
    for (SymbolId data : {scratch_, integers_, floats_}) {
      auto last = int64_t(module_.symbol(data).size) - kWord;
      print(builder, repeat(builder, last, kWord, [&](Operand offset, Operand hash) {
              Operand address = builder.binary(PointerAdd, Operand::ofSymbol(data), offset);
              return addToHash(builder, hash,
                               builder.load(data == floats_ ? Type::F64 : Type::I64, address));
            }));
    }
    Operand success = Operand::ofInteger(Type::I32, 0);
    builder.returnValues({&success, 1});
  }

  Module& module_;
  Random random_;
  SymbolId format_;
  SymbolId scratch_;
  SymbolId integers_;
  SymbolId floats_;
  std::vector<Callee> callees_;
};

}  // namespace

void generateProgram(Module& module, uint64_t seed) { ProgramGenerator(module, seed).generate(); }

}  // namespace minicc::random_mir
