// The generator knows the inputs of an instance, though the compiler does not. So it can run the
// instance, and draw inputs again until nothing wraps, traps or shifts too far. It ignores guards:
// numbers are drawn so that these often hold, and often only just fail.

#include "tests/random_mir/patterns.h"

#include <cctype>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

#include "tests/random_mir/step.h"

namespace minicc::random_mir {

namespace {

using enum Opcode;
using interpreter::Scalar;

constexpr int kDrawsPerRow = 20;

struct Pattern {
  std::vector<std::string> words;  ///< The choices of an opcode or a condition, or one leaf.
  std::string flag;
  Type type = Type::None;
  std::vector<Pattern> operands;
};

Pattern parse(std::istream& words) {
  Pattern pattern;
  std::string word;
  words >> word;
  if (word.ends_with('@')) words >> word;
  if (word == "(") {
    pattern = parse(words);
    while (words >> std::ws && words.peek() != ')') pattern.operands.push_back(parse(words));
    words.get();
    return pattern;
  }
  if (size_t colon = word.find(':'); colon != std::string::npos) {
    pattern.type = integerOfSize(std::stoul(word.substr(colon + 2)) / 8);
    word.resize(colon);
  }
  if (size_t dot = word.find('.'); dot != std::string::npos) {
    pattern.flag = word.substr(dot + 1);
    word.resize(dot);
  }
  std::istringstream choices(word);
  while (std::getline(choices, word, '|')) pattern.words.push_back(word);
  return pattern;
}

std::vector<Pattern> readPatterns() {
  std::vector<Pattern> patterns;
  std::ifstream file(INTEGER_RULES);
  for (std::string line; std::getline(file, line);) {
    size_t start = line.find_first_not_of(' ', line.find(':') + 1);
    size_t end = line.find(" => ");
    if (line.starts_with('#') || end == std::string::npos) continue;
    std::string text = line.substr(start, end - start);
    if (text[1] != '@') text.insert(0, 1, '(').push_back(')');
    std::string spaced;
    for (char c : text) {
      if (c == '(' || c == ')') spaced += ' ';
      if (c != ',') spaced += c;
      if (c == '(') spaced += ' ';
    }
    std::istringstream words(spaced);
    patterns.push_back(parse(words));
  }
  if (patterns.empty()) throw std::runtime_error("no rules in " INTEGER_RULES);
  return patterns;
}

std::optional<Opcode> opcodeNamed(std::string_view name) {
  for (const OpcodeInfo& row : genericOpcodes()) {
    if (row.name == name) return row.opcode;
  }
  return std::nullopt;
}

class Instance {
 public:
  Instance(Builder& builder, Random& random, Symbol& table, Operand row)
      : builder_(builder), random_(random), table_(table), row_(row) {}

  Operand add(const Pattern& pattern) {
    Function& function = builder_.function();
    const Instruction* before = function.block(builder_.block()).last;
    uint64_t tableSize = table_.size;
    Type type = random_.integerType();
    width_ = bitsOf(type);
    theme_ = random_.integer(type);
    Operand result = opcodeNamed(pattern.words[0]) ? build(pattern, type) : test(pattern, type);
    const Instruction* first = before ? before->next : function.block(builder_.block()).first;
    bool isDefined = isWellTyped_;
    table_.bytes.resize(table_.size);
    for (int64_t row = 0; isDefined && row < kInputRows; ++row) {
      int draws = 0;
      while (draws < kDrawsPerRow && !drawRow(first, row, result)) ++draws;
      isDefined = draws < kDrawsPerRow;
    }
    if (isDefined) return result;
    while (function.block(builder_.block()).last != before) function.erase(builder_.last());
    table_.bytes.resize(table_.size = tableSize);
    return {};
  }

 private:
  /// Guards relate numbers to each other, and to the width.
  int64_t number(Type type) {
    if (random_.chance(35)) return random_.integer(type);
    auto theme = uint64_t(theme_);
    uint64_t bit = uint64_t{1} << theme % 61 % width_;
    return int64_t(random_.pick<uint64_t>({theme, theme, ~theme, theme + 1, theme & random_.bits(),
                                           theme | random_.bits(), random_.bits() % 4, bit, bit}));
  }

  int64_t count() {
    int64_t usual = (uint64_t(theme_) % 61) % width_;
    return random_.pick({usual, (width_ - usual) % width_, random_.between(0, width_ - 1),
                         random_.between(0, 3),
                         std::max<int64_t>(0, width_ - random_.pick({8, 16, 32}))});
  }

  /// Often something is known of it.
  Operand input(Type type) {
    Operand x = builder_.load(type, row_.at(int64_t(table_.size)));
    table_.size += kInputRows * sizeof(uint64_t);
    if (random_.chance(50)) return x;
    Opcode opcode = random_.pick({And, And, Or, Or, LShr, AShr});
    bool shifts = genericInfo(opcode).is(Trait::Shift);
    x = builder_.binary(opcode, x,
                        shifts ? random_.between(1, bitsOf(type) - 1)
                               : random_.pick({theme_, ~theme_, number(type)}));
    // Rules that look through the operation must not find it every time.
    return random_.chance(30) ? builder_.select(Condition::Eq, row_, word(0), x, input(type)) : x;
  }

