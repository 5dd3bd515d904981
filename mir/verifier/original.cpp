// The symbolic checker believes the names in allocated code, and a person who edits that code can
// make the names agree with a mistake. This check goes by the code from before allocation instead.
//
// It runs the two functions side by side. Apart from moves and jumps they must meet the same
// instructions. On the way it keeps facts, each of which says that a place holds an original value:
//
//     original                allocated               facts afterwards
//     %a = x86.load ...       rax = x86.load ...      rax: %a
//                             rcx = copy rax          rax: %a       rcx: %a
//     %b = phi %a                                     rax: %a, %b   rcx: %a, %b
//     %c = x86.neg %b         rcx = x86.neg rcx       rax: %a, %b   rcx: %c
//
// A constant is both a value, and a place that always holds that value. Where paths join, only the
// facts of all of them stay, so the walk reaches a fixed point.

#include "mir/verifier/original.h"

#include <algorithm>
#include <map>
#include <set>

#include "mir/ir/module.h"
#include "mir/verifier/report.h"

namespace minicc {

namespace {

/// A place or a value, in a form that means the same in both modules.
struct Term {
  enum Kind : uint8_t { Register, SpillSlot, Value, Constant, Anywhere } kind;
  uint32_t id = 0;
  int64_t number = 0;
  OperandKind constantKind = OperandKind::None;
  std::string_view symbol = {};

  auto operator<=>(const Term&) const = default;
};
/// Where an undefined value is, since any bits will do for it.
constexpr Term kAnywhere{Term::Anywhere};

Term constantOf(const Function& function, const Operand& operand) {
  if (!operand.isSymbol()) return {Term::Constant, operand.id, operand.number, operand.kind};
  return {Term::Constant, 0, operand.number, operand.kind,
          function.module().symbol(operand.symbol()).name};
}

Term placeOf(const Function& allocated, const Operand& operand) {
  if (!operand.isValue()) return constantOf(allocated, operand);
  if (operand.is(OperandFlag::InSlot)) return {Term::SpillSlot, operand.spillSlot().index()};
  return {Term::Register, indexOf(operand.reg)};
}

Term valueOf(const Function& original, const Operand& operand) {
  if (operand.isUndef() || operand.is(OperandFlag::Undef)) return kAnywhere;
  return operand.isValue() ? Term{Term::Value, operand.id} : constantOf(original, operand);
}

class Facts {
 public:
  /// Pairs of a target and a source, which all take effect at once.
  using Moves = std::vector<std::pair<Term, Term>>;

  bool has(const Term& place, const Term& value) const {
    return place == value || value == kAnywhere || facts_.contains({place, value}) ||
           facts_.contains({kAnywhere, value}) || holdsConstantOf(place, value);
  }
  void add(const Term& place, const Term& value) { facts_.emplace(place, value); }
  void forget(const Term& term) {
    std::erase_if(facts_,
                  [&](const auto& fact) { return fact.first == term || fact.second == term; });
  }

  /// Between places, or between values.
  void move(const Moves& moves) {
    Moves added;
    for (const auto& [to, from] : moves) {
      bool isOfValues = to.kind == Term::Value;
      if (from.kind >= Term::Constant)
        added.push_back(isOfValues ? std::pair(from, to) : std::pair(to, from));
      for (const auto& [place, value] : facts_) {
        if ((isOfValues ? value : place) != from) continue;
        added.push_back(isOfValues ? std::pair(place, to) : std::pair(to, value));
      }
    }
    for (const auto& each : moves) forget(each.first);
    facts_.insert(added.begin(), added.end());
  }

  /// Keeps what holds in `other` too. Returns whether that loses anything.
  bool meet(const Facts& other) {
    std::set<std::pair<Term, Term>> common;
    bool loses = false;
    for (const auto& [place, value] : facts_) {
      if (other.has(place, value)) {
        common.emplace(place, value);
      } else {
        loses = true;
      }
    }
    for (const auto& [place, value] : other.facts_) {
      if (has(place, value)) common.emplace(place, value);
    }
    facts_ = std::move(common);
    return loses;
  }

