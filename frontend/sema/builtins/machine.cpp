// The builtins that are a few x86 instructions. They become inline assembly.
#include "frontend/sema/builtins/builtins.h"
#include "frontend/sema/function_checker.h"

namespace minicc::c {
namespace {

// __builtin_setjmp keeps three words: the frame pointer, where to go on, and the stack pointer.
constexpr std::string_view kSetJump =
    "movq %%rbp, (%1)\n\tleaq 1f(%%rip), %q0\n\tmovq %q0, 8(%1)\n\tmovq %%rsp, 16(%1)\n\t"
    "xorl %0, %0\n\tjmp 2f\n1:\tmovl $1, %0\n2:";
constexpr std::string_view kLongJump = "movq (%0), %%rbp\n\tmovq 16(%0), %%rsp\n\tjmp *8(%0)";
// Under -fcf-protection a fourth word holds the shadow stack's pointer, and the jump pops that
// stack down to it. Where there is no shadow stack, rdssp leaves its register 0.
constexpr std::string_view kProtectedSetJump =
    "movq %%rbp, (%1)\n\tleaq 1f(%%rip), %q0\n\tmovq %q0, 8(%1)\n\tmovq %%rsp, 16(%1)\n\t"
    "xorl %0, %0\n\trdsspq %q0\n\tmovq %q0, 24(%1)\n\t"
    "xorl %0, %0\n\tjmp 2f\n1:\tendbr64\n\tmovl $1, %0\n2:";
constexpr std::string_view kProtectedLongJump =
    "movl $1, %%ecx\n1:\txorl %%eax, %%eax\n\trdsspq %%rax\n\ttestq %%rax, %%rax\n\tjz 2f\n\t"
    "cmpq 24(%0), %%rax\n\tjae 2f\n\tincsspq %%rcx\n\tjmp 1b\n"
    "2:\tmovq (%0), %%rbp\n\tmovq 16(%0), %%rsp\n\tjmp *8(%0)";
/// Every other register holds anything after the jump. The operands take rax and rdi.
constexpr std::string_view kLostInJump[] = {
    "rbx",  "rcx",  "rdx",   "rsi",   "r8",    "r9",    "r10",   "r11",  "r12",  "r13",
    "r14",  "r15",  "xmm0",  "xmm1",  "xmm2",  "xmm3",  "xmm4",  "xmm5", "xmm6", "xmm7",
    "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"};

/// The frame pointer is the one other register that a function must preserve.
constexpr std::string_view kPreserved[] = {"rbx", "r12", "r13", "r14", "r15"};

Expr* assembly(const BuiltinCall& call, std::string_view text,
               std::initializer_list<AsmOperand> operands, uint32_t outputCount,
               std::span<const std::string_view> clobbers = {}) {
  TreeBuilder& build = call.context.build;
  Location location = call.location;
  auto* statement =
      build.statement<AsmStmt>(StmtKind::Asm, location, text,
                               build.arena().copy<AsmOperand>({operands.begin(), operands.size()}),
                               clobbers, std::span<const JumpStmt* const>(), outputCount, false);
  return build.statements(
      build.statement<BlockStmt>(StmtKind::Block, location, statement, nullptr, nullptr, location),
      nullptr, location);
}

}  // namespace

Expr* rewriteMachineBuiltin(const BuiltinCall& call) {
  TreeBuilder& build = call.context.build;
  Location location = call.location;
  FunctionDefinition& definition = call.enclosingFunction().definition();
  auto temporary = [&](const Type* type) {
    return build.local(build.newLocal(nullptr, type, location), location);
  };
  bool isProtected = call.context.language.controlFlowProtection != 0;
  switch (call.function.builtin) {
    case Builtin::Pause: return assembly(call, "pause", {}, 0);
    case Builtin::UnwindInit:
      definition.options.framePointer = true;
      definition.function->attributes.flags |= Attributes::kNoInline;
      return assembly(call, "", {}, 0, kPreserved);
    case Builtin::ReadTimeStamp: {
      Expr* low = temporary(call.type->base);
      Expr* high = temporary(call.type->base);
      return build.sequence(
          assembly(call, "rdtsc", {{nullptr, "=a", low}, {nullptr, "=d", high}}, 2),
          build.binary(ExprKind::Or, low, build.binary(ExprKind::ShiftLeft, high, 32), location));
    }
    case Builtin::SetJump: {
      definition.callsReturnsTwice = true;
      Expr* result = temporary(call.type->base);
      Expr* buffer = temporary(call.context.types.voidPointer());
      Expr* save = assembly(call, isProtected ? kProtectedSetJump : kSetJump,
                            {{nullptr, "=&a", result}, {nullptr, "+D", buffer}}, 2, kLostInJump);
      save = build.sequence(build.assign(buffer, call.arguments[0], location), save);
      return build.sequence(save, result);
    }
    default: {
      const Expr* value = call.arguments[1];
      if (!value->is(ExprKind::Integer) || integerOf(value) != 1) call.rejectArgument(1, "1");
      return build.sequence(assembly(call, isProtected ? kProtectedLongJump : kLongJump,
                                     {{nullptr, "D", call.arguments[0]}}, 0),
                            build.builtin(Builtin::Unreachable, call.type->base, {}, location));
    }
  }
}

}  // namespace minicc::c
