// The C interface, on top of the C++ one. It adds numbers for handles, and stops exceptions.

#include <deque>
#include <exception>

#include "minicc/minicc-c.h"
#include "minicc/minicc.h"

using namespace minicc::api;

namespace {

/// Number 0 stands for the default handle, which C++ refuses wherever one is needed.
template <class Handle>
class Handles {
 public:
  uint32_t add(Handle handle) {
    all_.push_back(handle);
    return all_.size() - 1;
  }
  Handle operator()(uint32_t number) const {
    if (number >= all_.size()) throw Error("a handle does not come from this module");
    return all_[number];
  }

 private:
  std::vector<Handle> all_{Handle()};
};

}  // namespace

struct minicc_function {
  minicc_module* owner;
  Function* code;
};

struct minicc_module {
  explicit minicc_module(std::string_view name) : module(name) { options.messages = &messages; }

  Module take() {
    isSpent = true;
    return std::move(module);
  }

  Module module;
  bool isSpent = false;
  Options options;
  std::string processor;
  std::deque<minicc_function> functions;
  Handles<Value> values;
  Handles<Block> blocks;
  Handles<DebugType> debugTypes;
  std::exception_ptr failure;  ///< Keeps `error` alive.
  const char* error = nullptr;
  std::string messages;
  std::string output;
};

struct minicc_jit {
  Jit jit;
};

namespace {

template <class Item>
Item* given(Item* pointer) {
  if (!pointer) throw Error("a pointer is null");
  return pointer;
}

/// What `action` returns, or 0 if it throws.
template <class Action>
auto orZero(Action action) noexcept -> decltype(action()) {
  try {
    return action();
  } catch (...) {
    return decltype(action())();
  }
}

template <class Action>
auto inModule(minicc_module* module, Action action) noexcept -> decltype(action(*module)) {
  try {
    if (!module || module->error) return decltype(action(*module))();
    if (module->isSpent) throw Error("the module has been compiled");
    return action(*module);
  } catch (const std::exception& error) {
    module->failure = std::current_exception();
    module->error = error.what();
  } catch (...) {
    module->error = "an unknown failure";
  }
  return decltype(action(*module))();
}

auto inFunction(minicc_function* function, auto action) noexcept {
  return inModule(function ? function->owner : nullptr,
                  [&](minicc_module& module) { return action(module, *function->code); });
}

template <class Item, class Convert>
auto listOf(const Item* items, size_t count, const Convert& convert) {
  std::vector<decltype(convert(*items))> list;
  list.reserve(count);
  for (size_t i = 0; i < count; ++i) list.push_back(convert(given(items)[i]));
  return list;
}

// C's types count from MINICC_VOID.
minicc_type handleOf(Type type) { return static_cast<minicc_type>(type) + 1; }
Type typeOf(minicc_type type) {
  if (type == MINICC_VOID) throw Error("a type is needed, not MINICC_VOID");
  return static_cast<Type>(type - 1);
}

Signature translate(const minicc_signature* signature) {
  auto result = [](minicc_type type) { return type ? std::optional(typeOf(type)) : std::nullopt; };
  return {listOf(given(signature)->parameters, signature->count, typeOf), result(signature->result),
          signature->is_variadic != 0, result(signature->second_result)};
}

}  // namespace

minicc_module* minicc_module_new(const char* source_name) {
  return orZero([&] { return new minicc_module(source_name ? source_name : ""); });
}

void minicc_module_free(minicc_module* module) { delete module; }

const char* minicc_error(minicc_module* module) { return module ? module->error : "out of memory"; }

const char* minicc_messages(minicc_module* module) {
  return module ? module->messages.c_str() : "";
}

minicc_jit* minicc_jit_new() {
  return orZero([] { return new minicc_jit; });
}

void minicc_jit_free(minicc_jit* jit) { delete jit; }

int minicc_jit_define(minicc_jit* jit, const char* name, const void* address) {
  return orZero([&] {
    given(jit)->jit.define(given(name), address);
    return 1;
  });
}

int minicc_jit_remove(minicc_jit* jit, uint64_t code) {
  return orZero([&] {
    given(jit)->jit.remove(Code{code});
    return 1;
  });
}

void* minicc_jit_find(minicc_jit* jit, const char* name) {
  return orZero([&] { return given(jit)->jit.find(given(name)); });
}

