// The symbolic checker proves an allocation right, whoever made it. Operands keep the names of
// their values, so each use makes a claim: "%x is in rcx here". The claim holds if, on every path
// back from the use, the last write to rcx put %x there, and %x has not been computed anew since.
//
//     rcx:%x = x86.load ...           would make the claim good,
//     rcx:%y = x86.load ...           but this comes later: the fault is here
//     rax:%z = x86.add ..., rcx:%x    the claim
//
// A move under one name, such as a spill or a reload, passes a claim on: its own use is a claim
// too. All the claims that a value is in one place share a search, which visits a block at most
// once. So the check costs about as much as liveness.

#include <algorithm>

#include "mir/verifier/checks.h"

namespace minicc::verifier {

namespace {

/// A register, or a slot numbered after the registers.
using Place = uint32_t;

Place placeOf(const Operand& operand) {
  return operand.is(OperandFlag::InSlot) ? kMaxRegisters + operand.spillSlot().index()
                                         : indexOf(operand.reg);
}

/// An operand, and the number of its instruction in a count through the whole function.
struct Event {
  uint32_t key;  ///< The place or the value that it is filed under.
  uint32_t time;
  const Instruction* instruction;
  const Operand* operand;  ///< Null for a clobber.
};

class History {
 public:
  void add(const Event& event) { events_.push_back(event); }
  void finish() { std::ranges::stable_sort(events_, {}, &Event::key); }

  std::span<const Event> of(uint32_t key) const {
    auto found = std::ranges::equal_range(events_, key, {}, &Event::key);
    return {found.begin(), found.end()};
  }

 private:
  std::vector<Event> events_;
};

/// The last of `events` that is at or after `start` and before `end`, or null.
const Event* latest(std::span<const Event> events, uint32_t start, uint32_t end) {
  auto after = std::ranges::lower_bound(events, end, {}, &Event::time);
  return after != events.begin() && after[-1].time >= start ? &after[-1] : nullptr;
}

/// Whether the definition only puts in another place a value that its instruction reads.
bool onlyMovesValue(const Function& function, const Instruction& instruction, const Operand& def) {
  if (!function.has(instruction, Trait::Move)) return false;
  const Operand& use = instruction.use(&def - instruction.defs().data());
  return use.isValue() && use.value() == def.value();
}

/// Whether a value is the same whichever of its definitions ran last.
bool isOneConstant(std::span<const Event> definitions) {
  return std::ranges::all_of(definitions, [&](const Event& event) {
    const Instruction& copy = *event.instruction;
    return copy.opcode == Opcode::Copy && !copy.use(0).isValue() &&
           copy.use(0) == definitions.front().instruction->use(0);
  });
}

class AllocationChecker {
 public:
  AllocationChecker(Report& report, Analyses& analyses)
      : report_(report), function_(report.function), blocks_(function_.blockCount()) {
    uint32_t time = 0;
    for (BlockId block : analyses.reversePostOrder()) {
      blocks_[block].start = time;
      for (const Instruction& instruction : function_.block(block).instructions()) {
        record(instruction, time++);
      }
      blocks_[block].end = time;
    }
    writes_.finish();
    definitions_.finish();
  }

  void run() {
    auto subject = [](const Event& claim) { return std::pair(claim.key, placeOf(*claim.operand)); };
    std::ranges::stable_sort(claims_, {}, subject);
    for (size_t i = 0; i < claims_.size(); ++i) {
      if (i == 0 || subject(claims_[i]) != subject(claims_[i - 1])) startSearch(claims_[i]);
      prove(claims_[i]);
    }
    std::ranges::stable_sort(failures_, {},
                             [](const Failure& failure) { return failure.claim->time; });
    for (const Failure& failure : failures_) explain(*failure.claim, failure.culprit);
  }

 private:
  struct BlockState {
    uint32_t start = 0;
    uint32_t end = 0;  ///< 0 if the block is unreachable.
    uint32_t search = 0;
  };
  struct Failure {
    const Event* claim;
    const Event* culprit;  ///< Null if the search got to the entry.
  };

