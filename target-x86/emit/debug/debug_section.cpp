#include "target-x86/emit/debug/debug_section.h"

namespace minicc::x86 {

void DebugSection::append(const DebugSection& other) {
  for (Insertion insertion : other.insertions_) {
    insertion.position += bytes.size();
    insertions_.push_back(insertion);
  }
  bytes += other.bytes;
  insertedSize_ += other.insertedSize_;
  hasLeb_ |= other.hasLeb_;
}

void DebugSection::clear() {
  bytes.clear();
  insertions_.clear();
  insertedSize_ = 0;
  hasLeb_ = false;
}

void DebugSection::writeTo(Output& output) const {
  output.switchTo({name_});
  if (start) output.define(start);
  std::string_view all = bytes;
  size_t written = 0;
  for (const auto& [position, label, expression] : insertions_) {
    if (position > written) output.putBytes(all.substr(written, position - written));
    written = position;
    label ? output.define(label) : output.put(expression);
  }
  if (written < all.size()) output.putBytes(all.substr(written));
}

uint32_t EntryWriter::open(dwarf::Tag tag) {
  if (tag_) writeEntry(/*hasChildren=*/true);
  tag_ = tag;
  return entries.size();
}

void EntryWriter::close() {
  tag_ ? writeEntry(/*hasChildren=*/false) : appendByte(entries.bytes, 0);
}

void EntryWriter::writeEntry(bool hasChildren) {
  shape_.insert(0, {char(tag_), char(hasChildren)});
  auto [known, isNew] = codes_.try_emplace(shape_, codes_.size() + 1);
  if (isNew) {
    appendUnsignedLeb(abbreviations.bytes, known->second);
    abbreviations.bytes += shape_;
    abbreviations.bytes.append(2, '\0');
  }
  appendUnsignedLeb(entries.bytes, known->second);
  for (; placedReferences_ < references_.size(); ++placedReferences_) {
    references_[placedReferences_] += entries.bytes.size();
  }
  entries.append(values_);
  values_.clear();
  shape_.clear();
  tag_ = dwarf::DW_TAG_null;
}

void EntryWriter::addForm(dwarf::Attribute attribute, dwarf::Form form) {
  assert(tag_);
  appendUnsignedLeb(shape_, attribute);
  appendUnsignedLeb(shape_, form);
}

void EntryWriter::number(dwarf::Attribute attribute, uint64_t number) {
  addForm(attribute, dwarf::DW_FORM_udata);
  appendUnsignedLeb(values_.bytes, number);
}

void EntryWriter::signedNumber(dwarf::Attribute attribute, int64_t number) {
  addForm(attribute, dwarf::DW_FORM_sdata);
  appendSignedLeb(values_.bytes, number);
}

void EntryWriter::string(dwarf::Attribute attribute, std::string_view text) {
  if (text.empty()) return;
  addForm(attribute, dwarf::DW_FORM_string);
  values_.bytes += text;
  appendByte(values_.bytes, 0);
}

void EntryWriter::value(dwarf::Attribute attribute, dwarf::Form form,
                        const Expression& expression) {
  addForm(attribute, form);
  values_.add(expression);
}

void EntryWriter::expression(dwarf::Attribute attribute, const DebugSection& operations) {
  addForm(attribute, dwarf::DW_FORM_exprloc);
  appendUnsignedLeb(values_.bytes, operations.size());
  values_.append(operations);
}

size_t EntryWriter::reference(dwarf::Attribute attribute, uint32_t entry) {
  addForm(attribute, dwarf::DW_FORM_ref4);
  appendLittleEndian(values_.bytes, entry, 4);
  references_.push_back(values_.bytes.size() - 4);
  return references_.size() - 1;
}

void EntryWriter::resolve(size_t reference, uint32_t entry) {
  for (unsigned i = 0; i < 4; ++i) entries.bytes[references_[reference] + i] = char(entry >> 8 * i);
}

}  // namespace minicc::x86
