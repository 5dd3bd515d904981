// A compiler for a toy language, on minicc's back end:  toy primes.toy primes && ./primes
//
//     program    = { "fn" name "(" [ name { "," name } ] ")" block }
//     block      = "{" { statement } "}"
//     statement  = [ "let" ] name "=" expression ";"  |  ( "print" | "return" ) expression ";"
//                | "if" expression block [ "else" block ]  |  "while" expression block
//     expression = operand { operator operand }
//     operand    = number | name | name "(" [ expression { "," expression } ] ")"
//                | "(" expression ")"
//
// Every value is a 64-bit integer. The parser builds MIR as it reads, with no tree in between.
#include <minicc/minicc.h>

#include <cctype>
#include <fstream>
#include <iostream>
#include <map>
#include <variant>

using namespace minicc::api;

struct Operator {
  int precedence;
  std::variant<Binary, Condition> meaning;
};

const std::map<std::string, Operator> kOperators = {
    {"==", {1, Condition::Eq}}, {"!=", {1, Condition::Ne}},  {"<", {1, Condition::SLt}},
    {">", {1, Condition::SGt}}, {"<=", {1, Condition::SLe}}, {">=", {1, Condition::SGe}},
    {"+", {2, Binary::Add}},    {"-", {2, Binary::Sub}},     {"*", {3, Binary::Mul}},
    {"/", {3, Binary::SDiv}},   {"%", {3, Binary::SRem}}};

class Compiler {
 public:
  Compiler(std::istream& source, const std::string& path)
      : source_(source), path_(path), module_(path) {}

  Module program() && {
    for (advance(); !token_.empty();) function();
    return std::move(module_);
  }

 private:
  // Tokens

  /// Returns the current token, and reads the next. At the end, that is empty.
  std::string advance() {
    std::string previous = std::move(token_);
    token_.clear();
    while (std::isspace(source_.peek())) line_ += source_.get() == '\n';
    while (std::isalnum(source_.peek())) token_ += char(source_.get());
    if (token_.empty() && source_.peek() != EOF) {
      token_ = char(source_.get());
      if (kOperators.count(token_ + char(source_.peek()))) token_ += char(source_.get());
    }
    return previous;
  }

  bool accept(const std::string& token) { return token_ == token && !advance().empty(); }

  void expect(const std::string& token) {
    if (!accept(token)) fail("expected '" + token + "'");
  }

  std::string name() {
    if (!std::isalpha(static_cast<unsigned char>(token_[0]))) fail("expected a name");
    return advance();
  }

  /// Reads up to ")", and calls `item` for each of the items between commas.
  template <class Action>
  void list(Action item) {
    if (accept(")")) return;
    do item();
    while (accept(","));
    expect(")");
  }

  [[noreturn]] void fail(const std::string& message) const {
    throw std::runtime_error(path_ + ":" + std::to_string(line_) + ": " + message);
  }

  // Functions and statements

  static Value number(int64_t n) { return Value::integer(Type::I64, n); }
  static Signature signature(size_t count) { return {std::vector(count, Type::I64), Type::I64}; }

  void function() {
    expect("fn");
    std::string functionName = name();
    std::vector<std::string> parameters;
    expect("(");
    list([&] { parameters.push_back(name()); });

    code_ = &module_.defineFunction(functionName, signature(parameters.size()));
    variables_.clear();
    for (size_t i = 0; i < parameters.size(); ++i) declare(parameters[i], code_->parameter(i));
    block();
    code_->returnValue(number(0));
  }

  /// Variables live in memory. minicc turns them into SSA values, and those into registers.
  void declare(const std::string& variable, Value initial) {
    code_->store(initial, variables_[variable] = code_->local(8, 8));
  }

  Value addressOf(const std::string& variable) {
    if (!variables_.count(variable)) fail("unknown variable '" + variable + "'");
    return variables_[variable];
  }

  void block() {
    std::map<std::string, Value> outer = variables_;
    for (expect("{"); !accept("}");) statement();
    variables_ = outer;
  }

  void statement() {
    code_->setLocation(line_);
    if (accept("if")) return ifStatement();
    if (accept("while")) return whileStatement();
    if (accept("print")) {
      code_->call(module_.functionAddress("printf"), {{Type::I64}, Type::I32, true},
                  {module_.string("%ld\n"), expression()});
    } else if (accept("return")) {
      code_->returnValue(expression());
      code_->moveTo(code_->addBlock());  // For whatever follows, which nothing reaches.
    } else {
      bool isNew = accept("let");
      std::string variable = name();
      expect("=");
      Value value = expression();
      isNew ? declare(variable, value) : code_->store(value, addressOf(variable));
    }
    expect(";");
  }

  /// Reads a condition, and a block that runs if it holds and then goes on to `after`.
  void guardedBlock(Block after, Block otherwise) {
    Block body = code_->addBlock();
    code_->branch(Condition::Ne, expression(), number(0), body, otherwise);
    code_->moveTo(body);
    block();
    code_->jump(after);
    code_->moveTo(otherwise);
  }

  void ifStatement() {
    Block join = code_->addBlock();
    guardedBlock(join, code_->addBlock());
    if (accept("else")) block();
    code_->jump(join);
    code_->moveTo(join);
  }

  void whileStatement() {
    Block test = code_->addBlock();
    code_->jump(test);
    code_->moveTo(test);
    guardedBlock(test, code_->addBlock());
  }

  // Expressions

  Value expression(int lowestPrecedence = 1) {
    Value left = operand();
    while (kOperators.count(token_) && kOperators.at(token_).precedence >= lowestPrecedence) {
      auto [precedence, meaning] = kOperators.at(advance());
      Value right = expression(precedence + 1);
      if (auto* condition = std::get_if<Condition>(&meaning)) {
        left = code_->convert(Conversion::ZExt, Type::I64, code_->compare(*condition, left, right));
      } else {
        left = code_->binary(std::get<Binary>(meaning), left, right);
      }
    }
    return left;
  }

  Value operand() {
    if (accept("(")) {
      Value value = expression();
      expect(")");
      return value;
    }
    if (!token_.empty() && token_.find_first_not_of("0123456789") == std::string::npos) {
      if (token_.size() > 18) fail("a number has at most 18 digits");
      return number(std::stoll(advance()));
    }
    std::string word = name();
    if (!accept("(")) return code_->load(Type::I64, addressOf(word));
    std::vector<Value> arguments;
    list([&] { arguments.push_back(expression()); });
    return code_->call(module_.functionAddress(word), signature(arguments.size()), arguments);
  }

  std::istream& source_;
  std::string path_;
  std::string token_;
  uint32_t line_ = 1;
  Module module_;
  Function* code_ = nullptr;
  std::map<std::string, Value> variables_;  ///< Their addresses.
};

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: toy SOURCE PROGRAM");
  std::ifstream source(argv[1]);
  if (!source) throw std::runtime_error(std::string("cannot read ") + argv[1]);
  Options options;
  options.level = 2;
  Compiler(source, argv[1]).program().writeProgram(argv[2], options);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