void minicc_set_option(minicc_module* module, int option, unsigned value) {
  return inModule(module, [&](minicc_module& m) {
    switch (option) {
      case MINICC_LEVEL: m.options.level = value; break;
      case MINICC_DEBUG_INFO: m.options.debugInfo = value; break;
      case MINICC_THREADS: m.options.threads = value; break;
      case MINICC_REMARKS: m.options.remarks = value; break;
      default: throw Error("there is no such option");
    }
  });
}

void minicc_set_processor(minicc_module* module, const char* name) {
  inModule(module, [&](minicc_module& m) {
    m.options.processor = m.processor.assign(given(name)).c_str();
  });
}

void minicc_add_text(minicc_module* module, const char* text) {
  return inModule(module, [&](minicc_module& m) { m.module.addText(given(text)); });
}

minicc_type minicc_aggregate(minicc_module* module, const minicc_type* fields, size_t count) {
  return inModule(module, [&](minicc_module& m) {
    return handleOf(m.module.aggregate(listOf(fields, count, typeOf)));
  });
}

minicc_type minicc_type_from_text(minicc_module* module, const char* text) {
  return inModule(module, [&](minicc_module& m) { return handleOf(m.module.type(given(text))); });
}

minicc_value minicc_integer(minicc_module* module, minicc_type type, int64_t number) {
  return inModule(
      module, [&](minicc_module& m) { return m.values.add(Value::integer(typeOf(type), number)); });
}

minicc_value minicc_floating(minicc_module* module, minicc_type type, double number) {
  return inModule(module, [&](minicc_module& m) {
    return m.values.add(Value::floating(typeOf(type), number));
  });
}

minicc_value minicc_function_address(minicc_module* module, const char* name) {
  return inModule(module, [&](minicc_module& m) {
    return m.values.add(m.module.functionAddress(given(name)));
  });
}

minicc_value minicc_data_address(minicc_module* module, const char* name) {
  return inModule(
      module, [&](minicc_module& m) { return m.values.add(m.module.dataAddress(given(name))); });
}

minicc_value minicc_string(minicc_module* module, const char* text) {
  return inModule(module,
                  [&](minicc_module& m) { return m.values.add(m.module.string(given(text))); });
}

minicc_value minicc_define_data(minicc_module* module, const char* name, uint64_t size,
                                uint32_t alignment, const void* bytes) {
  return inModule(module, [&](minicc_module& m) {
    std::string_view contents(static_cast<const char*>(bytes), bytes ? size : 0);
    return m.values.add(m.module.defineData(given(name), size, alignment, contents));
  });
}

void minicc_set_address(minicc_module* module, minicc_value data, uint64_t offset,
                        minicc_value target, int64_t addend) {
  return inModule(module, [&](minicc_module& m) {
    m.module.setAddress(m.values(data), offset, m.values(target), addend);
  });
}

void minicc_set_symbol_attributes(minicc_module* module, minicc_value symbol, const char* text) {
  return inModule(module,
                  [&](minicc_module& m) { m.module.setAttributes(m.values(symbol), given(text)); });
}

minicc_function* minicc_define_function(minicc_module* module, const char* name,
                                        const minicc_signature* signature) {
  return inModule(module, [&](minicc_module& m) {
    Function& code = m.module.defineFunction(given(name), translate(signature));
    return &m.functions.emplace_back(minicc_function{&m, &code});
  });
}

const char* minicc_compile(minicc_module* module, int output, size_t* size) {
  return inModule(module, [&](minicc_module& m) {
    m.output = m.take().compile(static_cast<Output>(output), m.options);
    if (size) *size = m.output.size();
    return m.output.c_str();
  });
}

int minicc_write_program(minicc_module* module, const char* path,
                         const char* const* linker_arguments, size_t count) {
  return inModule(module, [&](minicc_module& m) {
    auto copy = [](const char* word) { return std::string(given(word)); };
    m.take().writeProgram(given(path), m.options, listOf(linker_arguments, count, copy));
    return 1;
  });
}

uint64_t minicc_jit_add(minicc_jit* jit, minicc_module* module) {
  return inModule(module, [&](minicc_module& m) {
    return static_cast<uint64_t>(given(jit)->jit.add(m.take(), m.options));
  });
}

void minicc_set_function_attributes(minicc_function* f, const char* text) {
  return inFunction(f, [&](minicc_module&, Function& code) { code.setAttributes(given(text)); });
}

minicc_value minicc_parameter(minicc_function* f, size_t index) {
  return inFunction(
      f, [&](minicc_module& m, Function& code) { return m.values.add(code.parameter(index)); });
}