  Operand leaf(const std::string& name, Type type, bool isCount) {
    if (name == "undef") return Operand::undef(type);
    if (!std::isalpha(name[0])) return Operand::ofInteger(type, std::stoll(name));
    auto [entry, isNew] = named_.try_emplace(name);
    Operand& operand = entry->second;
    if (isNew && std::islower(name[0]) && random_.chance(90)) {
      operand = input(type);
    } else if (isNew) {
      bool isUsual = random_.chance(80);  // W is a width, and M the mask of a count
      operand = Operand::ofInteger(type, name == "W" && isUsual   ? width_
                                         : name == "M" && isUsual ? width_ - 1
                                         : isCount                ? count()
                                                                  : number(type));
    }
    isWellTyped_ &= operand.type == type;
    return operand;
  }

  Operand test(const Pattern& pattern, Type type) {
    Condition condition = random_.condition(type);
    std::string name = random_.pick(pattern.words);
    while (name != "cond" && nameOf(condition) != name && nameOf(negated(condition)) != name)
      condition = random_.condition(type);
    if (pattern.operands[0].words[0] == "cmp") type = Type::I32;
    Operand a = build(pattern.operands[0], type);
    Operand b = build(pattern.operands[1], type);
    if (random_.chance(70)) return builder_.compare(condition, a, b);
    return builder_.select(condition, a, b, input(type), Operand::ofInteger(type, number(type)));
  }

  Operand choice(const Pattern& pattern, Type type) {
    Type compared = random_.integerType();
    Operand a = input(compared);
    Operand b = input(compared);
    Condition condition = random_.condition(compared);
    if (pattern.operands.size() == 1) {
      isWellTyped_ &= type == Type::I32;
      return builder_.compare(condition, a, b);
    }
    Operand x = build(pattern.operands[1], type);
    return builder_.select(condition, a, b, x, build(pattern.operands[2], type));
  }

  Operand conversion(Opcode opcode, const Pattern& operand, Type type) {
    Type from = operand.type == Type::None ? random_.integerType() : operand.type;
    if (operand.type == Type::None && extended_ != Type::None && random_.chance(50))
      from = extended_;
    if (opcode != Trunc) extended_ = type;
    auto suits = [&] { return opcode == Trunc ? from > type : from < type; };
    for (int tries = 0; tries < 8 && !suits(); ++tries) from = random_.integerType();
    isWellTyped_ &= suits();
    Operand x = build(operand, from);
    // A number that loses nothing.
    if (opcode == Trunc && isWellTyped_ && operand.operands.empty() && random_.chance(40))
      x = builder_.binary(LShr, x, bitsOf(from) - bitsOf(type));
    return builder_.convert(opcode, type, x);
  }

  Operand build(const Pattern& pattern, Type type, bool isCount = false) {
    std::string name = random_.pick(pattern.words);
    if (pattern.operands.empty()) return leaf(name, type, isCount);
    Opcode opcode = opcodeNamed(name).value();
    if (opcode == Compare || opcode == Select) return choice(pattern, type);
    if (opcode == SExt || opcode == ZExt || opcode == Trunc)
      return conversion(opcode, pattern.operands[0], type);

    isWellTyped_ &= genericInfo(opcode).types.contains(type);
    Operand a = build(pattern.operands[0], type);
    Operand result;
    if (pattern.operands.size() == 1) {
      result = builder_.unary(opcode, a);
    } else if (genericInfo(opcode).is(Trait::Shift)) {
      if (countType_ == Type::None) countType_ = random_.integerType();
      result = builder_.binary(opcode, a, build(pattern.operands[1], countType_, true));
    } else {
      Operand b = build(pattern.operands[1], type);
      if (genericInfo(opcode).is(Trait::Commutative) && random_.chance(50)) std::swap(a, b);
      result = builder_.binary(opcode, a, b);
    }
    bool mayWrap =
        opcode == Add || opcode == Sub || opcode == Mul || opcode == Neg || opcode == Shl;
    builder_.last().flags.set(InstructionFlag::NoSignedWrap,
                              mayWrap && random_.chance(pattern.flag.empty() ? 15 : 70));
    return result;
  }

  /// Draws the inputs of one row, and returns whether the result is defined.
  bool drawRow(const Instruction* first, int64_t row, Operand result) try {
    std::map<ValueId, Scalar> values{{row_.value(), {1}}};
    auto read = [&](const Operand& use) {
      if (use.isUndef()) return Scalar::arbitrary(use.type);
      return use.isValue() ? values[use.value()] : Scalar{use.unsignedNumber()};
    };
    for (const Instruction* at = first; at; at = at->next) {
      Scalar& value = values[at->def().value()];
      if (at->opcode == Load) {
        value = Scalar{uint64_t(random_.chance(25) ? count() : number(at->type))}.as(at->type);
        for (size_t i = 0; i < sizeof(uint64_t); ++i)
          table_.bytes[at->use(0).number + row * sizeof(uint64_t) + i] = value.bits >> 8 * i;
      } else {
        value = step(*at, read);
      }
      if (value.undefined) return false;
    }
    return read(result).undefined == 0;
  } catch (const interpreter::Failure&) {
    return false;
  }

  Builder& builder_;
  Random& random_;
  Symbol& table_;
  Operand row_;
  std::map<std::string, Operand> named_;
  int64_t width_ = 0;
  int64_t theme_ = 0;
  Type countType_ = Type::None;
  Type extended_ = Type::None;  ///< The result of the latest extension.
  bool isWellTyped_ = true;
};

}  // namespace

Operand addPatternInstance(Builder& builder, Random& random, Symbol& table, Operand row) {
  constexpr int kAttempts = 4;
  static const std::vector<Pattern> patterns = readPatterns();
  const Pattern& pattern = patterns[random.bits() % patterns.size()];
  Operand result;
  for (int i = 0; i < kAttempts && !result; ++i)
    result = Instance(builder, random, table, row).add(pattern);
  return result;
}

}  // namespace minicc::random_mir
