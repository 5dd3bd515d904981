// The inner loop of a matrix product walks down a column, and must add in order. But neighbouring
// iterations of the loop around it walk down neighbouring columns, and those can be lanes:
//
//     for (j = 0; j < n; j++) {                    for (j = 0; j + 4 <= n; j += 4) {
//       for (s = 0, k = 0; k < n; k++)               for (s = {0, 0, 0, 0}, k = 0; k < n; k++)
//         s += a[k] * b[k * n + j];         =>         s += a[k] * b[k * n + j .. j+3];
//       c[j] = s;                                    c[j .. j+3] = s;
//     }                                            }
//
// A value *varies* if it differs between the lanes. No branch may depend on one, so all lanes take
// the same path, and the new loop is a copy of the old, block for block. It has a scalar for the
// first lane of every value, from which addresses come, and vectors for those that vary.

#include "passes/vector/outer_loop.h"

#include <algorithm>
#include <map>
#include <set>

#include "mir/ir/edges.h"
#include "passes/analysis/speculation.h"
#include "passes/edit/loop_code.h"
#include "passes/edit/loop_versioning.h"
#include "passes/vector/vector_cost.h"
#include "passes/vector/widener.h"

namespace minicc {

namespace {

/// Each sum waits for the one before, so two registers keep the processor busier than one.
constexpr unsigned kParts = 2;
/// A check of the arrays holds only if the inner loop's step and count are below this.
constexpr int64_t kLargestFactor = INT32_MAX;

/// An access is at `start + stride * j + step * k` in iteration k of the inner loop, within
/// iteration j of the outer.
struct Sweep {
  const Instruction* access;
  Sum start = {};
  int64_t stride = 0;
  Sum step = {};
};

class OuterVectorizer {
 public:
  OuterVectorizer(const LoopView& outer, const LoopView& inner, VectorPlan& plan)
      : function_(outer.function()), outer_(outer), inner_(inner), plan_(plan) {}

  const char* analyse(const AliasAnalysis& aliases, const IdVector<ValueId, int32_t>& useCounts) {
    for (Instruction& phi : outer_.header().phis()) {
      std::optional<InductionVariable> counter = inductionVariableAt(outer_, phi);
      if (!counter) return "each iteration needs a result of the one before";
      plan_.counters.push_back(*counter);
      varying_.insert(phi.def().id);
    }
    for (BlockId block : outer_.blocks()) {
      for (Instruction& each : function_.block(block).instructions())
        plan_.instructions.push_back(&each);
    }
    for (size_t known = 0; std::exchange(known, varying_.size()) != varying_.size();) {
      for (const Instruction* each : plan_.instructions) {
        if (each->defCount != 0 && usesVarying(*each)) varying_.insert(each->def().id);
      }
    }
    for (const Instruction* each : plan_.instructions) {
      if (const char* obstacle = check(*each)) return obstacle;
    }
    if (!findLastValues(plan_, useCounts).empty())
      return "a value of its last iteration is used after it";
    return findOverlaps(aliases);
  }

