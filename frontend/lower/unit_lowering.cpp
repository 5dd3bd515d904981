#include "frontend/lower/unit_lowering.h"

#include <algorithm>

#include "frontend/ast/limits.h"
#include "frontend/lower/function_lowering.h"
#include "mir/support/split.h"
#include "mir/support/text.h"

namespace minicc::c {
namespace {

using A = Attributes;
using MirLinkage = minicc::Linkage;

constexpr uint32_t kArrayAlignment = 16;
constexpr uint32_t kAlwaysEmitted = A::kUsed | A::kConstructor | A::kDestructor;

/// Indexed by DefaultVisibility.
constexpr Visibility kVisibilities[] = {Visibility::Default, Visibility::Protected,
                                        Visibility::Hidden, Visibility::Internal};

bool isWeakReference(const Global& global) {
  return global.attributes.has(A::kWeakReference) && global.attributes.alias;
}

bool isDefinedHere(const Global& global) {
  if (global.attributes.alias) return !isWeakReference(global);
  return global.isTentative || (global.isDefined && !global.isInlineOnly);
}

std::string_view linkerName(const Global& global) {
  if (isWeakReference(global)) return global.attributes.alias->name();
  return (global.attributes.asmName ? global.attributes.asmName : global.name)->name();
}

/// Unoptimized code keeps the statics that nothing names, or that assembly does. A debugger or
/// `what` may look for them, or the program may walk their section.
bool isKept(const Global& global, const Unit& unit, const LanguageOptions& language) {
  if (global.attributes.has(kAlwaysEmitted)) return true;
  return language.function.level < Level::O1 && global.linkage != Linkage::External &&
         global.name && !global.isInline &&
         (!global.isMentioned || global.attributes.section ||
          unit.wordsOfAssembly.contains(linkerName(global)));
}

/// Whether a definition is emitted even if nothing refers to it.
bool isNeeded(const Global& global, const Unit& unit, const LanguageOptions& language) {
  if (global.linkage == Linkage::External || isKept(global, unit, language)) return true;
  return global.linkage == Linkage::Internal && !global.isFunction() &&
         (global.attributes.section || !global.isReadOnly());
}

/// Whether an inline body can become a function of this file.
bool canBeCopied(const FunctionDefinition* definition) {
  return definition && definition->addressTakenLabels.empty() &&
         !definition->function->attributes.has(A::kNoInline);
}

/// A linker retains whole sections, so it must not be one of those that hold everything else.
std::string retainedSectionOf(const Global& global) {
  bool isZero = global.data.bytes.empty() && global.data.addresses.empty();
  std::string_view name = global.attributes.section ? global.attributes.section->name()
                          : global.isFunction()     ? ".text"
                          : global.isThreadLocal    ? ".tdata"
                          : isZero                  ? ".bss"
                                                    : ".data";
  constexpr std::string_view kShared[] = {".text", ".data", ".bss", ".rodata", ".tdata", ".tbss"};
  return concat(name, std::ranges::count(kShared, name) != 0 ? ".retained" : "");
}

}  // namespace

uint32_t storageAlignment(const Type* type, uint32_t declared) {
  bool isLargeArray = type->isArray() && type->size >= kArrayAlignment && declared == 0;
  return std::max({type->alignment, declared, isLargeArray ? kArrayAlignment : 1});
}

UnitLowering::UnitLowering(Unit& unit, const LanguageOptions& language, Diagnostics& diagnostics,
                           Module& module, const FunctionSink& sink)
    : types(unit.types),
      language(language),
      diagnostics(diagnostics),
      module(module),
      signatures(module),
      unit_(unit),
      sink_(sink) {
  if (language.debugInfo) debug.emplace(module, types);
}

/// The back end calls the library's memcpy and memset, so a static of that name makes way. Only in
/// a freestanding program can a static that looks like them be the one that is meant.
std::string_view UnitLowering::symbolName(const Global& global) const {
  std::string_view name = linkerName(global);
  if (global.linkage != Linkage::Internal || global.attributes.asmName || isWeakReference(global) ||
      (!language.hosted && global.isFunction() && global.type->parameters.size() == 3)) {
    return name;
  }
  return name == "memcpy" ? "memcpy.static" : name == "memset" ? "memset.static" : name;
}

UnitLowering::State& UnitLowering::stateOf(const Global& global) {
  if (global.index >= states_.size()) states_.resize(unit_.globals.size());
  return states_[global.index];
}

SymbolId UnitLowering::addSymbol(const Global& global) {
  SymbolId id;
  if (global.role == Global::Role::String) {
    id = constant(global.data.bytes, global.type->size, global.type->alignment);
  } else if (global.role == Global::Role::Label) {
    id = module.addUnique("label", SymbolKind::Label, MirLinkage::Private);
    module.symbol(id).isDefined = true;
  } else {
    id = addDeclaredSymbol(global);
  }
  module.noteUse(id);
  stateOf(global).symbol = id;
  if (global.attributes.has(A::kAlwaysInline)) module.hasAlwaysInline = true;
  stateOf(global).hasEarlyUse = !module.hasAlwaysInline && !language.optimizes();
  requestDefinition(global);
  return id;
}

SymbolId UnitLowering::addDeclaredSymbol(const Global& global) {
  SymbolKind kind = global.isFunction() ? SymbolKind::Function : SymbolKind::Data;
  SymbolId id;
  if (global.linkage != Linkage::None || global.attributes.asmName) {
    id = module.intern(symbolName(global), kind);
  } else {
    id = module.addUnique(global.name ? global.name->name() : "literal", kind, MirLinkage::Private);
  }
  Symbol& symbol = module.symbol(id);
  if (!symbol.isUseNoted) {
    if (symbol.kind != kind) symbol.kind = kind;
    if (global.attributes.has(A::kNoPlt)) symbol.avoidsPlt = true;
    if (global.isThreadLocal) {
      symbol.isThreadLocal = true;
      symbol.isInitialExec = global.attributes.has(A::kInitialExec) ||
                             (language.initialExec && !global.attributes.has(A::kHasThreadModel));
    }
    if (isWeakReference(global)) symbol.linkage = MirLinkage::Weak;
  }
  describe(global, symbol);
  named_.push_back(&global);
  return id;
}

/// Copies what is known so far. Asm labels can give several Globals one symbol, and then the one
/// with the definition decides.
void UnitLowering::describe(const Global& global, Symbol& symbol) const {
  const Attributes& attributes = global.attributes;
  bool isDefined = isDefinedHere(global);
  if (isWeakReference(global) || (symbol.isDefined && !isDefined)) return;
  symbol.isDefined = isDefined;
  symbol.location = global.location;
  if (attributes.section) symbol.section = module.keep(attributes.section->name());
  symbol.isKept = attributes.has(kAlwaysEmitted);
  symbol.isRetained = isDefined && attributes.has(A::kRetain);
  if (symbol.isRetained && !attributes.alias)
    symbol.section = module.keep(retainedSectionOf(global));
  if (global.linkage != Linkage::External) {
    symbol.linkage = global.name ? MirLinkage::Internal : MirLinkage::Private;
    return;
  }
  bool isCommon = global.isTentative && !global.isDefined && !global.isThreadLocal &&
                  symbol.section.empty() && !attributes.alias && !attributes.has(A::kNoCommon) &&
                  (language.common || attributes.has(A::kCommon));
  symbol.linkage = attributes.has(A::kWeak) ? MirLinkage::Weak
                   : isCommon               ? MirLinkage::Common
                                            : MirLinkage::External;
  if (attributes.has(A::kHasVisibility)) {
    symbol.visibility = kVisibilities[static_cast<int>(attributes.visibility)];
  } else if (isDefined) {
    symbol.visibility = kVisibilities[static_cast<int>(language.visibility)];
  }
}

SymbolId UnitLowering::calleeOf(const Global& function, const Global& caller,
                                const TypeList& passed) {
  if (function.isInline && !function.isDefined && function.attributes.has(A::kAlwaysInline)) {
    calledEarly_.push_back(&function);
  }
  if (!function.isInline) return symbolOf(function);
  State& state = stateOf(function);
  const FunctionDefinition* definition = state.unusedDefinition;
  // A GNU inline body that calls its own name means the external function.
  bool callsOriginal = &function == &caller && function.attributes.has(A::kGnuInline);
  if (!canBeCopied(definition) || callsOriginal) return symbolOf(function);
  if (definition->forwardsArguments) {
    size_t named = definition->parameters.size();
    if (passed.size() < named || passed.size() > kMaxParameters / 2) return symbolOf(function);
    auto [copy, isNew] =
        forwardingCopies_.try_emplace({&function, TypeList(passed.begin() + named, passed.end())});
    if (isNew) copy->second = requestCopy(*definition, &copy->first.second);
    return copy->second;
  }
  if (!function.isInlineOnly) return symbolOf(function);
  if (!state.inlineCopy) state.inlineCopy = requestCopy(*definition, nullptr);
  return state.inlineCopy;
}

/// An unwinder passes one pointer and expects nothing, so a function that returns something in
/// memory or on the x87 stack gets a wrapper.
SymbolId UnitLowering::cleanupOf(const Global& function, const Global& caller) {
  SymbolId callee = calleeOf(function, caller, {});
  const Type* result = function.type->base;
  if (function.type->isMicrosoftAbi) {
    diagnostics.error(function.location,
                      "an 'ms_abi' function is not supported as a cleanup under -fexceptions");
  }
  if (result->isVoid() || fitsRegister(result)) return callee;
  if (SymbolId known = stateOf(function).cleanupWrapper) return known;

  SymbolId id = module.addUnique(function.name->name(), SymbolKind::Function, MirLinkage::Internal);
  module.symbol(id).isDefined = true;
  module.noteUse(id);
  const Type* pointer[] = {types.voidPointer()};
  auto wrapper =
      std::make_unique<Function>(module, id, signatures.make(types.voidType(), pointer, false));
  wrapper->location = function.location;
  Builder builder = Builder::startFunction(*wrapper);
  Operand arguments[] = {Operand::ofSlot(wrapper->slots.add({result->size, result->alignment})),
                         wrapper->parameters().result()};
  builder.call(signatures.make(result, pointer, false), Operand::ofSymbol(callee), arguments);
  builder.returnValues({});
  if (!diagnostics.hasErrors()) sink_(std::move(wrapper));
  return stateOf(function).cleanupWrapper = id;
}

std::optional<Features> UnitLowering::featuresOf(const Global& function) {
  if (std::optional<Features> defined = stateOf(function).features) return defined;
  if (!function.attributes.options && function.linkage != Linkage::Internal) return std::nullopt;
  FunctionOptions options = language.function;
  if (function.attributes.options) {
    for (std::string_view flag : split(function.attributes.options->name(), ' '))
      language.obeyFlag(flag, options);
  }
  return options.features;
}

SlotContents UnitLowering::contentsOf(const Type* type) {
  if (type->isArray()) {
    const Type* element = type->innermostElement();
    bool isBuffer = element->isCharacter() && type->size >= language.smallestBuffer;
    return isBuffer ? SlotContents::Buffer : std::max(SlotContents::Array, contentsOf(element));
  }
  if (!type->isRecord()) return SlotContents::Scalars;
  if (auto known = contents_.find(type->record); known != contents_.end()) return known->second;
  SlotContents worst = SlotContents::Scalars;
  for (const Member& member : type->record->members)
    worst = std::max(worst, contentsOf(member.type));
  return contents_[type->record] = worst;
}

SymbolId UnitLowering::requestCopy(const FunctionDefinition& definition,
                                   const TypeList* forwarded) {
  SymbolId copy = module.addUnique(definition.function->name->name(), SymbolKind::Function,
                                   MirLinkage::Internal);
  module.symbol(copy).isDefined = true;
  module.noteUse(copy);
  requested_.push_back({&definition, copy, forwarded});
  return copy;
}

/// Calls that came before an always_inline body went to the external function, which need not exist
/// if that body is inline only. Its symbol then becomes this file's own.
void UnitLowering::adoptInlineBody(const Global& function) {
  const State& state = stateOf(function);
  Symbol& symbol = module.symbol(state.symbol);
  if (!function.isInlineOnly || !canBeCopied(state.unusedDefinition) || symbol.isDefined ||
      state.unusedDefinition->forwardsArguments) {
    return;
  }
  symbol.isDefined = true;
  symbol.linkage = MirLinkage::Internal;
  requested_.push_back({state.unusedDefinition, state.symbol});
}

SymbolId UnitLowering::constant(std::string_view bytes, uint64_t size, uint32_t alignment) {
  for (auto [same, end] = constants_.equal_range(bytes); same != end; ++same) {
    const Symbol& known = module.symbol(same->second);
    if (known.size == size && known.alignment == alignment) return same->second;
  }
  SymbolId id = module.addUnique("str", SymbolKind::Data, MirLinkage::Private);
  Symbol& symbol = module.symbol(id);
  symbol.isDefined = symbol.isConstant = true;
  symbol.size = size;
  symbol.alignment = alignment;
  symbol.bytes.assign(bytes.begin(), bytes.end());
  module.noteUse(id);
  constants_.emplace(std::string_view(reinterpret_cast<char*>(symbol.bytes.data()), bytes.size()),
                     id);
  return id;
}

SymbolId UnitLowering::runtimeFunction(std::string_view name) {
  SymbolId id = module.intern(name, SymbolKind::Function);
  module.noteUse(id);
  return id;
}

void UnitLowering::define(const FunctionDefinition& definition) {
  const Global& function = *definition.function;
  stateOf(function).unusedDefinition = &definition;
  stateOf(function).features = definition.options.features;
  functions_.push_back(&function);
  bool canWait =
      definition.isKept && (function.isInlineOnly || !isNeeded(function, unit_, language));
  if (!canWait) symbolOf(function);
  requestDefinition(function);
  lowerRequested();
}

/// Asks for the body of a function that has a symbol, if that is waiting.
void UnitLowering::requestDefinition(const Global& function) {
  State& state = stateOf(function);
  if (!state.unusedDefinition || !state.symbol || function.isInlineOnly) return;
  claim(function, state.symbol);
  if (function.attributes.clones)
    return requestClones(*std::exchange(state.unusedDefinition, nullptr), state.symbol);
  requested_.push_back({std::exchange(state.unusedDefinition, nullptr), state.symbol});
}

/// Lowering a function can request more. Those are handed over first, so that an inliner meets
/// callees before their callers.
void UnitLowering::lowerRequested() {
  if (requested_.empty()) return;
  std::vector<std::unique_ptr<Function>> lowered;
  while (lowered.size() < requested_.size()) {
    auto [definition, symbol, forwarded] = requested_[lowered.size()];
    lowered.push_back(lowerFunction(*this, *definition, symbol, forwarded));
  }
  requested_.clear();
  if (diagnostics.hasErrors()) return;
  for (; !lowered.empty(); lowered.pop_back()) sink_(std::move(lowered.back()));
}

void UnitLowering::claim(const Global& global, SymbolId symbol) {
  if (symbol.index() >= hasDefinition_.size())
    hasDefinition_.resize(size_t{2} * module.symbolCount());
  if (hasDefinition_[symbol.index()]) {
    diagnostics.error(global.location,
                      concat("the symbol '", module.symbol(symbol).name, "' is already defined"));
  }
  hasDefinition_[symbol.index()] = true;
}

void UnitLowering::defineData(const Global& global, SymbolId id) {
  claim(global, id);
  Symbol& symbol = module.symbol(id);
  const StaticData& data = global.data;
  const Attributes& attributes = global.attributes;
  if (attributes.section || attributes.has(A::kNoReorder)) symbol.rank = global.rank;
  symbol.size = std::max(global.type->size, data.extent);
  // The objects in a named section are often walked as one array, so they get no extra padding,
  // unless other files may count on it.
  bool isUnpadded = attributes.section && global.linkage != Linkage::External;
  symbol.alignment =
      storageAlignment(global.type, std::max(attributes.alignment, isUnpadded ? 1U : 0U));
  if (attributes.section && attributes.alignment) symbol.alignment = attributes.alignment;
  symbol.isConstant = global.isReadOnly() && symbol.linkage != MirLinkage::Common;
  if (symbol.size > kMaxInitializedSize && (symbol.isConstant || !data.bytes.empty())) {
    diagnostics.error(global.location,
                      concat(global.name, " has more than ", kMaxInitializedSize,
                             " bytes of initialized data, which is minicc's limit"));
  }
  symbol.isStored = language.storesZeros && global.hasInitializer;
  symbol.bytes.assign(data.bytes.begin(), data.bytes.end());
  symbol.relocations.reserve(data.addresses.size());
  for (const auto& [offset, size, value] : data.addresses) {
    symbol.relocations.push_back({offset, symbolOf(*value.target), value.addend,
                                  value.minus ? symbolOf(*value.minus) : SymbolId(),
                                  static_cast<uint8_t>(size)});
  }
  if (debug && global.linkage != Linkage::None) debug->addGlobal(global, id);
}

void UnitLowering::defineAlias(const Global& global, SymbolId id) {
  claim(global, id);
  if (definitionsByName_.empty()) {
    for (const Global* other : unit_.globals) {
      if (other->linkage == Linkage::None || !isDefinedHere(*other)) continue;
      definitionsByName_.emplace(linkerName(*other), other);
    }
  }
  auto refuse = [&](auto... parts) {
    diagnostics.error(global.location, concat(global.name, parts...));
  };
  auto target = definitionsByName_.find(global.attributes.alias->name());
  if (global.isDefined && !global.isInlineOnly) return refuse(" is both defined and an alias");
  if (target == definitionsByName_.end()) {
    return refuse(" is an alias of the undefined ", global.attributes.alias);
  }
  SymbolId original = symbolOf(*target->second);
  for (SymbolId link = original; link; link = module.symbol(link).aliasOf) {
    if (link == id) return refuse(" is an alias of itself");
  }
  Symbol& symbol = module.symbol(id);
  symbol.aliasOf = original;
  symbol.isIndirect = global.attributes.isIndirect;
  if (symbol.isIndirect && !(global.isFunction() && target->second->isFunction()))
    refuse(" and its resolver must be functions");
  // #pragma weak gives an alias no type.
  SymbolKind kind = module.symbol(original).kind;
  if (global.type->isVoid() && symbol.kind != kind) symbol.kind = kind;
}

void UnitLowering::listVersions(const Global& global, const Symbol& symbol) {
  if (!isDefinedHere(global) || symbol.isLocal()) {
    diagnostics.error(global.location,
                      concat(global.name, " must be defined and public to have a version"));
  }
  for (std::string_view version : split(global.attributes.versions->name(), ' '))
    module.assembly.push_back({concat(".symver ", symbol.name, ", ", version), global.location});
}

/// Gives a symbol its final attributes, and its data.
void UnitLowering::settle(const Global& global, SymbolId id) {
  Symbol& symbol = module.symbol(id);
  const Attributes& attributes = global.attributes;
  describe(global, symbol);
  symbol.isKept |= isDefinedHere(global) && isKept(global, unit_, language);
  // Without optimization, what used it before it had the attribute has been compiled already.
  symbol.isKept |= stateOf(global).hasEarlyUse && attributes.has(A::kAlwaysInline);
  if (attributes.has(A::kNoReorder) && !unit_.assembly.empty()) {
    diagnostics.error(global.location,
                      "the attribute 'no_reorder' is not supported in a file with top-level asm");
  }
  if ((global.linkage != Linkage::None && symbol.name != symbolName(global)) ||
      (symbol.isDirect && symbol.linkage == MirLinkage::Weak && !module.canBeDirect(symbol))) {
    diagnostics.error(global.location, concat("the symbol of ", global.name,
                                              " is renamed or made weak after its first use"));
  }
  if (language.wholeProgram && isDefinedHere(global) && !symbol.isLocal() && !symbol.isKept &&
      !attributes.has(A::kExternallyVisible) && symbol.name != "main") {
    // Its uses have been compiled as those of a symbol that others may use too.
    symbol.isKept = true;
    symbol.linkage = MirLinkage::Internal;
    symbol.visibility = Visibility::Default;
  }
  if (attributes.versions) listVersions(global, symbol);
  if (!isDefinedHere(global)) {
    if (symbol.isDefined || !symbol.isLocal()) return;
    diagnostics.warning("undefined-internal", global.location,
                        concat(global.name, " is used but never defined"));
    symbol.linkage = MirLinkage::External;
  } else if (attributes.alias) {
    defineAlias(global, id);
  } else if (!global.isFunction()) {
    defineData(global, id);
  } else {
    symbol.alignment = std::max(symbol.alignment, attributes.alignment);
  }
}

/// Those of equal priority run in the order of their definitions.
void UnitLowering::listInitializers() {
  for (const Global* function : functions_) {
    const Attributes& attributes = function->attributes;
    if (function->isInlineOnly) continue;
    if (attributes.has(A::kConstructor))
      module.constructors.push_back({symbolOf(*function), attributes.constructorPriority});
    if (attributes.has(A::kDestructor))
      module.destructors.push_back({symbolOf(*function), attributes.destructorPriority});
  }
}

void UnitLowering::finish() {
  for (const Global* function : calledEarly_) adoptInlineBody(*function);
  for (const Global* global : unit_.globals) {
    if (!isDefinedHere(*global) || !isNeeded(*global, unit_, language)) continue;
    symbolOf(*global);
    requestDefinition(*global);
  }
  // Data and aliases can use more functions, and those more data.
  for (size_t i = 0; lowerRequested(), i < named_.size(); ++i) {
    settle(*named_[i], stateOf(*named_[i]).symbol);
  }
  listInitializers();
  for (auto [text, location] : unit_.assembly)
    module.assembly.push_back({std::string(text), location});
  if (debug) debug->finish();
}

}  // namespace minicc::c
