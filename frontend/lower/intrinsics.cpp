// Follows the recipe of an intrinsic; see ast/intrinsics.cpp.

#include "frontend/ast/intrinsics.h"

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "frontend/lower/function_lowering.h"
#include "mir/ir/vectors.h"
#include "mir/support/split.h"
#include "mir/support/text.h"

namespace minicc::c {

namespace {

/// There is one target, so its names are indexed once.
const OpcodeInfo& opcodeNamed(const Target& target, std::string_view name) {
  static const auto kByName = [&] {
    std::unordered_map<std::string_view, const OpcodeInfo*> rows;
    for (const OpcodeInfo& row : target.opcodes) {
      if (isGeneric(row.opcode)) rows.emplace(row.name, &row);
      if (row.is(Trait::Intrinsic)) rows.emplace(row.name.substr(row.name.find('.') + 1), &row);
    }
    return rows;
  }();
  return *kByName.at(name);
}

class RecipeReader {
 public:
  RecipeReader(Builder& builder, const Intrinsic& intrinsic, std::vector<Operand> arguments,
               MirType result)
      : builder_(builder),
        rest_(intrinsic.recipe),
        arguments_(std::move(arguments)),
        width_(intrinsic.isWide ? MirType::V256 : MirType::V128),
        result_(result == MirType::None ? width_ : result) {}

  Operand read() {
    std::string_view word = rest_.substr(0, rest_.find_first_of("(,)"));
    rest_.remove_prefix(word.size());
    if (int number = 0; std::from_chars(word.begin(), word.end(), number).ec == std::errc())
      return Operand::ofInteger(MirType::I32, number);
    if (word.size() == 1) return arguments_[word[0] - 'a'];
    if (!rest_.starts_with('(')) return apply(parse(word), arguments_);
    std::vector<Operand> uses;
    while (rest_[0] != ')') {
      rest_.remove_prefix(rest_[0] == '(' ? 1 : 2);
      uses.push_back(read());
    }
    rest_.remove_prefix(1);
    return apply(parse(word), uses);
  }

 private:
  struct Step {
    std::string_view name;
    MirType type = MirType::None;
    Condition condition = Condition::Eq;
  };

  static Step parse(std::string_view word) {
    std::vector<std::string_view> parts = split(word, ':');
    Step step{parts[0]};
    for (std::string_view part : std::span(parts).subspan(1)) {
      for (unsigned i = 0; i < kTypeCount; ++i) {
        if (nameOf(MirType(i)) == part) step.type = MirType(i);
      }
      for (unsigned i = 0; i < kConditionCount; ++i) {
        if (nameOf(Condition(i)) == part) step.condition = Condition(i);
      }
    }
    return step;
  }

  Operand apply(const Step& step, std::vector<Operand> uses) {
    std::string_view name = step.name;
    MirType type = step.type == MirType::None ? width_ : step.type;
    if (name == "zero" || name == "ones") return Operand::ofInteger(type, name == "zero" ? 0 : -1);
    if (name == "load") return builder_.load(type, uses[0]);
    if (name == "store") return builder_.store(uses[0], uses[1]), Operand();
    if (name == "splat") return splat(builder_, width_, uses[0]);
    if (name == "low" || name == "high") return halfOf(builder_, uses[0], name == "high");
    if (name == "join") return joinHalves(builder_, uses[0], uses[1]);
    if (name == "lane") return lane(uses[0], type, uses[1]);
    if (name == "put") return lane(uses[0], uses[1].type, uses[2], uses[1]);
    if (name == "set" || name == "setr") {
      if (name == "set") std::ranges::reverse(uses);
      uses.resize(laneCount(width_, uses[0].type), Operand::ofBits(uses[0].type, 0));
      return buildVector(builder_, uses);
    }
    if (name == "pick") {
      LaneOrder order;
      for (const Operand& index : std::span(uses).subspan(2)) order.push_back(int(index.number));
      return permute(builder_, type, uses[0], uses[1], order);
    }
    return compute(opcodeNamed(builder_.function().target(), name), step, uses);
  }

  /// Reads a lane, or with `scalar` replaces it. One that is not known yet goes through memory.
  Operand lane(Operand vector, MirType lanes, Operand index, Operand scalar = {}) {
    unsigned last = laneCount(vector.type, lanes) - 1;
    if (index.isImmediate()) {
      return scalar ? insertLane(builder_, vector, scalar, index.number & last)
                    : extractLane(builder_, lanes, vector, index.number & last);
    }
    Operand slot = Operand::ofSlot(
        builder_.function().slots.add({sizeOf(vector.type), sizeOf(MirType::V128)}));
    builder_.store(vector, slot);
    index = builder_.resizeInteger(MirType::I64, builder_.binary(Opcode::And, index, last), false);
    Operand address = builder_.binary(Opcode::PointerAdd, slot,
                                      builder_.binary(Opcode::Mul, index, sizeOf(lanes)));
    if (!scalar) return builder_.load(lanes, address);
    builder_.store(scalar, address);
    return builder_.load(vector.type, slot);
  }

  Operand compute(const OpcodeInfo& info, const Step& step, const std::vector<Operand>& uses) {
    if (info.is(Trait::Intrinsic))
      return addIntrinsic(builder_, info.opcode, uses,
                          step.type == MirType::None ? result_ : step.type);
    TypeSet results = info.defs[0].types;
    MirType type = info.family == Family::Vector ? step.type : uses[0].type;
    MirType result = results.empty()                    ? type
                     : results == MirType::I32          ? MirType::I32
                     : !results.contains(MirType::V128) ? step.type
                     : results == MirType::V128         ? MirType::V128
                                                        : width_;
    Operand def = builder_.function().newValue(result);
    builder_.add(info.opcode, type, std::span(&def, 1), uses).condition = step.condition;
    return def;
  }

  Builder& builder_;
  std::string_view rest_;
  std::vector<Operand> arguments_;
  MirType width_;
  MirType result_;
};

}  // namespace

Value FunctionLowering::lowerIntrinsic(const BuiltinExpr& call) {
  const Intrinsic& intrinsic = intrinsics()[integerOf(call.arguments[0])];
  Features missing = intrinsic.needs;
  missing.clear(function_.features());
  if (!missing.empty()) {
    throw CompileError{
        call.location,
        concat('\'', intrinsic.name, "' needs ", namesOf(missing), ", which ",
               definition_.function->name, " may not use; see -march and the attribute 'target'")};
  }
  std::vector<Operand> arguments;
  for (const Expr* argument : call.arguments.subspan(1)) arguments.push_back(scalar(argument));
  builder_.location = call.location;
  MirType type = call.type->isVector() ? MirType::None : registerTypeOf(call.type);
  Operand result = RecipeReader(emit(), intrinsic, std::move(arguments), type).read();
  if (call.type->isVoid()) return {};
  return {isInteger(type) ? builder_.resizeInteger(type, result, false) : result};
}

}  // namespace minicc::c
