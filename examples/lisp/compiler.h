// Compiles one top-level form into a module.
//
//     form = integer | nil | name
//          | (define name form) | (define (name parameter...) form...)      at the top level only
//          | (lambda (parameter...) form...) | (let ((name form)...) form...)
//          | (if form form form) | (begin form...)
//          | (primitive form...) | (form form...)
//
// Every value is a Ref, so minicc shows the collector each one that outlives a call.
#pragma once

#include <minicc/minicc.h>

#include <charconv>

#include "runtime.h"

using namespace minicc::api;

/// With the closure they fill the argument registers, so any function can tail-call any other.
constexpr size_t kMostParameters = 5;

inline Value i64(int64_t number) { return Value::integer(Type::I64, number); }
inline Value constant(Word word) { return Value::integer(Type::Ref, int64_t(word)); }

/// A function takes its own closure first.
inline Signature signatureFor(size_t parameterCount) {
  return {std::vector<Type>(1 + parameterCount, Type::Ref), Type::Ref};
}

/// What the functions of one module share.
struct Unit {
  Unit(Jit& jit, const std::string& path) : jit(jit), module(path) {
    valueType = module.debugType(DebugKind::Struct, "value", kWordSize);
    DebugType integer = module.debugType(DebugKind::Signed, "integer", kWordSize);
    module.addMember(valueType, "number", integer, 1, 63);
    module.addMember(valueType, "other", module.debugType(DebugKind::Boolean, "flag", 1), 0, 1);
  }

  Value global(const std::string& name) {
    auto [cell, isNew] = heap.globals.try_emplace(name, kUndefined);
    if (isNew) jit.define("global " + name, &cell->second);
    return module.dataAddress("global " + name);
  }

  Jit& jit;
  Module module;
  DebugType valueType;
  unsigned lambdaCount = 0;
};

class FunctionCompiler {
 public:
  /// Makes the function `run`, which takes no arguments.
  static void compileTopLevel(Unit& unit, const Form& form) {
    FunctionCompiler top(unit, unit.module.defineFunction("run", {{}, Type::Ref}), nullptr);
    top.at(form);
    form.startsWith("define") ? top.compileDefine(form) : top.compileTail(form);
  }

 private:
  using Forms = std::vector<Form>;

  FunctionCompiler(Unit& unit, Function& code, const FunctionCompiler* outer)
      : unit_(unit), module_(unit.module), code_(code), outer_(outer) {}

  // Failing

  void at(const Form& form) { code_.setLocation(line_ = form.line); }

  void check(Condition condition, Value x, Value y, const std::string& message) {
    Block good = code_.addBlock(), bad = code_.addBlock();
    code_.branch(condition, x, y, good, bad);
    code_.moveTo(bad);
    code_.call(module_.functionAddress("fail"), {{Type::I64, Type::I32}, std::nullopt},
               {module_.string(message), Value::integer(Type::I32, line_)});
    code_.unreachable();
    code_.moveTo(good);
  }

  // Objects. The address of a field is derived from a Ref, so it is made anew at each use.

  Value field(Value object, size_t index) {
    return code_.offset(object, kWordSize * int64_t(1 + index) - int64_t(kObjectTag));
  }
  Value tagOf(Value x, Word mask) { return code_.binary(Binary::And, x, i64(int64_t(mask))); }
  Value kindOf(Value x) { return code_.load(Type::I8, code_.offset(x, -int64_t(kObjectTag))); }

  void checkKind(Value x, Word kind, const std::string& message) {
    check(Condition::Eq, tagOf(x, kTagMask), i64(kObjectTag), message);
    check(Condition::Eq, kindOf(x), Value::integer(Type::I8, int64_t(kind)), message);
  }

  /// The allocation may move what `fields` refer to, and they are still good after it.
  Value makeObject(Word kind, const std::vector<Value>& fields) {
    Value object = code_.call(module_.functionAddress("allocate"), {{Type::I64}, Type::Ref},
                              {i64(int64_t(makeHeader(kind, fields.size())))});
    for (size_t i = 0; i < fields.size(); ++i) code_.store(fields[i], field(object, i));
    return object;
  }

  // Names. Nothing is assigned to, so a closure can hold copies.

  void bind(const Form& name, Value value, bool isParameter) {
    name.require(!name.isList(), "expected a name");
    Value variable = code_.variable(Type::Ref);
    code_.store(value, variable);
    locals_.emplace_back(name.atom, variable);
    code_.describeVariable(variable, name.atom, unit_.valueType, isParameter);
  }

