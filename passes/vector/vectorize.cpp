// Vectorization runs several iterations of a loop at once, each in one lane of a 16-byte register.
//
//     for (i = 0; i < n; i++)            if (n >= 4 && a and b do not overlap)
//       a[i] += k * b[i];         =>       for (; i + 4 <= n; i += 4) a[i..i+3] += k * b[i..i+3];
//                                        for (; i < n; i++) a[i] += k * b[i];
//
// The original loop stays, for the iterations that are left over and for arrays that overlap. Each
// lane does just what the scalar code did, so floating-point results are the same.
//
// vector_plan.cpp decides whether that is legal, and lane_builder.cpp translates the instructions.
// This file makes the new loop, drops it if it does not pay, and otherwise joins it up. Only short
// loops of one block are considered, so the pass is linear.

#include "passes/vector/vectorize.h"

#include <algorithm>

#include "mir/ir/edges.h"
#include "passes/analysis/summary.h"
#include "passes/analysis/use_counts.h"
#include "passes/edit/block_cloner.h"
#include "passes/edit/tail_copier.h"
#include "passes/vector/lane_builder.h"
#include "passes/vector/vector_plan.h"

namespace minicc {

namespace {

constexpr uint32_t kLongestBody = 100;
/// A scalar instruction can take a constant from memory, but a vector one needs it in a register.
constexpr unsigned kMostInvariants = 10;
/// The tests before the loop and the iterations after it take some of the gain.
constexpr float kLeastGain = 1.3F;

/// About how many machine instructions the body of a block takes.
uint32_t costOf(const Block& block) {
  uint32_t cost = 0;
  for (const Instruction& instruction : block.body()) cost += codeSizeOf(instruction);
  return cost;
}

class Vectorizer {
 public:
  Vectorizer(Function& function, const LoopView& loop, const VectorPlan& plan, Operand trips)
      : function_(function),
        loop_(loop),
        plan_(plan),
        trips_(trips),
        setup_(function.newBlock(loop.preheader())),
        body_(function.newBlock(setup_)),
        finish_(function.newBlock(body_)),
        lanes_(function, setup_, body_, plan.laneSize) {}

  /// Fills the new blocks, which no edge leads to yet. Returns why they should go again, or null.
  const char* build() {
    lanes_.setup.location = lanes_.body.location = loop_.location();
    covered_ = lanes_.setup.binary(Opcode::And, trips_, -plan_.laneCount());
    end_ = lanes_.setup.binary(Opcode::Mul, covered_, plan_.direction);
    index_ = addPhi(Operand::ofInteger(Type::I64, 0));
    for (Instruction* instruction : plan_.work) translate(*instruction);
    closeLoop();
    if (lanes_.hasFailed()) return "it has an operation that no vector instruction does";
    if (lanes_.invariantCount() > kMostInvariants)
      return "its constants would not fit in registers";
    auto before = float(costOf(loop_.header()) * plan_.laneCount());
    return before < kLeastGain * float(costOf(function_.block(body_))) ? "it would gain too little"
                                                                       : nullptr;
  }

  void discard() {
    for (BlockId block : {setup_, body_, finish_}) removeSuccessors(function_, block);
    for (BlockId block : {setup_, body_, finish_}) function_.discardBlock(block);
  }

  void join(SsaUpdater& ssa) {
    Edge entry = function_.block(loop_.preheader()).successors[0];
    joinEnd(entry, ssa);

    // The preheader's own edge to the loop goes last, since the others are modelled on it.
    std::vector<Test> tests;
    tests.reserve(plan_.suspects.size());
    for (auto [earlier, later] : plan_.suspects) tests.push_back(testOverlap(*earlier, *later));
    BlockId next = setup_;
    for (const Test& test : tests) {
      BlockId block = function_.newBlock(loop_.preheader());
      Builder(function_, block, loop_.location())
          .add(Opcode::Branch, Type::I64, {}, {test.value, test.limit})
          .condition = Condition::ULt;
      addEdgeLike(function_, block, entry.block, entry);
      addEdge(function_, block, std::exchange(next, block));
      function_.block(block).terminator().flags.set(InstructionFlag::Unlikely);
    }
    Instruction& jump = function_.block(loop_.preheader()).terminator();
    function_.rewrite(jump, Opcode::Branch,
                      {trips_, Operand::ofInteger(Type::I64, plan_.laneCount())});
    jump.type = Type::I64;
    jump.condition = Condition::ULt;
    addEdge(function_, loop_.preheader(), next);
  }

 private:
  /// The vector loop must not run if `value` is below `limit`.
  struct Test {
    Operand value;
    Operand limit;
  };
  /// A phi of the vector loop, which gets its operands once the edges are there.
  struct Carried {
    Instruction* phi;
    Operand first;
    Operand next = {};
  };

  Operand addPhi(const Operand& first) {
    return carried_.emplace_back(Carried{&lanes_.body.phi(body_, first.type), first}).phi->result();
  }
  void setNext(const Operand& phi, const Operand& next) {
    std::ranges::find(carried_, phi, [](const Carried& each) { return each.phi->result(); })->next =
        next;
  }

