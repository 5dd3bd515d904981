// Calls of the C library, and of small helpers that are written for the occasion.

#include <algorithm>
#include <memory>

#include "tests/random_mir/function_generator.h"

namespace minicc::random_mir {

using enum Opcode;

Function& addFunction(Module& module, Random& random, std::string_view name,
                      const Signature& signature) {
  SymbolId symbol = module.addUnique(name, SymbolKind::Function,
                                     random.chance(40) ? Linkage::Internal : Linkage::External);
  module.symbol(symbol).isDefined = true;
  Function& function = *module.functions.emplace_back(
      std::make_unique<Function>(module, symbol, module.keep(signature)));
  if (random.chance(50)) function.inlining = Inlining::Never;
  function.flags.set(FunctionFlag::Small, random.chance(12));
  return function;
}

SymbolId addData(Module& module, std::string_view name, Linkage linkage) {
  SymbolId id = module.addUnique(name, SymbolKind::Data, linkage);
  module.symbol(id).isDefined = true;
  module.symbol(id).alignment = sizeof(uint64_t);
  return id;
}

Operand FunctionGenerator::callLibrary(std::string_view name, Type type,
                                       const std::vector<Operand>& arguments) {
  Module& module = function_.module();
  std::vector<Parameter> parameters;
  parameters.reserve(arguments.size());
  for (const Operand& argument : arguments) parameters.push_back({argument.type});
  const Parameter result[] = {{type}};
  Operand callee = Operand::ofSymbol(module.intern(name, SymbolKind::Function));
  return builder_.call(module.keep(Signature{parameters, result}), callee, arguments).result();
}

void FunctionGenerator::addLibraryCall() {
  Operand size = random_.chance(80) ? word(random_.between(0, 17)) : tripCount_;
  Operand local = Operand::ofSlot(localScratch_.slot(), random_.between(0, 8));
  switch (random_.between(0, 6)) {
    case 0: callLibrary("memcpy", Type::I64, {local, arrays_[0], size}); break;
    case 1: callLibrary("memmove", Type::I64, {arrays_[0], arrays_[1], size}); break;
    case 2: callLibrary("memset", Type::I64, {local, operand(Type::I32), size}); break;
    case 3: {  // the slot began as a copy of the global
      Operand order = callLibrary("memcmp", Type::I32, {localScratch_, globalScratch_, size});
      Condition condition = random_.pick({Condition::Eq, Condition::Ne, Condition::SLt});
      return hash(builder_.compare(condition, order, Operand::ofInteger(Type::I32, 0)));
    }
    case 4:
      return hash(callLibrary("labs", Type::I64, {builder_.binary(AShr, variable(Type::I64), 1)}));
    case 5: return hash(callLibrary("fabs", Type::F64, {variable(Type::F64)}));
    default:
      SymbolId id = addData(function_.module(), "text", Linkage::Private);
      Symbol& text = function_.module().symbol(id);
      text.isConstant = true;
      text.size = 2 * sizeof(uint64_t) + 1;
      while (text.bytes.size() + 1 < text.size) text.bytes.push_back(random_.between(0, 9) * 28);
      hash(callLibrary("strlen", Type::I64, {Operand::ofSymbol(id, random_.between(0, 8))}));
      Type type = random_.integerType();
      hash(builder_.load(type, Operand::ofSymbol(id, random_.between(0, 8))));
  }
}

// A structure goes to a helper and comes back changed. Scalars before it may use up the registers.
void FunctionGenerator::addAggregateCall() {
  std::vector<Field> fields;
  Aggregate layout;
  for (int64_t count = random_.pick({1, 2, 2, 3, 4, 7}); count > 0; --count) {
    Type type = random_.scalarType();
    uint32_t size = sizeOf(type);
    fields.push_back({uint32_t(layout.size + size - 1) / size * size, type});
    layout.size = fields.back().offset + size;
    layout.alignment = std::max(layout.alignment, size);
  }
  layout.size = (layout.size + layout.alignment - 1) / layout.alignment * layout.alignment;
  layout.fields = fields;
  Parameter structure{.aggregate = &function_.module().keep(layout)};

  std::vector<Operand> arguments{newSlot(layout.size)};
  std::vector<Parameter> parameters;
  for (int64_t count = random_.pick({0, 1, 7, 14}); count > 0; --count) {
    parameters.push_back({random_.scalarType()});
    arguments.push_back(constant(parameters.back().type));
  }
  parameters.push_back(structure);
  arguments.push_back(newSlot(layout.size));

  Function& helper =
      addFunction(function_.module(), random_, "pass", {parameters, {&structure, 1}});
  Builder code = Builder::startFunction(helper);
  Operand result = helper.parameters().defs().front().plain();
  Operand copy = helper.parameters().defs().back().plain();
  for (auto [offset, type] : fields) {
    builder_.store(operand(type), arguments.back().at(offset));
    if (random_.chance(30)) continue;
    Operand field = code.load(type, copy.at(offset));
    code.store(code.binary(isFloat(type) ? FAdd : Add, field, constant(type)), copy.at(offset));
  }
  code.copyMemory(result, copy, layout.size);
  code.returnValues({});

  builder_.call(*helper.signature, Operand::ofSymbol(helper.symbol), arguments);
  for (auto [offset, type] : fields)
    hash(builder_.load(type,
                       random_.pick({arguments[0], arguments[0], arguments.back()}).at(offset)));
  cost_ += int64_t(fields.size()) * repeats_;
}

// A wrapper as headers have them: it must be inlined, has a buffer, and asks a question whose
// answer makes no difference. It fills the buffer alike, word for word.
void FunctionGenerator::addWrapperCalls() {
  constexpr int64_t kWord = sizeof(uint64_t), kWords = 4;
  const Parameter parameters[] = {{Type::I64}};
  Function& helper = addFunction(function_.module(), random_, "wrap", {parameters, parameters});
  helper.inlining = Inlining::Always;
  helper.flags.set(FunctionFlag::Unsettled);
  Builder code = Builder::startFunction(helper);
  Operand x = helper.parameters().def(0).plain();
  Operand buffer = Operand::ofSlot(helper.slots.add({3 * kWords * kWord, kWord}));
  Operand kept = Operand::ofSlot(helper.slots.add({kWord, kWord}));
  code.store(x, kept);
  Opcode change = random_.pick({Add, Sub, Xor, And});
  for (int64_t offset = 0; offset < kWords * kWord; offset += kWord)
    code.store(code.binary(change, code.load(Type::I64, globalScratch_.at(offset)), x),
               buffer.at(offset));
  Operand place = code.binary(PointerAdd, buffer, code.binary(And, x, (kWords - 1) * kWord));
  Operand chosen = code.load(Type::I64, place);
  Operand asked = random_.chance(50) ? x : code.binary(PointerAdd, kept, x);
  Operand answer = code.compute(IsConstant, Type::I64, Type::I32, {asked});
  Operand twins = buffer.at(2 * kWords * kWord);
  for (int64_t offset : {int64_t{0}, kWord})
    code.store(code.load(Type::I64, kept), twins.at(offset));
  Operand which = code.binary(Mul, code.resizeInteger(Type::I64, answer, false), kWord);
  Operand same = code.load(Type::I64, code.binary(PointerAdd, twins.plain(), which));
  code.returnValues({{code.binary(Add, chosen, same)}});
  for (int count = 0; count < 2; ++count) {
    Operand argument = operand(Type::I64);
    hash(builder_.call(*helper.signature, Operand::ofSymbol(helper.symbol), {{argument}}).result());
  }
  Operand top = builder_.binary(LShr, builder_.binary(And, variable(Type::I32), UINT16_MAX), 15);
  hash(builder_.compare(Condition::Eq, top, builder_.binary(And, variable(Type::I32), 1)));
  cost_ += 2 * kWords * repeats_;
}

// f(n, x) calls itself last, or before one operation, or twice. It may be entered by a tail call.
void FunctionGenerator::addRecursiveCall() {
  Type type = random_.integerType();
  const Parameter parameters[] = {{Type::I64}, {type}};
  Signature signature{parameters, {&parameters[1], 1}};
  Function* helper = &addFunction(function_.module(), random_, "recurse", signature);
  auto call = [&](Builder& code, Operand n, Operand x) {
    return code.call(*helper->signature, Operand::ofSymbol(helper->symbol), {{n, x}}).result();
  };

  Builder code = Builder::startFunction(*helper);
  Operand n = helper->parameters().def(0).plain();
  Operand x = helper->parameters().def(1).plain();
  BlockId base = helper->newBlock();
  BlockId step = helper->newBlock();
  code.branch(Condition::SLe, n, word(0), base, step);
  Builder(*helper, base).returnValues({{random_.chance(50) ? x : constant(type)}});
  code.moveToEnd(step);
  Opcode change = random_.pick({Add, Xor, Mul});
  Operand next = code.binary(change, x, constant(type));
  Operand other = random_.chance(35) ? call(code, code.binary(Sub, n, 2), next) : x;
  Operand result = call(code, code.binary(Sub, n, 1), next);
  if (other != x || random_.chance(60))
    result = code.binary(random_.pick({Add, Add, Mul, Sub, Xor}), other, result);
  code.returnValues({{result}});

  if (random_.chance(30)) {
    Function& wrapper = addFunction(function_.module(), random_, "enter", signature);
    Builder entry = Builder::startFunction(wrapper);
    Operand changed = entry.unary(Not, wrapper.parameters().def(1).plain());
    Operand passedOn = call(entry, wrapper.parameters().def(0).plain(), changed);
    entry.last().flags.set(InstructionFlag::Tail, random_.chance(50));
    BlockId exit = wrapper.newBlock();
    entry.jump(exit);
    Builder(wrapper, exit).returnValues({{passedOn}});
    helper = &wrapper;
  }
  constexpr int64_t kDeepest = 5;
  Operand depth = builder_.binary(URem, tripCount_, kDeepest + 1);
  hash(call(builder_, depth, operand(type)));
  cost_ += 2 * kDeepest * repeats_;
}

}  // namespace minicc::random_mir
