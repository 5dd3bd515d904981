// GNU's extended inline assembly.
//
// Each constraint is narrowed to one choice. MIR wants the outputs in registers first, so the
// operands are renumbered in the text; an output in memory is a use, and `+r` is two operands:
//
//     asm("add %2, %0" : "=m"(x), "+r"(y) : "ri"(1))      d = asm "add %2, %1"  r  m  i  0
//
// What MIR has no operand for becomes instructions around the text. Flags are copied to registers,
// the x87 stack is filled from memory and emptied again, and `asm goto` says in a register which
// label it chose.
#include <algorithm>
#include <bit>
#include <cctype>

#include "frontend/ast/constant.h"
#include "frontend/lower/function_lowering.h"
#include "mir/support/error.h"
#include "mir/support/split.h"
#include "mir/support/text.h"

namespace minicc::c {
namespace {

/// gcc's limit too.
constexpr size_t kMaxOperands = 30;

bool isDigit(char character) { return character >= '0' && character <= '9'; }

bool hasAnyOf(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

/// The x87's top register, the one below it, or any of them.
bool isOnStack(std::string_view choice) { return choice == "t" || choice == "u" || choice == "f"; }

/// `eax`, `%al`, `r8d` and `ymm1` name the registers that the target calls `rax`, `r8` and `xmm1`.
std::string fullRegisterName(std::string_view name) {
  if (name.starts_with('%')) name.remove_prefix(1);
  constexpr std::string_view kByGccNumber[] = {"rax", "rdx", "rcx", "rbx",
                                               "rsi", "rdi", "rbp", "rsp"};
  if (name.size() == 1 && name[0] >= '0' && name[0] <= '7')
    return std::string(kByGccNumber[name[0] - '0']);
  if (name.starts_with("ymm") || name.starts_with("zmm")) return concat('x', name.substr(1));
  if (name.size() > 2 && name[0] == 'r' && isDigit(name[1]) && !isDigit(name.back())) {
    name.remove_suffix(1);
  }
  if (name.size() == 3 && name[0] == 'e') name.remove_prefix(1);
  if (name.size() == 3 && name.back() == 'l') name.remove_suffix(1);
  if (name.size() != 2 || name[0] == 'r') return std::string(name);
  return name[1] == 'l' || name[1] == 'h' ? concat('r', name[0], 'x') : concat('r', name);
}

/// State that the back end assumes every asm destroys, or never keeps anything in.
bool needsNoClobber(std::string_view name) {
  if (name.starts_with('%')) name.remove_prefix(1);
  return name == "memory" || name == "cc" || name == "flags" || name == "fpsr" ||
         name == "dirflag" || name == "st" || name.starts_with("st(") || name.starts_with("mm");
}

bool allowsImmediate(std::string_view letters, Int128 number) {
  struct Range {
    std::string_view letters;
    int64_t lowest;
    Int128 highest;
  };
  static constexpr Range kRanges[] = {{"inX", INT64_MIN, UINT64_MAX},
                                      {"ge", INT32_MIN, INT32_MAX},
                                      {"Z", 0, UINT32_MAX},
                                      {"I", 0, 31},
                                      {"J", 0, 63},
                                      {"K", INT8_MIN, INT8_MAX},
                                      {"M", 0, 3},
                                      {"N", 0, UINT8_MAX}};
  return std::any_of(std::begin(kRanges), std::end(kRanges), [&](const Range& range) {
    return hasAnyOf(letters, range.letters) && number >= range.lowest && number <= range.highest;
  });
}

bool isWideScalar(const Type* type) { return type->isInt128() || type->is(TypeKind::Float128); }

/// The register of a variable declared with `asm("r10")`, seen through casts that keep its bits.
const Identifier* registerOfVariable(const Expr* expr) {
  while (keepsBits(expr)) expr = operandOf(expr);
  return expr->is(ExprKind::LocalName) ? expr->as<LocalExpr>().local->asmRegister : nullptr;
}

}  // namespace

class AsmLowering {
 public:
  AsmLowering(FunctionLowering& lowering, const AsmStmt& statement)
      : lowering_(lowering), statement_(statement) {}

