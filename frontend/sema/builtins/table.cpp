// The names and prototypes of the built-in functions.
//
// A row gives names, separated by spaces, that share a meaning and a prototype. A prototype is a
// letter for the result and one for each parameter:
//
//     v void    b _Bool    i int    u unsigned    l long    z size_t    L long long    h uint16_t
//     p void *    P const void *    s char *    S const char *    I int *    a va_list    . ...
//     d double    e long double    q unsigned __int128    U unsigned long long
//
// A row that uses one of these letters stands for a family, whose members differ in a suffix:
//
//     r, c, R   a real, a complex number, a pointer to a real        sin, sinf, sinl
//     n, m      an unsigned and a signed integer                     clz, clzl, clzll
//     N, M      pointers to them
#include <algorithm>
#include <vector>

#include "frontend/frontend.h"
#include "frontend/sema/builtins/builtins.h"
#include "frontend/sema/tags.h"

namespace minicc::c {
namespace {

using B = Builtin;

struct Row {
  std::string_view names;
  Builtin builtin;
  std::string_view prototype;
  uint32_t attributes = 0;
};

constexpr uint32_t kNoReturn = Attributes::kNoReturn;
constexpr uint32_t kPure = Attributes::kPure;
constexpr uint32_t kNoMemory = Attributes::kConstFunction;

// clang-format off
/// Known only after `__builtin_`.
constexpr Row kIntrinsics[] = {
  {"choose_expr", B::ChooseExpr, "v."},            {"offsetof", B::Offsetof, "v."},
  {"types_compatible_p", B::TypesCompatible, "v."}, {"va_arg", B::VaArg, "v."},
  {"constant_p", B::ConstantP, "i."},              {"classify_type", B::ClassifyType, "i."},
  {"object_size", B::ObjectSize, "zPi"},           {"dynamic_object_size", B::DynamicObjectSize, "zPi"},
  {"assume_aligned", B::FirstArgument, "pPz."},
  {"assoc_barrier", B::FirstArgument, "v."},       {"has_attribute", B::HasAttribute, "v."},
  {"unwind_init", B::UnwindInit, "v"},
  {"extract_return_addr frob_return_addr", B::FirstArgument, "pp"},
  {"prefetch", B::Prefetch, "vP."},                {"__clear_cache", B::Nothing, "vpp"},
  {"shuffle", B::Shuffle, "v."},    {"shufflevector", B::ShuffleVector, "v."},    {"convertvector", B::ConvertVector, "v."},
  {"cpu_init", B::CpuInit, "v"},    {"cpu_is", B::CpuIs, "iS"},    {"cpu_supports", B::CpuSupports, "iS"},
  {"LINE", B::Line, "i"},    {"FILE", B::File, "S"},    {"FUNCTION", B::Function, "S"},
  {"expect", B::Expect, "lll"},                    {"expect_with_probability", B::Expect, "llld"},
  {"unreachable", B::Unreachable, "v"},            {"trap", B::Trap, "v"},
  {"frame_address", B::FrameAddress, "pu"},        {"return_address", B::ReturnAddress, "pu"},
  {"va_start", B::VaStart, "va."},    {"va_end", B::Nothing, "va"},    {"va_copy", B::VaCopy, "vaa"},
  {"va_arg_pack", B::VaArgPack, "i"},              {"va_arg_pack_len", B::VaArgPackLength, "i"},
  {"ia32_pause", B::Pause, "v"},                   {"ia32_rdtsc", B::ReadTimeStamp, "U"},
    {"setjmp", B::SetJump, "ip"},                    {"longjmp", B::LongJump, "vpi"},
    {"alloca_with_align", B::Alloca, "pzz"},
    {"clz", B::Clz, "in"},    {"ctz", B::Ctz, "in"},    {"popcount", B::Popcount, "in"},
  {"parity", B::Parity, "in"},    {"clrsb", B::Clrsb, "im"},
  {"bswap16", B::ByteSwap, "hh"},    {"bswap32", B::ByteSwap, "uu"},    {"bswap64", B::ByteSwap, "zz"},
  {"bswap128", B::ByteSwap, "qq"},
    {"clzimax", B::Clz, "iz"},    {"ctzimax", B::Ctz, "iz"},    {"popcountimax", B::Popcount, "iz"},
    {"add_overflow add_overflow_p", B::AddOverflow, "b."},
  {"sub_overflow sub_overflow_p", B::SubtractOverflow, "b."},
  {"mul_overflow mul_overflow_p", B::MultiplyOverflow, "b."},
  {"sadd_overflow", B::AddOverflow, "bmmM"},       {"uadd_overflow", B::AddOverflow, "bnnN"},
  {"ssub_overflow", B::SubtractOverflow, "bmmM"},  {"usub_overflow", B::SubtractOverflow, "bnnN"},
  {"smul_overflow", B::MultiplyOverflow, "bmmM"},  {"umul_overflow", B::MultiplyOverflow, "bnnN"},
  {"complex", B::MakeComplex, "v."},               {"powi", B::Library, "rri", kNoMemory},
  {"inf huge_val", B::Infinity, "r"},              {"nans", B::SignalingNan, "rS"},
  {"signbit signbitf signbitl", B::Signbit, "i."}, {"fpclassify", B::FpClassify, "i."},
  {"isnan isnanf isnanl", B::IsNan, "i."},         {"isinf isinff isinfl", B::IsInf, "i."},
  {"isinf_sign", B::IsInfSign, "i."},              {"isnormal", B::IsNormal, "i."},
  {"isfinite finite finitef finitel", B::IsFinite, "i."},
  {"isgreater", B::IsGreater, "i."},               {"isgreaterequal", B::IsGreaterEqual, "i."},
  {"isless", B::IsLess, "i."},                     {"islessequal", B::IsLessEqual, "i."},
  {"islessgreater", B::IsLessGreater, "i."},       {"isunordered", B::IsUnordered, "i."},
};

/// Known by their whole names. See also findAtomicUpdate.
constexpr Row kAtomics[] = {
  {"__atomic_load_n", B::AtomicLoad, "v."},         {"__atomic_load", B::AtomicLoadInto, "v."},
  {"__atomic_store_n", B::AtomicStore, "v."},       {"__atomic_store", B::AtomicStoreFrom, "v."},
  {"__atomic_exchange_n", B::AtomicExchange, "v."}, {"__atomic_exchange", B::AtomicExchangeInto, "v."},
  {"__atomic_compare_exchange_n", B::AtomicCompareExchange, "v."},
  {"__atomic_compare_exchange", B::AtomicCompareExchangeFrom, "v."},
  {"__atomic_test_and_set", B::AtomicTestAndSet, "v."}, {"__atomic_clear", B::AtomicClear, "v."},
  {"__atomic_thread_fence", B::ThreadFence, "vi"},  {"__atomic_signal_fence", B::SignalFence, "vi"},
  {"__atomic_is_lock_free __atomic_always_lock_free", B::AtomicIsLockFree, "b."},
  {"__sync_bool_compare_and_swap", B::SyncBoolCompareAndSwap, "v."},
  {"__sync_val_compare_and_swap", B::SyncValueCompareAndSwap, "v."},
  {"__sync_lock_test_and_set", B::SyncLock, "v."},  {"__sync_lock_release", B::SyncRelease, "v."},
  {"__sync_synchronize", B::SyncFence, "v."},
};
constexpr Row kAtomicUpdate = {"", B::AtomicUpdate, "v."};

/// Known with or without `__builtin_`.
constexpr Row kLibrary[] = {
  {"memcpy", B::Memcpy, "ppPz"},    {"memmove", B::Memmove, "ppPz"},    {"memset", B::Memset, "ppiz"},
  {"strlen", B::Strlen, "zS", kPure},             {"strcmp", B::Strcmp, "iSS", kPure},
  {"alloca", B::Alloca, "pz"},                    {"ffs", B::Ffs, "im"},
  {"abs", B::Abs, "ii"},    {"labs imaxabs", B::Abs, "ll"},    {"llabs", B::Abs, "LL"},
  {"fabs", B::Fabs, "rr"},    {"sqrt", B::Sqrt, "rr"},    {"copysign", B::Copysign, "rrr"},
  {"nan", B::QuietNan, "rS"},
  {"creal", B::RealPart, "rc"},    {"cimag", B::ImaginaryPart, "rc"},    {"conj", B::Conjugate, "cc"},
  {"abort", B::Library, "v", kNoReturn},          {"exit _exit _Exit", B::Library, "vi", kNoReturn},
  {"malloc", B::Library, "pz"},                   {"calloc aligned_alloc", B::Library, "pzz"},
  {"posix_memalign", B::Library, "ipzz"},
    {"realloc", B::Library, "ppz"},                 {"free", B::Library, "vp"},
  {"memcmp bcmp", B::Library, "iPPz", kPure},     {"memchr", B::Library, "pPiz", kPure},
  {"mempcpy", B::Library, "ppPz"},    {"bzero", B::Library, "vpz"},    {"bcopy", B::Library, "vPpz"},
  {"strcpy stpcpy strcat", B::Library, "ssS"},    {"strncpy stpncpy strncat", B::Library, "ssSz"},
  {"strcasecmp", B::Library, "iSS", kPure},       {"strncmp strncasecmp", B::Library, "iSSz", kPure},
  {"strchr strrchr index rindex", B::Library, "sSi", kPure},
  {"strstr strpbrk", B::Library, "sSS", kPure},   {"strspn strcspn", B::Library, "zSS", kPure},
  {"strnlen", B::Library, "zSz", kPure},    {"strdup", B::Library, "sS"},    {"strndup", B::Library, "sSz"},
  {"printf printf_unlocked scanf", B::Library, "iS."},            {"sprintf", B::Library, "isS."},
  {"snprintf", B::Library, "iszS."},              {"sscanf", B::Library, "iSS."},
  {"fprintf fprintf_unlocked fscanf", B::Library, "ipS."},         {"vprintf vscanf", B::Library, "iSa"},
  {"vsprintf", B::Library, "isSa"},    {"vsnprintf", B::Library, "iszSa"},    {"vfprintf vfscanf", B::Library, "ipSa"},
    {"vsscanf", B::Library, "iSSa"},
  {"puts", B::Library, "iS"},    {"fputs fputs_unlocked", B::Library, "iSp"},
  {"fputc putc fputc_unlocked putc_unlocked", B::Library, "iip"},
  {"fwrite fwrite_unlocked", B::Library, "zPzzp"},
  {"putchar tolower toupper isalnum isalpha iscntrl isdigit isgraph islower isprint ispunct isspace "
   "isupper isxdigit isblank isascii toascii putchar_unlocked", B::Library, "ii"},
    {"iswalnum iswalpha iswblank iswcntrl iswdigit iswgraph iswlower iswprint iswpunct iswspace iswupper "
     "iswxdigit", B::Library, "iu"},
    {"towlower towupper", B::Library, "uu"},
  {"__memcpy_chk __memmove_chk __mempcpy_chk", B::Checked, "ppPzz"}, {"__memset_chk", B::Checked, "ppizz"},
  {"__strcpy_chk __stpcpy_chk __strcat_chk", B::Checked, "ssSz"},
  {"__strncpy_chk __stpncpy_chk __strncat_chk", B::Checked, "ssSzz"},
  {"__sprintf_chk", B::Library, "isizS."},        {"__snprintf_chk", B::Library, "iszizS."},
  {"__vsprintf_chk", B::Library, "isizSa"},       {"__vsnprintf_chk", B::Library, "iszizSa"},
  {"__printf_chk", B::Library, "iiS."},           {"__fprintf_chk", B::Library, "ipiS."},
    {"__vprintf_chk", B::Library, "iiSa"},          {"__vfprintf_chk", B::Library, "ipiSa"},
    {"ceil floor round roundeven trunc", B::Library, "rr", kNoMemory},
  {"fmax fmin", B::Library, "rrr", kNoMemory},
  {"exp10 significand acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 expm1 lgamma log log10 log1p "
   "log2 logb nearbyint rint sin sinh tan tanh tgamma", B::Library, "rr"},
  {"sincos", B::Library, "vrRR"},    {"j0 j1 y0 y1", B::Library, "rr"},    {"jn yn", B::Library, "rir"},
    {"scalbln", B::Library, "rrl"},    {"remquo", B::Library, "rrrI"},
  {"atan2 fdim fmod hypot nextafter pow remainder", B::Library, "rrr"},
  {"fma", B::Library, "rrrr"},    {"ldexp scalbn", B::Library, "rri"},    {"frexp", B::Library, "rrI"},
  {"modf", B::Library, "rrR"},    {"ilogb", B::Library, "ir"},    {"nexttoward", B::Library, "rre"},
  {"lrint lround", B::Library, "lr"},             {"llrint llround", B::Library, "Lr"},
  {"cabs carg", B::Library, "rc"},                {"cpow", B::Library, "ccc"},
  {"cacos cacosh casin casinh catan catanh ccos ccosh cexp clog cproj csin csinh csqrt ctan ctanh", B::Library, "cc"},
};
// clang-format on

constexpr std::string_view kPrefix = "__builtin_";
constexpr std::string_view kReturnsTwice = "setjmp _setjmp sigsetjmp __sigsetjmp vfork getcontext";

bool hasWord(std::string_view words, std::string_view word) {
  if (word.empty()) return false;
  for (size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
      return true;
  }
  return false;
}

struct Match {
  const Row* row = nullptr;
  TypeKind real = TypeKind::Double;
  TypeKind integer = TypeKind::Int;
  bool isLibrary = false;
  Twin twin = Twin::None;
};

struct FloatSuffix {
  std::string_view text;
  TypeKind kind;
  Twin twin = Twin::None;
};

constexpr FloatSuffix kFloatSuffixes[] = {{"f", TypeKind::Float},
                                          {"f16", TypeKind::Float16},
                                          {"f32", TypeKind::Float, Twin::Float32},
                                          {"f64", TypeKind::Double, Twin::Float64},
                                          {"f32x", TypeKind::Double, Twin::Float32x},
                                          {"f64x", TypeKind::LongDouble, Twin::Float64x},
                                          {"f128", TypeKind::Float128},
                                          {"q", TypeKind::Float128}};

const Row* findRow(std::span<const Row> rows, std::string_view name) {
  auto row = std::find_if(rows.begin(), rows.end(),
                          [&](const Row& each) { return hasWord(each.names, name); });
  return row == rows.end() ? nullptr : &*row;
}

Match findInFamilies(std::span<const Row> rows, std::string_view name) {
  if (const Row* row = findRow(rows, name)) return {row};
  // The suffix of an overflow check stands inside its name: saddl_overflow.
  std::string_view tail = name.ends_with("_overflow") ? "_overflow" : "";
  name.remove_suffix(tail.size());
  auto without = [&](std::string_view suffix, std::string_view letters) -> const Row* {
    if (!name.ends_with(suffix)) return nullptr;
    const Row* row = findRow(rows, concat(name.substr(0, name.size() - suffix.size()), tail));
    return row && row->prototype.find_first_of(letters) != std::string_view::npos ? row : nullptr;
  };
  for (auto [suffix, kind, twin] : kFloatSuffixes) {
    if (const Row* row = without(suffix, "rc")) return {.row = row, .real = kind, .twin = twin};
  }
  if (const Row* row = without("l", "rcnm")) return {row, TypeKind::LongDouble, TypeKind::Long};
  return {without("ll", "nm"), TypeKind::Double, TypeKind::LongLong};
}

Match findBuiltin(std::string_view name) {
  if (!name.starts_with("__")) return {};
  if (!name.starts_with(kPrefix)) {
    if (findAtomicUpdate(name)) return {&kAtomicUpdate};
    // `__atomic_load_4` takes values, as `__atomic_load_n` does.
    bool takesValues = takeAtomicSize(name) != 0 && name.starts_with("__atomic");
    return {findRow(kAtomics, concat(name, takesValues ? "_n" : ""))};
  }
  name.remove_prefix(kPrefix.size());
  if (Match intrinsic = findInFamilies(kIntrinsics, name); intrinsic.row) return intrinsic;
  Match match = findInFamilies(kLibrary, name);
  match.isLibrary = true;
  return match;
}

const Type* typeOfLetter(Context& context, const Match& match, char letter) {
  TypeTable& types = context.types;
  auto pointerTo = [&](char other, Qualifiers qualifiers = 0) {
    return types.pointerTo(types.qualified(typeOfLetter(context, match, other), qualifiers));
  };
  switch (letter) {
    case 'b': return types.boolType();
    case 'i': return types.intType();
    case 'u': return types.basic(TypeKind::UnsignedInt);
    case 'l': return types.longType();
    case 'z': return types.sizeType();
    case 'L': return types.basic(TypeKind::LongLong);
    case 'U': return types.basic(TypeKind::UnsignedLongLong);
    case 'q': return types.basic(TypeKind::UnsignedInt128);
    case 'h': return types.basic(TypeKind::UnsignedShort);
    case 'd': return types.doubleType();
    case 'e': return types.basic(TypeKind::LongDouble);
    case 'p': return pointerTo('v');
    case 'P': return pointerTo('v', kConst);
    case 's': return types.pointerTo(types.charType());
    case 'S': return types.pointerTo(types.qualified(types.charType(), kConst));
    case 'I': return pointerTo('i');
    case 'a': return types.pointerTo(context.vaListTag);
    case 'r': return match.twin == Twin::None ? types.basic(match.real) : types.twin(match.twin);
    case 'c': return types.complexOf(typeOfLetter(context, match, 'r'));
    case 'R': return pointerTo('r');
    case 'm': return types.basic(match.integer);
    case 'n': return types.toUnsigned(types.basic(match.integer));
    case 'M': return pointerTo('m');
    case 'N': return pointerTo('n');
    default: return types.voidType();
  }
}

const Type* prototypeOf(Context& context, const Match& match) {
  std::string_view letters = match.row->prototype;
  std::vector<const Type*> parameters;
  for (char letter : letters.substr(1)) {
    if (letter != '.') parameters.push_back(typeOfLetter(context, match, letter));
  }
  return context.types.function(typeOfLetter(context, match, letters[0]), parameters,
                                letters.ends_with('.'));
}

/// Whether the standard leaves to programs a name that minicc would otherwise give a meaning.
bool isFreeName(const LanguageOptions& language, std::string_view name) {
  static constexpr Row kNotInC[] = {{"index rindex bcmp", B::Library, ""},
                                    {"ffs roundeven", B::Library, "rm"}};
  static constexpr Row kNotInC89[] = {
      {"llabs imaxabs copysign nan creal cimag conj round trunc fmax fmin", B::Library, "r"}};
  return !language.gnu &&
         (findInFamilies(kNotInC, name).row ||
          (language.standard == Standard::C89 && findInFamilies(kNotInC89, name).row));
}

Match findLibraryFunction(const Context& context, const Identifier* name) {
  bool isKnown = context.language.builtins && context.language.hosted &&
                 !isFreeName(context.language, name->name()) &&
                 std::ranges::count(context.language.ordinaryNames, name->name()) == 0;
  Match match = isKnown ? findInFamilies(kLibrary, name->name()) : Match();
  // Names such as `sinq` are libquadmath's, or the program's own.
  return match.real == TypeKind::Float128 && name->name().ends_with('q') ? Match() : match;
}

}  // namespace

void listBuiltins(const std::function<void(const Accepted&)>& visit) {
  auto list = [&](std::span<const Row> rows, std::string_view meaning) {
    std::string names;
    for (const Row& row : rows) append(names, names.empty() ? "" : " ", row.names);
    visit({names, Treatment::Obeyed, meaning});
  };
  visit({"", Treatment::Heading, "Built-in functions"});
  list(kIntrinsics,
       "after `__builtin_`, and with suffixes such as `f`, `l`, `ll` and `f128` as in gcc");
  list(kLibrary, "the same, and also by these names alone");
  list(kAtomics, "and those that update, such as `__atomic_fetch_add`");
}

bool isBuiltinName(std::string_view name) { return findBuiltin(name).row != nullptr; }

Binding* declareBuiltin(Context& context, Identifier* name) {
  Match match = findBuiltin(name->name());
  if (!match.row) return declareIntrinsic(context, name);
  Global* function = context.unit.addGlobal(name, prototypeOf(context, match), {});
  function->builtin = match.row->builtin;
  function->builtinIsKnown = true;
  function->attributes.flags = match.row->attributes;
  if (match.isLibrary) {
    function->linkage = Linkage::External;
    function->attributes.asmName = context.identifiers.intern(name->name().substr(kPrefix.size()));
  } else if (match.row->builtin == B::Library) {
    // libgcc has `powi`, with a letter in its name for the type.
    function->linkage = Linkage::External;
    function->attributes.asmName =
        context.identifiers.intern(concat("__powi", modeLetter(function->type->base), "f2"));
  }
  return context.scopes.bindAtFileScope(name, function);
}

void declareBuiltinTypes(Context& context) {
  TypeTable& types = context.types;
  auto intern = [&](std::string_view name) { return context.identifiers.intern(name); };
  auto declare = [&](std::string_view name, const Type* type) {
    declareTypedef(context, {}, {.name = intern(name), .type = type});
  };
  auto member = [&](std::string_view name, const Type* type) {
    return Member{.name = intern(name), .type = type};
  };
  const Type* offset = types.basic(TypeKind::UnsignedInt);
  const Member members[] = {member("gp_offset", offset), member("fp_offset", offset),
                            member("overflow_arg_area", types.voidPointer()),
                            member("reg_save_area", types.voidPointer())};
  context.vaListTag = types.newRecord(TypeKind::Struct, intern("__va_list_tag"), {});
  completeRecord(context, context.vaListTag, members, {}, 0);
  declare("__builtin_va_list", types.arrayOf(context.vaListTag, 1));
  declare("__int128_t", types.basic(TypeKind::Int128));
  declare("__uint128_t", types.basic(TypeKind::UnsignedInt128));
  // In gcc the _Float names are keywords, so the parser lets `_Complex` go with them.
  for (Twin twin : {Twin::Float32, Twin::Float64, Twin::Float32x, Twin::Float64x})
    declare(spell(types.twin(twin)), types.twin(twin));
  declare("__float80", types.basic(TypeKind::LongDouble));
  declare("_Float16", types.basic(TypeKind::Float16));
  declare("_Float128", types.basic(TypeKind::Float128));
}

const Type* libraryFunctionType(Context& context, const Identifier* name) {
  Match match = findLibraryFunction(context, name);
  return match.row ? prototypeOf(context, match) : nullptr;
}

void yieldLibraryName(Context& context, Global& function) {
  if (function.linkage == Linkage::Internal && function.isInline && !function.attributes.asmName &&
      findInFamilies(kLibrary, function.name->name()).row) {
    function.attributes.asmName =
        context.identifiers.intern(concat(function.name->name(), ".inline"));
  }
}

void recognizeLibraryFunction(Context& context, Global& function) {
  function.builtinIsKnown = true;
  if (function.linkage != Linkage::External) return;
  if (hasWord(kReturnsTwice, function.name->name())) {
    function.attributes.flags |= Attributes::kReturnsTwice;
  }
  if (function.isDefined || function.attributes.asmName) return;
  Match match = findLibraryFunction(context, function.name);
  if (!match.row) return;
  // No library has an alloca to fall back on, however the program declares it.
  bool isAlloca = match.row->builtin == B::Alloca && function.type->base->isPointer();
  if (!isAlloca && !context.types.compatible(function.type, prototypeOf(context, match))) return;
  function.builtin = function.type->hasPrototype || isAlloca ? match.row->builtin : B::Library;
  function.attributes.flags |= match.row->attributes;
}

}  // namespace minicc::c
