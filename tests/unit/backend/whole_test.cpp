// All of MIR through the public interface, run in memory.
#include <gtest/gtest.h>
#include <minicc/minicc.h>

#include <fstream>
#include <functional>
#include <limits>
#include <thread>

#include "mir/ir/opcode.h"
#include "mir/text/syntax.h"

namespace minicc::api {
namespace {

using Body = std::function<void(Module&, Function&)>;

Value i32(int64_t number) { return Value::integer(Type::I32, number); }
Value i64(int64_t number) { return Value::integer(Type::I64, number); }

/// The MIR of a function of an address, to which `body` adds; or the error.
std::string textOf(const Body& body) try {
  Module module("test");
  Function& code = module.defineFunction("f", {{Type::I64}, std::nullopt, true});
  body(module, code);
  code.returnNothing();
  std::string messages;
  return std::move(module).compile(Output::Mir, {.processor = "x86-64-v3", .messages = &messages});
} catch (const Error& error) {
  return error.what();
}

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

/// Calls `check` with the function "f" of a module that `build` fills, at each level.
template <class Pointer>
void atEachLevel(const std::function<void(Module&)>& build,
                 const std::function<void(Pointer)>& check) {
  for (unsigned level = 0; level <= 2; ++level) {
    Module module("test");
    build(module);
    Jit jit;
    jit.add(std::move(module), {.level = level});
    check(reinterpret_cast<Pointer>(jit.find("f")));
  }
}

constexpr std::pair<minicc::Type, Type> kTypes[] = {
    {minicc::Type::I64, Type::I64},  {minicc::Type::I32, Type::I32}, {minicc::Type::I16, Type::I16},
    {minicc::Type::I8, Type::I8},    {minicc::Type::F64, Type::F64}, {minicc::Type::F32, Type::F32},
    {minicc::Type::V128, Type::V128}};

/// Adds an instruction that follows its row, with `own` as its type and `other` where there is a
/// choice.
void addByRow(const OpcodeInfo& row, minicc::Type own, minicc::Type other, unsigned useCount,
              Module& module, Function& code) {
  auto typeFor = [&](const OperandRule& rule) {
    TypeSet allowed = rule.types.empty() ? own : rule.types.contains(other) ? other : rule.types;
    for (auto [inner, outer] : kTypes) {
      if (allowed.contains(inner)) return outer;
    }
    return Type::I64;
  };
  Value local = module.defineData("local", 8, 8);
  module.setAttributes(local, "thread");
  std::vector<Value> uses;
  for (unsigned i = 0; i < useCount; ++i) {
    const OperandRule& rule = row.uses[std::min(i, row.uses.count - 1U)];
    uses.push_back(rule.accepts == Accept::Address   ? code.parameter(0)
                   : rule.accepts == Accept::Symbol  ? local
                   : rule.accepts.has(Accept::Value) ? code.load(typeFor(rule), code.parameter(0))
                                                     : Value::integer(typeFor(rule), 0));
  }
  std::vector<Type> results(row.defs.count);
  for (unsigned i = 0; i < row.defs.count; ++i) results[i] = typeFor(row.defs[i]);
  std::string text(row.name);
  if (row.is(Trait::Conditional)) text += isInteger(own) ? " eq" : " feq";
  if (own != minicc::Type::None) text += " " + std::string(nameOf(own));
  code.instruction(text, uses, results);
}

bool canAddByRow(const OpcodeInfo& row) {
  // A variadic vector opcode has an operand for each lane, and here there are two.
  for (unsigned more = 0; more <= row.is(Trait::Variadic); ++more) {
    for (unsigned own = 0; own < kTypeCount; ++own) {
      if (!row.types.contains(minicc::Type(own))) continue;
      for (auto other : kTypes) {
        std::string text = textOf([&](Module& module, Function& code) {
          addByRow(row, minicc::Type(own), other.first, row.uses.count + more, module, code);
        });
        if (text.starts_with("mir 1") && text.find(" " + std::string(row.name)) != text.npos)
          return true;
      }
    }
  }
  return false;
}

/// What the rows alone do not say how to build.
void addTheRest(Module& module, Function& code) {
  Value address = code.parameter(0);
  code.call(module.functionAddress("g"), {}, {});
  code.instruction(R"(asm "mov %1, %0" ("r", "m") clobbers(rcx))", {address}, {Type::I64});
  code.instruction("va.arg", {address}, {Type::F64});
  code.instruction("va.arg", {address, address}, {module.aggregate({Type::I8, Type::F64})});
  Block blocks[7];
  for (Block& block : blocks) block = code.addBlock();
  code.switchOn(address, {{1, blocks[1]}}, blocks[0]);
  code.moveTo(blocks[0]);
  code.instruction("jumptable", {address}, {}, {blocks[1], blocks[2]});
  code.moveTo(blocks[1]);
  code.trap();
  code.moveTo(blocks[2]);
  code.instruction("indirectjump", {code.blockAddress(blocks[3])}, {}, {blocks[3]});
  code.moveTo(blocks[3]);
  code.branch(Condition::Eq, address, i64(0), blocks[4], blocks[5]);
  code.moveTo(blocks[4]);
  code.unreachable();
  code.moveTo(blocks[5]);
  code.jump(blocks[6]);
  code.moveTo(blocks[6]);
  code.addIncoming(code.phi(Type::I64), address, blocks[5]);
}

TEST(WholeApi, EveryGenericOpcodeHasAWay) {
  std::string rest = textOf(addTheRest);
  ASSERT_TRUE(rest.starts_with("mir 1")) << rest;
  for (const OpcodeInfo& row : genericOpcodes()) {
    if (row.is(Trait::AllocatedOnly) || row.opcode == Opcode::Parameters) continue;
    std::string word = " " + std::string(row.name);
    EXPECT_TRUE(rest.find(word + " ") != rest.npos || rest.find(word + "\n") != rest.npos ||
                canAddByRow(row))
        << row.name;
  }
}

TEST(WholeApi, EveryAttributeHasAWay) {
  auto expectPrinted = [](std::span<const std::string_view> words, const std::string& before,
                          const std::function<void(Module&, Function&, const std::string&)>& set) {
    for (std::string_view word : words) {
      if (word.empty()) continue;
      std::string attribute = before + std::string(word);
      std::string text =
          textOf([&](Module& module, Function& code) { set(module, code, attribute); });
      EXPECT_TRUE(text.starts_with("mir 1")) << text;
      EXPECT_HAS(text, attribute);
    }
  };
  using Words = std::initializer_list<std::string_view>;
  auto ofFunction = [](Module&, Function& code, const std::string& text) {
    code.setAttributes(text);
  };
  expectPrinted(kFunctionFlagWords, "", ofFunction);
  expectPrinted(syntax::kInlinings, "inline ", ofFunction);

  auto ofData = [](Module& module, Function&, const std::string& text) {
    module.setAttributes(module.defineData("d", 8, 8), text);
  };
  expectPrinted(syntax::kLinkages, "", ofData);
  expectPrinted(syntax::kVisibilities, "visibility ", ofData);
  expectPrinted(Words{"const", "thread initial", "kept", "stored", "no_plt", "align 64",
                      "retained section \"s\""},
                "", ofData);

  auto ofLoad = [](Module&, Function& code, const std::string& text) {
    code.load(Type::I32, code.parameter(0));
    code.annotate(text);
  };
  expectPrinted(syntax::kOrderings, "", ofLoad);
  expectPrinted(Words{"volatile", "align 4", "alias 7", "base object 2"}, "", ofLoad);

  auto ofCall = [](Module& module, Function& code, const std::string& text) {
    Value local = code.variable(Type::I64);
    code.setLocalAttributes(local, "cleanup @free");
    code.instruction("store volatile", {code.parameter(0), local});
    code.call(module.functionAddress("g"), {}, {});
    code.annotate(text, {local});
  };
  expectPrinted(syntax::kInstructionFlags, "", ofCall);
  expectPrinted(Words{"untracked", "cleanup $0", "roots($0)", "warning \"no\""}, "", ofCall);

  auto ofLocal = [](Module&, Function& code, const std::string& text) {
    Value local = code.variable(Type::I64);
    code.setLocalAttributes(local, text);
    code.store(i64(0), local);
  };
  expectPrinted(syntax::kSlotContents, "", ofLocal);
  expectPrinted(Words{"ref", "scope 1 to 2 depth 3"}, "", ofLocal);

  expectPrinted(syntax::kLoopRoles, "", [](Module&, Function& code, const std::string& text) {
    code.setBlockAttributes(code.currentBlock(), text + " trips 2");
  });
  auto ofModule = [](Module& module, Function&, const std::string& text) { module.addText(text); };
  for (auto [word, member] : syntax::kModuleWords) expectPrinted(Words{word}, "", ofModule);
  expectPrinted(Words{"constructor @f priority 200", "alias function @g = @f"}, "", ofModule);
}

struct Small {
  int32_t n;
  double x;
};
struct Large {
  int64_t words[4];
};

TEST(WholeApi, AggregatesGoToAndFromTheHost) {
  auto build = [](Module& module) {
    Type small = module.aggregate({Type::I32, Type::F64});
    Type large = module.type("{size 32, align 8}");
    Signature narrowing{{large}, small};
    Function& narrow = module.defineFunction("narrow", narrowing, Linkage::Internal);
    narrow.store(narrow.load(Type::I32, narrow.offset(narrow.parameter(0), 24)),
                 narrow.resultAddress());
    narrow.store(Value::floating(Type::F64, 0.5), narrow.offset(narrow.resultAddress(), 8));
    narrow.returnNothing();

    Function& code = module.defineFunction("f", {{large, Type::I64}, small});
    Value made = code.call(code.parameter(1), {{large}, large}, {code.parameter(0)});
    code.tailCall(module.functionAddress("narrow"), narrowing, {made});
  };
  atEachLevel<Small (*)(Large, Large (*)(Large))>(build, [](auto f) {
    Small result =
        f({{1, 2, 3, 4}}, [](Large given) { return Large{{0, 0, 0, given.words[2] * 10}}; });
    EXPECT_EQ(result.n, 30);
    EXPECT_EQ(result.x, 0.5);
  });
}

TEST(WholeApi, TwoResultsAddressesInDataAtomicsAndVectors) {
  auto build = [](Module& module) {
    Signature pair{.parameters = {}, .result = Type::I32, .secondResult = Type::I32};
    module.defineFunction("pair", pair).returnValues({i32(3), i32(4)});
    Value table = module.defineData("table", 16, 8), counter = module.defineData("counter", 8, 4);
    module.setAddress(table, 8, counter, 4);
    module.setAddress(table, 0, module.functionAddress("pair"));
    module.setAttributes(table, "const");

    Function& code = module.defineFunction("f", {{}, Type::I32});
    Value three = code.call(code.load(Type::I64, table), pair, {}), four = code.result(1);
    code.instruction("atomic.add", {four, code.load(Type::I64, code.offset(table, 8))});
    Value lanes = code.instruction(
        "v.from", {code.instruction("load i32 acquire", {code.offset(counter, 4)})});
    Value sixteen =
        code.instruction("v.first i32", {code.instruction("v.mul i32", {lanes, lanes})});
    code.returnValue(
        code.select(Condition::SLt, three, four, code.binary(Binary::Add, sixteen, three), four));
  };
  atEachLevel<int (*)()>(build, [](auto f) { EXPECT_EQ(f(), 19); });
}

template <class Integer>
void expectChecksLikeTheHost(Type type) {
  using Limits = std::numeric_limits<Integer>;
  static constexpr Integer kEdges[] = {
      0, 1, 2, Integer(-1), Limits::min(), Limits::max(), Limits::max() / 2 + 1};
  for (Binary operation : {Binary::Add, Binary::Sub, Binary::Mul}) {
    // The first has a variable as its second operand, and each of the others a constant.
    auto build = [&](Module& module) {
      Function& code =
          module.defineFunction("f", {{type, type, Type::I64, Type::I64}, std::nullopt});
      for (size_t i = 0; i <= std::size(kEdges); ++i) {
        Checked checked = code.checked(
            operation, Limits::is_signed ? Signedness::Signed : Signedness::Unsigned,
            code.parameter(0), i ? Value::integer(type, kEdges[i - 1]) : code.parameter(1));
        code.store(checked.result, code.offset(code.parameter(2), i * sizeof(Integer)));
        code.store(checked.overflowed, code.offset(code.parameter(3), i * sizeof(int)));
      }
      code.returnNothing();
    };
    atEachLevel<void (*)(Integer, Integer, Integer*, int*)>(build, [&](auto f) {
      for (Integer x : kEdges) {
        for (size_t i = 0; i < std::size(kEdges); ++i) {
          Integer y = kEdges[i], expected = 0, results[1 + std::size(kEdges)];
          int overflows[std::size(results)];
          int overflow = operation == Binary::Add   ? __builtin_add_overflow(x, y, &expected)
                         : operation == Binary::Sub ? __builtin_sub_overflow(x, y, &expected)
                                                    : __builtin_mul_overflow(x, y, &expected);
          f(x, y, results, overflows);
          for (size_t at : {size_t{0}, 1 + i})
            EXPECT_EQ(std::pair(results[at], overflows[at]), std::pair(expected, overflow))
                << +x << ", " << +y;
        }
      }
    });
  }
}

TEST(WholeApi, CheckedArithmetic) {
  expectChecksLikeTheHost<int8_t>(Type::I8);
  expectChecksLikeTheHost<int32_t>(Type::I32);
  expectChecksLikeTheHost<uint32_t>(Type::I32);
  expectChecksLikeTheHost<int64_t>(Type::I64);
  expectChecksLikeTheHost<uint64_t>(Type::I64);
}

TEST(WholeApi, WarningsAndRemarks) {
  Module module("test.toy");
  module.defineFunction("g", {{Type::I64}, std::nullopt}).returnNothing();
  Function& code = module.defineFunction("f", {});
  code.setLocation(7);
  code.call(module.functionAddress("g"), {}, {});
  code.setSourceFile("other.toy");
  code.setLocation(9);
  code.call(module.functionAddress("g"), {{Type::I64}, std::nullopt}, {i64(1)});
  code.tailCall(module.functionAddress("h"), {std::vector(7, Type::I64), std::nullopt},
                std::vector(7, i64(0)), Tail::IfPossible);
  std::string messages;
  std::move(module).compile(Output::Object, {.remarks = true, .messages = &messages});
  EXPECT_HAS(messages, "test.toy:7: warning: 'g' takes 1 argument, but the call passes 0");
  EXPECT_HAS(messages, "other.toy:9: warning: the 'tail' call cannot be a jump");
  EXPECT_HAS(messages, "other.toy:9: remark: inlined 'g'");
}

TEST(WholeApi, MisuseIsAnError) {
  auto expectError = [](const char* part, const Body& body) { EXPECT_HAS(textOf(body), part); };
  expectError("has a function of its own",
              [](Module&, Function& f) { f.instruction("phi i64", {}); });
  expectError("must be given", [](Module&, Function& f) { f.instruction("sext", {i32(1)}); });
  expectError("'add' takes 2 operands",
              [](Module&, Function& f) { f.instruction("add", {i32(1)}); });
  expectError("takes 0 successors", [](Module&, Function& f) {
    Block next = f.addBlock();
    f.instruction("trap", {}, {}, {next});
    f.moveTo(next);
  });
  expectError("only a terminator",
              [](Module&, Function& f) { f.instruction("neg", {i32(1)}, {}, {f.addBlock()}); });
  expectError("no operand from", [](Module&, Function& f) {
    Block next = f.addBlock();
    f.jump(next);
    f.moveTo(next);
    f.phi(Type::I32);
  });
  expectError("no room",
              [](Module& m, Function&) { m.setAddress(m.defineData("d", 8, 8), 1, m.string("")); });
  expectError("overlap", [](Module& m, Function&) {
    Value data = m.defineData("d", 16, 8);
    for (uint64_t offset : {4, 0}) m.setAddress(data, offset, data);
  });
  expectError("cannot be 'thread'", [](Module&, Function& f) { f.setAttributes("thread"); });
  expectError("another module", [](Module& m, Function&) {
    m.aggregate({Type::I8});
    m.defineFunction("g", {{Module("other").aggregate({Type::I8})}, std::nullopt});
  });
  expectError("no scope is open", [](Module&, Function& f) { f.closeScope(); });
  expectError("[reference]", [](Module& m, Function& f) {
    Value field = f.offset(f.load(Type::Ref, f.parameter(0)), 8);
    f.call(m.functionAddress("g"), {}, {});
    f.store(i64(0), field);
  });
}

/// The permissions of the page at `address`, such as "r-xp"; empty if it is not mapped.
std::string permissionsAt(const void* address) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    uintptr_t begin = std::stoul(line, nullptr, 16),
              end = std::stoul(line.substr(line.find('-') + 1), nullptr, 16);
    if (reinterpret_cast<uintptr_t>(address) - begin < end - begin)
      return line.substr(line.find(' ') + 1, 4);
  }
  return "";
}

