// Which declaration a name stands for.
//
// Each Identifier points straight at its innermost binding, so a look-up is one load. A binding
// remembers the one that it shadows, and leaving a scope puts those back.
#pragma once

#include <utility>

#include "frontend/ast/tree.h"
#include "frontend/lex/token.h"

namespace minicc::c {

struct Binding {
  Binding** slot;  ///< the field of the Identifier that points here
  Binding* shadowed;
  Binding* previousInScope;
  uint32_t depth;
  /// What a tag names. For an ordinary name, its type in this scope: a declaration in a block can
  /// add to a Global's type without the outer scopes knowing.
  const Type* type;
  union {
    Decl* decl;
    Label* label;
  };
};

class Scopes {
 public:
  /// One scope, for the lifetime of this object.
  class Scope {
   public:
    explicit Scope(Scopes& scopes)
        : scopes_(scopes), outerBindings_(std::exchange(scopes.newest_, nullptr)) {
      ++scopes.depth_;
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      for (Binding* binding = scopes_.newest_; binding; binding = binding->previousInScope) {
        *binding->slot = binding->shadowed;
      }
      scopes_.newest_ = outerBindings_;
      --scopes_.depth_;
    }

   private:
    Scopes& scopes_;
    Binding* outerBindings_;
  };

  explicit Scopes(Arena& fileArena) : fileArena_(fileArena) {}

  /// The bindings of inner scopes go to `arena` from now on.
  void setInnerArena(Arena& arena) { innerArena_ = &arena; }

  bool atFileScope() const { return depth_ == 0; }
  bool isInnermost(const Binding* binding) const { return binding && binding->depth == depth_; }
  /// The innermost scope's bindings, newest first. They stay readable after the scope ends.
  Binding* innermostBindings() const { return newest_; }

  /// Binds a name in the innermost scope. `slot` is the Identifier's field for the name space.
  Binding* bind(Binding*& slot, const Type* type, Decl* decl) {
    Arena& arena = atFileScope() ? fileArena_ : *innerArena_;
    return newest_ = slot = arena.make<Binding>(&slot, slot, newest_, depth_, type, decl);
  }
  void bind(Identifier* name, Decl* decl) { bind(name->ordinary, decl->type, decl); }

  /// Binds, from any depth, a name that has no binding at all.
  Binding* bindAtFileScope(Identifier* name, Decl* decl) {
    return name->ordinary =
               fileArena_.make<Binding>(&name->ordinary, nullptr, nullptr, 0U, decl->type, decl);
  }

 private:
  Arena& fileArena_;
  Arena* innerArena_ = nullptr;
  Binding* newest_ = nullptr;
  uint32_t depth_ = 0;
};

inline bool isTypedefName(const Identifier* name) {
  return name->ordinary && name->ordinary->decl->kind == DeclKind::Typedef;
}

}  // namespace minicc::c
