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

/// Kinds of work, one bit each. MC's names for units say little, so they are named by their work.
enum Work : uint16_t {
  kAdds = 1 << 0,
  kMultiplies = 1 << 1,
  kDivides = 1 << 2,
  kBranches = 1 << 3,
  kLoads = 1 << 4,
  kStores = 1 << 5,
  kAddsFloats = 1 << 6,
  kMultipliesFloats = 1 << 7,
  kDividesFloats = 1 << 8,
  kWorksOnVectors = 1 << 9,
  kAccessesFloats = 1 << 10,
};
constexpr std::pair<Work, std::string_view> kSamples[] = {
    {kAdds, "addq %rcx, %rax\nshlq $3, %rax\nleaq 8(%rax,%rcx,2), %rax\n"},
    {kMultiplies, "imulq %rcx, %rax\n"},
    {kDivides, "divq %rcx\n"},
    {kBranches, "jne .\n"},
    {kLoads, "movq (%rcx), %rax\n"},
    {kStores, "movq %rax, (%rcx)\n"},
    {kAddsFloats, "addsd %xmm1, %xmm0\n"},
    {kMultipliesFloats, "mulsd %xmm1, %xmm0\n"},
    {kDividesFloats, "divsd %xmm1, %xmm0\n"},
    {kWorksOnVectors,
     "paddd %xmm1, %xmm0\npshufd $1, %xmm1, %xmm0\npslld $1, %xmm0\ncvtsi2sdq %rax, %xmm0\n"},
    {kAccessesFloats, "movsd %xmm0, (%rcx)\nmovsd (%rcx), %xmm0\n"}};
constexpr unsigned kOnFloats = kAddsFloats | kMultipliesFloats | kDividesFloats | kWorksOnVectors;
/// A unit has the name of the first row that holds all of its work.
constexpr std::pair<unsigned, std::string_view> kUnitNames[] = {
    {0, "execution unit"},
    {kMultiplies, "integer multiplier"},
    {kDivides, "integer divider"},
    {kBranches, "branch unit"},
    {kAdds | kMultiplies | kDivides | kBranches, "integer unit"},
    {kWorksOnVectors, "vector unit"},
    {kAccessesFloats | kWorksOnVectors, "floating-point memory port"},
    {kLoads | kAccessesFloats, "load unit"},
    {kStores | kAccessesFloats, "store unit"},
    {kLoads | kStores | kAccessesFloats, "memory unit"},
    {kAddsFloats | kWorksOnVectors, "floating-point adder"},
    {kDividesFloats | kWorksOnVectors, "floating-point divider"},
    {kMultipliesFloats | kDividesFloats | kWorksOnVectors, "floating-point multiplier"},
    {kOnFloats | kAccessesFloats, "floating-point unit"},
    {~unsigned{kLoads | kStores}, "arithmetic port"},
    {~0U, "execution port"}};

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
  ProcessorModel(std::unique_ptr<llvm::MCSubtargetInfo> subtarget, std::string_view processor)
      : subtarget_(std::move(subtarget)) {
    model_ = &subtarget_->getSchedModelForCPU(processor);
    // MC knows some old processors by name only.
    if (!model_->hasInstrSchedModel()) {
      processor = kOldProcessor;
      model_ = &subtarget_->getSchedModelForCPU(processor);
    }
    name = processor;
    issueWidth = model_->IssueWidth;
    window = model_->isOutOfOrder() ? std::min(model_->MicroOpBufferSize, kIssueQueueSize) : 0;
    loadLatency = model_->LoadLatency;
    // MC's resource 0 stands for none.
    for (unsigned i = 1; i < model_->getNumProcResourceKinds(); ++i) {
      resources.push_back({model_->getProcResource(i)->Name, model_->getProcResource(i)->NumUnits});
    }
  }

  Timing timing(const Function& function, const Instruction& instruction) const override {
    bool isPlain = function.has(instruction, Trait::Branch) ||
                   !function.has(instruction, {Trait::Terminator, Trait::Call, Trait::Opaque});
    return isPlain ? timingOf(spellSample(function, instruction)) : Timing();
  }

  std::string describeUnit(uint32_t resource) const override {
    unsigned work = 0;
    for (auto [kind, text] : kSamples) {
      if (std::ranges::count(timingOf(std::string(text)).uses, resource, &ResourceUse::resource))
        work |= kind;
    }
    return std::string(
        std::ranges::find_if(kUnitNames, [&](auto row) { return !(work & ~row.first); })->second);
  }

 private:
  Timing timingOf(const std::string& text) const {
    std::scoped_lock lock(mutex_);
    auto [known, isNew] = known_.try_emplace(text);
    if (isNew) measure(text, known->second);
    return known->second.timing;
  }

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
      int loading = std::min(loadLatencyOf(instruction, schedule), latency);
      entry.timing.latency += latency - loading;
      entry.timing.loadLatency += loading;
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
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget = makeSubtarget();
  if (!subtarget->isCPUStringValid(tune)) return nullptr;
  return std::make_unique<ProcessorModel>(std::move(subtarget), tune);
}

}  // namespace minicc::x86
