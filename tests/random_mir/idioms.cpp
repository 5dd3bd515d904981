// The shapes that particular passes look for, with random details.

#include "tests/random_mir/function_generator.h"
#include "tests/random_mir/patterns.h"

namespace minicc::random_mir {

using enum Opcode;

void FunctionGenerator::addIdiom() {
  switch (random_.between(0, 10)) {
    case 0: return addLookup();
    case 1: return addConditionChain();
    case 2: return addLocalArray();
    case 3: return random_.chance(60) ? addAssembledWord() : addNeighbours();
    case 4: return addLibraryCall();
    case 5: return addAggregateCall();
    case 6: return random_.chance(70) ? addRecursiveCall() : addWrapperCalls();
    case 7: return addCarryChain();
    case 8: return random_.chance(60) ? addTwinTails() : addRepeatedTest();
    case 9: return addVectorStatement();
    default: return addPatternInstances();
  }
}

void FunctionGenerator::addPatternInstances() {
  Symbol& table = function_.module().symbol(inputs_);
  for (int64_t count = random_.between(1, 6); count > 0; --count, cost_ += repeats_) {
    if (Operand value = addPatternInstance(builder_, random_, table, inputRow_)) hash(value);
  }
}

/// A small number that changes from one iteration to the next, plus `first`.
Operand FunctionGenerator::selector(Operand first) {
  Operand bits = builder_.binary(And, values_[kHash], random_.pick({7, 15}));
  return builder_.binary(Add, convert(bits, first.type), first);
}

// A switch that only chooses constants.
void FunctionGenerator::addLookup() {
  Operand first = constant(random_.integerType());
  Operand x = selector(first);
  BlockId join = function_.newBlock();
  std::vector<BlockId> arms{function_.newBlock()};
  std::vector<SwitchCase> cases;
  for (int64_t i = 0, count = random_.between(4, 9); i < count; ++i) {
    if (random_.chance(15)) continue;
    cases.push_back({int64_t(uint64_t(first.number) + i), arms.emplace_back(function_.newBlock())});
  }
  builder_.switchOn(x, arms[0], cases);
  for (BlockId arm : arms) Builder(function_, arm).jump(join);
  builder_.moveToEnd(join);
  Instruction& phi = builder_.phi(join, random_.scalarType());
  for (Operand& use : phi.uses()) use = constant(phi.type);
  hash(phi.result());
}

// x == a || x == b || ..., or the same with orders.
void FunctionGenerator::addConditionChain() {
  Region region(*this);
  Operand first = constant(random_.integerType());
  Operand x = selector(first);
  BlockId then = function_.newBlock();
  BlockId join = newJoin();
  bool isEquality = random_.chance(60);
  for (int64_t count = random_.pick({2, 2, 3, 6}); count > 0; --count) {
    Operand bound = Operand::ofBits(x.type, uint64_t(first.number) + random_.between(0, 15));
    BlockId next = count > 1 ? function_.newBlock() : join;
    branch(isEquality ? Condition::Eq : random_.condition(x.type), x, bound, then, next);
    if (count > 1) enter(next);
  }
  enter(then);
  addStatements(random_.between(1, 3));
  jump(join);
  enter(join);
}

/// `for (i = 0; i < trips; i++) body(i)`, or the same downwards.
void FunctionGenerator::addForLoop(Operand trips, const std::function<void(Operand)>& body) {
  Operand zero = Operand::ofInteger(trips.type, 0);
  bool countsDown = random_.chance(20);
  Variable counter = addCounter(countsDown ? builder_.binary(Sub, trips, 1) : zero);
  BlockId header = newJoin();
  BlockId inside = function_.newBlock();
  BlockId exit = function_.newBlock();
  jump(header);
  enter(header);
  std::vector<Operand> atHeader = values_;
  branch(countsDown ? Condition::SGe : Condition::SLt, values_[counter], countsDown ? zero : trips,
         inside, exit);
  enter(inside);
  body(builder_.resizeInteger(Type::I64, values_[counter], true));
  values_[counter] =
      builder_.binary(Add, values_[counter], Operand::ofInteger(trips.type, countsDown ? -1 : 1),
                      InstructionFlag::NoSignedWrap);
  jump(header);
  values_ = atHeader;
  enter(exit);
}

Operand FunctionGenerator::element(Operand array, Operand index, Type type) {
  return builder_.binary(PointerAdd, array, builder_.binary(Mul, index, sizeOf(type)));
}

// Once its loops are unrolled, it can live in registers.
void FunctionGenerator::addLocalArray() {
  int64_t length = random_.between(1, 4);
  Region region(*this, length);
  Type type = random_.scalarType();
  Operand array = newSlot(length * sizeOf(type));
  Operand trips = Operand::ofInteger(Type::I32, length);
  addForLoop(trips, [&](Operand i) {
    Operand value = simpleOperation(variable(type));
    builder_.store(value, element(array, i, type));
  });
  addForLoop(trips, [&](Operand i) { hash(builder_.load(type, element(array, i, type))); });
  cost_ += 2 * repeats_;
}

// A loop whose iterations are independent, apart from reductions and overlapping arrays.
void FunctionGenerator::addVectorLoop() {
  constexpr int64_t kScale = 3;  // so that even lanes of bytes go round twice
  static_assert((kScale * kLargestTripCount + 3) * sizeof(uint64_t) <= kArrayReach);
  Region region(*this, kLargestTripCount);
  Lanes lanes{.type = random_.scalarType(), .invariants = values_};
  Operand trips = random_.chance(25) ? word(random_.pick({4, 19, 20, 32, 36}))
                                     : builder_.binary(Mul, tripCount_, kScale);
  trips = convert(trips, random_.pick({Type::I32, Type::I64}));
  bool reduces = isInteger(lanes.type) && random_.chance(40);
  Variable total = addCounter(constant(random_.chance(50) ? lanes.type : random_.integerType()));
  Variable earlier = addCounter(constant(lanes.type));
  bool delays = random_.chance(20);
  addForLoop(trips, [&](Operand i) {
    lanes.index = i;
    if (delays) {
      Operand last = std::exchange(values_[earlier], laneValue(lanes, lanes.type, 1));
      builder_.store(last, laneAddress(lanes, lanes.type));
    }
    if (reduces) values_[total] = reduce(values_[total], laneValue(lanes, values_[total].type, 1));
    for (int64_t count = reduces ? random_.between(0, 1) : random_.pick({1, 1, 2}); count--;) {
      Operand value = laneValue(lanes, lanes.type, random_.between(0, 2));
      builder_.store(value, laneAddress(lanes, lanes.type));
    }
  });
  hash(values_[total]);
  hash(values_[earlier]);
  cost_ += 2 * kScale * repeats_;
}

// The same work on neighbouring elements, with no loop.
void FunctionGenerator::addNeighbours() {
  Lanes lanes{.type = random_.pick({Type::I32, Type::I64, Type::F32, Type::F64}),
              .invariants = values_,
              .index = word(0)};
  Operand from = laneAddress(lanes, lanes.type);
  Operand to = laneAddress(lanes, lanes.type);
  Condition condition = random_.condition(lanes.type);
  Operand limit = constant(lanes.type);
  std::vector<Operand> results(sizeOf(Type::V128) / sizeOf(lanes.type));
  for (int64_t offset = 0; Operand & result : results) {
    Operand x = builder_.load(lanes.type, from.at(offset));
    result = builder_.select(condition, x, limit,
                             builder_.binary(isFloat(x.type) ? FAdd : Add, x, limit), x);
    offset += sizeOf(lanes.type);
  }
  for (size_t k = 0; k < results.size(); ++k)
    builder_.store(results[k], to.at(int64_t(k * sizeOf(lanes.type))));
}

Operand FunctionGenerator::laneAddress(const Lanes& lanes, Type type) {
  int64_t which = random_.between(0, 1);
  Operand array = type == Type::F32 ? singles_ : arrays_[(type == Type::F64 ? 2 : 0) + which];
  if (random_.chance(15))
    return element(array, builder_.binary(Add, lanes.index, builder_.binary(And, tripCount_, 3)),
                   type);
  int64_t offset = random_.chance(70) ? 0 : random_.between(-3, 3);
  return element(array, lanes.index, type).at(offset * sizeOf(type));
}

Operand FunctionGenerator::laneValue(const Lanes& lanes, Type type, int64_t depth) {
  if (depth == 0) {
    switch (random_.between(0, 9)) {
      case 0: return constant(type);
      case 1: return convert(random_.pick(lanes.invariants), type);
      case 2: return convert(convert(lanes.index, Type::I32), type);
      default:
        Type loaded = random_.chance(85) ? lanes.type : random_.scalarType();
        return convert(builder_.load(loaded, laneAddress(lanes, loaded)), type);
    }
  }
  // As C does, which promotes narrow integers.
  if (type < Type::I32 && random_.chance(40))
    return convert(laneValue(lanes, Type::I32, depth), type);
  Operand x = laneValue(lanes, type, depth - 1);
  int64_t kind = random_.between(0, 9);
  if (kind == 0) return builder_.unary(isFloat(type) ? random_.pick({FNeg, FAbs}) : Not, x);
  if (kind == 1 && isInteger(type)) {
    Opcode shift = random_.pick({Shl, LShr, AShr});
    return builder_.binary(shift, x, random_.between(1, bitsOf(type) - 1));
  }
  Operand y = laneValue(lanes, type, random_.between(0, depth - 1));
  if (kind == 2) {
    Operand other = random_.chance(50) ? y : constant(type);
    return builder_.select(random_.condition(type), x, y, x, other);
  }
  return builder_.binary(isFloat(type) ? random_.pick({FAdd, FSub, FMul, FDiv})
                                       : random_.pick({Add, Add, Sub, Mul, And, Or, Xor}),
                         x, y);
}

/// A sum or the like, perhaps under a condition; or a minimum or a maximum.
Operand FunctionGenerator::reduce(Operand total, Operand x) {
  Condition condition = random_.condition(x.type);
  if (random_.chance(25)) return builder_.select(condition, total, x, total, x);
  Operand next = builder_.binary(random_.pick({Add, Add, Sub, And, Or, Xor}), total, x);
  return random_.chance(25) ? builder_.select(condition, x, constant(x.type), next, total) : next;
}

// A loop that switches on a state, which its cases mostly set to constants. It also shifts a narrow
// variable along, as C would.
void FunctionGenerator::addStateMachine() {
  Region region(*this, kLargestTripCount);
  Type type = random_.integerType();
  int64_t count = random_.between(2, 5);
  auto someState = [&] {
    return random_.chance(85) ? Operand::ofInteger(type, random_.between(-1, count))
                              : selector(Operand::ofInteger(type, -1));
  };
  Variable state = addCounter(someState());
  Variable narrow = addCounter(operand(random_.pick({Type::I8, Type::I16})));
  addForLoop(tripCount_, [&](Operand) {
    BlockId join = newJoin();
    std::vector<BlockId> arms{join};
    std::vector<SwitchCase> cases;
    for (int64_t number = 0; number < count; ++number) {
      if (random_.chance(80)) arms.push_back(function_.newBlock());
      cases.push_back({number, arms.back()});
    }
    builder_.switchOn(type < Type::I32 ? promoted(values_[state]) : values_[state],
                      random_.pick(arms), cases);
    fillPhis();
    std::vector<Operand> before = values_;
    for (BlockId arm : std::span(arms).subspan(1)) {
      values_ = before;
      enter(arm);
      Operand shifted =
          builder_.binary(random_.pick({Shl, LShr, AShr}), promoted(values_[narrow]), 1);
      values_[narrow] = convert(simpleOperation(shifted), values_[narrow].type);
      hash(word(arm.index()));
      if (random_.chance(60)) {
        BlockId change = function_.newBlock();
        branchAtRandom(change, join);
        enter(change);
      }
      values_[state] = someState();
      jump(join);
    }
    enter(join);
  });
  hash(values_[narrow]);
  cost_ += 3 * repeats_;
}

// Sums and differences of two words, with carries found by comparing.
void FunctionGenerator::addCarryChain() {
  Type type = random_.pick({Type::I32, Type::I64});
  auto term = [&] { return random_.chance(25) ? builder_.load(type, arrays_[0]) : operand(type); };
  Operand low = variable(type);
  Operand high = term();
  for (int64_t count = random_.between(1, 3); count > 0; --count) {
    Opcode opcode = random_.pick({Add, Add, Sub});
    Operand a = low;
    Operand b = term();
    low = builder_.binary(opcode, a, b);
    if (random_.chance(15)) hash(low);
    if (random_.chance(60)) high = builder_.binary(opcode, high, term());
    Operand carry =
        opcode == Add        ? builder_.compare(Condition::ULt, low, random_.pick({a, b, high}))
        : random_.chance(50) ? builder_.compare(Condition::ULt, a, b)
                             : builder_.compare(Condition::UGt, low, random_.pick({a, a, b}));
    high = builder_.binary(random_.pick({opcode, opcode, Or}), high,
                           builder_.resizeInteger(type, carry, false));
  }
  hash(low);
  hash(high);
}

// One test is made twice, with another in between.
void FunctionGenerator::addRepeatedTest() {
  Region region(*this);
  Operand x = selector(word(0));
  BlockId end = newJoin();
  for (bool isFirst : {true, false}) {
    BlockId then = function_.newBlock();
    BlockId join = isFirst ? newJoin() : end;
    branch(Condition::SLt, x, word(4), then, join);
    enter(then);
    builder_.store(x, arrays_[isFirst]);
    jump(join);
    enter(join);
    if (!isFirst) return;
    BlockId rest = function_.newBlock();
    branchAtRandom(end, rest);
    enter(rest);
  }
}

// Paths that end in the same instructions, or nearly, and then meet or return.
void FunctionGenerator::addTwinTails() {
  Region region(*this);
  Operand x = variable(Type::I64);
  bool returns = random_.chance(30);
  BlockId join = newJoin();
  std::vector<Operand> before = values_;
  for (int64_t count = random_.between(2, 4); count > 0; --count) {
    BlockId arm = function_.newBlock();
    BlockId next = function_.newBlock();
    branch(Condition::Eq, selector(word(0)), word(count), arm, next);
    enter(arm);
    auto nearly = [&](int64_t number) { return word(number + random_.chance(15)); };
    Operand bytes = builder_.binary(PointerAdd, arrays_[random_.chance(15)], tripCount_);
    builder_.store(builder_.binary(Xor, x, nearly(5)), bytes.at(nearly(0).number));
    if (random_.chance(70)) callLibrary("memmove", Type::I64, {arrays_[0], bytes, nearly(20)});
    values_[kHash] = random_.chance(50) ? nearly(1) : builder_.binary(Add, x, nearly(1));
    returns ? builder_.returnValues({{values_[kHash]}}) : jump(join);
    values_ = before;
    enter(next);
  }
  jump(join);
  enter(join);
}

// Bytes from memory, in either order or, now and then, in none. Then the other way round.
void FunctionGenerator::addAssembledWord() {
  int64_t size = random_.pick({2, 4, 8});
  Type type = size == 8 || random_.chance(30) ? Type::I64 : Type::I32;
  int64_t start = random_.between(0, 8);
  bool isReversed = random_.chance(50);
  Opcode join = random_.pick({Or, Or, Add});
  Operand sum = Operand::ofInteger(type, 0);
  for (int64_t i = 0; i < size; ++i) {
    int64_t offset = random_.chance(3) ? 0 : start + (isReversed ? size - 1 - i : i);
    Operand byte = builder_.convert(ZExt, type, builder_.load(Type::I8, arrays_[0].at(offset)));
    sum = builder_.binary(join, sum, builder_.binary(Shl, byte, 8 * i));
    if (random_.chance(3)) builder_.store(constant(Type::I8), arrays_[1].at(offset));
  }
  hash(sum);
  if (random_.chance(50)) return;
  Operand whole = variable(type);
  for (int64_t i = 0; i < size; ++i) {
    Operand byte = builder_.convert(Trunc, Type::I8, builder_.binary(LShr, whole, 8 * i));
    builder_.store(byte, arrays_[1].at(start + (isReversed ? size - 1 - i : i)));
  }
}

}  // namespace minicc::random_mir