  void lower() {
    if (statement_.operands.size() > kMaxOperands) refuse("more than ", kMaxOperands, " operands");
    for (std::string_view name : statement_.clobbers) {
      if (!needsNoClobber(name)) assembly_.clobbers.insert(findRegister(name));
    }
    alternative_ = chooseAlternative();
    for (const AsmOperand& operand : statement_.operands) choices_.push_back(choose(operand));
    positions_.resize(choices_.size());
    for (size_t i = 0; i < statement_.outputCount; ++i) addDefinition(i);
    Operand chosenLabel = statement_.jumps.empty() ? Operand() : addLabelChoice();
    size_t defCount = operands_.size();
    for (size_t i = 0; i < choices_.size(); ++i) addUse(i);
    addTiedInputs();
    addStackOperands();
    assembly_.text = prologue_ + translateText() + epilogue_;

    Function& function = lowering_.function_;
    lowering_.builder_.location = statement_.location;
    std::span<const Operand> all = operands_;
    Instruction& instruction = lowering_.emit().add(Opcode::InlineAsm, MirType::None,
                                                    all.first(defCount), all.subspan(defCount));
    instruction.detail = function.inlineAsms.size();
    function.inlineAsms.push_back(std::move(assembly_));
    for (size_t i = 0; i < outputs_.size(); ++i) storeOutput(outputs_[i], operands_[i]);
    for (auto [place, popped] : stackOutputs_) {
      lowering_.store(place, lowering_.convert({popped.address}, popped.type, place.type));
    }
    if (chosenLabel) jumpToLabel(chosenLabel);
  }

 private:
  struct Output {
    Place place;
    bool isRead;
    bool isFlag;
  };

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    throw CompileError{statement_.location, concat("asm: ", parts...)};
  }

  Register findRegister(std::string_view name) const {
    std::span<const std::string_view> names = lowering_.function_.target().registerNames;
    auto found = std::find(names.begin(), names.end(), fullRegisterName(name));
    if (found == names.end()) refuse("unknown register name '", name, '\'');
    return static_cast<Register>(found - names.begin());
  }

  static bool startsWithOperand(std::string_view text) {
    return !text.empty() && (isDigit(text[0]) || text[0] == '[');
  }

  /// The index of the operand that `text` starts with, as `2` or `[name]`. Removes that from
  /// `text`.
  size_t takeOperand(std::string_view& text) const {
    std::span<const AsmOperand> operands = statement_.operands;
    size_t index = 0;
    size_t length = 0;
    if (text.starts_with('[')) {
      length = std::min(text.find(']'), text.size() - 1) + 1;
      std::string_view name = text.substr(1, length - 2);
      auto isNamed = [&](const AsmOperand& each) { return each.name && each.name->name() == name; };
      index = std::find_if(operands.begin(), operands.end(), isNamed) - operands.begin();
    } else {
      for (; length < text.size() && isDigit(text[length]) && index <= kMaxOperands; ++length) {
        index = 10 * index + (text[length] - '0');
      }
    }
    if (index >= operands.size()) refuse("there is no operand '", text.substr(0, length), '\'');
    text.remove_prefix(length);
    return index;
  }

  std::string_view lettersOf(const AsmOperand& operand, size_t alternative) const {
    std::vector<std::string_view> all = split(operand.constraint, ',');
    return all[std::min(alternative, all.size() - 1)];
  }

  /// Constraints list alternatives between commas, and all operands must use the same one. This is
  /// the first in which no variable must be a constant, and nothing large must be in a register.
  size_t chooseAlternative() const {
    size_t count =
        statement_.operands.empty() ? 1 : split(statement_.operands[0].constraint, ',').size();
    for (size_t alternative = 0; count > 1 && alternative < count; ++alternative) {
      auto suits = [&](const AsmOperand& operand) {
        std::string_view letters = lettersOf(operand, alternative);
        const Expr* expr = operand.expr;
        if (expr->is(ExprKind::Integer) && allowsImmediate(letters, integerOf(expr))) return true;
        if (hasAnyOf(letters, "moVgX") && !bitFieldOf(expr)) return true;
        return (isWordSize(expr->type->size) || !expr->type->isAggregate()) &&
               letters.find_first_not_of("=+&%?!* insIJKLMNeZ") != std::string_view::npos;
      };
      if (std::ranges::all_of(statement_.operands, suits)) return alternative;
    }
    return 0;
  }