Code addText(Jit& jit, const std::string& text) {
  return jit.add(Module::fromText("test", "mir 1\n" + text));
}

TEST(Jit, LaterModulesKeepEarlierOnesAlive) {
  Jit jit;
  int64_t events = 0;
  jit.define("events", &events);
  Code first = addText(jit, R"(
      declare data @events
      data @count = i64 5
      data @fixed const = @count
      function @note() internal {
        %old = load i64 [@events]
        %new = add %old, 1
        store %new, [@events]
        return
      }
      constructor @note
      destructor @note
      function @one() -> i64 {
        %n:i64 = call @labs(-1)
        return %n
      })");
  Code second = addText(jit, R"(
      declare data @count
      declare function @absent weak
      function @six() -> i64 {
        %one:i64 = call @one()
        %five = load i64 [@count]
        %sum = add %one, %five
        %all = add %sum, @absent
        return %all
      })");
  void* one = jit.find("one");
  EXPECT_EQ(permissionsAt(one), "r-xp");
  EXPECT_EQ(permissionsAt(jit.find("fixed")), "r--p");
  EXPECT_EQ(permissionsAt(jit.find("count")), "rw-p");
  EXPECT_EQ(jit.find("note"), nullptr);

  jit.remove(first);
  EXPECT_EQ(jit.find("one"), nullptr);
  EXPECT_EQ(reinterpret_cast<int64_t (*)()>(jit.find("six"))(), 6);
  EXPECT_EQ(events, 1);
  jit.remove(second);
  EXPECT_EQ(events, 2);
  EXPECT_NE(permissionsAt(one), "r-xp");
  EXPECT_THROW(jit.remove(second), Error);
}

