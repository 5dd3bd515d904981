// MC's models are indexed by its own opcodes, of which x86 has some twenty thousand. Rather than
// keep a second table of them, we let MC's parser name the opcode, once for each kind of
// instruction:
//
//     x86.fmul %a, [%p]  ──►  "mulsd 8(%rax), %xmm8"  ──►  MULSDrm  ──►  latency, ports

#include "target-x86/model/processor_model.h"

#include <llvm/MC/MCInst.h>
#include <llvm/TargetParser/Host.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <unordered_map>

#include "mir/support/text.h"
#include "target-x86/emit/mnemonics.h"
#include "target-x86/emit/object/mc_session.h"
#include "target-x86/emit/text/gas_printer.h"
#include "target-x86/native/expand.h"

namespace minicc::x86 {

namespace {

/// Not the host, so that the same input gives the same code everywhere. Recent processors of both
/// makers differ little in the scalar latencies that matter here.
constexpr std::string_view kDefaultProcessor = "znver4";
/// The oldest out-of-order processor of which MC has a model stands in for those without one.
constexpr std::string_view kOldProcessor = "sandybridge";
/// VIA's processors, which gcc names and MC does not.
constexpr std::string_view kViaProcessors[] = {"eden-x2",   "eden-x4",   "nano",    "nano-1000",
                                               "nano-2000", "nano-3000", "nano-x2", "nano-x4"};
/// MC gives the size of the reorder buffer only. Issue queues, with the buffers that feed them,
/// hold about this many instructions.
constexpr uint32_t kIssueQueueSize = 128;

class InstructionCollector : public llvm::MCStreamer {
 public:
  explicit InstructionCollector(llvm::MCContext& context) : MCStreamer(context) {
    switchSection(context.getObjectFileInfo()->getTextSection());
  }

  void emitInstruction(const llvm::MCInst& instruction, const llvm::MCSubtargetInfo&) override {
    instructions.push_back(instruction);
  }
  bool emitSymbolAttribute(llvm::MCSymbol*, llvm::MCSymbolAttr) override { return true; }
  void emitCommonSymbol(llvm::MCSymbol*, uint64_t, llvm::Align) override {}
  void emitZerofill(llvm::MCSection*, llvm::MCSymbol*, uint64_t, llvm::Align,
                    llvm::SMLoc) override {}

  std::vector<llvm::MCInst> instructions;
};

/// Drops what has no bearing on timing, so that like instructions are spelled alike.
NativeOperand typical(NativeOperand operand) {
  if (operand.isMemory() && operand.kind != NativeKind::Memory) {
    return NativeOperand::ofMemory(kRax, 0, operand.size);
  }
  if (operand.kind == NativeKind::Label) operand.id = 0;
  if (operand.number != 0) operand.number = 8;
  return operand;
}

std::string spellSample(const Function& function, const Instruction& instruction) {
  NativeCode code;
  expandSample(function, instruction, code);
  std::string text;
  GasPrinter printer(function.module(), text);
  for (NativeInstruction& native : code.instructions) {
    if (isPseudo(native.mnemonic)) continue;
    for (NativeOperand& operand : native.operands) operand = typical(operand);
    printer.instruction(native);
  }
  return text;
}

class ProcessorModel : public MachineModel {
 public:
  explicit ProcessorModel(std::string_view processor) : subtarget_(makeSubtarget()) {
    if (!subtarget_->isCPUStringValid(processor)) {
      throw CompileError{{}, concat("-mtune names an unknown processor, '", processor, "'")};
    }
    model_ = &subtarget_->getSchedModelForCPU(processor);
    // MC knows some old processors by name only.
    if (!model_->hasInstrSchedModel()) {
      processor = kOldProcessor;
      model_ = &subtarget_->getSchedModelForCPU(processor);
    }
    name = processor;
    issueWidth = model_->IssueWidth;
    window = model_->isOutOfOrder() ? std::min(model_->MicroOpBufferSize, kIssueQueueSize) : 0;
    // MC's resource 0 stands for none.
    for (unsigned i = 1; i < model_->getNumProcResourceKinds(); ++i) {
      resources.push_back({model_->getProcResource(i)->Name, model_->getProcResource(i)->NumUnits});
    }
  }