  /// One of MIR's constraints, a flag such as "@ccz", or the operand that this one matches.
  std::string choose(const AsmOperand& operand) {
    std::string_view letters = lettersOf(operand, alternative_);
    letters.remove_prefix(std::min(letters.find_first_not_of("=+&% "), letters.size()));
    bool isOutput = choices_.size() < statement_.outputCount;
    if (isOutput && letters.starts_with("@cc")) return std::string(letters);
    auto has = [&](std::string_view any) { return hasAnyOf(letters, any); };
    if (constexpr std::string_view kMatch = "0123456789["; !isOutput && has(kMatch)) {
      return std::string(letters.substr(letters.find_first_of(kMatch)));
    }
    const Expr* expr = operand.expr;
    bool fitsWord =
        isWordSize(expr->type->size) && !expr->type->isArray() && expr->type->isComplete;
    if (expr->is(ExprKind::Integer) && allowsImmediate(letters, integerOf(expr))) return "i";
    if (!isOutput && letters == "X" && expr->type->isPointer() && evaluateAddress(expr)) return "i";
    bool fitsSse = expr->type->isVector() ? lowering_.registerOfVector(expr->type) != MirType::None
                                          : isWideScalar(expr->type);
    if ((fitsWord || fitsSse) && (!has("m") || has("rqRlx"))) {
      if (const Identifier* name = registerOfVariable(expr)) {
        return concat('{', lowering_.function_.target().nameOf(findRegister(name->name())), '}');
      }
    }
    if (expr->type->isFloating() && has("tuf") && !has("xm"))
      return {letters[letters.find_first_of("tuf")]};
    if (fitsSse && has("xvY")) return has("z") ? "{xmm0}" : "x";
    if (fitsWord) {
      if (has("xvX") && (expr->type->isFloating() || !has("rqRlgXp"))) return "x";
      if (has("rqlgXp")) return "r";
      // Failing that, the assembler says so if the text needs more than any register.
      if (has("R")) return {freeRegister("acdbSD").value_or('r')};
      if (has("abcdSD")) {
        std::string named(letters);
        std::erase_if(named, [](char letter) { return !hasAnyOf("abcdSD", {&letter, 1}); });
        return {named.size() == 1 ? named[0] : freeRegister(named).value_or(named[0])};
      }
      if (has("A")) return "a";
      if (has("Q")) {
        if (std::optional<char> letter = freeRegister("acdb")) return {*letter};
        refuse("no register is left for the constraint 'Q'");
      }
    }
    if (has("moVgX") && !bitFieldOf(expr) && (expr->isLvalue || expr->type->isComplete)) return "m";
    if (fitsWord && !isOutput && has("insIJKLMNeZ")) return "i";
    refuse("the constraint '", operand.constraint, "' is not supported for the type ", expr->type);
  }

  /// `choice` names one register, by a letter or in braces.
  Register registerOfChoice(std::string_view choice) const {
    return findRegister(choice == "S"        ? "rsi"
                        : choice == "D"      ? "rdi"
                        : choice.size() == 1 ? concat('r', choice, 'x')
                                             : std::string(choice.substr(1, choice.size() - 2)));
  }