  /// Where a stream is in the first iteration.
  Operand startOf(const VectorStream& stream) const {
    const Operand& address = *stream.access->address();
    if (!stream.address) return loop_.beforeLoop().pointerTo(address);
    Operand start = stream.address->at(stream.address->counter().start);
    return loop_.beforeLoop().binary(Opcode::PointerAdd, start, address.number);
  }

  void translate(const Instruction& instruction) {
    if (instruction.isPhi()) return translatePhi(instruction);
    lanes_.body.location = instruction.location;
    if (!instruction.address())
      return lanes_.bind(instruction.result(), lanes_.compute(instruction));

    const VectorStream& stream =
        *std::ranges::find(plan_.streams, &instruction, &VectorStream::access);
    if (!stream.address) {
      Operand scalar =
          lanes_.setup.load(instruction.type, instruction.use(0), instruction.access());
      return lanes_.bind(instruction.result(), lanes_.vectorOf(scalar));
    }
    Operand offset = lanes_.body.binary(Opcode::Mul, index_, stream.size());
    Operand address = lanes_.body.binary(Opcode::PointerAdd, startOf(stream), offset)
                          .at(plan_.direction > 0 ? 0 : (1 - plan_.laneCount()) * stream.size());
    Instruction model = instruction;
    MemoryAccess access = model.access();
    access.alignmentLog2 = 0;
    model.setAccess(access);
    if (stream.isStore()) return lanes_.store(model, address);
    lanes_.bind(instruction.result(), lanes_.load(model, address));
  }

  void translatePhi(const Instruction& phi) {
    auto counter = std::ranges::find(plan_.counters, &phi, &Counter::phi);
    if (counter == plan_.counters.end()) {
      // The first value counts once in a sum, and does no harm in every lane of the others.
      Operand first = phi.use(function_.block(loop_.preheader()).successors[0].index);
      Opcode operation = std::ranges::find(plan_.reductions, &phi, &Reduction::phi)->operation;
      if (operation == Opcode::Add || operation == Opcode::Xor) {
        Type word = integerOfSize(plan_.laneSize);
        first = lanes_.setup.compute(Opcode::VectorFrom, word, Type::V128,
                                     {lanes_.setup.resizeInteger(word, first, false)});
      } else {
        first = lanes_.vectorOf(first);
      }
      return lanes_.bind(phi.result(), addPhi(first));
    }
    // Going down, the lowest lane is the last of its iterations.
    Operand step = counter->step;
    if (!step.isImmediate() || counter->increment->opcode != Opcode::Add)
      return lanes_.bind(phi.result(), lanes_.compute(phi));
    Operand lowest =
        valueAfter(lanes_.setup, *counter,
                   Operand::ofInteger(Type::I64, plan_.direction > 0 ? 0 : plan_.laneCount() - 1));
    Operand vector =
        addPhi(lanes_.progression(lowest, int64_t(uint64_t(step.number) * plan_.direction)));
    Operand stride =
        lanes_.vectorOf(Operand::ofBits(step.type, step.unsignedNumber() * plan_.laneCount()));
    lanes_.bind(phi.result(), vector);
    strides_.emplace_back(vector, stride);
  }

  static Operand valueAfter(Builder& builder, const Counter& counter, const Operand& iterations) {
    Operand count = builder.resizeInteger(counter.step.type, iterations, false);
    return builder.binary(counter.increment->opcode, counter.start,
                          builder.binary(Opcode::Mul, count, counter.step));
  }

  void closeLoop() {
    lanes_.body.location = plan_.test.branch->location;
    for (auto [vector, stride] : strides_)
      setNext(vector, lanes_.binary(Opcode::VectorAdd, vector, stride));
    for (const Reduction& reduction : plan_.reductions) {
      setNext(lanes_.vectorOf(reduction.phi->result()), lanes_.vectorOf(reduction.last->result()));
    }
    Operand next = lanes_.body.binary(Opcode::Add, index_, plan_.direction * plan_.laneCount());
    setNext(index_, next);
    lanes_.body.branch(Condition::Ne, next, end_, body_, finish_);

    lanes_.body.moveToEnd(finish_);
    for (const Reduction& reduction : plan_.reductions) {
      totals_.push_back(lanes_.reduce(reduction.operation, *reduction.last,
                                      lanes_.vectorOf(reduction.last->result())));
    }
    lanes_.setup.jump(body_);
    for (const Carried& each : carried_) {
      each.phi->use(0) = each.next;
      each.phi->use(1) = each.first;
    }
  }