  const char* run(SsaUpdater& ssa) {
    plan_.takesOnePath = true;
    LaneWidths widths(outer_, plan_);
    unsigned narrowest = sizeOf(Type::I64);
    for (const Instruction* each : plan_.instructions) {
      if (each->isPhi() && &function_.blockOf(*each) == &outer_.header() && widths.isNeeded(*each))
        return "it computes with its counter";
      if (each->address() || (each->defCount != 0 && widths.isNeeded(*each)))
        narrowest =
            std::min(narrowest, sizeOf(each->address() ? each->type : widths.typeOf(*each)));
    }
    if (narrowest < sizeOf(Type::I32)) return "its elements are too narrow";
    Type widest = widestUsefulVector(function_);
    unsigned count = std::max(kParts * sizeOf(widest) / elementSize_, sizeOf(widest) / narrowest);
    if (plan_.trips.greatest < count) return "it has too few iterations";

    BlockId setup = function_.newBlock(outer_.preheader());
    BlockId last = setup;
    for (BlockId block : outer_.blocks()) last = blocks_[block] = function_.newBlock(last);
    BlockId finish = function_.newBlock(last);
    LaneBuilder lanes(function_, setup, blocks_[outer_.blocks().front()], count, widest);
    Widener widener(outer_, plan_, widths, lanes);
    lanes.setup.location = lanes.body.location = outer_.location();
    LoopVersion version{setup, finish, count, {}};
    version.iterationsDone =
        lanes.setup.binary(Opcode::And, emitTripCount(lanes.setup, plan_.trips), -int64_t{count});
    copyLoop(lanes, widener, widths, version);
    if (widener.failure()) return "it has an operation that no vector instruction does";

    Builder results(function_, finish, outer_.location());
    resumeCounters(results, plan_.counters, version);
    version.inequalities = inequalities();
    versionLoop(outer_, plan_.trips, version, ssa);
    inner_.header().loopFacts.role = outer_.header().loopFacts.role;
    return nullptr;
  }

 private:
  bool varies(const Operand& x) const { return x.isValue() && varying_.contains(x.id); }
  bool usesVarying(const Instruction& instruction) const {
    return std::ranges::any_of(instruction.uses(), [&](const Operand& use) { return varies(use); });
  }
  bool isInvariant(const Sum& sum) const {
    return std::ranges::all_of(sum.terms, [&](const Sum::Term& term) {
      return outer_.isInvariant(term.value) && outer_.isInvariant(term.times);
    });
  }

  const char* check(const Instruction& each) {
    if (&each == plan_.trips.test.branch || each.opcode == Opcode::Jump) return nullptr;
    if (isOfVectors(function_, each)) return "it works on vectors already";
    if (each.opcode == Opcode::Branch)
      return usesVarying(each) ? "its iterations take different paths" : nullptr;
    if (each.isPhi() || onlyComputes(function_, each)) return nullptr;
    if (!isLoadOrStore(each) || each.access().isOrdered())
      return "it does more than load, compute and store";
    std::optional<Sweep> sweep = sweepOf(each);
    bool isShared = each.opcode == Opcode::Load && !usesVarying(each);
    if (!sweep || sweep->stride != (isShared ? 0 : sizeOf(each.type)))
      return "it does not go through its arrays element by element";
    if (each.opcode == Opcode::Store && !sweep->step.is(0)) return "its inner loop fills an array";
    if (!isShared) elementSize_ = std::max(elementSize_, sizeOf(each.type));
    sweeps_.push_back(*sweep);
    return nullptr;
  }

  std::optional<Sweep> sweepOf(const Instruction& access) const {
    Sweep sweep{&access};
    const Operand& address = *access.address();
    Sum start = Sum::of(address).plus({address.isValue() ? address.number : 0});
    if (inner_.contains(access.block)) {
      std::optional<Recurrence> walk = recurrenceOfAddress(inner_, access);
      if (!walk || !isInvariant(walk->step)) return std::nullopt;
      start = walk->start;
      sweep.step = walk->step;
    }
    sweep.start.constant = start.constant;
    for (const Sum::Term& term : start.terms) {
      if (isInvariant({0, {term}})) {
        sweep.start.add(term, 1);
        continue;
      }
      std::optional<Recurrence> part = term.times ? std::nullopt : recurrenceOf(outer_, term.value);
      if (!part || !part->step.terms.empty() || (part->type != Type::I64 && !part->isExact))
        return std::nullopt;
      sweep.start = sweep.start.plus(part->start, term.factor);
      sweep.stride = Sum{sweep.stride}.plus(part->step, term.factor).constant;
    }
    return sweep;
  }

