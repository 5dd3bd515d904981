// Straight-line vectorization finds superword-level parallelism (Larsen and Amarasinghe, 2000): the
// same operation on neighbouring members, with no loop around it.
//
//     p->x = a->x * k;                 %a = load v128 [a]
//     p->y = a->y * k;        =>       store (v.mul f64 %a, (v.build k, k)), [p]
//
// It starts from stores to adjacent addresses, and works up through their operands. A *bundle* has
// one scalar for each lane. If they are alike, one vector instruction does their work, just after
// the last of them; otherwise they are gathered. The tree stays if it is cheaper than the scalars
// that it makes needless. C computes on bytes and shorts in `int`, so a lane may hold just the low
// bits of its scalar.
//
// Each tree lies in a short stretch of one block, so the pass is linear.

#include "passes/vector/slp.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "passes/analysis/alias_analysis.h"
#include "passes/analysis/speculation.h"
#include "passes/analysis/use_counts.h"
#include "passes/vector/vector_cost.h"

namespace minicc {

namespace {

using enum Opcode;

/// How many instructions before the last store a tree may reach.
constexpr size_t kWindow = 160;
constexpr unsigned kTallestTree = 12;
/// A vector load of what was just stored in pieces has to wait, so a narrow gain is not taken.
constexpr int kLeastGain = 2;

using Bundle = std::vector<Operand>;
using Instructions = std::vector<Instruction*>;

class Tree {
 public:
  Tree(Function& function, const AliasAnalysis& aliases, IdVector<ValueId, int32_t>& useCounts,
       std::span<Instruction* const> stores)
      : function_(function),
        aliases_(aliases),
        useCounts_(useCounts),
        stores_(stores.begin(), stores.end()),
        lanes_(stores[0]->type),
        type_(vectorOfSize(stores.size() * sizeOf(lanes_))) {}

  /// If it does not pay, the code stays as it was.
  bool vectorize(Instruction& last) {
    for (Instruction* at = &last; at && window_.size() < kWindow; at = at->previous) {
      distances_[at] = window_.size();
      window_.push_back(at);
    }
    auto canWait = [&](Instruction* store) { return canMoveDown(*store, last); };
    if (!std::ranges::all_of(stores_, canWait)) return false;
    Operand vector = vectorOf(operandsOf(stores_, 0), last, 0);
    Builder builder(function_, last);
    builder.store(vector, stores_[0]->use(1), commonAccess(stores_));
    added_.push_back(&builder.last());

    int gain = findSavings();
    for (const Instruction* each : added_) gain -= weightOf(*each) * int(costOf(function_, *each));
    // A copy of two words is seldom more than a part of some larger, scalar work.
    if (gain < kLeastGain || (!computes_ && stores_.size() == 2)) {
      for (Instruction* each : added_) function_.erase(*each);
      return false;
    }
    commit();
    return true;
  }

 private:
  /// Where a scalar is in a vector.
  struct Lane {
    Instruction* vector;
    unsigned index;
    size_t distance;  ///< That of the last of its bundle, after which the vector is made.
    bool isNeededEarlier = false;
    int32_t deadUses = 0;
  };

  static Bundle operandsOf(const Instructions& bundle, uint32_t index) {
    Bundle operands;
    for (const Instruction* each : bundle) operands.push_back(each->use(index));
    return operands;
  }

  static MemoryAccess commonAccess(const Instructions& accesses) {
    MemoryAccess access;
    access.aliasType = accesses[0]->access().aliasType;
    for (const Instruction* each : accesses) {
      if (each->access().aliasType != access.aliasType) access.aliasType = 0;
    }
    return access;
  }

  bool canMoveDown(Instruction& access, Instruction& to) const {
    if (!distances_.contains(&access)) return false;
    Place place = aliases_.placeOf(access);
    Place untyped = place;  // A later store may give the memory a new type.
    untyped.aliasType = 0;
    bool isStore = access.opcode == Store;
    for (const Instruction* at = &access; at != &to;) {
      at = at->next;
      if (!isStore && std::ranges::count(stores_, at) != 0) continue;  // It moves further still.
      if (aliases_.mayWrite(*at, untyped) || (isStore && aliases_.mayRead(*at, place)))
        return false;
      if (function_.hasSideEffects(*at) && (at->opcode != Store || at->access().isOrdered()))
        return false;
    }
    return true;
  }