  const Value* findOwn(const std::string& name) const {
    auto found = std::find_if(locals_.rbegin(), locals_.rend(),
                              [&](const auto& local) { return local.first == name; });
    return found == locals_.rend() ? nullptr : &found->second;
  }

  bool isLocal(const std::string& name) const {
    return findOwn(name) || (outer_ && outer_->isLocal(name));
  }

  Value lookUp(const std::string& name) {
    if (const Value* variable = findOwn(name)) return code_.load(Type::Ref, *variable);
    if (isLocal(name)) {
      size_t index = std::find(captured_.begin(), captured_.end(), name) - captured_.begin();
      if (index == captured_.size()) captured_.push_back(name);
      return code_.load(Type::Ref, field(code_.parameter(0), 1 + index));
    }
    Value value = code_.load(Type::Ref, unit_.global(name));
    check(Condition::Ne, value, constant(kUndefined), "'" + name + "' is not defined");
    return value;
  }

  // Forms

  Value compile(const Form& form) { return compileForm(form, false).value(); }

  void compileTail(const Form& form) {
    if (std::optional<Value> value = compileForm(form, true)) code_.returnValue(*value);
  }

  /// Gives no value if it has returned, which it may do if the form `isTail`.
  std::optional<Value> compileForm(const Form& form, bool isTail) {
    at(form);
    if (!form.isList()) return compileAtom(form);
    form.require(!form.items.empty(), "() is not a call; write nil");
    form.require(!form.startsWith("define"), "define belongs at the top level");
    if (form.startsWith("if")) return compileIf(form, isTail);
    if (form.startsWith("let")) return compileLet(form, isTail);
    if (form.startsWith("begin")) return compileBody(form, 1, isTail);
    if (form.startsWith("lambda")) {
      form.require(form.items.size() > 2 && form.items[1].isList(),
                   "lambda needs a list and a body");
      return compileLambda("lambda", form.items[1].items, form);
    }
    return compileCall(form, isTail);
  }

  Value compileAtom(const Form& form) {
    if (form.atom == "nil") return constant(kNil);
    int64_t number = 0;
    const char* end = form.atom.data() + form.atom.size();
    auto [stop, error] = std::from_chars(form.atom.data(), end, number);
    if (stop != end) return lookUp(form.atom);
    form.require(error == std::errc() && !__builtin_mul_overflow(number, 2, &number),
                 "the integer is too large");
    return constant(number);
  }

  std::optional<Value> compileBody(const Form& form, size_t first, bool isTail) {
    form.require(form.items.size() > first, "the body is empty");
    for (size_t i = first; i + 1 < form.items.size(); ++i) compile(form.items[i]);
    return compileForm(form.items.back(), isTail);
  }

  std::optional<Value> compileIf(const Form& form, bool isTail) {
    form.require(form.items.size() == 4, "if needs a test and two branches");
    Block arms[] = {code_.addBlock(), code_.addBlock()};
    code_.branch(Condition::Ne, compile(form.items[1]), constant(kNil), arms[0], arms[1]);
    if (isTail) {
      for (size_t i = 0; i < 2; ++i) {
        code_.moveTo(arms[i]);
        compileTail(form.items[2 + i]);
      }
      return std::nullopt;
    }
    Block join = code_.addBlock();
    code_.moveTo(join);
    Value result = code_.phi(Type::Ref);
    for (size_t i = 0; i < 2; ++i) {
      code_.moveTo(arms[i]);
      Value value = compile(form.items[2 + i]);
      code_.addIncoming(result, value, code_.currentBlock());
      code_.jump(join);
    }
    code_.moveTo(join);
    return result;
  }

  /// Each binding sees those before it.
  std::optional<Value> compileLet(const Form& form, bool isTail) {
    form.require(form.items.size() > 2 && form.items[1].isList(), "let needs a list and a body");
    size_t outerCount = locals_.size();
    code_.openScope();
    for (const Form& binding : form.items[1].items) {
      binding.require(binding.items.size() == 2, "expected a name and its value");
      bind(binding.items[0], compile(binding.items[1]), false);
    }
    std::optional<Value> value = compileBody(form, 2, isTail);
    code_.closeScope();
    locals_.resize(outerCount);
    return value;
  }

