#include "target-x86/emit/debug/debug_section.h"

namespace minicc::x86 {

void DebugSection::append(const DebugSection& other) {
  for (Insertion insertion : other.insertions_) {
    insertion.position += bytes.size();
    insertions_.push_back(insertion);
  }
  bytes += other.bytes;
  insertedSize_ += other.insertedSize_;
}

void DebugSection::writeTo(Output& output) const {
  output.switchTo({name_});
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
  if (!open_.empty()) open_.back().hasChildren = true;
  uint32_t offset = entries.size();
  open_.push_back({entries.bytes.size(), tag});
  entries.bytes.append(2, '\0');  // For the abbreviation's code, which is known at the end.
  return offset;
}

void EntryWriter::close() {
  const OpenEntry& entry = open_.back();
  std::string shape;
  appendUnsignedLeb(shape, entry.tag);
  appendByte(shape, entry.hasChildren);
  shape += entry.forms;
  auto [known, isNew] = codes_.try_emplace(shape, codes_.size() + 1);
  uint32_t code = known->second;
  if (isNew) {
    appendUnsignedLeb(abbreviations.bytes, code);
    abbreviations.bytes += shape;
    abbreviations.bytes.append(2, '\0');
  }
  entries.bytes[entry.position] = char(code | 0x80);
  entries.bytes[entry.position + 1] = char(code >> 7);
  if (entry.hasChildren) appendByte(entries.bytes, 0);
  open_.pop_back();
}

void EntryWriter::addForm(dwarf::Attribute attribute, dwarf::Form form) {
  assert(!open_.back().hasChildren);
  appendUnsignedLeb(open_.back().forms, attribute);
  appendUnsignedLeb(open_.back().forms, form);
}

void EntryWriter::number(dwarf::Attribute attribute, uint64_t number) {
  addForm(attribute, dwarf::DW_FORM_udata);
  appendUnsignedLeb(entries.bytes, number);
}

void EntryWriter::signedNumber(dwarf::Attribute attribute, int64_t number) {
  addForm(attribute, dwarf::DW_FORM_sdata);
  appendSignedLeb(entries.bytes, number);
}

void EntryWriter::string(dwarf::Attribute attribute, std::string_view text) {
  if (text.empty()) return;
  addForm(attribute, dwarf::DW_FORM_string);
  entries.bytes += text;
  appendByte(entries.bytes, 0);
}

void EntryWriter::value(dwarf::Attribute attribute, dwarf::Form form,
                        const Expression& expression) {
  addForm(attribute, form);
  entries.add(expression);
}

void EntryWriter::expression(dwarf::Attribute attribute, const DebugSection& operations) {
  addForm(attribute, dwarf::DW_FORM_exprloc);
  appendUnsignedLeb(entries.bytes, operations.size());
  entries.append(operations);
}

size_t EntryWriter::reference(dwarf::Attribute attribute, uint32_t entry) {
  addForm(attribute, dwarf::DW_FORM_ref4);
  appendLittleEndian(entries.bytes, entry, 4);
  return entries.bytes.size() - 4;
}

void EntryWriter::resolve(size_t reference, uint32_t entry) {
  for (unsigned i = 0; i < 4; ++i) entries.bytes[reference + i] = char(entry >> 8 * i);
}

}  // namespace minicc::x86