  /// Each iteration must have what it stores to itself.
  const char* findOverlaps(const AliasAnalysis& aliases) {
    auto objectOf = [&](const Sweep& sweep) {
      const Operand& address = *sweep.access->address();
      return Place{address, Place::kUnknownSize, aliases.originOf(address)};
    };
    for (const Sweep& store : sweeps_) {
      if (store.access->opcode != Opcode::Store) continue;
      for (const Sweep& other : sweeps_) {
        bool isSame =
            other.start == store.start && other.stride == store.stride && other.step.is(0);
        if (!isSame && aliases.mayOverlap(objectOf(store), objectOf(other)))
          mayOverlap_.emplace_back(&store, &other);
      }
    }
    if (elementSize_ == 0) return "it goes through no array";
    if (mayOverlap_.empty()) return nullptr;
    innerTrips_ = findTripCount(inner_);
    bool canCheck = innerTrips_ && innerTrips_->hasFormula && isInvariant(innerTrips_->limit) &&
                    isInvariant(innerTrips_->counter.start) &&
                    mayOverlap_.size() <= kMostOverlapChecks;
    return canCheck ? nullptr : "its arrays may overlap";
  }

  /// They hold if no store of the whole nest falls within what another access sweeps.
  std::vector<std::pair<Sum, Sum>> inequalities() const {
    if (mayOverlap_.empty()) return {};
    Builder builder = builderBefore(outer_);
    Sum lastOuter = Sum::of(emitTripCount(builder, plan_.trips)).plus({-1});
    Operand lastInner = emitSum(builder, Sum::of(emitTripCount(builder, *innerTrips_)).plus({-1}));
    std::vector<std::pair<Sum, Sum>> result{{{kLargestFactor}, Sum::of(lastInner)}};
    auto reachOf = [&](const Sweep& sweep) {
      Sum reach = Sum{sizeOf(sweep.access->type) - 1}.plus(lastOuter, sweep.stride);
      if (sweep.step.is(0)) return reach;
      result.push_back({{kLargestFactor}, sweep.step});
      return reach.plus(
          Sum::of(builder.binary(Opcode::Mul, emitSum(builder, sweep.step), lastInner)));
    };
    for (auto [store, other] : mayOverlap_) {
      Sum own = reachOf(*store);
      Sum both = own.plus(reachOf(*other));
      result.emplace_back(store->start.plus(other->start, -1).plus(own), both);
    }
    return result;
  }

  Operand scalarOf(Operand x) {
    if (outer_.isInvariant(x)) return x;
    auto [copy, isNew] = scalars_.try_emplace(x.id);
    if (isNew) copy->second = function_.newValue(function_.typeOf(x.value()));
    x.id = copy->second.id;
    return x;
  }

  void copyLoop(LaneBuilder& lanes, Widener& widener, const LaneWidths& widths,
                const LoopVersion& version) {
    Builder& body = lanes.body;
    BlockId header = body.block();
    Instruction& index = body.phi(header, Type::I64);
    for (const InductionVariable& counter : plan_.counters)
      scalars_[counter.phi->def().id] = emitValueAfter(body, counter, Sum::of(index.result()));
    for (const Instruction* each : plan_.instructions) {
      body.moveToEnd(blocks_[each->block]);
      body.location = each->location;
      if (each->isPhi() && body.block() == header) continue;
      if (each == plan_.trips.test.branch) break;
      copy(*each, lanes, widener, widths);
    }
    for (BlockId block : outer_.blocks().first(outer_.blocks().size() - 1)) {
      for (Edge edge : function_.block(block).successors) {
        uint32_t place = addEdge(function_, blocks_[block], blocks_[edge.block]);
        for (const Instruction& phi : function_.block(edge.block).phis()) {
          const Operand& use = phi.use(edge.index);
          function_.definition(scalarOf(phi.def()))->use(place) = scalarOf(use);
          if (!varies(phi.def()) || !widths.isNeeded(phi)) continue;
          body.moveBefore(function_.block(blocks_[block]).terminator());
          Lanes incoming = widener.lanesOf(use, widths.typeOf(phi));
          Lanes own = widener.lanesOf(phi.result(), widths.typeOf(phi));
          for (size_t i = 0; i < own.parts.size(); ++i)
            function_.definition(own.parts[i])->use(place) = incoming.parts[i];
        }
      }
    }
    body.moveToEnd(blocks_[outer_.blocks().back()]);
    Operand next = body.binary(Opcode::Add, index.result(), lanes.count());
    body.branch(Condition::Ne, next, version.iterationsDone, header, version.exit);
    lanes.setup.jump(header);
    index.use(0) = next;
    index.use(1) = Operand::ofInteger(Type::I64, 0);
  }