  /// The body starts at the third item of `form`. Compiling it finds out what it captures.
  Value compileLambda(const std::string& name, const Forms& parameters, const Form& form) {
    form.require(parameters.size() <= kMostParameters, "a function has too many parameters");
    std::string symbol = "lambda." + std::to_string(unit_.lambdaCount++);
    Function& code =
        module_.defineFunction(symbol, signatureFor(parameters.size()), Linkage::Internal);
    FunctionCompiler inner(unit_, code, this);
    inner.at(form);
    code.describe(name, unit_.valueType);
    for (size_t i = 0; i < parameters.size(); ++i)
      inner.bind(parameters[i], code.parameter(1 + i), true);
    inner.check(Condition::UGt, code.instruction("stack.save", {}),
                code.load(Type::I64, module_.dataAddress("stackLimit")),
                "the recursion is too deep");
    if (std::optional<Value> value = inner.compileBody(form, 2, true)) code.returnValue(*value);

    std::vector<Value> fields{module_.functionAddress(symbol)};
    for (const std::string& captured : inner.captured_) fields.push_back(lookUp(captured));
    return makeObject(parameters.size(), fields);
  }

  void compileDefine(const Form& form) {
    form.require(form.items.size() > 2, "define needs a name and a value");
    const Forms& header = form.items[1].items;
    const std::string& name = header.empty() ? form.items[1].atom : header[0].atom;
    form.require(!name.empty(), "expected a name");
    Value value = header.empty() ? compileBody(form, 2, false).value()
                                 : compileLambda(name, {header.begin() + 1, header.end()}, form);
    code_.store(value, unit_.global(name));
    code_.returnValue(constant(kUndefined));
  }

  std::optional<Value> compileCall(const Form& form, bool isTail) {
    const std::string& head = form.items[0].atom;
    auto primitive = kPrimitives.find(head);
    bool isPrimitive = primitive != kPrimitives.end() && !isLocal(head);
    std::vector<Value> values;
    for (size_t i = isPrimitive; i < form.items.size(); ++i)
      values.push_back(compile(form.items[i]));
    at(form);
    if (isPrimitive) {
      form.require(values.size() == primitive->second,
                   "'" + head + "' has the wrong number of arguments");
      return compilePrimitive(head, values.front(), values.back());
    }
    size_t count = values.size() - 1;
    form.require(count <= kMostParameters, "a call has too many arguments");
    checkKind(values[0], count, "expected a function of " + std::to_string(count) + " arguments");
    Value callee = code_.load(Type::I64, field(values[0], 0));
    if (!isTail) return code_.call(callee, signatureFor(count), values);
    code_.tailCall(callee, signatureFor(count), values);
    return std::nullopt;
  }

  // Primitives

  /// With their numbers of arguments.
  static inline const std::map<std::string, size_t> kPrimitives = {
      {"+", 2},    {"-", 2},   {"*", 2},   {"/", 2},     {"<", 2},    {"=", 2},
      {"cons", 2}, {"car", 1}, {"cdr", 1}, {"null?", 1}, {"print", 1}};

  Value truthOf(Condition condition, Value x, Value y) {
    return code_.select(condition, x, y, constant(2), constant(kNil));
  }

  Value checked(Binary operation, Value x, Value y) {
    auto [result, overflowed] = code_.checked(operation, Signedness::Signed, x, y);
    check(Condition::Eq, overflowed, Value::integer(Type::I32, 0), "the integer overflows");
    return code_.reference(result);
  }

  Value compilePrimitive(const std::string& name, Value x, Value y) {
    if (name == "cons") return makeObject(kPair, {x, y});
    if (name == "null?") return truthOf(Condition::Eq, x, constant(kNil));
    if (name == "=") return truthOf(Condition::Eq, x, y);
    if (name == "print") {
      code_.call(module_.functionAddress("print"), {{Type::Ref}, std::nullopt}, {x});
      return constant(kNil);
    }
    if (name == "car" || name == "cdr") {
      checkKind(x, kPair, "'" + name + "' needs a pair");
      return code_.load(Type::Ref, field(x, name == "cdr"));
    }
    Value either = code_.binary(Binary::Or, x, y);
    check(Condition::Eq, tagOf(either, 1), i64(0), "'" + name + "' needs integers");
    if (name == "<") return truthOf(Condition::SLt, x, y);
    if (name == "*") return checked(Binary::Mul, code_.binary(Binary::AShr, x, i64(1)), y);
    if (name != "/") return checked(name == "+" ? Binary::Add : Binary::Sub, x, y);
    check(Condition::Ne, y, i64(0), "division by zero");
    return checked(Binary::Mul, code_.binary(Binary::SDiv, x, y), i64(2));
  }

  Unit& unit_;
  Module& module_;
  Function& code_;
  const FunctionCompiler* outer_;
  std::vector<std::pair<std::string, Value>> locals_;
  std::vector<std::string> captured_;  ///< In the order of the closure's fields.
  unsigned line_ = 0;
};
