// The public interface, through its header alone.
#include <gtest/gtest.h>
#include <minicc/minicc.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <functional>

namespace minicc::api {
namespace {

const Signature kMain = {{}, Type::I32};

Value i32(int64_t number) { return Value::integer(Type::I32, number); }
Value f64(double number) { return Value::floating(Type::F64, number); }

int exitStatusOf(Module module, unsigned level) {
  std::string path = testing::TempDir() + "minicc-api-" + std::to_string(getpid());
  std::move(module).writeProgram(path, {.level = level}, {"-lm"});
  char* arguments[] = {path.data(), nullptr};
  pid_t child = 0;
  int status = -1;
  if (posix_spawn(&child, path.c_str(), nullptr, nullptr, arguments, environ) == 0) {
    waitpid(child, &status, 0);
  }
  unlink(path.c_str());
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/// The result of a `main` that returns what `body` computes, which must not depend on the level.
int evaluate(const std::function<Value(Module&, Function&)>& body) {
  auto at = [&](unsigned level) {
    Module module("test");
    Function& main = module.defineFunction("main", kMain);
    main.returnValue(body(module, main));
    return exitStatusOf(std::move(module), level);
  };
  int result = at(0);
  EXPECT_EQ(at(2), result);
  return result;
}

/// The MIR of a function of two parameters, to which `body` adds.
std::string textOf(Type type, const std::function<void(Function&, Value, Value)>& body) {
  Module module("test");
  Function& function = module.defineFunction("f", {{type, type}, std::nullopt});
  body(function, function.parameter(0), function.parameter(1));
  function.returnNothing();
  return std::move(module).compile(Output::Mir);
}

std::string failureOf(const std::function<void(Module&, Function&)>& body) {
  Module module("test.toy");
  try {
    body(module, module.defineFunction("main", kMain));
    std::move(module).compile(Output::Object);
  } catch (const Error& error) {
    return error.what();
  }
  return "no failure";
}

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

TEST(Api, EveryOperationBecomesItsOwnOpcode) {
  int index = 0;
  for (std::string name : {"add", "sub", "mul", "sdiv", "udiv", "srem", "urem", "and", "or", "xor",
                           "shl", "lshr", "ashr", "ptradd", "fadd", "fsub", "fmul", "fdiv"}) {
    auto add = [&](Function& f, Value x, Value y) { f.binary(Binary(index++), x, y); };
    EXPECT_HAS(textOf(name[0] == 'f' ? Type::F64 : Type::I64, add), "= " + name + ' ');
  }
  index = 0;
  for (std::string name : {"neg", "not", "fneg", "fabs", "fsqrt"}) {
    auto add = [&](Function& f, Value x, Value) { f.unary(Unary(index++), x); };
    EXPECT_HAS(textOf(name[0] == 'f' ? Type::F32 : Type::I16, add), "= " + name + ' ');
  }
  index = 0;
  for (std::string name : {"eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge",
                           "feq", "fne", "flt", "fle", "fgt", "fge"}) {
    auto add = [&](Function& f, Value x, Value y) { f.compare(Condition(index++), x, y); };
    EXPECT_HAS(textOf(name[0] == 'f' ? Type::F64 : Type::I8, add), "cmp " + name + ' ');
  }
  index = 0;
  using enum Type;
  for (auto [name, from, to] : {std::tuple{"sext", I8, I32},
                                {"zext", I8, I32},
                                {"trunc", I32, I8},
                                {"ftos", F32, I32},
                                {"ftou", F32, I32},
                                {"stof", I32, F32},
                                {"utof", I32, F32},
                                {"fresize", F32, F64},
                                {"bitcast", F32, I32}}) {
    auto add = [&, to = to](Function& f, Value x, Value) {
      EXPECT_EQ(f.convert(Conversion(index++), to, x).type(), to);
    };
    EXPECT_HAS(textOf(from, add), name);
  }
}

TEST(Api, DataAndCallsToTheCLibrary) {
  EXPECT_EQ(evaluate([](Module& module, Function& main) {
              Value power =
                  main.call(module.functionAddress("pow"), {{Type::F64, Type::F64}, Type::F64},
                            {f64(10), main.convert(Conversion::SignedToFloat, Type::F64,
                                                   main.load(Type::I32, module.dataAddress("n")))});
              module.defineData("n", 4, 4, "\3", Linkage::Internal);
              return main.call(module.functionAddress("sprintf"),
                               {{Type::I64, Type::I64}, Type::I32, true},
                               {main.local(32, 1), module.string("%.2f %d"), power, i32(-12)});
            }),
            sizeof "1000.00 -12" - 1);
}

TEST(Api, Switch) {
  EXPECT_EQ(evaluate([](Module&, Function& main) {
              Block right = main.addBlock(), wrong = main.addBlock();
              main.switchOn(i32(5), {{4, wrong}, {5, right}, {6, wrong}}, wrong);
              main.moveTo(wrong);
              main.returnValue(i32(1));
              main.moveTo(right);
              return i32(2);
            }),
            2);
}

TEST(Api, AModuleFromTextCanGrow) {
  Module module = Module::fromText("a.mir", "mir 1\nfunction @f() -> i32 {\nentry:\nreturn 7\n}\n");
  Function& main = module.defineFunction("main", kMain);
  main.returnValue(main.call(module.functionAddress("f"), kMain, {}));
  EXPECT_EQ(exitStatusOf(std::move(module), 1), 7);
  EXPECT_THROW(Module::fromText("a.mir", "mir 1\nnonsense"), Error);
}

TEST(Api, MisuseIsAnError) {
  EXPECT_HAS(failureOf([](Module&, Function&) {}), "verifier");
  EXPECT_HAS(failureOf([](Module&, Function& f) {
               f.setLocation(12);
               f.returnValue(f.binary(Binary::Add, i32(1), f64(1)));
             }),
             "test.toy:12");
  EXPECT_HAS(failureOf([](Module&, Function& f) { f.returnValue({}); }), "holds no value");
  EXPECT_HAS(failureOf([](Module&, Function& f) { f.jump({}); }), "a block does not belong");
  EXPECT_HAS(failureOf([](Module&, Function& f) { f.parameter(0); }), "no parameter 0");
  EXPECT_HAS(failureOf([](Module&, Function& f) { f.local(8, 3); }), "power of two");
  EXPECT_HAS(failureOf([](Module&, Function& f) {
               f.returnValue(i32(0));
               f.returnValue(i32(0));
             }),
             "has ended");
  EXPECT_HAS(failureOf([](Module& module, Function& f) {
               module.defineFunction("g", kMain).load(Type::I32, f.local(4, 4));
             }),
             "another function");
  EXPECT_HAS(failureOf([](Module& m, Function&) { m.defineFunction("main", kMain); }), "twice");
  EXPECT_HAS(failureOf([](Module& m, Function&) { m.dataAddress("main"); }), "function and data");
  EXPECT_HAS(failureOf([](Module& module, Function& f) {
               f.returnValue(i32(0));
               std::move(module).compile(Output::Assembly);
             }),
             "has been compiled");
  EXPECT_HAS(failureOf([](Module&, Function& f) { f.load(Type(99), i32(0)); }), "enumeration");
}

TEST(Api, RefusesTheHandlesOfAModuleThatIsGone) {
  Value stale;
  failureOf([&](Module&, Function& f) { stale = f.local(4, 4); });
  EXPECT_HAS(failureOf([&](Module&, Function& f) { f.load(Type::I32, stale); }), "another");
}

}  // namespace
}  // namespace minicc::api
