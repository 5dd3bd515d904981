// `__attribute__((...))` and `[[...]]`. An attribute that changes what a program means is obeyed or
// refused. One that only informs warnings or tuning is harmless, and an unknown one gets a warning.
#include <algorithm>
#include <bit>

#include "frontend/frontend.h"
#include "frontend/parse/parser.h"
#include "frontend/sema/conversions.h"
#include "frontend/sema/function_checker.h"
#include "mir/support/split.h"
#include "mir/support/text.h"

namespace minicc::c {

struct AttributeRow {
  enum Kind : uint8_t {
    Flag,  ///< needs no arguments
    Refused,
    Aligned,
    Mode,
    VectorSize,
    Section,
    Alias,
    Resolver,
    Clones,
    Visibility,
    ThreadModel,
    Priority,
    Cleanup,
    Diagnostic,
    AllocationSize,
    Access,
    Format,
    FormatArgument,
    NonNull,
    Copy,
    Version,
    Options,  ///< each of its strings, after `option`, is a flag for the function
  };
  std::string_view name;
  Kind kind = Flag;
  uint64_t flags = 0;
  std::string_view option = {};  ///< The flag of the command line that means the same.

  Treatment treatment() const {
    if (kind == Refused) return Treatment::Refused;
    return kind == Flag && flags == 0 && option.empty() ? Treatment::Harmless : Treatment::Obeyed;
  }
};

namespace {

using A = Attributes;
using Row = AttributeRow;

/// What `aligned` means without a number.
constexpr uint32_t kLargestScalarAlignment = 16;

// clang-format off
constexpr Row kRows[] = {
  {"aligned", Row::Aligned},              {"packed", Row::Flag, A::kPacked},
  {"mode", Row::Mode, A::kHasMode},       {"may_alias", Row::Flag, A::kMayAlias},
  {"section", Row::Section},              {"transparent_union", Row::Flag, A::kTransparentUnion},
  {"alias", Row::Alias},                  {"weakref", Row::Alias, A::kWeakReference},
  {"weak", Row::Flag, A::kWeak},          {"visibility", Row::Visibility, A::kHasVisibility},
  {"used", Row::Flag, A::kUsed},          {"retain", Row::Flag, A::kUsed | A::kRetain},
  {"common", Row::Flag, A::kCommon},      {"nocommon", Row::Flag, A::kNoCommon},
  {"constructor", Row::Priority, A::kConstructor}, {"destructor", Row::Priority, A::kDestructor},
  {"cleanup", Row::Cleanup},              {"optimize", Row::Options, 0, "-f"},
  {"target", Row::Options, 0, "-m"},      {"optnone", Row::Flag, 0, "-O0"},
  {"noreturn", Row::Flag, A::kNoReturn},  {"_Noreturn", Row::Flag, A::kNoReturn},
  {"noinline", Row::Flag, A::kNoInline},  {"noipa", Row::Flag, A::kNoInline | A::kOpaque},
  {"always_inline", Row::Flag, A::kAlwaysInline},  {"gnu_inline", Row::Flag, A::kGnuInline},
  {"returns_twice", Row::Flag, A::kReturnsTwice},  {"cold", Row::Flag, A::kCold},
  {"pure", Row::Flag, A::kPure},          {"const", Row::Flag, A::kConstFunction},

  {"vector_size", Row::VectorSize},       {"unavailable", Row::Flag, A::kUnavailable},
  {"tls_model", Row::ThreadModel, A::kHasThreadModel}, {"no_reorder", Row::Flag, A::kNoReorder},
  {"simd", Row::Flag, A::kSimd},          {"noplt", Row::Flag, A::kNoPlt},
  {"stack_protect", Row::Flag, A::kStackProtect},  {"nocf_check", Row::Flag, A::kUntracked},
  {"no_stack_protector", Row::Flag, 0, "-fno-stack-protector"},
  {"cf_check", Row::Flag, 0, "-mno-manual-endbr"},
  {"zero_call_used_regs", Row::Options, 0, "-fzero-call-used-regs="},
  {"error", Row::Diagnostic},             {"warning", Row::Diagnostic},
  {"alloc_size", Row::AllocationSize},    {"musttail", Row::Flag, A::kMustTail},
  {"ifunc", Row::Resolver},               {"target_clones", Row::Clones},
  {"ms_abi", Row::Flag, A::kMicrosoftAbi},
  {"copy", Row::Copy},                    {"symver", Row::Version},
  {"no_sanitize", Row::Options, 0, "-fno-sanitize="},
  {"no_sanitize_undefined", Row::Flag, 0, "-fno-sanitize=undefined"},
  {"format", Row::Format}, {"format_arg", Row::FormatArgument}, {"nonnull", Row::NonNull},
  {"unused", Row::Flag, A::kMaybeUnused}, {"maybe_unused", Row::Flag, A::kMaybeUnused},
  {"warn_unused_result", Row::Flag, A::kWantsResultUsed}, {"nodiscard", Row::Flag, A::kWantsResultUsed},
  {"deprecated", Row::Flag, A::kDeprecated}, {"fallthrough", Row::Flag, A::kFallthrough},
  {"access", Row::Access}, {"externally_visible", Row::Flag, A::kExternallyVisible},

  {"alloc_align"}, {"artificial"}, {"assume_aligned"}, {"cdecl"}, {"designated_init"},
  {"fastcall"}, {"flatten"}, {"gcc_struct"}, {"hot"}, {"leaf"}, {"malloc"},
  {"no_icf"}, {"no_instrument_function"}, {"no_profile_instrument_function"},
  {"no_sanitize_address"}, {"no_sanitize_coverage"}, {"no_sanitize_thread"},
  {"no_address_safety_analysis"}, {"no_split_stack"}, {"no_stack_limit"}, {"noclone"},
  {"nonstring"}, {"nothrow"}, {"regparm"}, {"reproducible"}, {"returns_nonnull"}, {"sentinel"},
  {"sseregparm"}, {"stdcall"}, {"sysv_abi"}, {"tainted_args"}, {"thiscall"}, {"uninitialized"},
  {"unsequenced"}, {"warn_if_not_aligned"},

  {"indirect_return", Row::Refused},           {"ext_vector_type", Row::Refused},
  {"ms_struct", Row::Refused},     {"naked", Row::Refused},           {"interrupt", Row::Refused},
  {"noinit", Row::Refused},        {"persistent", Row::Refused},
  {"scalar_storage_order", Row::Refused},      {"no_caller_saved_registers", Row::Refused},
  {"force_align_arg_pointer", Row::Refused},   {"patchable_function_entry", Row::Refused},
  {"ms_hook_prologue", Row::Refused},          {"indirect_branch", Row::Refused},
  {"function_return", Row::Refused},           {"nodirect_extern_access", Row::Refused},
  {"fentry_name", Row::Refused},               {"fentry_section", Row::Refused},
};
// clang-format on

struct ModeRow {
  std::string_view name;
  TypeKind kind;
  bool isComplex = false;
};

constexpr ModeRow kModes[] = {
    {"QI", TypeKind::SignedChar},     {"byte", TypeKind::SignedChar},
    {"HI", TypeKind::Short},          {"SI", TypeKind::Int},
    {"DI", TypeKind::Long},           {"word", TypeKind::Long},
    {"pointer", TypeKind::Long},      {"unwind_word", TypeKind::Long},
    {"TI", TypeKind::Int128},         {"SF", TypeKind::Float},
    {"DF", TypeKind::Double},         {"XF", TypeKind::LongDouble},
    {"TF", TypeKind::Float128},       {"SC", TypeKind::Float, true},
    {"DC", TypeKind::Double, true},   {"XC", TypeKind::LongDouble, true},
    {"TC", TypeKind::Float128, true}, {"HF", TypeKind::Float16},
};

template <class Item>
const Item* findNamed(std::span<const Item> items, std::string_view name) {
  auto found =
      std::find_if(items.begin(), items.end(), [&](const Item& item) { return item.name == name; });
  return found == items.end() ? nullptr : &*found;
}

/// Headers repeat a few attributes thousands of times, so the name remembers its row.
const Row* findRow(Identifier& name) {
  if (name.builtin != 0) return &kRows[name.builtin - 1];
  const Row* row = findNamed<Row>(kRows, withoutUnderscores(name.name()));
  if (row) name.builtin = row - kRows + 1;
  return row;
}

/// What `copy` takes from a function or a variable: all but what says how its symbol is linked.
void copyAttributes(Context& context, Attributes& into, const Expr* source) {
  const Global* global = globalOf(source) ? globalOf(source) : addressedGlobal(source);
  if (!global)
    context.reject(source->location,
                   "'copy' is supported only for a function or a global variable");
  Attributes copy = global->attributes;
  copy.flags &= ~(A::kAlwaysInline | A::kGnuInline | A::kNoInline | A::kHasVisibility | A::kWeak |
                  A::kWeakReference | A::kDeprecated);
  copy.alias = copy.asmName = copy.versions = copy.clones = nullptr;
  copy.isIndirect = false;
  mergeAttributes(context, into, copy);
}

}  // namespace

bool isSupportedAttribute(std::string_view name) {
  const Row* row = findNamed<Row>(kRows, name);
  return row && row->treatment() != Treatment::Refused;
}

std::optional<DefaultVisibility> findVisibility(std::string_view name) {
  if (name == "default") return DefaultVisibility::Default;
  if (name == "hidden") return DefaultVisibility::Hidden;
  if (name == "protected") return DefaultVisibility::Protected;
  if (name == "internal") return DefaultVisibility::Internal;
  return std::nullopt;
}

void listAttributes(const std::function<void(const Accepted&)>& visit) {
  constexpr Accepted kGroups[] = {
      {"", Treatment::Obeyed, "as in gcc; see [the C language](c-language.md#attributes)"},
      {"", Treatment::Harmless, "it informs only warnings or tuning, or means nothing on x86-64"},
      {"", Treatment::Refused, "minicc does not have it"}};
  visit({"", Treatment::Heading, "Attributes"});
  for (const Accepted& group : kGroups) {
    std::string names;
    for (const Row& row : kRows) {
      if (row.treatment() == group.treatment) append(names, names.empty() ? "" : " ", row.name);
    }
    visit({names, group.treatment, group.meaning});
  }
}

/// `list` names flags between commas, with or without their `prefix`: "O2,no-inline", "3".
void Parser::addFlags(Attributes& attributes, std::string_view prefix, std::string_view list,
                      Location location) {
  for (std::string_view item : split(list, ',')) {
    if (item.empty() || (prefix == "-m" && item == "default")) continue;
    bool isLevel = prefix == "-f" && (item == "s" || (item[0] >= '0' && item[0] <= '9'));
    std::string flag = concat(item[0] == '-'   ? ""
                              : isLevel        ? "-O"
                              : item[0] == 'O' ? "-"
                                               : prefix,
                              item);
    try {
      FunctionOptions unused;
      context_.language.obeyFlag(flag, unused);
      addWords(context_, attributes.options, flag);
    } catch (const CompileError& error) {
      context_.diagnostics.error(location, error.message);
    }
  }
}

void Parser::obeyFlags(const Identifier* flags, FunctionOptions& options) const {
  if (!flags) return;
  for (std::string_view flag : split(flags->name(), ' ')) context_.language.obeyFlag(flag, options);
}

FunctionOptions Parser::optionsOf(const Global& function) const {
  const LanguageOptions& language = context_.language;
  FunctionOptions options = language.function;
  obeyFlags(pragmaAttributes_.options, options);
  obeyFlags(function.attributes.options, options);
  // The passes are chosen for the whole file, so a function can only ask for less.
  options.level = std::min(options.level, language.function.level);
  if (options.level == Level::O0 && language.function.level != Level::O0) {
    options.flags.set(FunctionFlag::Unoptimized);
  }
  if (function.attributes.has(A::kCold)) options.flags.set(FunctionFlag::Small);
  if (function.attributes.has(A::kOpaque)) options.flags.set(FunctionFlag::Opaque);
  if (function.attributes.has(A::kStackProtect) && options.obeysStackProtect) {
    options.flags.set(FunctionFlag::ProtectsAlways);
  }
  if (function.type->marks.has(Mark::Untracked)) options.flags.set(FunctionFlag::Untracked);
  if (accessesFloatEnvironment_) options.flags.set(FunctionFlag::FloatEnvironment);
  if (forbidsContraction_) options.contracts = false;
  return options;
}

void Parser::parseAttributeList(Attributes& attributes) {
  bool isStandard = !accept(TokenKind::KwAttribute);
  for (int i = 0; i < 2; ++i) expect(isStandard ? TokenKind::LeftBracket : TokenKind::LeftParen);
  do {
    if (token_.isName()) parseAttribute(attributes, isStandard);
  } while (accept(TokenKind::Comma));
  for (int i = 0; i < 2; ++i) expect(isStandard ? TokenKind::RightBracket : TokenKind::RightParen);
}

void Parser::parseAttribute(Attributes& attributes, bool isStandard) {
  Identifier* name = token_.identifier;
  Location location = advance();
  bool isOurs = true;
  if (isStandard && accept(TokenKind::Colon)) {
    std::string_view vendor = withoutUnderscores(name->name());
    expect(TokenKind::Colon);
    if (!token_.isName()) rejectToken("an attribute's name");
    name = token_.identifier;
    isOurs =
        vendor == "gnu" || (vendor == "clang" && withoutUnderscores(name->name()) == "musttail");
    location = advance();
  }
  const Row* row = isOurs ? findRow(*name) : nullptr;
  if (!row) {
    context_.warn("attributes", location, "the unknown attribute ", name, " is ignored");
  } else if (row->kind == Row::Refused) {
    throw CompileError{location, concat("the attribute ", name, " is not supported")};
  } else {
    attributes.flags |= row->flags;
    if (row->kind == Row::Flag && !row->option.empty())
      addFlags(attributes, "", row->option, location);
  }

  if (row && row->flags == A::kFallthrough && context_.function)
    context_.function->announcesFallthrough = true;
  // Headers are full of `nonnull`, and only a warning wants its arguments.
  if (!row || row->kind == Row::Flag ||
      (row->kind == Row::NonNull && !context_.diagnostics.mayWarn("nonnull"))) {
    if (at(TokenKind::LeftParen)) skipBalanced();
    return;
  }
  bool hasParentheses = accept(TokenKind::LeftParen);
  if (hasParentheses && !at(TokenKind::RightParen)) {
    parseAttributeArguments(*row, attributes);
  } else if (row->kind == Row::Aligned) {
    attributes.alignment = std::max(attributes.alignment, kLargestScalarAlignment);
  } else if (row->kind == Row::NonNull) {
    attributes.nonNullArguments = UINT32_MAX;
  } else if (row->kind != Row::Priority && row->flags != A::kWeakReference) {
    context_.reject(location, "the attribute ", name, " needs an argument");
  }
  if (hasParentheses) expect(TokenKind::RightParen);
}

void Parser::parseAttributeArguments(const AttributeRow& row, Attributes& attributes) {
  Location location = token_.location;
  switch (row.kind) {
    case Row::Aligned:
      attributes.alignment = std::max(attributes.alignment, checkAlignment(parseAssignment()));
      break;
    case Row::Mode: parseMode(attributes); break;
    case Row::VectorSize:
      attributes.vectorSize = checkAlignment(parseAssignment(), "the size of a vector");
      if (attributes.vectorSize != 0) break;
      context_.reject(location, "the size of a vector is zero");
    case Row::Section: attributes.section = expectSectionName(); break;
    case Row::Clones: attributes.clones = parseClones(); break;
    case Row::Resolver: attributes.isIndirect = true; [[fallthrough]];
    case Row::Alias: attributes.alias = expectSymbolName(); break;
    case Row::Visibility:
      if (auto visibility = findVisibility(expectString())) {
        attributes.visibility = *visibility;
        break;
      }
      context_.reject(location, "visibility must be default, hidden, protected or internal");
    case Row::ThreadModel:
      if (std::string model = expectString(); model == "initial-exec" || model == "local-exec") {
        attributes.flags |= A::kInitialExec;
      } else if (model != "global-dynamic" && model != "local-dynamic") {
        context_.reject(location, "tls_model must be global-dynamic, local-dynamic, ",
                        "initial-exec or local-exec");
      }
      break;
    case Row::Priority:
      (row.flags == A::kConstructor ? attributes.constructorPriority
                                    : attributes.destructorPriority) = parsePriority();
      break;
    case Row::Diagnostic:
      attributes.diagnostic = context_.identifiers.intern(expectString());
      attributes.isDiagnosticError = row.name == "error";
      break;
    case Row::AllocationSize:
      for (uint8_t& position : attributes.allocationSize) {
        position = parsePosition();
        if (!accept(TokenKind::Comma)) break;
      }
      break;
    case Row::Access: parseAccess(attributes); break;
    case Row::Format: {
      std::string_view style = withoutUnderscores(expectIdentifier()->name());
      if (style.starts_with("gnu_")) style.remove_prefix(4);
      Attributes::Format format{style == "scanf"};
      for (uint8_t* position : {&format.string, &format.firstValue}) {
        expect(TokenKind::Comma);
        *position = parsePosition();
      }
      if (style == "printf" || style == "scanf") attributes.format = format;
      break;
    }
    case Row::FormatArgument: attributes.translatedFormat = parsePosition(); break;
    case Row::NonNull:
      do {
        if (uint8_t position = parsePosition(); position < 32)
          attributes.nonNullArguments |= 1U << position;
      } while (accept(TokenKind::Comma));
      break;
    case Row::Version: addWords(context_, attributes.versions, expectSymbolName()->name()); break;
    case Row::Copy: copyAttributes(context_, attributes, parseAssignment()); break;
    case Row::Cleanup:
      attributes.cleanup = globalOf(parseAssignment());
      if (attributes.cleanup && attributes.cleanup->isFunction()) break;
      context_.reject(location, "the argument of 'cleanup' is not a function");
    default:
      do {
        std::string option = at(TokenKind::String)
                                 ? expectString()
                                 : concat(int64_t(parseIntegerConstant("the level of 'optimize'")));
        addFlags(attributes, row.option, option, location);
      } while (accept(TokenKind::Comma));
  }
}

uint32_t Parser::checkAlignment(Expr* value, std::string_view what) {
  Int128 alignment = integerOf(checkIntegerConstant(context_, value, what));
  if (alignment > kMaxAlignment) {
    context_.reject(value->location, what, " exceeds ", kMaxAlignment, ", which is minicc's limit");
  }
  if (alignment < 0 || std::popcount(static_cast<uint32_t>(alignment)) > 1) {
    context_.reject(value->location, what, " is not a positive power of 2");
  }
  return alignment;
}

const Identifier* Parser::parseClones() {
  Location location = token_.location;
  std::string list = expectString();
  while (accept(TokenKind::Comma)) append(list, ',', expectString());
  if (std::ranges::count(split(list, ','), "default") != 1)
    context_.reject(location, "'target_clones' must list \"default\" once");
  Attributes unused;
  addFlags(unused, "-m", list, location);
  return context_.identifiers.intern(list);
}

/// The number of one of a function's arguments.
uint8_t Parser::parsePosition() {
  return std::clamp<Int128>(parseIntegerConstant("the position of an argument"), 0, UINT8_MAX);
}

/// `access(MODE, POINTER, LENGTH)`, of which only the length matters. It is a hint to
/// `__builtin_dynamic_object_size`, so a position that there is no room for is left out.
void Parser::parseAccess(Attributes& attributes) {
  expectIdentifier();
  expect(TokenKind::Comma);
  uint8_t pointer = parsePosition();
  uint64_t length = accept(TokenKind::Comma) ? parsePosition() : 0;
  if (pointer > A::kLastLength || length > A::kLastLength || attributes.lengthOfArgument(pointer))
    return;
  attributes.lengthArguments |= length << A::kLengthBits * pointer;
}

/// The operands of `__builtin_has_attribute`. Only what minicc keeps of a declaration can be asked.
Expr* Parser::parseHasAttribute(Location location) {
  const Global* global = startsTypeName(token_) ? nullptr : globalOf(parseAssignment());
  if (!global)
    context_.reject(
        location,
        "'__builtin_has_attribute' is supported only for a function or a global variable");
  expect(TokenKind::Comma);
  const Row* row = token_.isName() ? findRow(*token_.identifier) : nullptr;
  if (!row || row->kind != Row::Flag || row->flags == 0)
    context_.reject(location, "'__builtin_has_attribute' is not supported for this attribute");
  advance();
  return build_.truth((global->attributes.flags & row->flags) == row->flags, location);
}

uint16_t Parser::parsePriority() {
  Location location = token_.location;
  Int128 priority = parseIntegerConstant("the priority");
  if (priority < 0 || priority > A::kDefaultPriority) {
    context_.reject(location, "the priority must be from 0 to ", A::kDefaultPriority);
  }
  return priority;
}

void Parser::parseMode(Attributes& attributes) {
  const Identifier* name = expectIdentifier();
  const ModeRow* mode = findNamed<ModeRow>(kModes, withoutUnderscores(name->name()));
  if (!mode) context_.reject(previousLocation_, "the machine mode ", name, " is not supported");
  attributes.mode = mode->kind;
  attributes.modeIsComplex = mode->isComplex;
}

/// gcc pastes the name into its assembly. Programs that know this end it with a comment, to hide
/// the flags that gcc adds.
Identifier* Parser::expectSectionName() {
  Location location = token_.location;
  Identifier* name = expectSymbolName();
  size_t last = name->name().find_last_not_of(" \t");
  if (last == std::string_view::npos || name->name()[last] != '#') return name;
  std::string_view text = name->name().substr(0, name->name().find_first_of(" \t\n#"));
  if (text.empty() || text.find(',') != std::string_view::npos)
    context_.reject(location, "flags in the name of a section are not supported");
  return context_.identifiers.intern(text);
}

/// A string that names a symbol or a section.
Identifier* Parser::expectSymbolName() {
  Location location = token_.location;
  std::string name = expectString();
  if (name.empty() || name.find('\0') != std::string::npos) {
    context_.reject(location, "this string cannot name a symbol or a section");
  }
  return context_.identifiers.intern(name);
}

}  // namespace minicc::c
