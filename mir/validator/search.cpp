// The inputs come from four sources, in this order:
//
//  1. those that got somewhere in the earlier versions of the function;
//  2. random ones, of small numbers, boundary values and the function's constants;
//  3. if there is a loop, trip counts from 0 up, with pointers that do and do not overlap;
//  4. wishes. When a run compares 5 with 100, and no input has yet made those two equal or
//     neighbours, the part of the input that seems to have given the 5 is changed so that it would.
//
// At first the module's other functions count as outside ones, which keeps runs short and gets them
// further. A pass may know better, as the inliner does. So a difference that involves such a call
// only starts the search again, with the callees run too. Each search has a budget of steps that is
// linear in the size of the function.

#include "mir/validator/search.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>

#include "mir/support/text.h"

namespace minicc::validator {

namespace {

// Budgets, in instructions that the original runs. Each but the first is multiplied by the effort.
constexpr uint64_t kStepsOfOneRun = 600;  ///< Beyond twice the function's size.
constexpr uint64_t kStepsOfOneTrip = 60;
constexpr uint64_t kRandomSteps = 1500;
constexpr uint64_t kTripSteps = 5000;
constexpr uint64_t kWishStepsPerInstruction = 150;
/// For a function that no input has brought to its end, as if its loops have constant bounds.
constexpr uint64_t kStepsOfLongRun = 20'000;
/// What starting a run costs.
constexpr uint64_t kOverheadSteps = 25;
/// A later version that needs this many steps, and this many times the original's, does not end.
constexpr uint64_t kEndlessSteps = 5'000'000, kEndlessFactor = 50;

constexpr size_t kMostEvents = 48;
constexpr unsigned kFewestRandomInputs = 3;
constexpr unsigned kTriesOfOneWish = 4;
/// A function that compares or hashes the addresses of its own objects shows it in one of these.
constexpr uint32_t kLayouts = 16;
/// Small ones, then those around the usual widths of vectors and of unrolled loops.
constexpr int kTripCounts[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,
                               16, 17, 11, 15, 33, 13, 32, 31, 67, 130};
constexpr unsigned kBoldness[] = {5, 40, 90};

/// Of the first operand of a comparison to the second.
enum Relation : uint8_t { Equal, JustAbove, JustBelow, Unordered, Far };

struct Wish {
  uint64_t goal;
  Relation relation;
  Type type;
  uint64_t a, b;
  size_t cellCount;  ///< How much of the input had been read.
  Style style = {};
  std::shared_ptr<const std::vector<Cell>> cells = {};
};

Relation relationOf(Type type, uint64_t a, uint64_t b) {
  if (isFloat(type)) {
    double x = Operand::ofBits(type, a).floatNumber();
    double y = Operand::ofBits(type, b).floatNumber();
    return x == y ? Equal : x > y ? JustAbove : x < y ? JustBelow : Unordered;
  }
  int64_t distance = signExtend(int64_t(a - b), type);
  return distance == 0 ? Equal : distance == 1 ? JustAbove : distance == -1 ? JustBelow : Far;
}

/// What stands in that relation to `other`.
uint64_t related(Type type, Relation relation, uint64_t other) {
  int step = relation == Equal ? 0 : relation == JustAbove ? 1 : -1;
  if (!isFloat(type)) return other + step;
  double number = relation == Unordered ? std::numeric_limits<double>::quiet_NaN()
                                        : Operand::ofBits(type, other).floatNumber();
  return Operand::ofFloat(type, number + step * std::max(1.0, std::abs(number) / 2))
      .unsignedNumber();
}

class Search final : Guide {
 public:
  enum Verdict : uint8_t { Agreed, Differed, NeedsCallees };

  Search(World& world, Subject before, Subject after, bool knowsCallees, unsigned effort,
         Experience& experience)
      : world_(world),
        sides_{{before}, {after}},
        knowsCallees_(knowsCallees),
        effort_(effort),
        experience_(experience),
        random_(combined(std::hash<std::string_view>()(before.version.function().name()),
                         experience.searches)) {}

  Verdict run(bool entersCallees);
  void addTo(ValidationCounts& counts) const;

  std::optional<Difference> difference;

 private:
  struct Side {
    Subject subject;
    Outcome outcome = {};
    /// For each block that this run has entered: the number of events by then, plus 1.
    IdVector<BlockId, uint32_t> enteredAt = {};
    std::vector<BlockId> entered = {};
    IdVector<BlockId, uint8_t> isExercised = {};
  };