  /// One of `letters` whose register the statement has no other use for. MIR has no constraint for
  /// the registers with a high byte (`Q`), or for those that need no REX prefix (`R`).
  std::optional<char> freeRegister(std::string_view letters) const {
    for (const char& each : letters) {
      std::string_view letter(&each, 1);
      Register candidate = registerOfChoice(letter);
      auto takesIt = [&](const AsmOperand& operand) {
        const Identifier* name = registerOfVariable(operand.expr);
        std::string_view own = lettersOf(operand, alternative_);
        auto isRegister = [](char other) { return hasAnyOf("abcdSDA", {&other, 1}); };
        return (hasAnyOf(own, letter == "a" ? "aA" : letter) &&
                std::ranges::count_if(own, isRegister) == 1) ||
               (name && findRegister(name->name()) == candidate);
      };
      if (std::ranges::none_of(statement_.operands, takesIt) &&
          std::ranges::find(choices_, letter) == choices_.end() &&
          !assembly_.clobbers.contains(candidate)) {
        return each;
      }
    }
    return std::nullopt;
  }

  /// The type in which a value of `type` is in the register that `choice` asks for.
  const Type* registerType(std::string_view choice, const Type* type) const {
    TypeTable& types = lowering_.types_;
    bool wantsSse = choice == "x" || choice.starts_with("{xmm");
    if (wantsSse && (type->isVector() || isWideScalar(type)) && type->size > sizeof(double)) {
      const Type* vector = types.vectorOf(types.longType(), type->size / sizeof(int64_t));
      if (lowering_.registerOfVector(vector) != MirType::None) return vector;
    }
    if (!isWordSize(type->size) || !type->isComplete) {
      refuse("an operand of type ", type, " does not fit a register");
    }
    if (!wantsSse) return types.integer(type->size, type->isSigned);
    if (type->size < sizeof(float))
      refuse("an operand of type ", type, " does not suit an SSE register");
    return types.basic(type->size == sizeof(float) ? TypeKind::Float : TypeKind::Double);
  }

  void add(Operand operand, std::string constraint) {
    std::string_view choice = std::string_view(constraint).substr(constraint.starts_with('&'));
    if (choice.starts_with('{') || hasAnyOf(choice, "abcdSD")) refuseIfClobbered(choice);
    operands_.push_back(operand);
    assembly_.constraints.push_back(std::move(constraint));
  }

  void refuseIfClobbered(std::string_view choice) const {
    Register chosen = registerOfChoice(choice);
    if (assembly_.clobbers.contains(chosen)) {
      refuse("'", lowering_.function_.target().nameOf(chosen),
             "' is both an operand and clobbered");
    }
  }

  void addDefinition(size_t index) {
    const AsmOperand& operand = statement_.operands[index];
    std::string& choice = choices_[index];
    if (choice == "m" || isOnStack(choice)) return;
    bool isFlag = choice.starts_with('@');
    if (isFlag) {
      append(epilogue_, "\n\tset", choice.substr(3), " %b", operands_.size());
      choice = "r";
    }
    positions_[index] = operands_.size();
    outputs_.push_back(
        {lowering_.placeOf(operand.expr), !isFlag && hasAnyOf(operand.constraint, "+"), isFlag});
    const Type* held =
        isFlag ? lowering_.types_.charType() : registerType(choice, operand.expr->type);
    MirType type = held->isVector() ? lowering_.registerOfVector(held) : registerTypeOf(held);
    add(lowering_.function_.newValue(type),
        concat(hasAnyOf(operand.constraint, "&") ? "&" : "", choice));
  }

  void addUse(size_t index) {
    const Expr* expr = statement_.operands[index].expr;
    std::string_view choice = choices_[index];
    if ((index < statement_.outputCount && choice != "m") || isOnStack(choice)) return;
    positions_[index] = operands_.size();
    std::string constraint(choice);
    if (choice == "m") return add(lowering_.placeOf(expr).address, constraint);
    const Type* outputType = nullptr;
    if (startsWithOperand(choice)) {
      size_t partner = takeOperand(choice);
      if (partner >= statement_.outputCount || choices_[partner] == "m") {
        refuse("a matching constraint must name an output in a register");
      }
      if (isOnStack(choices_[partner])) {
        choices_[index] = choices_[partner];
        return;
      }
      constraint = concat(positions_[partner]);
      choice = choices_[partner];
      outputType = typeOf(operands_[positions_[partner]]);
    }
    const Type* type = registerType(choice, expr->type);
    Value value = lowering_.reinterpret(lowering_.evaluate(expr), expr->type, type);
    // A narrow input that shares its register with a wider output fills it with zeros.
    if (outputType && type->isInteger() && outputType->size > type->size) {
      value = lowering_.convert(value, lowering_.types_.toUnsigned(type), outputType);
    }
    add(value.first, constraint);
  }

