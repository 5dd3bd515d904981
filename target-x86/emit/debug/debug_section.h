// The contents of DWARF's sections, held in memory until they are complete.
#pragma once

#include <llvm/BinaryFormat/Dwarf.h>

#include <string>
#include <unordered_map>
#include <vector>

#include "target-x86/emit/bytes.h"
#include "target-x86/emit/output.h"

namespace minicc::x86 {

namespace dwarf = llvm::dwarf;

/// Bytes, with labels and with values that only an assembler or a linker can work out in between.
class DebugSection {
 public:
  explicit DebugSection(std::string_view name = {}) : name_(name) {}

  std::string bytes;
  Anchor start;  ///< If something refers to a place in it.

  void add(const Expression& expression) {
    insertions_.push_back({bytes.size(), {}, expression});
    insertedSize_ += expression.size;
    hasLeb_ |= expression.size == Expression::kLeb;
  }
  void define(Anchor anchor) { insertions_.push_back({bytes.size(), anchor, {}}); }
  void append(const DebugSection& other);
  void clear();
  /// How far the section has come. It is not known once a LEB128 has been added.
  bool knowsSize() const { return !hasLeb_; }
  uint32_t size() const { return bytes.size() + insertedSize_; }

  void writeTo(Output& output) const;

 private:
  struct Insertion {
    size_t position;
    Anchor label;  ///< If this is none, the expression.
    Expression expression;
  };

  std::string_view name_;
  std::vector<Insertion> insertions_;
  uint32_t insertedSize_ = 0;
  bool hasLeb_ = false;
};

/// Writes DWARF's tree of entries. An entry's tag and the kinds of its attributes are kept apart,
/// in an abbreviation that all entries of the same shape share.
class EntryWriter {
 public:
  DebugSection entries{".debug_info"};
  DebugSection abbreviations{".debug_abbrev"};

  /// Starts a child of the open entry, and returns its offset. Its attributes must come next.
  uint32_t open(dwarf::Tag tag);
  void close();

  void flag(dwarf::Attribute attribute) { addForm(attribute, dwarf::DW_FORM_flag_present); }
  void number(dwarf::Attribute attribute, uint64_t number);
  void signedNumber(dwarf::Attribute attribute, int64_t number);
  /// An empty one is left out.
  void string(dwarf::Attribute attribute, std::string_view text);
  void value(dwarf::Attribute attribute, dwarf::Form form, const Expression& expression);
  void expression(dwarf::Attribute attribute, const DebugSection& operations);
  /// Returns a handle for `resolve`, for when the entry comes later. That must wait until this one
  /// is closed.
  size_t reference(dwarf::Attribute attribute, uint32_t entry = 0);
  void resolve(size_t reference, uint32_t entry);

 private:
  void addForm(dwarf::Attribute attribute, dwarf::Form form);
  void writeEntry(bool hasChildren);

  std::unordered_map<std::string, uint32_t> codes_;  ///< Of the abbreviations, by shape.
  /// Positions in `entries`; or, from `placedReferences_` on, in `values_`.
  std::vector<size_t> references_;
  size_t placedReferences_ = 0;

  // The newest entry waits here until it is known whether it has children.
  dwarf::Tag tag_ = dwarf::DW_TAG_null;
  std::string shape_;
  DebugSection values_;
};

}  // namespace minicc::x86
