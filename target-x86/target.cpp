// The x86-64 target as data: its registers and its opcode table.

#include "target-x86/target.h"

#include <algorithm>
#include <array>

#include "mir/ir/generic_opcodes.h"
#include "target-x86/abi/convention.h"
#include "target-x86/instructions.h"
#include "target-x86/opcodes.h"
#include "target-x86/registers.h"
#include "target-x86/select/vector_lowering.h"

namespace minicc::x86 {

namespace {

constexpr std::string_view kRegisterNames[] = {
    "rax",  "rcx",  "rdx",  "rbx",  "rsp",   "rbp",   "rsi",   "rdi",   "r8",    "r9",   "r10",
    "r11",  "r12",  "r13",  "r14",  "r15",   "xmm0",  "xmm1",  "xmm2",  "xmm3",  "xmm4", "xmm5",
    "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"};

// Registers that need no saving come first, and among them those with the shortest encodings.
constexpr Register kAllocationOrder[] = {
    kRax,   kRdx,   kRcx,   kRsi,    kRdi,    kR8,     kR9,     kR10,    kR11,   kRbx,   kRbp,
    kR14,   kR15,   kR12,   kR13,    xmm(0),  xmm(1),  xmm(2),  xmm(3),  xmm(4), xmm(5), xmm(6),
    xmm(7), xmm(8), xmm(9), xmm(10), xmm(11), xmm(12), xmm(13), xmm(14), xmm(15)};

constexpr OperandRule kR{Accept::Value};
constexpr OperandRule kI{Accept::Immediate32};
constexpr OperandRule kM{Accept::Address};
constexpr OperandRule kRI{{Accept::Value, Accept::Immediate32}};
constexpr OperandRule kRM{{Accept::Value, Accept::Address, Accept::SpilledValue}};
constexpr OperandRule kRMI{kRM.accepts | Accept::Immediate32};
constexpr OperandRule kTied = kR.with(OperandFlag::Tied);
// Writing 32 bits clears the upper 32, so an I32 operation may define an I64.
constexpr OperandRule kResult = kR.of(kIntegers);
constexpr OperandRule kTiedResult = kTied.of(kIntegers);
constexpr OperandRule kCount = kRI.of(kIntegers).fixedTo(kRcx);
constexpr OperandRule kInRax = kR.fixedTo(kRax);
constexpr OperandRule kInRdx = kR.fixedTo(kRdx);
// The dividend is extended into rdx before the divisor is read.
constexpr OperandRule kRemainder = kInRdx.with(OperandFlag::EarlyClobber);
// It is written before the high words are read.
constexpr OperandRule kLowWord = kTied.with(OperandFlag::EarlyClobber);
constexpr OperandRule kPointer = kR.of(Type::I64);
constexpr OperandRule kSymbol{Accept::Symbol, Type::I64};
constexpr OperandRule kCallee{{Accept::Value, Accept::Symbol}, Type::I64};
constexpr OperandRule kChoice = kRM.of(kScalars);
constexpr OperandRule kTiedChoice = kTied.of(kScalars);

constexpr OperandRule kNumber = kI.of(Type::I32);
constexpr OperandRule kTiedSse = kTied.of(kFloats | kVectors);
constexpr TypeSet kUntyped = Type::None;
constexpr TypeSet kX87Types{Type::I64, Type::F32, Type::F64, Type::F80};
constexpr Traits kLoads = Trait::Loads;
constexpr Traits kCommutes{Trait::Loads, Trait::Commutative};
constexpr Traits kClears = Trait::ClearsUpperHalf;
constexpr Traits kDivides{Trait::Loads, Trait::MayTrap};
constexpr Traits kUpdates{Trait::Loads, Trait::Stores};
constexpr Traits kRaises{Trait::Loads, Trait::RaisesFloatException};
constexpr Traits kCompares = kRaises | Traits{Trait::Conditional};
constexpr Traits kBranches = kCompares | Traits{Trait::Terminator, Trait::Branch};
constexpr Traits kOpaque = Trait::Opaque;
constexpr Traits kLeaves{Trait::Terminator, Trait::Variadic};

using G = Opcode;

constexpr OpcodeInfo row(Op op, std::string_view name, TypeSet types, OperandRules defs,
                         OperandRules uses, Traits traits = {}, Opcode meaning = G::FirstTarget,
                         RegisterSet clobbers = {}) {
  return {opcode(op), name, Family::Special, types, defs, uses, traits, {}, {}, meaning, clobbers};
}

// clang-format off
constexpr OpcodeInfo kRows[] = {
  row(Load,       "x86.load",      kRegisterTypes, {kR.of(kRegisterTypes)}, {kM}, kLoads, G::Load),
  row(Store,      "x86.store",     kRegisterTypes, {},        {kRI, kM}, Trait::Stores, G::Store),
  row(ZeroExtend, "x86.movzx",     kIntegers,      {kResult}, {kRM},     kLoads, G::ZExt),
  row(SignExtend, "x86.movsx",     kIntegers,      {kResult}, {kRM},     kLoads, G::SExt),
  row(Lea,        "x86.lea",       Type::I64,      {kR},      {kM},      {}, G::PointerAdd),
  row(AddScaled,  "x86.addscaled", kIntegers,      {kResult}, {kR, kR, kI.with(OperandFlag::Index), kI}, kClears),

  row(Add,          "x86.add",   kIntegers,     {kResult},     {kR, kRMI},      kCommutes | kClears, G::Add),
  row(Sub,          "x86.sub",   kIntegers,     {kTiedResult}, {kTied, kRMI},   kLoads | kClears,    G::Sub),
  row(And,          "x86.and",   kIntegers,     {kTiedResult}, {kTied, kRMI},   kCommutes | kClears, G::And),
  row(Or,           "x86.or",    kIntegers,     {kTiedResult}, {kTied, kRMI},   kCommutes | kClears, G::Or),
  row(Xor,          "x86.xor",   kIntegers,     {kTiedResult}, {kTied, kRMI},   kCommutes | kClears, G::Xor),
  row(Mul,          "x86.imul",  kIntegers,     {kTiedResult}, {kTied, kRM},    kCommutes | kClears, G::Mul),
  row(MulImmediate, "x86.imuli", kIntegers,     {kResult},     {kRM, kI},       kLoads | kClears,    G::Mul),
  row(Neg,          "x86.neg",   kIntegers,     {kTiedResult}, {kTied},         kClears,             G::Neg),
  row(Not,          "x86.not",   kIntegers,     {kTiedResult}, {kTied},         kClears,             G::Not),
  row(Shl,          "x86.shl",   kIntegers,     {kTiedResult}, {kTied, kCount}, kClears,             G::Shl),
  row(LShr,         "x86.shr",   kIntegers,     {kTiedResult}, {kTied, kCount}, kClears,             G::LShr),
  row(AShr,         "x86.sar",   kIntegers,     {kTiedResult}, {kTied, kCount}, kClears,             G::AShr),
  row(RotateLeft,   "x86.rol",   kIntegers,     {kTiedResult}, {kTied, kCount}, kClears,             G::RotateLeft),
  row(ByteSwap,     "x86.bswap", kWideIntegers, {kTiedResult}, {kTied},         kClears,             G::ByteSwap),
  row(LowestBit,    "x86.bsf",   kWideIntegers, {kR},          {kRM},           kLoads,              G::TrailingZeros),
  row(HighestBit,   "x86.bsr",   kWideIntegers, {kR},          {kRM},           kLoads),
  row(SDiv,     "x86.idiv",     kWideIntegers, {kInRax, kRemainder}, {kInRax, kRM}, kDivides),
  row(UDiv,     "x86.div",      kWideIntegers, {kInRax, kRemainder}, {kInRax, kRM}, kDivides),
  row(SMulWide, "x86.imulwide", kWideIntegers, {kInRax, kInRdx},     {kInRax, kRM}, kLoads),
  row(UMulWide, "x86.mulwide",  kWideIntegers, {kInRax, kInRdx},     {kInRax, kRM}, kLoads),

  row(AddWide, "x86.addwide", kWideIntegers, {kLowWord, kTied}, {kTied, kRMI, kTied, kRI}, kLoads),
  row(SubWide, "x86.subwide", kWideIntegers, {kLowWord, kTied}, {kTied, kRMI, kTied, kRI}, kLoads),

  row(AddTo,   "x86.addto",   kIntegers, {}, {kRI, kM}, kUpdates),
  row(SubFrom, "x86.subfrom", kIntegers, {}, {kRI, kM}, kUpdates),
  row(AndTo,   "x86.andto",   kIntegers, {}, {kRI, kM}, kUpdates),
  row(OrTo,    "x86.orto",    kIntegers, {}, {kRI, kM}, kUpdates),
  row(XorTo,   "x86.xorto",   kIntegers, {}, {kRI, kM}, kUpdates),

  row(Set,        "x86.set",        kScalars,      {kResult},     {kRM, kRMI},                       kCompares, G::Compare),
  row(TestSet,    "x86.testset",    kIntegers,     {kResult},     {kRM, kRI},                        kCompares),
  row(Select,     "x86.cmov",       kScalars,      {kTiedChoice}, {kRM, kRMI, kChoice, kTiedChoice}, kCompares, G::Select),
  row(TestSelect, "x86.testcmov",   kIntegers,     {kTiedChoice}, {kRM, kRI, kChoice, kTiedChoice},  kCompares),
  row(Branch,     "x86.branch",     kScalars,      {},            {kRM, kRMI},                       kBranches, G::Branch),
  row(TestBranch, "x86.testbranch", kIntegers,     {},            {kRM, kRI},                        kBranches),
  row(BitBranch,  "x86.bitbranch",  kWideIntegers, {},            {kR, kRI.of(kIntegers)},           kBranches),

  row(FAdd,        "x86.fadd",     kFloats,       {kTied},                {kTied, kRM}, kRaises | kCommutes, G::FAdd),
  row(FSub,        "x86.fsub",     kFloats,       {kTied},                {kTied, kRM}, kRaises,            G::FSub),
  row(FMul,        "x86.fmul",     kFloats,       {kTied},                {kTied, kRM}, kRaises | kCommutes, G::FMul),
  row(FDiv,        "x86.fdiv",     kFloats,       {kTied},                {kTied, kRM}, kRaises,            G::FDiv),
  row(FMin,        "x86.fmin",     kFloats,       {kTied},                {kTied, kRM}, kRaises),
  row(FMax,        "x86.fmax",     kFloats,       {kTied},                {kTied, kRM}, kRaises),
  row(FAnd,        "x86.fand",     kFloats,       {kTied},                {kTied, kR},  Trait::Commutative),
  row(FXor,        "x86.fxor",     kFloats,       {kTied},                {kTied, kR},  Trait::Commutative),
  row(FSqrt,       "x86.fsqrt",    kFloats,       {kR},                   {kRM},        kRaises,            G::FSqrt),
  row(IntToFloat,  "x86.stof",     kWideIntegers, {kR.of(kFloats)},       {kRM},        kRaises,            G::SignedToFloat),
  row(FloatToInt,  "x86.ftos",     kFloats,       {kR.of(kWideIntegers)}, {kRM},        kRaises,            G::FloatToSigned),
  row(FloatResize, "x86.fresize",  kFloats,       {kR.of(kFloats)},       {kRM},        kRaises,            G::FloatResize),
  row(MoveBits,    "x86.movebits", kWideIntegers | kFloats, {kR.of(kWideIntegers | kFloats)}, {kR}, {},     G::Bitcast),
  row(ZeroVector,  "x86.zero",     Type::V128,    {kR},                   {}),
  row(VectorConstant, "x86.constant", Type::I64,  {kR.of(kVectors)},      {generic_rows::kSize}, Trait::Variadic, G::VectorBuild),
  row(Resize,      "x86.resize",   kUntyped,      {kTiedSse},             {kTiedSse},   {Trait::Intrinsic, Trait::Speculatable}),

  row(Table, "x86.table", kIntegers, {kPointer}, {generic_rows::kSize}, Trait::Variadic, G::Table),

  row(Exchange,        "x86.xchg",    kIntegers, {kTied},  {kTied, kM},      kOpaque),
  row(ExchangeAdd,     "x86.xadd",    kIntegers, {kTied},  {kTied, kM},      kOpaque),
  row(CompareExchange, "x86.cmpxchg", kIntegers, {kInRax}, {kInRax, kR, kM}, kOpaque),
  row(Fence,           "x86.mfence",  kUntyped,  {},       {},               kOpaque),

  row(X87Push,     "x87.push",     kX87Types, {},        {kM}, kOpaque),
  row(X87Pop,      "x87.pop",      kX87Types, {},        {kM}, kOpaque),
  row(X87Swap,     "x87.swap",     kUntyped,  {},        {},   kOpaque),
  row(X87Add,      "x87.add",      kUntyped,  {},        {},   kOpaque),
  row(X87Sub,      "x87.sub",      kUntyped,  {},        {},   kOpaque),
  row(X87Mul,      "x87.mul",      kUntyped,  {},        {},   kOpaque),
  row(X87Div,      "x87.div",      kUntyped,  {},        {},   kOpaque),
  row(X87Neg,      "x87.neg",      kUntyped,  {},        {},   kOpaque),
  row(X87Abs,      "x87.abs",      kUntyped,  {},        {},   kOpaque),
  row(X87Set,      "x87.set",      kUntyped,  {kResult}, {},   kOpaque | Trait::Conditional),
  row(X87SaveMode, "x87.savemode", Type::I16, {},        {kM}, kOpaque),
  row(X87LoadMode, "x87.loadmode", Type::I16, {},        {kM}, kOpaque),

  row(Alloca,            "x86.alloca",       Type::I64, {kTied},  {kTied},   kOpaque, G::Alloca),
  row(StackSave,         "x86.stacksave",    Type::I64, {kR},     {},        kOpaque, G::StackSave),
  row(StackRestore,      "x86.stackrestore", Type::I64, {},       {kR},      kOpaque, G::StackRestore),
  row(FrameAddress,      "x86.frameaddress", Type::I64, {kR},     {},        {},      G::FrameAddress),
  row(ThreadAddress,     "x86.tls",          Type::I64, {kR},     {kSymbol}, {},      G::ThreadAddress),
  row(ThreadAddressCall, "x86.tlscall",      Type::I64, {kInRax}, {kSymbol}, Trait::Call, G::ThreadAddress, kCallerSaved),
  row(Prologue,          "x86.prologue",     kUntyped,  {},       {},        kOpaque),
  row(Epilogue,          "x86.epilogue",     kUntyped,  {},       {},        kOpaque),
  row(SetCanary,         "x86.setcanary",    Type::I64, {},       {kM},      kOpaque, G::FirstTarget, kCanaryRegister),
  row(CheckCanary,       "x86.checkcanary",  Type::I64, {},       {kM},      kOpaque, G::FirstTarget, kCanaryRegister),

  row(Call,         "x86.call",         kUntyped,  {}, {kCallee}, {Trait::Call, Trait::Opaque, Trait::Variadic}, G::Call, kCallerSaved),
  row(TailCall,     "x86.tailcall",     kUntyped,  {}, {kCallee.fixedTo(kR11)}, kLeaves | kOpaque, G::Return),
  row(Return,       "x86.return",       kUntyped,  {}, {},                      kLeaves, G::Return),
  row(JumpTable,    "x86.jumptable",    Type::I64, {kPointer.with(OperandFlag::EarlyClobber)}, {kR}, kLeaves, G::JumpTable),
  row(IndirectJump, "x86.indirectjump", Type::I64, {}, {kRM}, {Trait::Terminator, Trait::Loads}, G::IndirectJump),
};
// clang-format on

constexpr auto kRowNames = [] {
  constexpr std::string_view kPrefix = "x86.";
  std::array<std::array<char, 24>, kRowCount> names{};
  for (size_t i = 0; i < kRowCount; ++i) {
    char* next = names[i].data();
    for (char letter : kPrefix) *next++ = letter;
    for (char letter : instruction_rows::kRows[i].name) *next++ = letter;
  }
  return names;
}();

constexpr TypeSet typesOf(FormOperand operand) {
  switch (operand.kind) {
    case 'v':
    case 'r': return {};
    case 'y': return Type::V256;
    case 's': return {Type::F32, Type::V128};
    case 'd': return {Type::F64, Type::V128};
    case '1': return Type::I8;
    case '2': return Type::I16;
    case 'e': return Type::I32;
    case 'l': return Type::I64;
    case 'n': return kIntegers;
    default: return Type::V128;
  }
}

constexpr OperandRule ruleOf(FormOperand operand, bool isVex) {
  OperandRule rule = (operand.role == 'M' ? kRM : kR).of(typesOf(operand));
  switch (operand.role) {
    case 'A': return kM;
    case 'I':
    case 'K': return kNumber;
    case 'L': return isVex ? rule : rule.fixedTo(xmm(0));
    case '0': return rule.fixedTo(xmm(0));
    case 'a': return rule.fixedTo(kRax);
    case 'c': return rule.fixedTo(kRcx);
    case 'd': return rule.fixedTo(kRdx);
    default: return rule;
  }
}

/// An instruction's type is that of its widest vector, or else of its integers.
constexpr OpcodeInfo infoOfRow(size_t number, bool hasAvx) {
  const InstructionRow& source = instruction_rows::kRows[number];
  bool isVex = source.usesVex(hasAvx);
  OpcodeInfo info{opcodeOfRow(number),
                  kRowNames[number].data(),
                  Family::Special,
                  Type::I32,
                  {},
                  {},
                  source.traits | Trait::Intrinsic};
  if (!info.is({Trait::Opaque, Trait::Hint}) && source.form.find('A') == std::string_view::npos)
    info.traits.set(Trait::Speculatable);
  for (unsigned i = 0; i < source.operandCount(); ++i) {
    FormOperand operand = source.operand(i);
    if (operand.role == 'X') continue;
    if (operand.kind == 'v' || operand.kind == 'r') {
      info.types = operand.kind == 'v' ? kVectors : kWideIntegers;
    } else if (operand.isVector() && (info.types == Type::I32 || operand.kind == 'y')) {
      info.types = operand.kind == 'y' ? Type::V256 : Type::V128;
    }
    if (operand.hasRole("MA") && !info.is({Trait::Hint, Trait::Opaque}))
      info.traits.set(i == 0 ? Trait::Stores : Trait::Loads);
    if (operand.role == 'M' && operand.isOf("vx") && !isVex) info.traits.set(Trait::AlignedMemory);

    OperandRules& rules = i == 0 && source.hasResult() ? info.defs : info.uses;
    OperandRule& rule = rules.rules[rules.count++] = ruleOf(operand, isVex);
    if (source.isTied(i, isVex)) {
      for (OperandRule* tied : {&rule, &info.defs.rules[0]}) tied->flags.set(OperandFlag::Tied);
    }
  }
  if (source.hasResult() && source.operand(0).kind == 'r') {
    info.defs.rules[0].types = kWideIntegers;
    info.traits.set(kClears);
  }
  info.lanes =
      generic_rows::kRows[size_t(isGeneric(source.meaning) ? source.meaning : G::Copy)].lanes;
  info.clobbers = source.clobbers;
  info.needs = source.needs;
  info.needsForV256 = source.needs | source.needsForV256;
  return info;
}

consteval auto targetRows(bool hasAvx) {
  std::array<OpcodeInfo, std::size(kRows) + kRowCount> table{};
  std::ranges::copy(kRows, table.begin());
  for (size_t i = 0; i < kRowCount; ++i) table[std::size(kRows) + i] = infoOfRow(i, hasAvx);
  for (OpcodeInfo& info : std::span(table).first(hasAvx ? std::size(kRows) : 0)) {
    if (info.types == kFloats) info.defs.rules[0].flags = info.uses.rules[0].flags = {};
  }
  return table;
}

constexpr auto kOpcodes = withGenericOpcodes(targetRows(false));
constexpr auto kThreeAddressOpcodes = withGenericOpcodes(targetRows(true));

constexpr OldSpelling kOldSpellings[] = {
    {"x86.vadd", "paddb paddw paddd paddq addps addpd"},
    {"x86.vsub", "psubb psubw psubd psubq subps subpd"},
    {"x86.vmul", "- pmullw pmuludq - mulps mulpd"},
    {"x86.vdiv", "- - - - divps divpd"},
    {"x86.vand", "pand pand pand pand pand pand"},
    {"x86.vor", "por por por por por por"},
    {"x86.vxor", "pxor pxor pxor pxor pxor pxor"},
    {"x86.vshl", "- psllw.i pslld.i psllq.i - -"},
    {"x86.vshr", "- psrlw.i psrld.i psrlq.i - -"},
    {"x86.vsar", "- psraw.i psrad.i - - -"},
    {"x86.vcmp eq", "pcmpeqb pcmpeqw pcmpeqd - - -"},
    {"x86.vcmp sgt", "pcmpgtb pcmpgtw pcmpgtd - - -"},
    {"x86.vcmp feq", "- - - - cmpeqps cmpeqpd"},
    {"x86.vcmp flt", "- - - - cmpltps cmpltpd"},
    {"x86.vcmp fle", "- - - - cmpleps cmplepd"},
    {"x86.vinterleave", "punpcklbw punpcklwd punpckldq punpcklqdq - -"},
    {"x86.vpack", "- packsswb packssdw - - -"},
    {"x86.vconvert", "- - cvtdq2ps - cvttps2dq -"},
    {"x86.vshuffle", "- - pshufd - - -"},
    {"x86.vfrom", "- - movd movq - -"},
    {"x86.vfirst", "- - movd.out movq.out - -"},
};

constexpr Target kTarget{
    .name = "x86-64",
    .opcodes = kOpcodes,
    .registerNames = kRegisterNames,
    .classes = {kGeneralRegisters, kSseRegisters},
    .allocationOrder = kAllocationOrder,
    .calleeSaved = kCalleeSaved,
    .stackPointer = kRsp,
    .framePointer = kRbp,
    .stackAlignment = 16,
    .returnAddressSize = 8,
    .argumentRegisters = {kIntegerArguments, kFloatArguments},
    .resultRegisters = {kIntegerResults, kFloatResults},
    .variadicRegister = kRax,
    .select = [](Function& function) { selectInstructions(function, nullptr); },
    .findTailCallObstacle = findTailCallObstacle,
    .vectorCost = vectorCost,
    .threeAddressOpcodes = kThreeAddressOpcodes,
    .oldSpellings = kOldSpellings,
};

}  // namespace

const Target& target() { return kTarget; }

}  // namespace minicc::x86