  void addTiedInputs() {
    for (size_t i = 0; i < outputs_.size(); ++i) {
      if (!outputs_[i].isRead) continue;
      const Place& place = outputs_[i].place;
      add(lowering_.reinterpret(lowering_.load(place), place.type, typeOf(operands_[i])).first,
          concat(i));
    }
  }

  /// By gcc's rules, the text pops the inputs that share a register with an output or that it
  /// clobbers, and then pushes its outputs.
  void addStackOperands() {
    const Type* longDouble = lowering_.types_.basic(TypeKind::LongDouble);
    size_t inputCount = 0;
    size_t keptCount = 0;
    auto push = [&](Value value, const Type* type, size_t depth) {
      if (depth != inputCount++) refuse("the x87 inputs must fill the stack from its top");
      prologue_.insert(0, concat("fldt %", operands_.size(), "\n\t"));
      add(lowering_.convert(value, type, longDouble).first, "m");
    };
    for (std::string_view letter : {"t", "u", "f"}) {
      bool isPopped = std::ranges::any_of(statement_.clobbers, [&](std::string_view name) {
        return letter == "t" ? name.ends_with("st") || name.ends_with("st(0)")
                             : letter == "u" && name.ends_with("st(1)");
      });
      for (size_t i = 0; i < choices_.size(); ++i) {
        if (choices_[i] != letter) continue;
        const AsmOperand& operand = statement_.operands[i];
        positions_[i] = letter == "f" ? inputCount : size_t{letter == "u"};
        if (i >= statement_.outputCount) {
          push(lowering_.evaluate(operand.expr), operand.expr->type, positions_[i]);
          keptCount += !isPopped && !hasAnyOf(operand.constraint, "0123456789[");
          continue;
        }
        if (letter == "f" || positions_[i] != stackOutputs_.size())
          refuse("the x87 outputs must be 't' and 'u'");
        auto [place, popped] = stackOutputs_.emplace_back(lowering_.placeOf(operand.expr),
                                                          lowering_.temporary(longDouble));
        if (hasAnyOf(operand.constraint, "+"))
          push(lowering_.load(place), place.type, positions_[i]);
        append(epilogue_, "\n\tfstpt %", operands_.size());
        add(popped.address, "m");
      }
    }
    for (; keptCount > 0; --keptCount) epilogue_ += "\n\tfstp %%st(0)";
  }

  static std::string labelName(size_t number) { return concat(".Lasm_goto%=_", number); }

  /// Adds an output that is n after a jump to the nth label, and 0 if the text ran to its end.
  Operand addLabelChoice() {
    size_t count = statement_.jumps.size();
    std::string landings;
    for (size_t n = 0; n <= count; ++n) {
      append(landings, '\n', labelName(n), ":\tmovl $", n, ", %", operands_.size());
      if (n < count) append(landings, "\n\tjmp ", labelName(count + 1));
    }
    epilogue_.insert(0, concat(landings, '\n', labelName(count + 1), ':'));
    add(lowering_.function_.newValue(MirType::I32), "r");
    return operands_.back();
  }

  void jumpToLabel(Operand chosen) {
    int64_t number = 0;
    for (const JumpStmt* jump : statement_.jumps) {
      BlockId taken = lowering_.newBlock();
      BlockId next = lowering_.newBlock();
      lowering_.branchOn({Condition::Eq, chosen, Operand::ofInteger(chosen.type, ++number)}, taken,
                         next);
      lowering_.continueAt(taken);
      lowering_.lower(jump);
      lowering_.continueAt(next);
    }
  }

