// Writes one random function. It thinks in variables, and keeps the value that each has now; where
// paths join, the variables that may have changed get phis.
#pragma once

#include <functional>
#include <map>
#include <random>
#include <vector>

#include "mir/ir/builder.h"
#include "mir/ir/module.h"

namespace minicc::random_mir {

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  int64_t between(int64_t least, int64_t most) {
    return least + int64_t(bits() % (most - least + 1));
  }
  bool chance(int percent) { return between(0, 99) < percent; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[bits() % choices.size()];
  }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[bits() % choices.size()];
  }
  Type integerType() {
    return pick({Type::I8, Type::I16, Type::I32, Type::I32, Type::I64, Type::I64});
  }
  Type scalarType() { return chance(70) ? integerType() : pick({Type::F32, Type::F64, Type::F64}); }
  /// Mostly small, or next to a power of two.
  int64_t integer(Type type);
  Condition condition(Type type);

 private:
  std::mt19937_64 engine_;
};

/// Every function takes a trip count, two arrays of integers and two of F64s, then scalars. It
/// returns a hash.
constexpr unsigned kFirstArray = 1;
constexpr unsigned kFirstScalar = 5;
/// More than twice the stages of any pipelined loop.
constexpr int64_t kLargestTripCount = 12;
/// How many bytes may be accessed to either side of an array's pointer.
constexpr int64_t kArrayReach = 320;
/// The size of the global, and of the slot, that functions use for scratch.
constexpr int64_t kScratchSize = 64;

struct Callee {
  SymbolId symbol;
  const Signature* signature;
  int64_t cost;  ///< Roughly, the most statements that a call runs.
};

inline Operand word(int64_t number) { return Operand::ofInteger(Type::I64, number); }
/// Mixes a scalar into an I64 hash. All NaNs count as one, since their bits are not defined.
Operand addToHash(Builder& builder, Operand hash, Operand scalar);

/// Of random linkage, and perhaps never to be inlined.
Function& addFunction(Module& module, Random& random, std::string_view name,
                      const Signature& signature);
SymbolId addData(Module& module, std::string_view name, Linkage linkage);

class FunctionGenerator {
 public:
  /// `singles` is the middle of an array of F32s.
  FunctionGenerator(Function& function, Random& random, SymbolId scratch, Operand singles,
                    const std::vector<Callee>& callees);

  /// Returns the cost.
  int64_t generate();

 private:
  using Variable = size_t;
  static constexpr Variable kHash = 0;

  /// While it lives, only some of the variables may change, and the others need no phis.
  class Region {
   public:
    Region(FunctionGenerator& generator, int64_t repeats = 1);
    ~Region();

   private:
    FunctionGenerator& generator_;
    std::vector<Variable> writable_;
    std::vector<Variable> counters_;
    size_t variableCount_;
    int64_t repeats_;
  };
  using Phis = std::vector<std::pair<Variable, Instruction*>>;
  /// What the expressions of a loop that might be vectorized are made of.
  struct Lanes {
    Type type;
    std::vector<Operand> invariants;
    Operand index = {};
  };

  void hash(Operand x) { values_[kHash] = addToHash(builder_, values_[kHash], x); }
  Operand newSlot(uint64_t size) {
    return Operand::ofSlot(function_.slots.add({uint32_t(size), sizeof(uint64_t)}));
  }

  // control_flow.cpp
  void addRegions(int64_t count);
  void addBranches();
  void addCountedLoop();
  void addTangle();
  void addDispatch(const std::vector<BlockId>& targets);
  void addKernel();
  void addKernelBody(const std::vector<Operand>& cursors);
  void addCall();
  Variable addCounter(Operand start);
  BlockId newJoin();
  void enter(BlockId block);
  void jump(BlockId target);
  void branch(Condition condition, Operand a, Operand b, BlockId ifTrue, BlockId ifFalse);
  void branchAtRandom(BlockId ifTrue, BlockId ifFalse);
  void fillPhis();

  // idioms.cpp
  void addIdiom();
  void addPatternInstances();
  void addLookup();
  void addConditionChain();
  void addLocalArray();
  void addVectorLoop();
  void addNeighbours();
  void addAssembledWord();
  void addStateMachine();
  void addCarryChain();
  void addTwinTails();
  void addRepeatedTest();
  Operand promoted(Operand x) { return builder_.resizeInteger(Type::I32, x, random_.chance(50)); }
  void addForLoop(Operand trips, const std::function<void(Operand)>& body);
  Operand selector(Operand first);
  Operand element(Operand array, Operand index, Type type);
  Operand laneAddress(const Lanes& lanes, Type type);
  Operand laneValue(const Lanes& lanes, Type type, int64_t depth);
  Operand reduce(Operand total, Operand x);

  // vectors.cpp
  void addVectorStatement();
  Operand vectorLeaf(Type lanes);
  Operand vectorValue(int64_t depth);

  // calls.cpp
  void addLibraryCall();
  void addAggregateCall();
  void addRecursiveCall();
  void addWrapperCalls();
  Operand callLibrary(std::string_view name, Type type, const std::vector<Operand>& arguments);

  // expressions.cpp
  void addStatements(int64_t count);
  void addStatement();
  void addBlockOperation();
  Operand scratchAddress(Type type);
  Operand constant(Type type);
  Operand variable(Type type);
  Operand operand(Type type) { return random_.chance(25) ? constant(type) : variable(type); }
  Operand convert(Operand x, Type type);
  Operand simpleOperation(Operand x);
  Operand integerOperation(Operand x);
  Operand floatOperation(Operand x);
  Operand divide(Operand x);

  Function& function_;
  Random& random_;
  const std::vector<Callee>& callees_;
  Builder builder_;
  Operand globalScratch_;
  Operand localScratch_;
  Operand singles_;
  SymbolId inputs_;  ///< Of the instances of patterns.
  Operand inputRow_;
  Operand tripCount_;
  std::vector<Operand> arrays_;

  std::vector<Operand> values_;  ///< Of the variables.
  std::vector<Variable> writable_;
  /// Of the innermost loop; they are not among the writable variables, but need phis too.
  std::vector<Variable> counters_;
  std::map<BlockId, Phis> joins_;
  bool hasIndirectJump_ = false;
  int depth_ = 0;
  int64_t repeats_ = 1;  ///< How often the current code may run.
  int64_t cost_ = 0;
};

}  // namespace minicc::random_mir