  /// What is not needed of the scalars and of the vectors is left for `fold` to remove.
  void copy(const Instruction& original, LaneBuilder& lanes, Widener& widener,
            const LaneWidths& widths) {
    Builder& body = lanes.body;
    MemoryAccess access = original.access();
    access.alignmentLog2 = 0;
    auto addressOfPart = [&](size_t i) {
      return scalarOf(*original.address()).at(int64_t(i * sizeOf(lanes.partType(original.type))));
    };
    if (original.opcode == Opcode::Store) {
      Lanes x = widener.lanesOf(original.use(0));
      for (size_t i = 0; i < x.parts.size(); ++i) body.store(x.parts[i], addressOfPart(i), access);
      return;
    }
    Instruction& scalar = function_.clone(original);
    if (scalar.isPhi()) function_.resize(scalar, 1);  // each edge will bring its operand
    for (Operand& operand : scalar.operands()) operand = scalarOf(operand);
    function_.insert(scalar, body.block(),
                     scalar.isPhi() ? function_.block(body.block()).first : nullptr);
    if (original.defCount == 0 || !widths.isNeeded(original)) return;

    Lanes x{widths.typeOf(original)};
    if (!varies(original.def())) {
      x = lanes.splat(body, isFloat(x.type) ? scalar.result()
                                            : body.resizeInteger(x.type, scalar.result(), false));
    } else if (!original.isPhi() && !original.address()) {
      x = widener.lanesOf(original.result(), x.type);
    }
    for (Type part = lanes.partType(x.type); x.parts.size() < lanes.partCount(x.type);) {
      x.parts.push_back(original.isPhi() ? body.phi(body.block(), part).result()
                                         : body.load(part, addressOfPart(x.parts.size()), access));
    }
    widener.bind(original.result(), x);
  }

  Function& function_;
  const LoopView& outer_;
  const LoopView& inner_;
  VectorPlan& plan_;
  std::set<uint32_t> varying_;
  std::vector<Sweep> sweeps_;
  std::vector<std::pair<const Sweep*, const Sweep*>> mayOverlap_;
  std::optional<TripCount> innerTrips_;
  unsigned elementSize_ = 0;  ///< Of the widest array whose elements vary.
  std::map<BlockId, BlockId> blocks_;
  std::map<uint32_t, Operand> scalars_;
};

}  // namespace

std::optional<LoopView> innerWalkOfColumns(const LoopView& outer) {
  std::optional<LoopView> inner;
  for (BlockId block : outer.blocks()) {
    if (!outer.startsInnerCycle(block)) continue;
    if (inner) return std::nullopt;
    inner = outer.loopAt(block);
    if (!inner || inner->blocks().size() != 1 || inner->header().predecessors.size() != 2)
      return std::nullopt;
  }
  if (!inner) return std::nullopt;
  for (const Instruction& each : inner->header().body()) {
    if (each.opcode != Opcode::Load) continue;
    Access load(*inner, each);
    if (!load.address || std::abs(load.stride()) > load.size) return inner;
  }
  return std::nullopt;
}

const char* vectorizeOuterLoop(const LoopView& outer, const LoopView& inner, VectorPlan plan,
                               const AliasAnalysis& aliases,
                               const IdVector<ValueId, int32_t>& useCounts, SsaUpdater& ssa) {
  OuterVectorizer vectorizer(outer, inner, plan);
  const char* obstacle = vectorizer.analyse(aliases, useCounts);
  return obstacle ? obstacle : vectorizer.run(ssa);
}

}  // namespace minicc