  bool isWide(const Operand& scalar) const { return sizeOf(scalar.type) > sizeOf(lanes_); }

  /// The definitions, if they are different ones of one kind that no other vector has taken.
  Instructions alikeDefinitionsOf(const Bundle& bundle) const {
    Instructions definitions;
    for (const Operand& scalar : bundle) {
      Instruction* each = function_.definition(scalar);
      if (!each || !distances_.contains(each) || taken_.contains(each) ||
          std::ranges::count(definitions, each) != 0 ||
          (!definitions.empty() &&
           (each->opcode != definitions[0]->opcode || each->type != definitions[0]->type))) {
        return {};
      }
      definitions.push_back(each);
    }
    return definitions;
  }

  /// The vector that the scalars are the lanes of, by this tree or by an earlier one.
  Operand knownVectorOf(const Bundle& bundle) const {
    Operand vector;
    for (unsigned k = 0; k < bundle.size(); ++k) {
      Instruction* each = function_.definition(bundle[k]);
      Operand own;
      if (auto lane = taken_.find(each); lane != taken_.end()) {
        if (lane->second.index == k) own = lane->second.vector->result();
      } else if (each && each->opcode == VectorExtract && each->use(1).isImmediate(k) &&
                 !isWide(bundle[k])) {
        own = each->use(0);
      }
      if (own.type != type_ || (vector && vector != own)) return {};
      vector = own;
    }
    return vector;
  }

  /// `user` is where the vector has to be ready.
  Operand vectorOf(Bundle bundle, Instruction& user, unsigned height) {
    if (Operand known = knownVectorOf(bundle)) return known;
    Instructions scalars = height < kTallestTree ? alikeDefinitionsOf(bundle) : Instructions();
    if (!scalars.empty()) {
      Instruction& last =
          *std::ranges::min(scalars, {}, [&](auto* each) { return distances_[each]; });
      if (Operand vector = translate(scalars, last, height)) {
        for (unsigned k = 0; k < scalars.size(); ++k)
          taken_[scalars[k]] = {function_.definition(vector), k, distances_[&last]};
        return vector;
      }
    }
    gathered_.insert(gathered_.end(), bundle.begin(), bundle.end());
    Builder builder(function_, user);
    for (Operand& scalar : bundle) {
      if (!isWide(scalar)) continue;
      scalar = builder.resizeInteger(lanes_, scalar, false);
      if (scalar.isValue()) added_.push_back(&builder.last());
    }
    Operand vector = buildVector(builder, bundle);
    if (vector.isValue()) added_.push_back(&builder.last());
    return vector;
  }

  /// Adds, just before `last`, the instruction that does what the scalars do, if there is one.
  Operand translate(const Instructions& scalars, Instruction& last, unsigned height) {
    Builder builder(function_, last);
    const Instruction& first = *scalars[0];
    auto isFine = [&](const Instruction* each) { return onlyComputes(function_, *each); };
    auto use = [&](const Bundle& bundle) { return vectorOf(bundle, last, height + 1); };
    Opcode opcode = vectorOpcodeFor(first.opcode);
    Operand vector;
    Type type = isWide(first.def()) ? lanes_ : first.type;
    if (first.opcode == Trunc || first.opcode == SExt || first.opcode == ZExt) {
      if (lanes_ >= Type::I32 || first.type < lanes_) return {};
      vector = use(operandsOf(scalars, 0));
      return vector.isValue() ? vector : Operand();
    }
    bool shiftsIn = first.opcode == Shl && first.use(1).unsignedNumber() < bitsOf(lanes_);
    if (isWide(first.def()) && !shiftsIn && !function_.has(first, Trait::KeepsLowBits)) return {};
    if (first.opcode == Load) {
      for (int64_t offset = 0; Instruction * each : scalars) {
        if (!isPlainLoad(*each) || each->use(0) != first.use(0).at(offset) ||
            !canMoveDown(*each, last))
          return {};
        offset += sizeOf(lanes_);
      }
      vector = builder.load(type_, first.use(0), commonAccess(scalars));
    } else if (first.opcode == Select) {
      auto differs = [&](const Instruction* each) { return each->condition != first.condition; };
      if (sizeOf(first.type) != sizeOf(lanes_) || std::ranges::any_of(scalars, differs)) return {};
      Operand uses[4];
      for (uint32_t i = 0; i < std::size(uses); ++i) uses[i] = use(operandsOf(scalars, i));
      Operand mask = compareLanes(builder, first.condition, first.type, uses[0], uses[1]);
      added_.push_back(&builder.last());
      vector = lanewise(builder, VectorSelect, first.def().type, {mask, uses[2], uses[3]});
    } else if (opcode == FirstTarget || opcode == VectorCompare ||
               !genericInfo(opcode).types.contains(type) ||
               sizeOf(first.type) != sizeOf(first.def().type) ||
               !std::ranges::all_of(scalars, isFine)) {
      return {};
    } else if (first.useCount() == 1) {
      vector = lanewise(builder, opcode, type, {use(operandsOf(scalars, 0))});
    } else {
      Bundle a = operandsOf(scalars, 0);
      Bundle b = operandsOf(scalars, 1);
      if (function_.has(first, Trait::Commutative)) lineUp(a, b);
      bool isShift = opcode == VectorShl || opcode == VectorLShr || opcode == VectorAShr;
      if (isShift && (!b[0].isImmediate() || std::ranges::count(b, b[0]) != ssize(b))) return {};
      Operand left = use(a);
      vector = lanewise(builder, opcode, type,
                        {left, isShift ? Operand::ofInteger(Type::I32, b[0].number) : use(b)});
    }
    computes_ |= first.opcode != Load;
    added_.push_back(&builder.last());
    return vector;
  }

