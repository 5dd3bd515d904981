#include "mir/text/fragments.h"

#include "mir/support/text.h"
#include "mir/text/read/function_reader.h"

namespace minicc {

using namespace syntax;

FragmentReader::FragmentReader(Module& module, SourceManager& sources)
    : reader_(std::make_unique<ModuleReader>(module, sources, sources.addText("", ""))) {}

FragmentReader::~FragmentReader() = default;

ModuleReader& FragmentReader::start(std::string_view text) {
  const SourceFile& file = reader_->sources.addText("<text>", text);
  reader_->restart(file);
  return *reader_;
}

void FragmentReader::finish() {
  if (!reader_->scanner.sees(TokenKind::End)) reader_->scanner.expect(TokenKind::LineEnd);
  reader_->scanner.expect(TokenKind::End);
}

void FragmentReader::readItems(std::string_view text) {
  ModuleReader& reader = start(text);
  if (reader.scanner.sees("mir")) reader.readVersion();
  reader.readItems();
}

Parameter FragmentReader::readParameter(std::string_view text) {
  Parameter parameter = start(text).readParameter();
  finish();
  return parameter;
}

Instruction& FragmentReader::readInstruction(std::string_view text, Builder& builder,
                                             std::span<const Operand> uses,
                                             std::span<const Type> results) {
  FunctionReader reader(start(text), builder.function());
  reader.block_ = builder.block();
  reader.given_ = {uses, results, builder.location};
  reader.readInstruction();
  finish();
  return builder.last();
}

void FragmentReader::readAttributes(std::string_view text, Symbol& symbol) {
  ModuleReader& reader = start(text);
  while (!reader.scanner.seesEnd()) {
    if (!reader.acceptSymbolAttribute(symbol)) reader.scanner.expected("an attribute of a symbol");
  }
  finish();
}

void FragmentReader::readAttributes(std::string_view text, Function& function) {
  FunctionReader(start(text), function).readAttributes();
  finish();
}

void FragmentReader::readAttributes(std::string_view text, Function& function, BlockId block) {
  FunctionReader(start(text), function).readBlockAttributes(function.block(block));
  finish();
}

void FragmentReader::readAttributes(std::string_view text, Function& function, SlotId slot,
                                    std::span<const SlotId> slots) {
  FunctionReader(start(text), function, slots).readSlotAttributes(function.slots[slot], slot);
  finish();
}

void FragmentReader::readAttributes(std::string_view text, Function& function,
                                    Instruction& instruction, std::span<const SlotId> slots) {
  FunctionReader reader(start(text), function, slots);
  reader.block_ = instruction.block;
  reader.calls_.emplace_back();
  reader.readInstructionAttributes(instruction, instruction.access(), function.siteOf(instruction));
  finish();
  if (reader.calls_[0].diagnostic.empty()) return;
  Signature signature = function.signatureOf(instruction);
  signature.isError = reader.calls_[0].isError;
  signature.diagnostic = reader.calls_[0].diagnostic;
  function.callSites[instruction.detail].signature = &function.module().keep(signature);
}

FunctionReader::FunctionReader(ModuleReader& reader, Function& function,
                               std::span<const SlotId> slots)
    : reader_(reader), scanner_(reader.scanner), function_(&function) {
  for (SlotId slot : slots) slots_.emplace(function.arena().copy(concat('$', slots_.size())), slot);
}

/// Stands for the reading of an instruction's results and operands.
void FunctionReader::takeGivenOperands(const OpcodeInfo& info, const Token& opcode) {
  using enum Opcode;
  if (info.opcode == Phi || info.opcode == Call || info.opcode == Parameters)
    fail(opcode, concat("'", info.name, "' has a function of its own"));
  if (info.opcode == VaArg) calls_.emplace_back();
  if (info.opcode == InlineAsm) readInlineAsm();

  std::span<const Type> results = given_->results;
  for (size_t i = 0; i < std::max<size_t>(results.size(), info.defs.count); ++i) {
    Type type = i < results.size() ? results[i] : Type::None;
    defs_.push_back({function_->newValue(type)});
  }
  for (const Operand& use : given_->uses) {
    size_t i = uses_.size();
    bool isAddress = i < info.uses.count && info.uses[i].accepts == Accept::Address;
    if (info.opcode == InlineAsm) {
      const std::vector<std::string>& constraints = function_->inlineAsms.back().constraints;
      isAddress = defs_.size() + i < constraints.size() && constraints[defs_.size() + i] == "m";
    }
    uses_.push_back({isAddress ? use.at() : use});
  }
  if (info.opcode == InlineAsm) readClobbers();
}

}  // namespace minicc
