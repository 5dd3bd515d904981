// Shuffles, the intrinsics, and the builtins that ask about the processor or give it hints.

#include "frontend/sema/vectors.h"

#include <algorithm>
#include <bit>

#include "frontend/ast/constant.h"
#include "frontend/ast/intrinsics.h"
#include "frontend/sema/builtins/builtins.h"
#include "frontend/sema/function_checker.h"
#include "frontend/sema/operators.h"
#include "mir/support/split.h"

namespace minicc::c {

namespace {

/// The names of libgcc's makers, families and models, each numbered from 1.
constexpr std::string_view kProcessorNames[] = {
    "intel amd",
    "atom core2 corei7 amdfam10h amdfam15h silvermont knl btver1 btver2 amdfam17h knm goldmont "
    "goldmont-plus tremont amdfam19h",
    "nehalem westmere sandybridge barcelona shanghai istanbul bdver1 bdver2 bdver3 bdver4 znver1 "
    "ivybridge haswell broadwell skylake skylake-avx512 cannonlake icelake-client icelake-server "
    "znver2 cascadelake tigerlake cooperlake sapphirerapids alderlake znver3 rocketlake"};
/// What libgcc tells of besides the features that `-m` names.
constexpr std::pair<std::string_view, int> kOtherAbilities[] = {
    {"cmpxchg16b", 46}, {"osxsave", 63},   {"x86-64", 95},
    {"x86-64-v2", 96},  {"x86-64-v3", 97}, {"x86-64-v4", 98}};

const Type* typeOfLetter(TypeTable& types, char letter, bool isWide) {
  using enum TypeKind;
  constexpr std::string_view kScalarLetters = "csnlbhuUegv";
  constexpr TypeKind kScalars[] = {Char,         Short,         Int,         LongLong,
                                   UnsignedChar, UnsignedShort, UnsignedInt, UnsignedLongLong,
                                   Float,        Double,        Void};
  auto vector = [&](TypeKind lanes) {
    return types.vectorOf(types.basic(lanes),
                          (isWide && letter >= 'a' ? 32 : 16) / types.basic(lanes)->size);
  };
  switch (letter) {
    case 'i':
    case 'I': return vector(LongLong);
    case 'f':
    case 'F': return vector(Float);
    case 'd':
    case 'D': return vector(Double);
    case 'm': return types.vectorOf(types.intType(), 2);
    case 'p': return types.voidPointer();
    case 'P': return types.pointerTo(types.qualified(types.voidType(), kConst));
    default: return types.basic(kScalars[kScalarLetters.find(letter)]);
  }
}

Expr* callIntrinsic(const BuiltinCall& call, const Intrinsic& intrinsic,
                    std::span<Expr* const> arguments) {
  Context& context = call.context;
  std::vector<Expr*> all{context.build.integer(&intrinsic - intrinsics().data(),
                                               context.types.intType(), call.location)};
  all.insert(all.end(), arguments.begin(), arguments.end());
  return context.build.builtin(Builtin::Intrinsic, call.type->base, all, call.location);
}

Features featuresAt(const BuiltinCall& call) {
  return call.context.function ? call.context.function->definition().options.features : Features();
}

Expr* rewritePrefetch(const BuiltinCall& call) {
  auto hint = [&](size_t index, int usual) {
    bool isGiven = index < call.arguments.size() && call.arguments[index]->is(ExprKind::Integer);
    return isGiven ? int(integerOf(call.arguments[index]) & 3) : usual;
  };
  bool isForWriting = hint(1, 0) == 1 && featuresAt(call).has(Feature::Prfchw);
  const Intrinsic* prefetch =
      findIntrinsic(isForWriting ? "_prefetch for writing" : concat("_prefetch ", hint(2, 3)));
  return call.afterArguments(1, callIntrinsic(call, *prefetch, call.arguments.first(1)));
}

Expr* runtimeName(const BuiltinCall& call, std::string_view name, const Type* type) {
  Global* global = call.context.unit.addGlobal(call.context.identifiers.intern(name), type, {});
  global->linkage = Linkage::External;
  return call.context.build.global(global, type, call.location);
}

Expr* readRuntimeWord(const BuiltinCall& call, RuntimeWord word) {
  TypeTable& types = call.context.types;
  Expr* words = runtimeName(call, word.symbol, types.unsizedArrayOf(types.intType()));
  return checkSubscript(call.context, words,
                        call.context.build.integer(word.index, types.intType(), call.location),
                        call.location);
}

Expr* rewriteProcessorQuestion(const BuiltinCall& call) {
  TreeBuilder& build = call.context.build;
  std::string_view name = readConstantString(call.arguments[0]).value_or("");
  if (call.function.builtin == Builtin::CpuIs) {
    for (int index = 0; std::string_view list : kProcessorNames) {
      std::vector<std::string_view> names = split(list, ' ');
      if (auto found = std::ranges::find(names, name); found != names.end())
        return build.binary(ExprKind::Equal,
                            readRuntimeWord(call, {runtimeWordOf(0).symbol, index}),
                            found - names.begin() + 1);
      ++index;
    }
    call.rejectArgument(0, "a string that names a processor");
  }
  int bit = findFeature(name) ? findFeature(name)->runtimeBit : -1;
  for (auto [other, number] : kOtherAbilities) bit = other == name ? number : bit;
  if (bit < 0) call.rejectArgument(0, "a string that names a feature");
  RuntimeWord word = runtimeWordOf(bit);
  return build.binary(ExprKind::NotEqual,
                      build.binary(ExprKind::And, readRuntimeWord(call, word), word.mask), 0);
}

Expr* rewriteShuffle(const BuiltinCall& call) {
  if (call.arguments.size() != 2) call.requireArguments(3);
  Expr* a = call.arguments.front();
  Expr* b = call.arguments[call.arguments.size() - 2];
  const Type* mask = call.arguments.back()->type;
  if (!a->type->isVector()) call.rejectArgument(0, "a vector");
  if (!areVectorsAlike(a->type, b->type))
    call.rejectArgument(1, "a vector of type ", a->type->plain);
  if (!areVectorsAlike(mask, call.context.types.masksOf(a->type)))
    call.rejectArgument(call.arguments.size() - 1,
                        "a vector of integers, with lanes like those of the first");
  return call.context.build.builtin(Builtin::Shuffle, a->type, {a, b, call.arguments.back()},
                                    call.location);
}

Expr* rewriteShuffleVector(const BuiltinCall& call) {
  if (call.arguments.size() < 3) call.requireArguments(3);
  const Type* a = call.arguments[0]->type;
  const Type* b = call.arguments[1]->type;
  if (!a->isVector()) call.rejectArgument(0, "a vector");
  if (!b->isVector() || b->base != a->base) call.rejectArgument(1, "a vector of ", a->base);
  for (size_t i = 2; i < call.arguments.size(); ++i) {
    const Expr* index = call.arguments[i];
    if (!index->is(ExprKind::Integer) || integerOf(index) < -1 ||
        integerOf(index) >= Int128{a->length + b->length})
      call.rejectArgument(i, "a constant from -1 to ", a->length + b->length - 1);
  }
  size_t count = call.arguments.size() - 2;
  if (!std::has_single_bit(count))
    call.context.reject(call.location, "the number of indices is not a power of 2");
  return call.context.build.builtin(Builtin::ShuffleVector,
                                    call.context.types.vectorOf(a->base, count), call.arguments,
                                    call.location);
}

}  // namespace

Binding* declareIntrinsic(Context& context, Identifier* name) {
  // The headers declare this type.
  bool areKnown = name->name().starts_with("__builtin_ia32") ||
                  (name->name().starts_with('_') &&
                   context.identifiers.intern("__minicc_intrinsics")->ordinary);
  const Intrinsic* intrinsic = areKnown ? findIntrinsic(name->name()) : nullptr;
  if (!intrinsic) return nullptr;
  const Type* result = typeOfLetter(context.types, intrinsic->prototype[0], intrinsic->isWide);
  std::vector<const Type*> parameters;
  for (char letter : std::string_view(intrinsic->prototype).substr(1)) {
    if (letter == '*') {
      parameters.assign(result->size / parameters[0]->size, &*parameters[0]);
    } else {
      parameters.push_back(typeOfLetter(context.types, letter, intrinsic->isWide));
    }
  }
  Global* function =
      context.unit.addGlobal(name, context.types.function(result, parameters, false), {});
  function->builtin = Builtin::Intrinsic;
  function->builtinIsKnown = true;
  return context.scopes.bindAtFileScope(name, function);
}

Expr* rewriteAsInstruction(const BuiltinCall& call, std::string_view name) {
  if (!featuresAt(call).has(Feature::Sse41) || !call.type->base->isFloating()) return nullptr;
  const Intrinsic* intrinsic = findIntrinsic(concat("_library ", name));
  return intrinsic && featuresAt(call).hasAll(intrinsic->needs)
             ? callIntrinsic(call, *intrinsic, call.arguments)
             : nullptr;
}

Expr* rewriteVectorBuiltin(const BuiltinCall& call) {
  TreeBuilder& build = call.context.build;
  switch (call.function.builtin) {
    case Builtin::Intrinsic:
      return callIntrinsic(call, *findIntrinsic(call.function.name->name()), call.arguments);
    case Builtin::Prefetch: return rewritePrefetch(call);
    case Builtin::CpuInit:
      return build.call(build.addressOf(runtimeName(call, kRuntimeCpuInit, call.type)), {},
                        call.location);
    case Builtin::Shuffle: return rewriteShuffle(call);
    case Builtin::ShuffleVector: return rewriteShuffleVector(call);
    default: return rewriteProcessorQuestion(call);
  }
}

}  // namespace minicc::c
