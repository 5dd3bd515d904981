#include "tests/random_mir/function_generator.h"
#include "tests/random_mir/patterns.h"

namespace minicc::random_mir {

namespace {

using enum Opcode;

// These keep a program quick to interpret.
constexpr int kDeepestRegion = 3;
constexpr int64_t kMostRepeats = 60;
constexpr int64_t kDearestCall = 1500;

}  // namespace

FunctionGenerator::Region::Region(FunctionGenerator& generator, int64_t repeats)
    : generator_(generator),
      writable_(generator.writable_),
      counters_(std::exchange(generator.counters_, {})),
      variableCount_(generator.values_.size()),
      repeats_(std::exchange(generator.repeats_, generator.repeats_ * repeats)) {
  int share = generator.random_.pick({15, 40, 100});
  std::erase_if(generator.writable_, [&](Variable variable) {
    return variable != kHash && !generator.random_.chance(share);
  });
  ++generator.depth_;
}

FunctionGenerator::Region::~Region() {
  generator_.writable_ = writable_;
  generator_.counters_ = counters_;
  generator_.repeats_ = repeats_;
  --generator_.depth_;
  // A counter's last value is used after its loop.
  std::vector<Operand>& values = generator_.values_;
  for (; values.size() > variableCount_; values.pop_back()) {
    if (!generator_.random_.chance(50)) continue;
    values[kHash] = addToHash(generator_.builder_, values[kHash], values.back());
  }
}

FunctionGenerator::FunctionGenerator(Function& function, Random& random, SymbolId scratch,
                                     Operand singles, const std::vector<Callee>& callees)
    : function_(function),
      random_(random),
      callees_(callees),
      builder_(Builder::startFunction(function)),
      globalScratch_(Operand::ofSymbol(scratch)),
      localScratch_(newSlot(kScratchSize)),
      singles_(singles),
      inputs_(addData(function.module(), "inputs", Linkage::External)) {}

int64_t FunctionGenerator::generate() {
  std::span<const Operand> parameters = function_.parameters().defs();
  tripCount_ = parameters[0];
  arrays_.assign(parameters.begin() + kFirstArray, parameters.begin() + kFirstScalar);
  if (random_.chance(15)) {  // a path that needs no frame
    BlockId early = function_.newBlock();
    BlockId rest = function_.newBlock();
    builder_.branch(Condition::Eq, tripCount_, word(1), early, rest);
    Builder(function_, early).returnValues({{constant(Type::I64)}});
    builder_.moveToEnd(rest);
  }
  builder_.copyMemory(localScratch_, globalScratch_, kScratchSize);
  inputRow_ = element(Operand::ofSymbol(inputs_), builder_.binary(And, tripCount_, kInputRows - 1),
                      Type::I64);

  values_ = {builder_.load(Type::I64, arrays_[0])};
  values_.insert(values_.end(), parameters.begin() + kFirstScalar, parameters.end());
  // The most is more than there are registers of either class.
  for (int64_t count = random_.pick({1, 3, 8, 18, 44}); count > 0; --count) {
    Type type = random_.scalarType();
    values_.push_back(random_.chance(20) ? constant(type) : simpleOperation(variable(type)));
  }
  for (Variable variable = 0; variable < values_.size(); ++variable) writable_.push_back(variable);

  addPatternInstances();
  addRegions(random_.between(1, 4));

  hash(builder_.load(Type::I64, scratchAddress(Type::I64)));
  for (Variable variable = kHash + 1; variable < values_.size(); ++variable)
    hash(values_[variable]);
  builder_.returnValues({{values_[kHash]}});
  return cost_ + int64_t(values_.size());
}

void FunctionGenerator::addRegions(int64_t count) {
  for (; count > 0; --count) {
    addStatements(random_.between(0, 4));
    if (depth_ >= kDeepestRegion) continue;
    bool mayLoop = repeats_ * kLargestTripCount <= kMostRepeats;
    switch (random_.between(0, mayLoop ? 14 : 5)) {
      case 0: addCall(); break;
      case 1:
      case 2: addBranches(); break;
      case 3:
      case 4:
      case 5: addIdiom(); break;
      case 6:
      case 7: addCountedLoop(); break;
      case 8:
      case 9: addTangle(); break;
      case 10:
      case 11: addVectorLoop(); break;
      case 12: addStateMachine(); break;
      default: addKernel();
    }
  }
}

// Often one arm is empty, and a flag set in the arms steers a second branch, which can be threaded.
void FunctionGenerator::addBranches() {
  Region region(*this);
  Variable flag = addCounter(Operand::ofInteger(Type::I32, 0));
  BlockId arms[] = {function_.newBlock(), random_.chance(50) ? function_.newBlock() : BlockId()};
  BlockId join = newJoin();
  branchAtRandom(arms[0], arms[1] ? arms[1] : join);
  std::vector<Operand> before = values_;
  for (BlockId arm : arms) {
    if (!arm) continue;
    values_ = before;
    enter(arm);
    random_.chance(25) ? addRegions(1) : addStatements(random_.between(0, 3));
    values_[flag] = arm == arms[0] ? Operand::ofInteger(Type::I32, 1) : operand(Type::I32);
    jump(join);
  }
  enter(join);
  if (random_.chance(50)) return;

  addStatements(random_.between(0, 1));
  BlockId then = function_.newBlock();
  BlockId end = newJoin();
  branch(Condition::Ne, values_[flag], Operand::ofInteger(Type::I32, 0), then, end);
  enter(then);
  addStatements(random_.between(1, 2));
  jump(end);
  enter(end);
}

// Tested at the top, and perhaps left from the middle too.
void FunctionGenerator::addCountedLoop() {
  constexpr int64_t kFewTrips = 5;
  bool isConstant = random_.chance(50);
  Region region(*this, isConstant ? kFewTrips : kLargestTripCount);
  Operand limit = isConstant ? word(random_.between(0, kFewTrips)) : tripCount_;
  limit = convert(limit, random_.integerType());
  Variable counter = addCounter(Operand::ofInteger(limit.type, 0));
  BlockId header = newJoin();
  BlockId body = function_.newBlock();
  BlockId exit = newJoin();
  jump(header);
  enter(header);
  branch(random_.pick({Condition::SLt, Condition::ULt, Condition::Ne}), values_[counter], limit,
         body, exit);
  enter(body);
  addRegions(1);
  if (random_.chance(25)) {
    BlockId rest = function_.newBlock();
    branchAtRandom(exit, rest);
    enter(rest);
  }
  addStatements(random_.between(0, 3));
  bool isPromoted = limit.type < Type::I32 && random_.chance(50);
  values_[counter] =
      convert(builder_.binary(Add, isPromoted ? promoted(values_[counter]) : values_[counter], 1),
              limit.type);
  jump(header);
  enter(exit);
}

// Blocks that jump to each other at random, entered at two of them. Fuel ends it: each block that
// may jump backwards burns some.
void FunctionGenerator::addTangle() {
  Region region(*this, kLargestTripCount);
  Variable fuel = addCounter(tripCount_);
  std::vector<BlockId> blocks(random_.between(2, 7));
  for (BlockId& block : blocks) block = newJoin();
  BlockId hub = random_.chance(50) ? newJoin() : BlockId();
  BlockId exit = newJoin();
  auto burnFuel = [&] {
    BlockId rest = function_.newBlock();
    values_[fuel] = builder_.binary(Sub, values_[fuel], 1);
    branch(Condition::SLt, values_[fuel], word(0), exit, rest);
    enter(rest);
  };

  branchAtRandom(hub ? hub : blocks[0], hub && random_.chance(60) ? hub : random_.pick(blocks));
  for (size_t i = 0; i < blocks.size(); ++i) {
    enter(blocks[i]);
    random_.chance(10) ? addRegions(1) : addStatements(random_.between(0, 3));
    BlockId next = i + 1 < blocks.size() ? blocks[i + 1] : exit;
    if (next != exit && random_.chance(25)) {
      jump(next);
      continue;
    }
    burnFuel();
    hub&& random_.chance(80) ? jump(hub) : branchAtRandom(random_.pick(blocks), next);
  }
  if (hub) {
    enter(hub);
    addDispatch(blocks);
  }
  enter(exit);
}

void FunctionGenerator::addDispatch(const std::vector<BlockId>& targets) {
  auto count = int64_t(targets.size());
  Operand choice = builder_.binary(URem, values_[kHash], 2 * count);
  if (random_.chance(35) && !std::exchange(hasIndirectJump_, true)) {
    Module& module = function_.module();
    SymbolId tableSymbol = module.addUnique("labels", SymbolKind::Data, Linkage::Private);
    Symbol& table = module.symbol(tableSymbol);
    table.isDefined = table.isConstant = true;
    table.alignment = sizeof(uint64_t);
    for (BlockId target : targets) {
      SymbolId label = module.addUnique("label", SymbolKind::Label, Linkage::Private);
      module.symbol(label).isDefined = true;
      function_.labels.push_back(function_.block(target).label = label);
    }
    for (int64_t i = 0; i < 2 * count; ++i, table.size += sizeof(uint64_t)) {
      table.relocations.push_back({table.size, function_.block(targets[i % count]).label});
    }
    Operand offset = builder_.binary(Shl, choice, 3);
    Operand entry = builder_.binary(PointerAdd, Operand::ofSymbol(tableSymbol), offset);
    builder_.indirectJump(builder_.load(Type::I64, entry), targets);
    return fillPhis();
  }

  // Dense or sparse cases, anywhere in the range of the type, and even across its end.
  Type type = random_.integerType();
  int64_t step = random_.pick({1, 1, 1, 3, 17});
  Operand first = constant(type);
  std::vector<SwitchCase> cases;
  for (int64_t i = 0; i < 2 * count; ++i) {
    if (i >= count && random_.chance(30)) continue;
    cases.push_back({int64_t(uint64_t(first.number) + i * step), targets[i % count]});
  }
  choice = builder_.binary(Add, builder_.binary(Mul, convert(choice, type), step), first);
  builder_.switchOn(choice, random_.pick(targets), cases);
  fillPhis();
}

// A loop of one block over the arrays, as the pipeliner wants it. It counts up or down, and walks
// by an index or by pointers.
void FunctionGenerator::addKernel() {
  Region region(*this, kLargestTripCount);
  Type type = random_.pick({Type::I32, Type::I64, Type::I64});
  Operand trips = convert(tripCount_, type);
  Operand zero = Operand::ofInteger(type, 0);
  bool countsDown = random_.chance(25);
  bool usesPointers = random_.chance(40);
  int64_t stride = random_.pick({8, 8, 8, 16, -8});
  Variable counter = addCounter(countsDown ? trips : zero);
  // Pointers are not variables, since addresses must stay out of the hash.
  std::vector<Instruction*> pointerPhis;
  BlockId preheader = function_.newBlock();
  BlockId body = newJoin();
  BlockId exit = newJoin();
  branch(Condition::SGt, trips, zero, preheader, exit);
  enter(preheader);
  jump(body);
  enter(body);

  std::vector<Operand> cursors;
  for (size_t i = 0; usesPointers && i < arrays_.size(); ++i) {
    Instruction& phi = *pointerPhis.emplace_back(&builder_.phi(body, Type::I64));
    phi.use(0) = arrays_[i];
    cursors.push_back(phi.result());
  }
  if (!usesPointers) {
    Operand index = builder_.resizeInteger(Type::I64, values_[counter], true);
    Operand offset = builder_.binary(Mul, index, stride);
    for (Operand array : arrays_) cursors.push_back(builder_.binary(PointerAdd, array, offset));
  }
  addKernelBody(cursors);

  for (size_t i = 0; i < pointerPhis.size(); ++i)
    cursors[i] = builder_.binary(PointerAdd, cursors[i], stride);
  values_[counter] =
      builder_.binary(Add, values_[counter], Operand::ofInteger(type, countsDown ? -1 : 1),
                      InstructionFlag::NoSignedWrap);
  Condition goesOn = countsDown ? random_.pick({Condition::SGt, Condition::UGt, Condition::Ne})
                                : random_.pick({Condition::SLt, Condition::ULt, Condition::Ne});
  Operand limit = countsDown ? zero : trips;
  random_.chance(70) ? branch(goesOn, values_[counter], limit, body, exit)
                     : branch(negated(goesOn), values_[counter], limit, exit, body);
  for (size_t i = 0; i < pointerPhis.size(); ++i) pointerPhis[i]->use(1) = cursors[i];
  enter(exit);
}

// Chains that start at a load and end in a store or a variable. Variables also pass their values
// along, so that some live for several iterations.
void FunctionGenerator::addKernelBody(const std::vector<Operand>& cursors) {
  auto element = [&](Type type) {
    Operand cursor = cursors[(isFloat(type) ? 2 : 0) + random_.between(0, 1)];
    return cursor.at(random_.chance(50) ? 0 : sizeOf(type) * random_.between(-3, 3));
  };
  for (int64_t chains = random_.between(1, 3); chains > 0; --chains) {
    Type type = random_.chance(50) ? Type::F64 : random_.integerType();
    Operand loaded = builder_.load(type, element(type));
    Operand x = loaded;
    for (int64_t length = random_.between(1, 8); length > 0; --length, cost_ += repeats_) {
      x = random_.chance(70) ? simpleOperation(x)
                             : builder_.binary(isFloat(type) ? FMul : Mul, x, loaded);
    }
    if (random_.chance(70)) builder_.store(x, element(type));
    Variable target = random_.pick(writable_);
    Variable follower = random_.pick(writable_);
    if (follower != kHash && values_[follower].type == values_[target].type)
      values_[follower] = values_[target];
    if (values_[target].type != type) continue;
    values_[target] = target != kHash && random_.chance(40)
                          ? x
                          : builder_.binary(isFloat(type) ? FAdd : Add, values_[target], x);
  }
  if (random_.chance(20)) addStatements(1);
}

void FunctionGenerator::addCall() {
  if (callees_.empty()) return;
  Callee callee = random_.pick(callees_);
  std::span<const Parameter> parameters = callee.signature->parameters;
  bool arraysAreApart = function_.signature->parameters[kFirstArray].isRestrict;
  if (callee.cost * repeats_ > kDearestCall ||
      (parameters[kFirstArray].isRestrict && !arraysAreApart)) {
    return;
  }
  cost_ += callee.cost * repeats_;
  std::vector<Operand> arguments{random_.chance(70) ? tripCount_ : word(random_.between(0, 4))};
  arguments.insert(arguments.end(), arrays_.begin(), arrays_.end());
  if (random_.chance(50)) std::swap(arguments[kFirstArray], arguments[kFirstArray + 1]);
  for (const Parameter& scalar : parameters.subspan(kFirstScalar))
    arguments.push_back(operand(scalar.type));
  Operand target = Operand::ofSymbol(callee.symbol);
  if (random_.chance(20)) target = builder_.copy(target);
  Operand result = builder_.call(*callee.signature, target, arguments).result();
  hash(result);
}

FunctionGenerator::Variable FunctionGenerator::addCounter(Operand start) {
  values_.push_back(start);
  return counters_.emplace_back(values_.size() - 1);
}

BlockId FunctionGenerator::newJoin() {
  BlockId block = function_.newBlock();
  Phis& phis = joins_[block];
  for (const std::vector<Variable>* variables : {&writable_, &counters_}) {
    for (Variable variable : *variables) {
      phis.emplace_back(variable, &builder_.phi(block, values_[variable].type));
    }
  }
  return block;
}

void FunctionGenerator::enter(BlockId block) {
  builder_.moveToEnd(block);
  for (auto [variable, phi] : joins_[block]) values_[variable] = phi->result();
}

void FunctionGenerator::jump(BlockId target) {
  builder_.jump(target);
  fillPhis();
}

void FunctionGenerator::branch(Condition condition, Operand a, Operand b, BlockId ifTrue,
                               BlockId ifFalse) {
  Instruction& added = builder_.branch(condition, a, b, ifTrue, ifFalse);
  if (random_.chance(10))
    added.flags = random_.pick({InstructionFlag::Likely, InstructionFlag::Unlikely});
  fillPhis();
}

void FunctionGenerator::branchAtRandom(BlockId ifTrue, BlockId ifFalse) {
  Type type = random_.scalarType();
  Operand a = variable(type);
  if (isInteger(type) && random_.chance(40)) {
    Operand bit =
        builder_.binary(And, a, int64_t(uint64_t{1} << random_.between(0, bitsOf(type) - 1)));
    return branch(random_.pick({Condition::Eq, Condition::Ne}), bit, Operand::ofInteger(type, 0),
                  ifTrue, ifFalse);
  }
  Operand b = operand(type);
  branch(random_.condition(type), a, b, ifTrue, ifFalse);
}

/// Gives the edges out of the current block the variables' values.
void FunctionGenerator::fillPhis() {
  for (Edge edge : function_.block(builder_.block()).successors) {
    for (auto [variable, phi] : joins_[edge.block]) phi->use(edge.index) = values_[variable];
  }
}

}  // namespace minicc::random_mir
