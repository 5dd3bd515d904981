// Liveness by path exploration (Appel; Brandner et al., 2011): one value at a time, walk backwards
// from its uses until its definitions. Unlike a data-flow analysis over bit sets, this spends
// nothing on a block where a value is not live, and most values never leave their block.

#include "mir/analysis/liveness.h"

namespace minicc {

class Liveness::Search {
 public:
  explicit Search(const Function& function)
      : function_(function), values_(function.valueCount()), marks_(function.blockCount()) {
    mentions_.reserve(function.valueCount());
    for (BlockId block : function.blocks()) noteMentions(block);
  }

  /// Calls `found(set)` for each set that `value` is in.
  template <class Found>
  void explore(ValueId value, Found found) {
    if (!values_[value].crossesBlocks) return;
    auto enter = [&](BlockId block) {
      if (std::exchange(marks_[block].liveIn, value) == value) return;
      found(inSet(block));
      pending_.push_back(block);
    };
    auto leave = [&](BlockId block) {
      if (std::exchange(marks_[block].liveOut, value) == value) return;
      found(outSet(block));
      if (marks_[block].defined != value) enter(block);
    };

    uint32_t latest = values_[value].latestMention;
    for (uint32_t i = latest; i != kNoMention; i = mentions_[i].earlier) {
      if (mentions_[i].kind == Kind::Definition) marks_[mentions_[i].block].defined = value;
    }
    for (uint32_t i = latest; i != kNoMention; i = mentions_[i].earlier) {
      if (mentions_[i].kind == Kind::UseFromAbove) enter(mentions_[i].block);
      if (mentions_[i].kind == Kind::UseAtEnd) leave(mentions_[i].block);
    }
    while (!pending_.empty()) {
      const Block& block = function_.block(pending_.back());
      pending_.pop_back();
      for (Edge edge : block.predecessors) leave(edge.block);
    }
  }

 private:
  static constexpr uint32_t kNoMention = UINT32_MAX;
  enum class Kind : uint8_t { Definition, UseFromAbove, UseAtEnd };
  struct Mention {
    BlockId block;
    uint32_t earlier;
    Kind kind;
  };
  struct Value {
    uint32_t latestMention = kNoMention;
    BlockId seenIn;  ///< The latest block that defines it or uses it from above.
    bool crossesBlocks = false;
  };
  /// The latest value for which each is true of a block.
  struct Marks {
    ValueId defined;
    ValueId liveIn;
    ValueId liveOut;
  };

  void noteMentions(BlockId id) {
    const Block& block = function_.block(id);
    for (const Instruction& instruction : block.instructions()) {
      std::span<const Operand> uses = instruction.uses();
      for (uint32_t i = 0; i < uses.size(); ++i) {
        if (!uses[i].isValue() || uses[i].is(OperandFlag::Undef)) continue;
        if (instruction.isPhi()) {
          note(uses[i].value(), block.predecessor(i), Kind::UseAtEnd);
        } else if (values_[uses[i].value()].seenIn != id) {
          note(uses[i].value(), id, Kind::UseFromAbove);
        }
      }
      for (const Operand& def : instruction.defs()) note(def.value(), id, Kind::Definition);
    }
  }

  void note(ValueId id, BlockId block, Kind kind) {
    Value& value = values_[id];
    mentions_.push_back({block, value.latestMention, kind});
    value.latestMention = mentions_.size() - 1;
    if (kind != Kind::UseAtEnd) value.seenIn = block;
    if (kind != Kind::Definition) value.crossesBlocks = true;
  }

  const Function& function_;
  IdVector<ValueId, Value> values_;
  IdVector<BlockId, Marks> marks_;
  std::vector<Mention> mentions_;
  std::vector<BlockId> pending_;
};

// The search finds each value's sets; a counting sort turns that into each set's values.
Liveness::Liveness(const Function& function) : starts_(2 * size_t(function.blockCount()) + 1) {
  Search search(function);
  std::vector<uint32_t> sets;
  std::vector<std::pair<ValueId, size_t>> runs;  // a value, and where its sets begin
  for (uint32_t i = 0; i < function.valueCount(); ++i) {
    size_t begin = sets.size();
    search.explore(ValueId(i), [&](uint32_t set) {
      sets.push_back(set);
      ++starts_[set];
    });
    if (sets.size() != begin) runs.emplace_back(ValueId(i), begin);
  }

  for (size_t set = 1; set < starts_.size(); ++set) starts_[set] += starts_[set - 1];
  members_.resize(sets.size());
  for (; !runs.empty(); runs.pop_back()) {
    auto [value, begin] = runs.back();
    for (; sets.size() > begin; sets.pop_back()) members_[--starts_[sets.back()]] = value;
  }
}

}  // namespace minicc