  Timing timing(const Function& function, const Instruction& instruction) const override {
    std::string text = spellSample(function, instruction);
    std::scoped_lock lock(mutex_);
    auto [known, isNew] = known_.try_emplace(text);
    if (isNew) measure(text, known->second);
    return known->second.timing;
  }

 private:
  struct Entry {
    Timing timing{.latency = 0, .issueSlots = 0};
    std::vector<ResourceUse> uses;
  };

  /// The parts of an instruction are taken to run one after the other.
  void measure(std::string_view text, Entry& entry) const {
    if (!session_) session_.emplace();
    InstructionCollector collector(session_->context());
    session_->parse(text, collector, [](size_t) { return Location(); });
    std::map<uint16_t, uint16_t> cycles;
    for (const llvm::MCInst& instruction : collector.instructions) {
      const llvm::MCSchedClassDesc& schedule = classOf(instruction);
      if (!schedule.isValid()) continue;
      int latency = std::max(llvm::MCSchedModel::computeInstrLatency(*subtarget_, schedule), 0);
      int loadLatency = std::min(loadLatencyOf(instruction, schedule), latency);
      entry.timing.latency += latency - loadLatency;
      entry.timing.loadLatency += loadLatency;
      entry.timing.issueSlots += schedule.NumMicroOps;
      for (const auto& use : llvm::make_range(subtarget_->getWriteProcResBegin(&schedule),
                                              subtarget_->getWriteProcResEnd(&schedule))) {
        if (use.ReleaseAtCycle) cycles[use.ProcResourceIdx - 1] += use.ReleaseAtCycle;
      }
    }
    for (auto [resource, count] : cycles) entry.uses.push_back({resource, count});
    entry.timing.uses = entry.uses;
  }

  const llvm::MCSchedClassDesc& classOf(const llvm::MCInst& instruction) const {
    const llvm::MCInstrInfo& info = session_->instructions();
    unsigned index = info.get(instruction.getOpcode()).getSchedClass();
    // A variant depends on the operands: `xor eax, eax` costs less than `xor eax, ebx`.
    while (model_->getSchedClassDesc(index)->isVariant()) {
      index = subtarget_->resolveVariantSchedClass(index, &instruction, &info, model_->ProcID);
    }
    return *model_->getSchedClassDesc(index);
  }

  /// The part of the latency that is spent waiting for memory; no more than all of it counts.
  int loadLatencyOf(const llvm::MCInst& instruction, const llvm::MCSchedClassDesc& schedule) const {
    if (!session_->instructions().get(instruction.getOpcode()).mayLoad()) return 0;
    // A register operand is needed only when the load is done. With none, the load is all there is.
    int latency = 0;
    for (const auto& advance : subtarget_->getReadAdvanceEntries(schedule)) {
      latency = std::max(latency, advance.Cycles);
    }
    return latency ? latency : INT_MAX;
  }

  std::unique_ptr<llvm::MCSubtargetInfo> subtarget_;
  const llvm::MCSchedModel* model_;
  mutable std::mutex mutex_;
  mutable std::optional<McSession> session_;  ///< Made when the first loop is considered.
  mutable std::unordered_map<std::string, Entry> known_;
};

}  // namespace

std::unique_ptr<MachineModel> makeProcessorModel(std::string_view tune) {
  if (tune == "native") tune = llvm::sys::getHostCPUName();
  if (tune.empty() || tune == "generic" || tune == "intel") tune = kDefaultProcessor;
  if (std::ranges::count(kViaProcessors, tune) != 0) tune = kOldProcessor;
  return std::make_unique<ProcessorModel>(tune);
}

}  // namespace minicc::x86
