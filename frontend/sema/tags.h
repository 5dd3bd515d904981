// Structures, unions and enumerations: their tags, members and constants.
#pragma once

#include "frontend/sema/declarations.h"

namespace minicc::c {

enum class TagUse : uint8_t {
  Reference,    ///< `struct s *p`
  Declaration,  ///< `struct s;`
  Definition,   ///< `struct s {`
};

/// `keyword` is KwStruct, KwUnion or KwEnum. Only a definition may have no `name`.
const Type* checkTag(Context& context, TokenKind keyword, Identifier* name, TagUse use,
                     Location location);

/// `width` is null unless the member is a bit-field.
Member checkMemberDeclaration(Context& context, const Declarator& declarator, Expr* width);
/// `packing` is the value of #pragma pack.
void completeRecord(Context& context, const Type* type, std::span<const Member> members,
                    const Attributes& attributes, uint32_t packing);

/// `enum e : underlying`
void fixUnderlyingType(Context& context, const Type* type, const Type* underlying,
                       Location location);
/// Without a `value`, it follows `previous`, which is null for the first.
Enumerator* declareEnumerator(Context& context, const Type* enumeration, Identifier* name,
                              Expr* value, const Enumerator* previous, Location location);
void completeEnumeration(Context& context, const Type* type,
                         std::span<Enumerator* const> enumerators, const Attributes& attributes);

}  // namespace minicc::c