  /// Like takeOperand. Labels are numbered after the operands, of which each with `+` counts twice.
  std::string takeLabel(std::string_view& text) const {
    size_t number = statement_.operands.size();
    for (const AsmOperand& operand : statement_.operands)
      number += hasAnyOf(operand.constraint, "+");
    for (size_t i = 0; i < statement_.jumps.size(); ++i) {
      for (const std::string& spelling :
           {concat(number + i), concat('[', statement_.jumps[i]->label->name->name(), ']')}) {
        std::string_view rest = text.substr(std::min(spelling.size(), text.size()));
        bool goesOn = isDigit(spelling[0]) && !rest.empty() && isDigit(rest[0]);
        if (!text.starts_with(spelling) || goesOn) continue;
        text = rest;
        return labelName(i + 1);
      }
    }
    refuse("'%l' names no label of an 'asm goto'");
  }

  const Type* typeOf(Operand operand) const {
    if (isVector(operand.type))
      return lowering_.types_.vectorOf(lowering_.types_.longType(),
                                       sizeOf(operand.type) / sizeof(int64_t));
    if (isInteger(operand.type)) return lowering_.types_.integer(sizeOf(operand.type), false);
    return lowering_.types_.basic(operand.type == MirType::F32 ? TypeKind::Float
                                                               : TypeKind::Double);
  }

  void storeOutput(const Output& output, Operand result) {
    const Type* type = output.place.type;
    if (output.isFlag && !type->isInteger()) refuse("a flag's output must be an integer");
    lowering_.store(output.place, output.isFlag
                                      ? lowering_.convert({result}, typeOf(result), type)
                                      : lowering_.reinterpret({result}, typeOf(result), type));
  }

  std::string translateText() const {
    std::string result;
    for (std::string_view rest = statement_.text; !rest.empty();) {
      char next = rest[0];
      rest.remove_prefix(1);
      if (statement_.isBasic && hasAnyOf({&next, 1}, "%{|}")) result += '%';
      if (statement_.isBasic || next != '%' || rest.empty()) {
        result += next;
        continue;
      }
      std::string_view modifier = rest.substr(0, startsWithOperand(rest) ? 0 : 1);
      rest.remove_prefix(modifier.size());
      bool isLetter = modifier.empty() || std::isalpha(static_cast<unsigned char>(modifier[0]));
      if (!isLetter || !startsWithOperand(rest)) {
        append(result, '%', modifier);
      } else {
        result += modifier == "l" ? takeLabel(rest) : spellOperand(modifier, takeOperand(rest));
      }
    }
    return result;
  }

  std::string spellOperand(std::string_view modifier, size_t index) const {
    if (isOnStack(choices_[index])) return concat("%%st(", positions_[index], ')');
    // `%z` is the suffix for the operand's size, which MIR does not know of memory.
    const Type* type = statement_.operands[index].expr->type;
    if (modifier == "z" && choices_[index] == "m" && isInteger(registerTypeOf(type))) {
      return {"bwlq"[std::countr_zero(type->size)]};
    }
    return concat('%', modifier, positions_[index]);
  }

  FunctionLowering& lowering_;
  const AsmStmt& statement_;
  InlineAsm assembly_;
  size_t alternative_ = 0;
  std::vector<std::string> choices_;  ///< by the operand's index in the source
  std::vector<size_t> positions_;     ///< likewise: its index in `operands_`, or on the x87 stack
  std::vector<Operand> operands_;
  std::vector<Output> outputs_;
  std::vector<std::pair<Place, Place>>
      stackOutputs_;  ///< each with the memory that it is popped to
  std::string prologue_;
  std::string epilogue_;
};

void FunctionLowering::checkAsmRegister(const Local& local) const {
  std::string name = fullRegisterName(local.asmRegister->name());
  if (std::ranges::count(function_.target().registerNames, name) == 0) {
    throw CompileError{local.location, concat("unknown register name ", local.asmRegister)};
  }
  if (name == "rsp" || name == "rbp") {
    throw CompileError{local.location, concat("a variable in ", local.asmRegister,
                                              " is not supported; see '__builtin_frame_address'")};
  }
}

void FunctionLowering::lowerAsm(const AsmStmt& statement) { AsmLowering(*this, statement).lower(); }

}  // namespace minicc::c
