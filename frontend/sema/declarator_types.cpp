// The types that declarators and attributes derive from other types.
#include <algorithm>

#include "frontend/ast/limits.h"
#include "frontend/sema/conversions.h"
#include "frontend/sema/declarations.h"

namespace minicc::c {
namespace {

const Type* variableArrayType(Context& context, const Type* element, Expr* length,
                              Location location) {
  TreeBuilder& build = context.build;
  const Type* sizeType = context.types.sizeType();
  Expr* elementSize = element->isVariableLength()
                          ? build.local(element->sizeVariable, location)
                          : build.integer(element->size, sizeType, location);
  length = build.convert(length, sizeType);
  Local* lengthVariable = nullptr;
  if (!length->is(ExprKind::Integer)) {
    lengthVariable = build.newLocal(nullptr, sizeType, location);
    length = build.assign(build.local(lengthVariable, location), length, location);
  }
  Expr* size = build.binary(ExprKind::Multiply, length, elementSize, location);
  Local* sizeVariable = build.newLocal(nullptr, sizeType, location);
  context.addPendingSize(build.assign(build.local(sizeVariable, location), size, location));
  uint64_t count = length->is(ExprKind::Integer) ? integerOf(length) : Type::kVariableLength;
  return context.types.variableArrayOf(element, count, sizeVariable, lengthVariable);
}

}  // namespace

void addWords(Context& context, const Identifier*& list, std::string_view words) {
  list = context.identifiers.intern(list ? concat(list->name(), " ", words) : std::string(words));
}

void mergeAttributes(Context& context, Attributes& into, const Attributes& from) {
  into.flags |= from.flags;
  into.alignment = std::max(into.alignment, from.alignment);
  into.constructorPriority = std::min(into.constructorPriority, from.constructorPriority);
  into.destructorPriority = std::min(into.destructorPriority, from.destructorPriority);
  if (from.has(Attributes::kHasVisibility)) into.visibility = from.visibility;
  if (from.has(Attributes::kHasMode)) {
    into.mode = from.mode;
    into.modeIsComplex = from.modeIsComplex;
  }
  if (from.asmName) into.asmName = from.asmName;
  if (from.section) into.section = from.section;
  if (from.alias) into.alias = from.alias;
  into.isIndirect |= from.isIndirect;
  if (from.clones) into.clones = from.clones;
  if (from.options) addWords(context, into.options, from.options->name());
  if (from.cleanup) into.cleanup = from.cleanup;
  if (from.versions) addWords(context, into.versions, from.versions->name());
  if (from.format.string) into.format = from.format;
  if (from.translatedFormat) into.translatedFormat = from.translatedFormat;
  into.nonNullArguments |= from.nonNullArguments;
  if (from.lengthArguments) into.lengthArguments = from.lengthArguments;
  if (from.diagnostic) {
    into.diagnostic = from.diagnostic;
    into.isDiagnosticError = from.isDiagnosticError;
  }
  if (from.allocationSize[0]) std::ranges::copy(from.allocationSize, into.allocationSize);
}

const Type* applyMode(Context& context, const Type* type, const Attributes& attributes,
                      Location location) {
  TypeTable& types = context.types;
  const Type* mode = types.basic(attributes.mode);
  if (type->isPointer() && mode->isInteger() && mode->size == type->size) return type;
  if (type->isVector() && mode->size == type->base->size) return type;
  bool fits = attributes.modeIsComplex ? type->isComplex()
              : mode->isInteger()      ? type->isInteger()
                                       : type->isFloating();
  if (!fits) context.reject(location, "the mode attribute does not suit the type ", type);
  if (mode->isInteger()) mode = types.integer(mode->size, type->isSigned);
  return types.qualified(attributes.modeIsComplex ? types.complexOf(mode) : mode, type->qualifiers);
}

/// The attribute applies to the innermost type, whatever the declarator has made of that.
static const Type* withVectorSize(Context& context, const Type* type, uint32_t size,
                                  Location location) {
  TypeTable& types = context.types;
  if (type->isPointer() || type->isFunction() || (type->isArray() && !type->isVariablyModified)) {
    const Type* base = withVectorSize(context, type->base, size, location);
    if (type->isPointer()) return types.qualified(types.pointerTo(base), type->qualifiers);
    if (type->isArray())
      return type->isComplete ? types.arrayOf(base, type->length) : types.unsizedArrayOf(base);
    return type->hasPrototype ? types.function(base, type->parameters, type->isVariadic)
                              : types.functionWithoutPrototype(base);
  }
  if (!type->isReal() || type->isBool() || type->size > size)
    context.reject(location, "a vector of ", size, " bytes cannot hold ", type);
  return types.qualified(types.vectorOf(type->plain, size / type->size), type->qualifiers);
}

void applyVectorSize(Context& context, Declarator& declarator) {
  if (declarator.attributes.has(Attributes::kHasMode))
    declarator.type =
        applyMode(context, declarator.type, declarator.attributes, declarator.location);
  declarator.type = withVectorSize(context, declarator.type, declarator.attributes.vectorSize,
                                   declarator.location);
}

const Type* applyTypeAttributes(Context& context, const Type* type, const Attributes& attributes) {
  if (attributes.alignment && !type->isFunction()) {
    type = context.types.aligned(type, attributes.alignment);
  }
  if (attributes.has(Attributes::kMayAlias)) type = context.types.aliasingAnything(type);
  if (attributes.has(Attributes::kMaybeUnused))
    type = context.types.marked(type, Mark::MaybeUnused);
  if (attributes.has(Attributes::kTransparentUnion) && type->is(TypeKind::Union)) {
    type->record->isTransparent = true;
  }
  return type;
}

const Type* checkQualifiers(Context& context, const Type* type, Qualifiers qualifiers,
                            Location location) {
  if (qualifiers & kRestrict) {
    const Type* element = type->innermostElement();
    if (!element->isPointer() || element->base->isFunction()) {
      context.error(location, "invalid use of 'restrict' with the type ", type);
    }
  }
  if ((qualifiers & kAtomic) && (type->isArray() || type->isFunction())) {
    context.reject(location, "'_Atomic' cannot qualify the type ", type);
  }
  return context.types.qualified(type, qualifiers);
}

const Type* checkArrayType(Context& context, const Type* element, Expr* length, Location location) {
  if (!element->isComplete) {
    context.error(location, "array has the ", element->isFunction() ? "function" : "incomplete",
                  " element type ", element);
    element = context.types.intType();  // so that a function's body is still checked
  }
  if (element->hasOwnAlignment && element->size % element->alignment != 0) {
    context.reject(location, "the size of an array's element is not a multiple of its alignment");
  }
  if (!length) return context.types.unsizedArrayOf(element);
  if (!length->type->isInteger()) {
    context.reject(location, "size of array has the non-integer type ", length->type);
  }
  if (!length->is(ExprKind::Integer)) {
    context.noteExtension(location, "variable-length arrays", Standard::C99);
    context.warn("vla", location, "a variable-length array is used");
    return variableArrayType(context, element, length, location);
  }
  Int128 count = integerOf(length);
  if (count == 0) context.noteExtension(location, "arrays of length zero");
  if (count < 0 && length->type->isSigned) context.reject(location, "size of array is negative");
  if (count < 0 || count > INT64_MAX || count * element->size > kMaxTypeSize) {
    context.reject(location, "array is larger than ", kMaxTypeSize,
                   " bytes, which is minicc's limit");
  }
  if (element->isVariableLength()) return variableArrayType(context, element, length, location);
  return context.types.arrayOf(element, count);
}

const Type* checkFunctionType(Context& context, const Type* result, const ParameterList& list,
                              Location location) {
  if (result->isArray() || result->isFunction()) {
    context.reject(location, "a function cannot return ",
                   result->isArray() ? "an array" : "a function");
  }
  if (!list.hasPrototype) return context.types.functionWithoutPrototype(result);
  size_t count = list.parameters.size();
  const Type** types = context.build.arena().allocate<const Type*>(count);
  for (size_t i = 0; i < count; ++i) types[i] = list.parameters[i]->type;
  const Type* type = context.types.function(result, {types, count}, list.isVariadic);
  if (type->partCount > kMaxTypeParts) {
    context.reject(location, "the type has more than ", kMaxTypeParts,
                   " parts, which is minicc's limit");
  }
  return type;
}

const Type* checkParameterType(Context& context, const Specifiers& specifiers,
                               const Declarator& declarator) {
  bool hasStorage = specifiers.storage != Storage::None && specifiers.storage != Storage::Register;
  if (hasStorage || specifiers.isThreadLocal) {
    context.error(declarator.location, "storage class specified for a parameter");
  }
  if (declarator.attributes.has(Attributes::kHasAlignas)) {
    context.error(declarator.location, "alignment specified for a parameter");
  }
  TypeTable& types = context.types;
  const Type* type = declarator.type;
  if (type->isFunction()) return types.pointerTo(type);
  if (!type->isArray()) return type;
  return types.qualified(types.pointerTo(type->base), declarator.arrayQualifiers);
}

void checkAlignas(Context& context, const Declarator& declarator) {
  const Attributes& attributes = declarator.attributes;
  if (!attributes.has(Attributes::kHasAlignas)) return;
  if (declarator.type->isFunction()) {
    context.error(declarator.location, "alignment specified for a function");
  } else if (attributes.alignment && attributes.alignment < declarator.type->alignment) {
    context.error(declarator.location, "'_Alignas' cannot reduce the alignment of ",
                  declarator.type);
  }
}

}  // namespace minicc::c