  /// Exchanges the operands in those lanes where that makes them more like the first lane's.
  void lineUp(Bundle& a, Bundle& b) const {
    auto likeness = [&](const Operand& x, const Operand& y) {
      const Instruction* p = function_.definition(x);
      const Instruction* q = function_.definition(y);
      if (x == y) return 2;
      if (!p || !q || p->opcode != q->opcode) return int{x.isImmediate() && y.isImmediate()};
      bool hasSource = p->opcode == Load || p->opcode == VectorExtract;
      return hasSource && p->use(0).kind == q->use(0).kind && p->use(0).id == q->use(0).id ? 2 : 1;
    };
    for (size_t k = 1; k < a.size(); ++k) {
      if (likeness(a[0], b[k]) + likeness(b[0], a[k]) > likeness(a[0], a[k]) + likeness(b[0], b[k]))
        std::swap(a[k], b[k]);
    }
  }

  Lane* laneOf(const Operand& scalar) {
    auto lane = taken_.find(function_.definition(scalar));
    return lane == taken_.end() ? nullptr : &lane->second;
  }

  /// A scalar goes, unless something needs it before its vector is made. If something needs it
  /// later, it is taken from that vector.
  int findSavings() {
    for (const Operand& scalar : gathered_) {
      if (Lane* lane = laneOf(scalar)) lane->isNeededEarlier = true;
    }
    int savings = 0;
    for (size_t distance = 0; distance < window_.size(); ++distance) {
      Instruction* each = window_[distance];
      auto own = taken_.find(each);
      bool goes = own == taken_.end() ? std::ranges::count(stores_, each) != 0
                                      : !own->second.isNeededEarlier;
      if (goes && each->defCount != 0 && isWide(each->def()))
        goes = useCounts_[each->def().value()] == own->second.deadUses;
      if (goes) {
        needless_.push_back(each);
        savings += weightOf(*each) * int(codeSizeOf(*each));
        // The first lane of floats is in its place already.
        if (each->defCount != 0 && (own->second.index != 0 || !isFloat(each->def().type)))
          savings -= useCounts_[each->def().value()] > own->second.deadUses;
      }
      for (const Operand& use : each->uses()) {
        Lane* lane = laneOf(use);
        if (lane && goes) ++lane->deadUses;
        if (lane && !goes && distance > lane->distance) lane->isNeededEarlier = true;
      }
    }
    return savings;
  }

  void countUsesOf(const Instruction& instruction, int32_t change) {
    useCounts_.grow(function_.valueCount());
    for (const Operand& use : instruction.uses()) {
      if (use.isValue()) useCounts_[use.value()] += change;
    }
  }

