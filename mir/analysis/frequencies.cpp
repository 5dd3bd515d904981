// Edges get weights from rules of thumb (Ball and Larus, 1993). Then one unit of flow is poured
// into each loop's header and followed through the body (Wu and Larus, 1994): if a share s of it
// leaves the loop, the loop runs 1/s times. From outside, a loop passes on all that enters it.

#include "mir/analysis/frequencies.h"

#include <algorithm>

namespace minicc {

namespace {

// The weights of edges, against 1 for an edge of which nothing is known. They multiply.
constexpr float kDeadEndWeight = 1.0F / 4096;
constexpr float kUnexpectedWeight = 1.0F / 128;  // the programmer said so
constexpr float kLoopExitWeight = 1.0F / 15;
constexpr float kEqualWeight = 0.6F;        // numbers seldom equal a constant, or are negative
constexpr float kEarlyReturnWeight = 0.6F;  // mostly special cases
constexpr float kUnorderedWeight = 1.0F / 128;

/// Keeps a loop that seems endless from outweighing a nest of two.
constexpr float kMaxTripCount = 32;
/// Sums and products of frequencies in this range neither overflow nor vanish.
constexpr float kMinFrequency = 1e-12F;
constexpr float kMaxFrequency = 1e12F;

/// The weight of a branch's first edge against its second.
float oddsOfTaking(const Function& function, const Instruction& branch) {
  if (branch.is(InstructionFlag::Likely)) return 1 / kUnexpectedWeight;
  if (branch.is(InstructionFlag::Unlikely)) return kUnexpectedWeight;
  const Operand& right = branch.uses().back();
  bool isConstant = right.isConstant() && !right.isAddress();
  bool isPlainCompare = function.info(branch).meaning == Opcode::Branch;
  bool testsZero = isPlainCompare && isConstant && right.isImmediate(0);
  bool testsEquality = isPlainCompare && (isConstant || branch.type == Type::I64);
  switch (branch.condition) {
    case Condition::Eq: return testsEquality ? kEqualWeight : 1;
    case Condition::Ne: return testsEquality ? 1 / kEqualWeight : 1;
    case Condition::SLt:
    case Condition::SLe: return testsZero ? kEqualWeight : 1;
    case Condition::SGt:
    case Condition::SGe: return testsZero ? 1 / kEqualWeight : 1;
    case Condition::FEq: return kEqualWeight;
    case Condition::FNe: return 1 / kEqualWeight;
    case Condition::Unordered: return kUnorderedWeight;
    case Condition::Ordered: return 1 / kUnorderedWeight;
    default: return 1;
  }
}

/// Flow along an edge that leaves a loop, for one unit into that loop's header.
struct Exit {
  BlockId target;
  float flow;
  uint32_t loopsLeft;
};
/// Flow is followed out of no more loops at once. The cycles of an automaton nest thousands deep.
constexpr uint32_t kMostLoopsLeft = 16;

}  // namespace

void Frequencies::compute(const Function& function, const LoopForest& loops) {
  blocks_.assign(function.blockCount());
  probabilities_.clear();
  probabilities_.reserve(2 * loops.blockOrder().size());
  findDeadEnds(function, loops);
  for (BlockId block : loops.blockOrder()) estimateEdges(function, loops, block);

  std::vector<float> tripCounts = distributeFlow(function, loops);
  for (BlockId block : loops.blockOrder()) {
    float frequency = of(block);
    LoopId around = loops.loopOf(block);
    if (loops.isHeader(block)) {
      frequency *= tripCounts[around.index()];
      around = loops[around].parent;
    }
    if (around) frequency *= of(loops[around].header);
    blocks_[block].frequency = std::clamp(frequency, kMinFrequency, kMaxFrequency);
  }
}

void Frequencies::findDeadEnds(const Function& function, const LoopForest& loops) {
  std::span<const BlockId> order = loops.blockOrder();
  for (size_t i = order.size(); i-- > 0;) {
    const Block& block = function.block(order[i]);
    blocks_[order[i]].isDeadEnd = function.info(block.terminator()).meaning != Opcode::Return &&
                                  std::all_of(block.successors.begin(), block.successors.end(),
                                              [&](Edge edge) { return isDeadEnd(edge.block); });
  }
}

void Frequencies::estimateEdges(const Function& function, const LoopForest& loops, BlockId id) {
  const Block& block = function.block(id);
  blocks_[id].firstEdge = probabilities_.size();
  if (block.successors.size() == 1) return probabilities_.push_back(1);

  const Instruction& terminator = block.terminator();
  bool isHinted = terminator.flags.has({InstructionFlag::Likely, InstructionFlag::Unlikely});
  LoopId loop = loops.loopOf(id);
  for (Edge edge : block.successors) {
    const Block& target = function.block(edge.block);
    float weight = isDeadEnd(edge.block) ? kDeadEndWeight : 1;
    if (loop && !loops.contains(loops[loop], edge.block)) {
      weight *= isHinted ? 1 : kLoopExitWeight;
    } else if (target.successors.empty() && target.predecessors.size() == 1) {
      weight *= kEarlyReturnWeight;
    }
    probabilities_.push_back(weight);
  }

  std::span<float> weights = std::span(probabilities_).subspan(blocks_[id].firstEdge);
  if (function.has(terminator, Trait::Branch)) weights[0] *= oddsOfTaking(function, terminator);
  float total = 0;
  for (float weight : weights) total += weight;
  for (float& weight : weights) weight /= total;
}

// Leaves in each block its frequency relative to the header of its loop, and in each header how
// often its loop is entered, relative to the header of the next loop out. Returns the trip counts.
std::vector<float> Frequencies::distributeFlow(const Function& function, const LoopForest& loops) {
  std::vector<float> tripCounts(loops.size());
  std::vector<Exit> exits;         // of all the loops around the current block
  std::vector<size_t> firstExits;  // where those of each loop begin
  std::vector<Exit> leaving;

  // Flow that comes back to the header is what does not leave. Flow into the side of a cycle is
  // dropped, since the blocks there are relative to another header.
  auto send = [&](LoopId within, BlockId target, float flow, uint32_t loopsLeft = 0) {
    LoopId around = loops.loopOf(target);
    if (loops.isHeader(target)) around = loops[around].parent;
    if (within && !loops.contains(loops[within], target)) {
      if (loopsLeft < kMostLoopsLeft) exits.push_back({target, flow, loopsLeft + 1});
    } else if (around == within) {
      blocks_[target].frequency += flow;
    }
  };
  auto close = [&](const Loop& loop) {
    leaving.assign(exits.begin() + ptrdiff_t(firstExits.back()), exits.end());
    exits.resize(firstExits.back());
    firstExits.pop_back();
    float total = kMinFrequency;
    for (Exit exit : leaving) total += exit.flow;
    tripCounts[loop.id.index()] = std::clamp(1 / total, 1.0F, kMaxTripCount);
    for (Exit exit : leaving)
      send(loop.parent, exit.target, of(loop.header) * exit.flow / total, exit.loopsLeft);
  };

  blocks_[function.entry()].frequency = 1;
  for (BlockId block : loops.blockOrder()) {
    LoopId loop = loops.loopOf(block);
    bool isHeader = loops.isHeader(block);
    if (isHeader) firstExits.push_back(exits.size());
    const auto& successors = function.block(block).successors;
    for (uint32_t i = 0; i < successors.size(); ++i) {
      send(loop, successors[i].block, isHeader ? probability(block, i) : ofEdge(block, i));
    }
    for (; loop && loops[loop].blocks.back() == block; loop = loops[loop].parent) {
      close(loops[loop]);
    }
  }
  return tripCounts;
}

}  // namespace minicc