TEST(Jit, TheLatestDefinitionCounts) {
  Jit jit;
  addText(jit, "data @x = i8 1");
  Code later = addText(jit, "data @x = i8 2");
  EXPECT_EQ(*static_cast<char*>(jit.find("x")), 2);
  jit.remove(later);
  EXPECT_EQ(*static_cast<char*>(jit.find("x")), 1);
}

TEST(Jit, EachThreadHasItsOwnData) {
  Jit jit;
  addText(jit, "data @step = i64 2\ndata @state thread = @step, i64 40");
  addText(jit, R"(
      declare data @state thread
      data @calls internal thread = zero 8
      function @next() -> i64 {
        %at = thread.address @state + 8
        %step.at = load i64 [%at - 8]
        %step = load i64 [%step.at]
        %old = atomic.add %step, [%at]
        %calls.at = thread.address @calls
        %calls = atomic.add i64 100, [%calls.at]
        %both = add %old, %calls
        return %both
      })");
  auto next = reinterpret_cast<int64_t (*)()>(jit.find("next"));
  EXPECT_EQ(next(), 40);
  std::thread([&] { EXPECT_EQ(next(), 40); }).join();
  EXPECT_EQ(next(), 142);
}

TEST(Jit, RefusesWhatItCannotLoad) {
  Jit jit;
  EXPECT_THROW(addText(jit, "declare data @nowhere\ndata @p = @nowhere"), Error);
  EXPECT_THROW(addText(jit, "data @t align 8192 = i8 1"), Error);
  EXPECT_EQ(jit.find("p"), nullptr);
}

}  // namespace
}  // namespace minicc::api