  void commit() {
    hideFromDebuggers(function_, aliases_.originOf(stores_[0]->use(1)));
    for (const Instruction* each : added_) countUsesOf(*each, 1);
    for (Instruction* each : needless_) {
      countUsesOf(*each, -1);
      function_.erase(*each);
      if (each->defCount == 0 || useCounts_[each->def().value()] == 0) continue;
      const Lane& lane = taken_.at(each);
      Builder builder(function_, *lane.vector->next);
      builder.location = each->location;
      countUsesOf(builder.add(VectorExtract, each->def().type, {each->def()},
                              {lane.vector->result(), Operand::ofInteger(Type::I32, lane.index)}),
                  1);
    }
  }

  Function& function_;
  const AliasAnalysis& aliases_;
  IdVector<ValueId, int32_t>& useCounts_;
  Instructions stores_;  ///< By rising address.
  Type lanes_;
  Type type_;
  Instructions window_;  ///< Backwards from the last store.
  std::map<const Instruction*, size_t> distances_;
  std::map<const Instruction*, Lane> taken_;
  Bundle gathered_;
  Instructions added_;
  Instructions needless_;
  bool computes_ = false;
};

class Vectorizer {
 public:
  Vectorizer(Function& function, PassContext& context) : function_(function), context_(context) {}

  void run(Block& block) {
    stores_.clear();
    for (Instruction& each : block.instructions()) {
      if (each.opcode == Store && !isVector(each.type) && !each.access().isOrdered())
        stores_.push_back({&each, stores_.size()});
    }
    if (stores_.size() < 2) return;
    std::ranges::stable_sort(stores_, {}, [](const Seed& seed) {
      const Operand& address = seed.store->use(1);
      return std::tuple(address.kind, address.id, seed.store->type, address.number);
    });
    // In the order of the block, so that each tree can use the vectors of those before it.
    std::vector<std::span<const Seed>> runs;
    for (std::span<const Seed> rest = stores_; !rest.empty();) {
      size_t length = lengthOfRun(rest);
      if (length > 1) runs.push_back(rest.first(length));
      rest = rest.subspan(length);
    }
    std::ranges::sort(runs, {}, [](auto run) { return lastOf(run).position; });
    for (std::span<const Seed> run : runs) vectorize(run);
  }

 private:
  struct Seed {
    Instruction* store;
    size_t position;
  };

  static Seed lastOf(std::span<const Seed> run) {
    return std::ranges::max(run, {}, &Seed::position);
  }

  /// How many stores at the front fill a vector; or 1.
  size_t lengthOfRun(std::span<const Seed> seeds) const {
    const Instruction& first = *seeds[0].store;
    size_t size = sizeOf(first.type);
    size_t length = 1;
    for (; length < seeds.size() && length * size < sizeOf(widestUsefulVector(function_));
         ++length) {
      const Instruction& next = *seeds[length].store;
      if (next.type != first.type || next.use(1) != first.use(1).at(int64_t(length * size))) break;
    }
    return length * size < sizeOf(Type::V128) ? 1 : std::bit_floor(length);
  }

  void vectorize(std::span<const Seed> run) {
    if (!aliases_) {
      aliases_.emplace(function_, context_);
      useCounts_ = countUses(function_);
    }
    Instructions stores;
    for (const Seed& seed : run) stores.push_back(seed.store);
    Location location = stores[0]->location;
    if (Tree(function_, *aliases_, useCounts_, stores).vectorize(*lastOf(run).store)) {
      context_.remarks.done(location, run.size(), " stores and what they store became vectors");
      context_.count("trees vectorized");
    } else if (run.size() * sizeOf(stores[0]->type) > sizeOf(Type::V128)) {
      vectorize(run.first(run.size() / 2));
      vectorize(run.last(run.size() / 2));
    }
  }

  Function& function_;
  PassContext& context_;
  std::optional<AliasAnalysis> aliases_;
  IdVector<ValueId, int32_t> useCounts_;
  std::vector<Seed> stores_;
};

}  // namespace

void vectorizeStraightCode(Function& function, PassContext& context) {
  if (function.is(FunctionFlag::GeneralRegistersOnly)) return;
  Vectorizer vectorizer(function, context);
  for (BlockId block : function.blocks()) {
    if (function.block(block).loopFacts.role == LoopRole::Main)
      vectorizer.run(function.block(block));
  }
}

}  // namespace minicc