minicc_value minicc_result_address(minicc_function* f) {
  return inFunction(
      f, [&](minicc_module& m, Function& code) { return m.values.add(code.resultAddress()); });
}

minicc_value minicc_local(minicc_function* f, uint64_t size, uint32_t alignment) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    return m.values.add(code.local(size, alignment));
  });
}

minicc_value minicc_variable(minicc_function* f, minicc_type type) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    return m.values.add(code.variable(typeOf(type)));
  });
}

void minicc_set_local_attributes(minicc_function* f, minicc_value local, const char* text,
                                 const minicc_value* locals, size_t count) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    code.setLocalAttributes(m.values(local), given(text), listOf(locals, count, m.values));
  });
}

minicc_block minicc_add_block(minicc_function* f) {
  return inFunction(
      f, [&](minicc_module& m, Function& code) { return m.blocks.add(code.addBlock()); });
}

minicc_block minicc_current_block(minicc_function* f) {
  return inFunction(
      f, [&](minicc_module& m, Function& code) { return m.blocks.add(code.currentBlock()); });
}

void minicc_move_to(minicc_function* f, minicc_block block) {
  return inFunction(f, [&](minicc_module& m, Function& code) { code.moveTo(m.blocks(block)); });
}

minicc_value minicc_block_address(minicc_function* f, minicc_block block) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    return m.values.add(code.blockAddress(m.blocks(block)));
  });
}

void minicc_set_block_attributes(minicc_function* f, minicc_block block, const char* text) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    code.setBlockAttributes(m.blocks(block), given(text));
  });
}

minicc_value minicc_instruction(minicc_function* f, const char* text, const minicc_value* operands,
                                size_t operand_count, const minicc_type* results,
                                size_t result_count, const minicc_block* successors,
                                size_t successor_count) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    return m.values.add(code.instruction(given(text), listOf(operands, operand_count, m.values),
                                         listOf(results, result_count, typeOf),
                                         listOf(successors, successor_count, m.blocks)));
  });
}

minicc_value minicc_result(minicc_function* f, size_t index) {
  return inFunction(
      f, [&](minicc_module& m, Function& code) { return m.values.add(code.result(index)); });
}

void minicc_annotate(minicc_function* f, const char* text, const minicc_value* locals,
                     size_t count) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    code.annotate(given(text), listOf(locals, count, m.values));
  });
}

minicc_value minicc_unary(minicc_function* f, const char* text, minicc_value x) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    return m.values.add(code.instruction(given(text), {m.values(x)}));
  });
}

minicc_value minicc_binary(minicc_function* f, const char* text, minicc_value x, minicc_value y) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    return m.values.add(code.instruction(given(text), {m.values(x), m.values(y)}));
  });
}

minicc_value minicc_convert(minicc_function* f, const char* text, minicc_type to, minicc_value x) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    return m.values.add(code.instruction(given(text), {m.values(x)}, {typeOf(to)}));
  });
}

minicc_value minicc_select(minicc_function* f, const char* condition, minicc_value x,
                           minicc_value y, minicc_value if_true, minicc_value if_false) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    Value a = m.values(if_true), b = m.values(if_false);
    return m.values.add(code.instruction(std::string("select ") + given(condition),
                                         {m.values(x), m.values(y), a, b},
                                         {a.type() == Type::Ref ? b.type() : a.type()}));
  });
}

minicc_value minicc_load(minicc_function* f, minicc_type type, minicc_value address) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    return m.values.add(code.load(typeOf(type), m.values(address)));
  });
}

void minicc_store(minicc_function* f, minicc_value x, minicc_value address) {
  return inFunction(
      f, [&](minicc_module& m, Function& code) { code.store(m.values(x), m.values(address)); });
}

minicc_value minicc_offset(minicc_function* f, minicc_value address, int64_t bytes) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    return m.values.add(code.offset(m.values(address), bytes));
  });
}

minicc_value minicc_checked(minicc_function* f, const char* operation, int is_signed,
                            minicc_value x, minicc_value y, minicc_value* overflowed) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    std::string_view name = given(operation);
    Binary binary = name == "add"   ? Binary::Add
                    : name == "sub" ? Binary::Sub
                    : name == "mul" ? Binary::Mul
                                    : Binary::SDiv;
    Checked checked = code.checked(binary, is_signed ? Signedness::Signed : Signedness::Unsigned,
                                   m.values(x), m.values(y));
    *given(overflowed) = m.values.add(checked.overflowed);
    return m.values.add(checked.result);
  });
}