  /// After the vector loop, the original goes on from where that stopped, unless nothing is left.
  void joinEnd(Edge entry, SsaUpdater& ssa) {
    Builder& builder = lanes_.body;
    auto redefine = [&](const Instruction& original, const Operand& value) {
      builder.add(Opcode::Copy, value.type, {ssa.redefine(original.def())}, {value});
    };
    std::vector<std::pair<Instruction*, Operand>> resumed;
    for (const Counter& counter : plan_.counters) {
      resumed.emplace_back(counter.phi, valueAfter(builder, counter, covered_));
      redefine(*counter.increment, resumed.back().second);
      redefine(*counter.phi,
               valueAfter(builder, counter, builder.binary(Opcode::Add, covered_, -1)));
    }
    for (size_t i = 0; i < totals_.size(); ++i) {
      resumed.emplace_back(plan_.reductions[i].phi, totals_[i]);
      redefine(*plan_.reductions[i].last, totals_[i]);
    }
    builder.add(Opcode::Branch, Type::I64, {}, {covered_, trips_}).condition = Condition::Eq;
    Edge exit = loop_.header().successors[1 - plan_.test.backEdge];
    addEdgeLike(function_, finish_, exit.block, exit);
    uint32_t index = addEdge(function_, finish_, entry.block);
    for (auto [phi, value] : resumed) phi->use(index) = value;
  }

  Test testOverlap(const VectorStream& earlier, const VectorStream& later) const {
    Builder builder = loop_.beforeLoop();
    auto number = [](int64_t value) { return Operand::ofInteger(Type::I64, value); };
    Operand start = startOf(earlier);
    Operand lead = builder.binary(Opcode::Sub, startOf(later), start);
    if (plan_.direction < 0)
      lead = builder.binary(Opcode::Sub, number(earlier.size() - later.size()), lead);
    // Two that keep their distance are in each other's way only if the later is slightly ahead.
    if (earlier.address && later.address && earlier.size() == later.size()) {
      return {builder.binary(Opcode::Add, lead, -1), number(plan_.laneCount() * later.size() - 1)};
    }
    auto lengthOf = [&](const VectorStream& stream) {
      return stream.address ? builder.binary(Opcode::Mul, trips_, stream.size())
                            : number(stream.size());
    };
    Operand reach = builder.binary(Opcode::Add, lengthOf(later), -1);
    return {builder.binary(Opcode::Add, lead, reach),
            builder.binary(Opcode::Add, lengthOf(earlier), reach)};
  }

  Function& function_;
  const LoopView& loop_;
  const VectorPlan& plan_;
  Operand trips_;
  BlockId setup_;
  BlockId body_;
  BlockId finish_;
  LaneBuilder lanes_;
  Operand covered_;  ///< How many iterations the vector loop does.
  Operand index_;    ///< Of the first of the current elements, against that of the first iteration.
  Operand end_;
  std::vector<Carried> carried_;
  std::vector<std::pair<Operand, Operand>> strides_;  ///< Of the counters that are vectors.
  std::vector<Operand> totals_;                       ///< One for each reduction.
};

class LoopChooser {
 public:
  LoopChooser(Function& function, PassContext& context)
      : function_(function), context_(context), ssa_(function) {}

  Changed run() {
    std::vector<LoopView> loops = prepareLoops(function_, context_);
    std::erase_if(loops, [&](const LoopView& loop) {
      if (loop.blocks().size() == 1) return false;
      context_.remarks.missed(loop.location(), "loop not vectorized: it ",
                              loop.loop().isInnermost ? "branches" : "contains another loop");
      return true;
    });
    if (loops.empty()) return Changed::No;
    AliasAnalysis aliases(function_, context_);
    useCounts_ = countUses(function_);
    uint32_t count = 0;
    for (const LoopView& loop : loops) {
      const char* obstacle = vectorize(loop, aliases);
      if (obstacle) context_.remarks.missed(loop.location(), "loop not vectorized: ", obstacle);
      count += !obstacle;
    }
    context_.count("loops vectorized", count);
    if (count != 0) ssa_.repairUses();
    return Changed(count != 0);
  }

 private:
  const char* vectorize(const LoopView& loop, const AliasAnalysis& aliases) {
    constexpr const char* kNotCounted = "its number of iterations is not known when it starts";
    std::optional<ExitTest> test = loop.exitTest();
    if (!test) return kNotCounted;
    if (codeSize(function_, loop.loop().header, kLongestBody) > kLongestBody)
      return "it is too long";
    VectorPlan plan{*test};
    if (const char* obstacle = planVectors(function_, loop, aliases, useCounts_, plan))
      return obstacle;
    Operand trips = loop.emitTripCount(*test);
    if (!trips) return kNotCounted;

    Vectorizer vectorizer(function_, loop, plan, trips);
    if (const char* obstacle = vectorizer.build()) {
      vectorizer.discard();
      return obstacle;
    }
    vectorizer.join(ssa_);
    context_.remarks.done(loop.location(), "loop vectorized: ", plan.laneCount(),
                          " iterations at once",
                          plan.suspects.empty() ? "" : ", if its arrays do not overlap");
    return nullptr;
  }

  Function& function_;
  PassContext& context_;
  SsaUpdater ssa_;
  IdVector<ValueId, int32_t> useCounts_;
};

}  // namespace

Changed vectorizeLoops(Function& function, PassContext& context) {
  if (function.is(FunctionFlag::GeneralRegistersOnly)) return Changed::No;
  return LoopChooser(function, context).run();
}

}  // namespace minicc
