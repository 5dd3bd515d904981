// The peeling expander first rewrites the loop as a kernel that could run from the very start, if
// only each stage were switched off until its first iteration arrives. Then it peels copies of that
// kernel off the front and the back, and leaves out of each the stages that are switched off.
//
// A value belongs to the stage that computes it, and one of the loop's phis to the stage that
// computes its next value. A use in a later stage gets a phi for each stage in between:
//
//     %x.1 = phi undef, %x          a delay of one stage
//
// A use of a loop phi in an earlier stage needs the phi's next value before it has gone round. It
// reads that through a preview, which gives the initial value instead while its stage is off:
//
//     %p.0 = copy %next
//
// In the kernel every stage is on, so the previews are dropped when the peeling is done.

#include <algorithm>
#include <map>

#include "passes/pipeliner/expand/expander.h"

namespace minicc {

namespace {

class PeelingExpander {
 public:
  explicit PeelingExpander(Expansion& expansion)
      : out_(expansion),
        loop_(expansion.loop),
        function_(expansion.function),
        stages_(loop_.size()) {
    for (const KernelInstruction& placed : out_.pattern) stages_[placed.node] = placed.stage;
  }

  void run(std::span<const ValueId> liveOut) {
    rewriteKernel();
    std::vector<Operand> wanted;
    for (ValueId id : liveOut) {
      const LoopValue& value = *loop_.find(Operand::ofValue(id, Type::None));
      wanted.push_back(inStage(value, stageOf(value)));
    }

    for (const Part& phi : phis_) peeled_[phi.result()] = phi.initialValue;
    for (int32_t step = 0; step + 1 < out_.stageCount; ++step) peelProlog(step);
    for (const Part& phi : phis_) {
      phi.instruction->use(Expansion::kFromProlog) =
          peeled_[phi.result()].withType(phi.instruction->type);
    }

    peeled_.clear();
    dropPreviews();
    out_.results.resize(liveOut.size());
    for (int32_t step = 0; step < out_.stageCount; ++step) {
      if (step > 0) peelEpilog(step);
      for (size_t i = 0; i < liveOut.size(); ++i) {
        bool isLast = stageOf(*loop_.find(Operand::ofValue(liveOut[i], Type::None))) == step;
        if (isLast) out_.results[i] = peeled(wanted[i]);
      }
    }
  }

 private:
  /// An instruction of the kernel, and the stage with which it is switched on and off.
  struct Part {
    Instruction* instruction;
    int32_t stage;
    Operand initialValue = {};  ///< Of a phi or a preview.
    bool isIncrement = false;

    ValueId result() const { return instruction->def().value(); }
  };

  int32_t stageOf(const LoopValue& value) const {
    Producer origin = loop_.producerOf(Operand::ofValue(value.id, Type::None));
    return origin.node == kNoNode ? 0 : stages_[origin.node];
  }

  void rewriteKernel() {
    for (const KernelInstruction& placed : out_.pattern) {
      Instruction& instruction = out_.instantiate(placed);
      for (uint32_t i = 0; i < instruction.useCount(); ++i) {
        Operand& use = instruction.use(i);
        if (const LoopValue* value = loop_.find(use))
          use.id = inStage(*value, placed.stageOfUse(i)).id;
      }
      for (Operand& def : instruction.defs()) def.id = inStage(*loop_.find(def), placed.stage).id;
      out_.append(instruction, out_.kernel);
      if (placed.node != loop_.branch()) {
        body_.push_back({&instruction, placed.stage, {}, loop_.isIncrement(placed.node)});
      }
    }
  }