  void entered(BlockId block) override;
  void compared(const Instruction& instruction, uint32_t number, uint64_t a, uint64_t b) override;

  bool goesOn(uint64_t budget) const { return verdict_ == Agreed && spent_ < budget * effort_; }
  Style randomStyle();
  void tryGenerated();
  void tryWishes();
  std::optional<Input> grant(const Wish& wish, unsigned attempt);
  bool isAllowed(const Cell& cell) const;
  void attempt(Input input);
  void runSide(Side& side, Input& input, uint64_t mostSteps, size_t mostEvents);
  bool noteBlocks(Side& side, size_t comparedEvents);
  void judge(Input& input);
  bool dependsOnLayout(Input& input);

  World& world_;
  Side sides_[2];
  Side& before_ = sides_[0];
  Side& after_ = sides_[1];
  Side* running_ = nullptr;
  bool knowsCallees_;
  unsigned effort_;
  Experience& experience_;
  Random random_;

  bool entersCallees_ = false;
  Verdict verdict_ = Agreed;
  uint64_t spent_ = 0;
  uint64_t inputs_ = 0;
  uint64_t dropped_ = 0;
  bool hasEnded_ = false;  ///< Some run of the original has.
  bool isNovel_ = false;   ///< The current input has reached something new.
  std::vector<Input> kept_;
  std::deque<Wish> wishes_;
};

Search::Verdict Search::run(bool entersCallees) {
  entersCallees_ = entersCallees;
  verdict_ = Agreed;
  hasEnded_ = false;
  inputs_ = dropped_ = 0;
  kept_.clear();
  wishes_.clear();
  ++experience_.searches;
  for (Side& side : sides_) {
    side.enteredAt.assign(side.subject.version.function().blockCount());
    side.isExercised.assign(side.enteredAt.size());
  }

  for (size_t i = 0; i < experience_.inputs.size() && verdict_ == Agreed; ++i) {
    attempt(experience_.inputs[i]);
  }
  tryGenerated();
  tryWishes();
  // Inputs that were made for running the callees are of less use afterwards.
  if (verdict_ == Agreed && !entersCallees) experience_.inputs = std::move(kept_);
  return verdict_;
}

Style Search::randomStyle() {
  return {.boldness = random_.among(kBoldness),
          .overlaps = random_.chance(35),
          .steps = kStepsOfOneRun + 2 * uint64_t{before_.subject.version.size}};
}

void Search::tryGenerated() {
  spent_ = 0;
  for (unsigned i = 0; goesOn(i < kFewestRandomInputs ? UINT32_MAX : kRandomSteps); ++i) {
    attempt({random_.next(), randomStyle()});
  }
  if (!before_.subject.version.hasLoop && !after_.subject.version.hasLoop) return;

  spent_ = 0;
  for (size_t i = 0; goesOn(kTripSteps); ++i) {
    Style style = randomStyle();
    style.tripCount = kTripCounts[i / 2 % std::size(kTripCounts)];
    style.overlaps = i % 2;
    style.steps += kStepsOfOneTrip * style.tripCount;
    attempt({random_.next(), style});
  }
  if (verdict_ == Agreed && !hasEnded_) {
    attempt({random_.next(), {.tripCount = 3, .steps = kStepsOfLongRun * effort_}});
  }
}

void Search::tryWishes() {
  spent_ = 0;
  uint64_t budget = kRandomSteps + kWishStepsPerInstruction * after_.subject.version.size;
  while (!wishes_.empty() && goesOn(budget)) {
    Wish wish = std::move(wishes_.front());
    wishes_.pop_front();
    Goal& goal = experience_.goals[wish.goal];
    uint8_t& tries = goal.tries[wish.relation];
    if (goal.reached >> wish.relation & 1 || tries >= kTriesOfOneWish + effort_) continue;
    if (std::optional<Input> input = grant(wish, tries++)) attempt(std::move(*input));
  }
}

/// An input that begins as the wish's did, but for one cell.
std::optional<Input> Search::grant(const Wish& wish, unsigned attempt) {
  constexpr size_t kRecentCells = 4;
  std::vector<Cell> cells(wish.cells->begin(), wish.cells->begin() + ptrdiff_t(wish.cellCount));
  uint64_t wantedA = related(wish.type, wish.relation, wish.b);
  Relation mirror = wish.relation == JustAbove   ? JustBelow
                    : wish.relation == JustBelow ? JustAbove
                                                 : wish.relation;
  // An operand may be a cell itself. If the latest such cell was not the one, try an earlier.
  Cell* changed = nullptr;
  for (size_t i = cells.size(), skipped = 0; i-- > 0 && !changed;) {
    Cell& cell = cells[i];
    if (isFloat(cell.type) != isFloat(wish.type)) continue;
    uint64_t mask = maskOf(0, std::min<unsigned>(cell.size, sizeOf(wish.type)));
    bool isA = ((cell.bits ^ wish.a) & mask) == 0;
    if ((!isA && ((cell.bits ^ wish.b) & mask)) || skipped++ < attempt % kTriesOfOneWish) continue;
    cell.bits = isA ? wantedA : related(wish.type, mirror, wish.a);
    changed = &cell;
  }
  // Or it may be a recent cell plus something, or some of its bits.
  if (!changed) {
    size_t back = attempt == 0 ? 0 : random_.below(std::min(cells.size(), kRecentCells + attempt));
    changed = &cells[cells.size() - 1 - back];
    uint64_t distance = signExtend(int64_t(wantedA - wish.a), wish.type);
    changed->bits += attempt > 0 && random_.chance(40) ? -distance : distance;
    if (isFloat(changed->type) || (attempt > 1 && random_.chance(40))) {
      Input fresh(random_.next(), {.boldness = 80});
      changed->bits = fresh.choose(*changed, Role::Unknown, after_.subject.version, 0);
    }
  }
  if (!isAllowed(*changed)) return std::nullopt;
  Input input(random_.next(), wish.style);
  input.set(*changed);
  for (Cell& cell : cells) input.set(cell);
  return input;
}

/// No input can point to the function's own objects, or to what only its file or parameter may.
bool Search::isAllowed(const Cell& cell) const {
  if (cell.size < sizeOf(Type::I64) || regionOf(cell.bits) == Region::Open) return true;
  if (const Symbol* symbol = before_.subject.setting.symbolAt(cell.bits)) return !symbol->isLocal();
  uint32_t index = Memory::indexOf(cell.bits);
  return regionOf(cell.bits) >= Region::Lent && (index == 0 || index > UINT16_MAX);
}

void Search::entered(BlockId block) {
  if (running_->enteredAt[block]) return;
  running_->enteredAt[block] = running_->outcome.events.size() + 1;
  running_->entered.push_back(block);
}

void Search::compared(const Instruction& instruction, uint32_t number, uint64_t a, uint64_t b) {
  // A pass keeps the ids of the instructions that it keeps, but two files have nothing in common.
  bool isApart = running_ == &after_ && &after_.subject.setting != &before_.subject.setting;
  uint64_t key = uint64_t{instruction.id.index()} << 32 | number << 1 | isApart;
  Goal& goal = experience_.goals[key];
  if (std::exchange(goal.search, experience_.searches) != experience_.searches) goal.reached = 0;

  Type type = instruction.type == Type::None ? Type::I64 : instruction.type;
  bool isCase = !running_->subject.version.function().has(instruction, Trait::Conditional);
  Relation last = isCase                              ? Equal
                  : isFloat(type)                     ? Unordered
                  : isEquality(instruction.condition) ? JustAbove
                                                      : JustBelow;
  Relation relation = relationOf(type, a, b);
  if (last == JustAbove && relation != Equal) relation = JustAbove;
  if (relation <= last && !(goal.reached >> relation & 1)) {
    goal.reached |= 1 << relation;
    isNovel_ = true;
  }

  uint64_t run = uint64_t{experience_.searches} << 32 | (inputs_ + dropped_);
  // Of the iterations of a loop, the first and now and then a later one make a wish.
  bool isAgain = std::exchange(goal.run, run) == run;
  if (running_->outcome.cells.empty() || goal.reached == (2 << last) - 1 ||
      (isAgain && !random_.chance(2))) {
    return;
  }
  for (uint8_t wanted = Equal; wanted <= last; ++wanted) {
    if (goal.reached >> wanted & 1 || goal.tries[wanted] >= kTriesOfOneWish + effort_) continue;
    wishes_.push_back({key, Relation(wanted), type, a, b, running_->outcome.cells.size()});
  }
}

void Search::runSide(Side& side, Input& input, uint64_t mostSteps, size_t mostEvents) {
  running_ = &side;
  size_t firstWish = wishes_.size();
  world_.run({&side.subject.setting, &side.subject.version, &input, &side.outcome,
              &side == &before_, entersCallees_, mostSteps, mostEvents},
             *before_.subject.version.function().signature, this);
  if (firstWish == wishes_.size()) return;
  auto cells = std::make_shared<const std::vector<Cell>>(side.outcome.cells);
  for (size_t i = firstWish; i < wishes_.size(); ++i) {
    wishes_[i].cells = cells;
    wishes_[i].style = input.style;
  }
}

/// A block is exercised if something that came after it was compared. Returns whether any is new.
bool Search::noteBlocks(Side& side, size_t comparedEvents) {
  bool isNew = false;
  for (BlockId block : side.entered) {
    if (std::exchange(side.enteredAt[block], 0) > comparedEvents) continue;
    isNew |= !std::exchange(side.isExercised[block], true);
  }
  side.entered.clear();
  return isNew;
}

void Search::attempt(Input input) {
  isNovel_ = false;
  const Outcome& wanted = before_.outcome;
  const Outcome& found = after_.outcome;
  runSide(before_, input, input.style.steps, kMostEvents + input.style.tripCount + 1);
  spent_ += wanted.steps + kOverheadSteps;
  hasEnded_ |= !wanted.failure;
  size_t comparedEvents = 0;
  if (!wanted.events.empty()) {
    uint64_t slack = kStepsOfOneRun + 4 * input.style.steps;
    runSide(after_, input, slack, wanted.events.size());
    if (found.events.size() < wanted.events.size() && found.failure && found.failure->isLimit) {
      runSide(after_, input, kEndlessSteps + kEndlessFactor * wanted.steps, wanted.events.size());
    }
    judge(input);
    comparedEvents = std::min(wanted.events.size(), found.events.size());
  }
  ++(comparedEvents ? inputs_ : dropped_);
  for (Side& side : sides_) isNovel_ |= noteBlocks(side, comparedEvents);
  if (isNovel_) kept_.push_back(std::move(input));
}

void Search::judge(Input& input) {
  const Setting& setting = after_.subject.setting;
  std::optional<Discrepancy> discrepancy =
      findDiscrepancy(before_.outcome, after_.outcome, setting);
  if (!discrepancy) return;
  if (knowsCallees_ && (before_.outcome.skippedCallee || after_.outcome.skippedCallee)) {
    experience_.inputs.push_back(input);
    verdict_ = NeedsCallees;
  } else if (dependsOnLayout(input)) {
    after_.outcome.events.clear();
  } else {
    difference = {describeInput(before_.outcome, after_.outcome, setting),
                  std::move(discrepancy->before), std::move(discrepancy->after)};
    verdict_ = Differed;
  }
}

bool Search::dependsOnLayout(Input& input) {
  const auto& [setting, version] = before_.subject;
  Outcome other;
  for (uint32_t layout = 1; layout <= kLayouts; ++layout) {
    world_.run({&setting, &version, &input, &other, true, entersCallees_, input.style.steps,
                kMostEvents + input.style.tripCount + 1, layout},
               *version.function().signature, nullptr);
    if (other.steps != before_.outcome.steps || findDiscrepancy(before_.outcome, other, setting)) {
      return true;
    }
  }
  return false;
}

void Search::addTo(ValidationCounts& counts) const {
  ++counts.comparisons;
  counts.inputs += inputs_;
  counts.droppedInputs += dropped_;
  for (BlockId block : after_.subject.version.function().blocks()) {
    ++counts.blocks;
    counts.exercisedBlocks += after_.isExercised[block];
  }
  if (inputs_) counts.exercisedFunctions += !std::exchange(experience_.isExercised, true);
}

}  // namespace

std::optional<Difference> search(World& world, Subject before, Subject after, bool knowsCallees,
                                 unsigned effort, Experience& experience,
                                 ValidationCounts& counts) {
  // One of them is right only for the arguments that its callers pass.
  if (before.version.function().is(FunctionFlag::Specialized) !=
      after.version.function().is(FunctionFlag::Specialized)) {
    return std::nullopt;
  }
  counts.functions += experience.searches == 0;
  Search search(world, before, after, knowsCallees, effort, experience);
  if (search.run(false) == Search::NeedsCallees) search.run(true);
  search.addTo(counts);
  return std::move(search.difference);
}

}  // namespace minicc::validator