  void record(const Instruction& instruction, uint32_t time) {
    for (const Operand& use : instruction.uses()) {
      if (use.isValue() && !use.is(OperandFlag::Undef)) {
        claims_.push_back({use.id, time, &instruction, &use});
      }
    }
    for (Register reg : function_.clobbers(instruction)) {
      writes_.add({indexOf(reg), time, &instruction, nullptr});
    }
    for (const Operand& def : instruction.defs()) {
      if (instruction.opcode != Opcode::Rename)
        writes_.add({placeOf(def), time, &instruction, &def});
      if (!onlyMovesValue(function_, instruction, def))
        definitions_.add({def.id, time, &instruction, &def});
    }
  }

  void startSearch(const Event& claim) {
    ++search_;
    writesToPlace_ = writes_.of(placeOf(*claim.operand));
    definitionsOfValue_ = definitions_.of(claim.key);
    if (isOneConstant(definitionsOfValue_)) definitionsOfValue_ = {};
  }

  /// The last event that bears on the claim, between two times.
  const Event* findDecisive(uint32_t start, uint32_t end) const {
    const Event* write = latest(writesToPlace_, start, end);
    const Event* definition = latest(definitionsOfValue_, start, end);
    return definition && (!write || definition->time > write->time) ? definition : write;
  }

  static bool supports(const Event& event, const Operand& use) {
    const Operand* def = event.operand;
    if (!def || def->value() != use.value() || placeOf(*def) != placeOf(use)) return false;
    return sizeOf(def->type) >= sizeOf(use.type);
  }

  void prove(const Event& claim) {
    pending_.assign(1, {claim.instruction->block, claim.time});
    while (!pending_.empty()) {
      auto [block, end] = pending_.back();
      pending_.pop_back();
      const Event* decisive = findDecisive(blocks_[block].start, end);
      if (decisive ? !supports(*decisive, *claim.operand) : block == function_.entry()) {
        return failures_.push_back({&claim, decisive});
      }
      if (decisive) continue;
      for (Edge edge : function_.block(block).predecessors) {
        BlockState& source = blocks_[edge.block];
        if (source.end != 0 && std::exchange(source.search, search_) != search_) {
          pending_.emplace_back(edge.block, source.end);
        }
      }
    }
  }

  void explain(const Event& claim, const Event* culprit) {
    const Operand& use = *claim.operand;
    auto fault = [&](std::string_view rule, const auto&... cause) {
      Site site(*claim.instruction, &use, culprit ? culprit->instruction : nullptr);
      if (use.is(OperandFlag::InSlot)) {
        report_.add(rule, site, use.value(), " should be in ", use.spillSlot(), ", but ", cause...);
      } else {
        report_.add(rule, site, use.value(), " should be in ", use.reg, ", but ", cause...);
      }
    };
    if (!culprit) return fault("missing-value", "on some path nothing has put it there");

    const OpcodeInfo& info = function_.info(*culprit->instruction);
    auto blame = [&](std::string_view rule, const auto&... deed) {
      fault(rule, "the ", info.is(Trait::Call) ? "call" : info.name, " in block ",
            culprit->instruction->block, deed...);
    };
    constexpr std::string_view kNotBrought = ", and on some path nothing moves it from there";
    const Operand* def = culprit->operand;
    if (!def) {
      blame("wrong-value", " destroyed it");
    } else if (def->value() != use.value()) {
      blame("wrong-value", " left ", def->value(), " there");
    } else if (placeOf(*def) == placeOf(use)) {
      blame("too-wide", " wrote only ", bitsOf(def->type), " bits of it");
    } else if (def->is(OperandFlag::InSlot)) {
      blame("missing-value", " defines it in ", def->spillSlot(), kNotBrought);
    } else {
      blame("missing-value", " defines it in ", def->reg, kNotBrought);
    }
  }

  Report& report_;
  const Function& function_;
  IdVector<BlockId, BlockState> blocks_;
  History writes_;       ///< By place.
  History definitions_;  ///< By value; moves are not among them.
  std::vector<Event> claims_;
  std::vector<Failure> failures_;

  // The search for one value in one place.
  uint32_t search_ = 0;
  std::span<const Event> writesToPlace_;
  std::span<const Event> definitionsOfValue_;
  std::vector<std::pair<BlockId, uint32_t>> pending_;
};

}  // namespace

void checkAllocation(Report& report, Analyses& analyses) {
  AllocationChecker(report, analyses).run();
}

}  // namespace minicc::verifier