  /// The kernel's name for `value` of the iteration that is in `stage`.
  Operand inStage(const LoopValue& value, int32_t stage) {
    Operand& name = names_[{value.id, stage}];
    if (name) return name;
    int32_t ownStage = stageOf(value);
    if (stage == ownStage && value.node != kNoNode) return name = newValueLike(function_, value.id);

    Type type = function_.typeOf(value.id);
    if (stage > ownStage) {
      Instruction& delay = out_.addKernelPhi(value.id);
      name = delay.result();
      phis_.push_back({&delay, 0, Operand::undef(type)});
      delay.use(Expansion::kFromKernel) = inStage(value, stage - 1);
      return name;
    }

    Operand initialValue = out_.inRegister(loop_.initialValue(*value.definition));
    auto nextValueIn = [&](int32_t nextStage) {
      Operand next = out_.inRegister(loop_.nextValue(*value.definition));
      return (loop_.find(next) ? inStage(*loop_.find(next), nextStage) : next).withType(type);
    };
    if (stage == ownStage) {
      Instruction& phi = out_.addKernelPhi(value.id);
      name = phi.result();
      phis_.push_back({&phi, stage, initialValue});
      phi.use(Expansion::kFromKernel) = nextValueIn(stage);
    } else {
      Instruction& preview = function_.create(Opcode::Copy, type, 1, 1);
      preview.def() = name = newValueLike(function_, value.id);
      preview.use(0) = nextValueIn(stage + 1);
      body_.push_back({&preview, stage + 1, initialValue});
    }
    return name;
  }

  /// The name of a kernel's value in the copy that is being peeled.
  Operand peeled(const Operand& use) const {
    auto found = use.isValue() ? peeled_.find(use.value()) : peeled_.end();
    return found == peeled_.end() ? use : found->second;
  }

  void peel(const Part& part, BlockId into) {
    Instruction& copy = function_.clone(*part.instruction);
    for (Operand& use : copy.uses()) {
      if (use.isValue()) use.id = peeled(use).id;
    }
    for (Operand& def : copy.defs()) {
      Operand value = newValueLike(function_, def.value());
      peeled_[def.value()] = value;
      def.id = value.id;
    }
    out_.append(copy, into);
  }

  /// Takes the back edge: the phis of the stages up to `lastStage` all get their next values at
  /// once.
  void advancePhis(int32_t lastStage) {
    std::vector<Operand> next;
    next.reserve(phis_.size());
    for (const Part& phi : phis_) {
      next.push_back(peeled(phi.stage <= lastStage ? phi.instruction->use(Expansion::kFromKernel)
                                                   : phi.instruction->result()));
    }
    for (size_t i = 0; i < phis_.size(); ++i) peeled_[phis_[i].result()] = next[i];
  }

  void peelProlog(int32_t step) {
    for (const Part& part : body_) {
      bool isOn = part.stage <= step;
      if (part.initialValue) {
        peeled_[part.result()] = isOn ? peeled(part.instruction->use(0)) : part.initialValue;
      } else if (isOn) {
        peel(part, out_.prolog);
      } else {
        for (const Operand& def : part.instruction->defs())
          peeled_[def.value()] = Operand::undef(def.type);
      }
    }
    advancePhis(step);
  }

  /// The increments stay on, since the offsets of addresses count on them.
  void peelEpilog(int32_t step) {
    advancePhis(out_.stageCount);
    for (const Part& part : body_) {
      if (part.stage >= step || part.isIncrement) peel(part, out_.epilog);
    }
  }

  void dropPreviews() {
    for (const Part& part : body_) {
      if (part.initialValue) peeled_[part.result()] = peeled(part.instruction->use(0));
    }
    for (Instruction& instruction : function_.block(out_.kernel).instructions()) {
      for (Operand& use : instruction.uses()) {
        if (use.isValue()) use.id = peeled(use).id;
      }
    }
    std::erase_if(body_, [](const Part& part) { return bool(part.initialValue); });
    peeled_.clear();
  }

  Expansion& out_;
  const CountedLoop& loop_;
  Function& function_;
  std::vector<int32_t> stages_;
  std::map<std::pair<ValueId, int32_t>, Operand> names_;
  std::vector<Part> phis_;
  std::vector<Part> body_;  ///< In order, with the previews and without the branch.
  std::map<ValueId, Operand> peeled_;
};

}  // namespace

void expandByPeeling(Expansion& expansion, std::span<const ValueId> liveOut) {
  PeelingExpander(expansion).run(liveOut);
}

}  // namespace minicc