 private:
  bool holdsConstantOf(const Term& place, const Term& value) const {
    for (auto fact = facts_.lower_bound({place, {Term::Constant, 0, INT64_MIN}});
         fact != facts_.end() && fact->first == place; ++fact) {
      if (facts_.contains({fact->second, value})) return true;
    }
    return false;
  }

  std::set<std::pair<Term, Term>> facts_;
};

class Comparison {
 public:
  Comparison(const Function& allocated, const Function& original)
      : allocated_(allocated), original_(original), report_(allocated), names_(original) {}

  std::vector<Fault> run() {
    pending_.push_back(
        {allocated_.block(allocated_.entry()).first, original_.block(original_.entry()).first});
    while (!pending_.empty() && report_.faults.empty()) {
      Path path = std::move(pending_.back());
      pending_.pop_back();
      follow(path);
    }
    return std::move(report_.faults);
  }

 private:
  struct Path {
    const Instruction* allocated;
    const Instruction* original;
    Facts facts = {};
    std::map<Term, const Instruction*> lastWriters = {};  ///< Of the places, for messages.
  };

  /// As far as the next branch, or until the path has nothing new to tell.
  void follow(Path& path) {
    for (bool mayJoin = true;;
         path.allocated = path.allocated->next, path.original = path.original->next) {
      BlockId before = path.allocated->block;
      bool moves = skipInAllocated(path);
      if (moves != skipInOriginal(path))
        return report_.add("original", before, "only one of this and the original loops for ever");
      if (!moves) return;
      if (std::exchange(mayJoin, false) || path.allocated->block != before) {
        auto [known, isNew] = atJoins_.try_emplace({path.allocated, path.original}, path.facts);
        if (!isNew && !known->second.meet(path.facts)) return;
        path.facts = known->second;
      }
      if (!compare(path)) return;
      execute(path);
      if (!path.allocated->next) return branch(path);
    }
  }

  // These two go on to the next instruction that computes. They return false if there is none.

  bool skipInAllocated(Path& path) const {
    for (uint32_t jumps = 0; jumps <= allocated_.blockCount();) {
      const Instruction& at = *path.allocated;
      if (at.opcode == Opcode::Jump) {
        path.allocated = allocated_.block(allocated_.blockOf(at).successor()).first;
        ++jumps;
        continue;
      }
      if (!allocated_.has(at, Trait::Move)) return true;
      Facts::Moves moves;
      for (uint32_t i = 0; i < at.defCount && at.opcode != Opcode::Rename; ++i) {
        moves.emplace_back(placeOf(allocated_, at.def(i)), placeOf(allocated_, at.use(i)));
        path.lastWriters[moves.back().first] = &at;
      }
      path.facts.move(moves);
      path.allocated = at.next;
    }
    return false;
  }

  bool skipInOriginal(Path& path) const {
    for (uint32_t jumps = 0; jumps <= original_.blockCount();) {
      const Instruction& at = *path.original;
      if (at.opcode == Opcode::Jump) {
        takeOriginalEdge(path, original_.blockOf(at).successors[0]);
        ++jumps;
        continue;
      }
      if (!original_.has(at, Trait::Move)) return true;
      path.facts.move({{valueOf(original_, at.def()), valueOf(original_, at.use(0))}});
      path.original = at.next;
    }
    return false;
  }

  void takeOriginalEdge(Path& path, Edge edge) const {
    Facts::Moves moves;
    const Instruction* at = original_.block(edge.block).first;
    for (; at->isPhi(); at = at->next) {
      moves.emplace_back(valueOf(original_, at->def()), valueOf(original_, at->use(edge.index)));
    }
    path.facts.move(moves);
    path.original = at;
  }

  void branch(const Path& path) {
    const Block& block = allocated_.blockOf(*path.allocated);
    const Block& model = original_.blockOf(*path.original);
    for (size_t i = 0; i < block.successors.size(); ++i) {
      Path& next = pending_.emplace_back(path);
      next.allocated = allocated_.block(block.successors[i].block).first;
      takeOriginalEdge(next, model.successors[i]);
    }
  }