minicc_value minicc_reference(minicc_function* f, minicc_value x) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    return m.values.add(code.reference(m.values(x)));
  });
}

minicc_value minicc_phi(minicc_function* f, minicc_type type) {
  return inFunction(
      f, [&](minicc_module& m, Function& code) { return m.values.add(code.phi(typeOf(type))); });
}

void minicc_add_incoming(minicc_function* f, minicc_value phi, minicc_value x, minicc_block from) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    code.addIncoming(m.values(phi), m.values(x), m.blocks(from));
  });
}

minicc_value minicc_call(minicc_function* f, minicc_value callee, const minicc_signature* signature,
                         const minicc_value* arguments, size_t count) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    return m.values.add(
        code.call(m.values(callee), translate(signature), listOf(arguments, count, m.values)));
  });
}

void minicc_jump(minicc_function* f, minicc_block target) {
  return inFunction(f, [&](minicc_module& m, Function& code) { code.jump(m.blocks(target)); });
}

void minicc_branch(minicc_function* f, const char* condition, minicc_value x, minicc_value y,
                   minicc_block if_true, minicc_block if_false) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    code.instruction(std::string("branch ") + given(condition), {m.values(x), m.values(y)}, {},
                     {m.blocks(if_true), m.blocks(if_false)});
  });
}

void minicc_switch(minicc_function* f, minicc_value x, const int64_t* numbers,
                   const minicc_block* targets, size_t count, minicc_block otherwise) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    std::vector<Case> cases;
    for (Block target : listOf(targets, count, m.blocks))
      cases.push_back({given(numbers)[cases.size()], target});
    code.switchOn(m.values(x), cases, m.blocks(otherwise));
  });
}

void minicc_return(minicc_function* f, const minicc_value* values, size_t count) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    code.returnValues(listOf(values, count, m.values));
  });
}

void minicc_tail_call(minicc_function* f, minicc_value callee, const minicc_signature* signature,
                      const minicc_value* arguments, size_t count, int is_required) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    code.tailCall(m.values(callee), translate(signature), listOf(arguments, count, m.values),
                  is_required ? Tail::Required : Tail::IfPossible);
  });
}

void minicc_unreachable(minicc_function* f) {
  return inFunction(f, [&](minicc_module&, Function& code) { code.unreachable(); });
}

void minicc_trap(minicc_function* f) {
  return inFunction(f, [&](minicc_module&, Function& code) { code.trap(); });
}

minicc_debug_type minicc_new_debug_type(minicc_module* module, int kind, const char* name,
                                        uint64_t size, minicc_debug_type base) {
  return inModule(module, [&](minicc_module& m) {
    return m.debugTypes.add(m.module.debugType(static_cast<DebugKind>(kind), name ? name : "", size,
                                               m.debugTypes(base)));
  });
}

void minicc_add_member(minicc_module* module, minicc_debug_type owner, const char* name,
                       minicc_debug_type type, int64_t number, uint32_t bit_width) {
  return inModule(module, [&](minicc_module& m) {
    m.module.addMember(m.debugTypes(owner), given(name), m.debugTypes(type), number, bit_width);
  });
}

void minicc_describe_data(minicc_module* module, minicc_value data, const char* name,
                          minicc_debug_type type) {
  return inModule(module, [&](minicc_module& m) {
    m.module.describeData(m.values(data), given(name), m.debugTypes(type));
  });
}

void minicc_set_source_file(minicc_function* f, const char* path) {
  return inFunction(f, [&](minicc_module&, Function& code) { code.setSourceFile(given(path)); });
}

void minicc_set_location(minicc_function* f, uint32_t line, uint32_t column) {
  return inFunction(f, [&](minicc_module&, Function& code) { code.setLocation(line, column); });
}

void minicc_describe_function(minicc_function* f, const char* name, minicc_debug_type result) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    code.describe(given(name), m.debugTypes(result));
  });
}

void minicc_describe_variable(minicc_function* f, minicc_value place, const char* name,
                              minicc_debug_type type, int is_parameter) {
  return inFunction(f, [&](minicc_module& m, Function& code) {
    code.describeVariable(m.values(place), given(name), m.debugTypes(type), is_parameter);
  });
}

void minicc_open_scope(minicc_function* f) {
  return inFunction(f, [&](minicc_module&, Function& code) { code.openScope(); });
}

void minicc_close_scope(minicc_function* f) {
  return inFunction(f, [&](minicc_module&, Function& code) { code.closeScope(); });
}