  bool haveOneShape(const Instruction& ours, const Instruction& model) const {
    return ours.opcode == model.opcode && ours.type == model.type &&
           ours.condition == model.condition && ours.defCount == model.defCount &&
           ours.operandCount == model.operandCount &&
           (ours.next || allocated_.blockOf(ours).successors.size() ==
                             original_.blockOf(model).successors.size());
  }

  bool supplies(const Path& path, const Operand& use, const Operand& model) const {
    constexpr OperandFlags kRoles{OperandFlag::Address, OperandFlag::Index};
    if (use.isAddress() != model.isAddress() || use.is(kRoles) != model.is(kRoles)) return false;
    if (use.is(kRoles) && (use.isValue() != model.isValue() || use.number != model.number))
      return false;
    return path.facts.has(placeOf(allocated_, use), valueOf(original_, model));
  }

  bool compare(const Path& path) {
    const Instruction& ours = *path.allocated;
    const Instruction& model = *path.original;
    if (!haveOneShape(ours, model)) {
      report_.add("original", ours, "the original has another instruction here: the ",
                  original_.info(model).name, " in its block ", names_.block(model.block));
      return false;
    }
    for (uint32_t i = 0; i < ours.operandCount; ++i) {
      const Operand& required = model.operands()[i];
      if (!required.is(OperandFlag::Fixed) || ours.operands()[i].reg == required.reg) continue;
      report_.add("original", {ours, &ours.operands()[i]}, "the original needs this operand in ",
                  required.reg);
      return false;
    }
    uint32_t first = 0;
    if (allocated_.has(ours, Trait::Commutative) && ours.useCount() == 2 &&
        supplies(path, ours.use(0), model.use(1)) && supplies(path, ours.use(1), model.use(0))) {
      first = 2;
    }
    for (uint32_t i = first; i < ours.useCount(); ++i) {
      if (supplies(path, ours.use(i), model.use(i))) continue;
      explain(path, ours.use(i), model.use(i));
      return false;
    }
    return true;
  }

  void explain(const Path& path, const Operand& use, const Operand& model) {
    auto writer = path.lastWriters.find(placeOf(allocated_, use));
    bool isSameAddress =
        !use.is({OperandFlag::Address, OperandFlag::Index}) || use.number == model.number;
    if (!model.isValue() || !isSameAddress || writer == path.lastWriters.end()) {
      return report_.add("original", {*path.allocated, &use},
                         "the original has another operand here",
                         model.isValue() ? ", made from " + names_.value(model.value()) : "");
    }
    const Instruction& culprit = *writer->second;
    auto blame = [&](auto place) {
      report_.add("original", {*path.allocated, &use, &culprit}, "the original's ",
                  names_.value(model.value()), " should be in ", place, ", but the ",
                  allocated_.info(culprit).name, " in block ", culprit.block,
                  " left another value there");
    };
    use.is(OperandFlag::InSlot) ? blame(use.spillSlot()) : blame(use.reg);
  }

  void execute(Path& path) const {
    const Instruction& ours = *path.allocated;
    auto overwrite = [&](const Term& place) {
      path.facts.forget(place);
      path.lastWriters[place] = &ours;
    };
    for (Register reg : allocated_.clobbers(ours)) overwrite({Term::Register, indexOf(reg)});
    for (uint32_t i = 0; i < ours.defCount; ++i) {
      Term place = placeOf(allocated_, ours.def(i));
      Term value = valueOf(original_, path.original->def(i));
      overwrite(place);
      path.facts.forget(value);
      path.facts.add(place, value);
    }
  }

  const Function& allocated_;
  const Function& original_;
  verifier::Report report_;
  FunctionPrinter names_;  ///< Of the original's values and blocks.
  std::vector<Path> pending_;
  std::map<std::pair<const Instruction*, const Instruction*>, Facts> atJoins_;
};

}  // namespace

std::vector<Fault> checkAgainstOriginal(const Function& allocated, const Function& original) {
  return Comparison(allocated, original).run();
}

}  // namespace minicc
