// The classic expander writes the prolog, the kernel and the epilog stage by stage. Each use asks
// for "value v of iteration i", and each of the three parts has its own way to answer.
//
// The prolog numbers iterations from 0. The kernel and the epilog number them by age: the
// iteration that the kernel started last has age 0, so stage s works on age s. A value that is
// older than its own stage was computed in an earlier turn of the kernel, and comes through a phi:
//
//     %x.2 = phi %x of iteration 0, %x.1        age 2
//     %x.1 = phi %x of iteration 1, %x          age 1
//     %x = load ...                             age 0
//
// Thus lifetimes that overlap get separate names. Phis are made only when asked for, so none is
// dead.

#include "passes/pipeliner/expand/expander.h"

namespace minicc {

namespace {

class ClassicExpander {
 public:
  explicit ClassicExpander(Expansion& expansion)
      : out_(expansion),
        loop_(expansion.loop),
        lastStage_(expansion.stageCount - 1),
        stages_(loop_.size()),
        prologNames_(loop_.values.size() * expansion.stageCount),
        kernelNames_(prologNames_.size()),
        epilogNames_(2 * prologNames_.size()) {
    for (const KernelInstruction& placed : out_.pattern) stages_[placed.node] = placed.stage;
  }

  void run(std::span<const ValueId> liveOut) {
    for (int32_t step = 0; step < lastStage_; ++step) writePrologStep(step);
    writeKernel();
    for (int32_t step = 1; step <= lastStage_; ++step) writeEpilogStep(step);
    for (ValueId value : liveOut) {
      out_.results.push_back(inEpilog(Operand::ofValue(value, out_.function.typeOf(value)), 0));
    }
  }

 private:
  std::span<const KernelInstruction> body() const {
    return std::span(out_.pattern).first(out_.pattern.size() - 1);
  }
  Operand& nameIn(std::vector<Operand>& names, const LoopValue& value, int32_t row) const {
    return names[row * loop_.values.size() + (&value - loop_.values.data())];
  }
  Operand& epilogName(const LoopValue& value, int32_t age) {
    return nameIn(epilogNames_, value, age + lastStage_);
  }
  Operand nextValue(const LoopValue& phi) {
    return out_.inRegister(loop_.nextValue(*phi.definition));
  }

  /// `find(use, stage)` gives a use its value, and `name(value)` is where a result is recorded.
  template <class Find, class Name>
  Instruction& copy(const KernelInstruction& placed, Find find, Name name) {
    Instruction& instruction = out_.instantiate(placed);
    for (uint32_t i = 0; i < instruction.useCount(); ++i) {
      Operand& use = instruction.use(i);
      if (loop_.find(use)) use.id = find(use, placed.stageOfUse(i)).id;
    }
    for (Operand& def : instruction.defs()) {
      Operand& value = name(*loop_.find(def));
      if (!value) value = newValueLike(out_.function, def.value());
      def.id = value.id;
    }
    return instruction;
  }

  void writePrologStep(int32_t step) {
    for (const KernelInstruction& placed : body()) {
      if (placed.stage > step) continue;
      auto find = [&](const Operand& use, int32_t stage) { return inProlog(use, step - stage); };
      auto name = [&](const LoopValue& value) -> Operand& {
        return nameIn(prologNames_, value, step - placed.stage);
      };
      out_.append(copy(placed, find, name), out_.prolog);
    }
  }

  void writeKernel() {
    for (const KernelInstruction& placed : out_.pattern) {
      auto find = [&](const Operand& use, int32_t stage) { return inKernel(use, stage); };
      auto name = [&](const LoopValue& value) -> Operand& {
        return nameIn(kernelNames_, value, placed.stage);
      };
      out_.append(copy(placed, find, name), out_.kernel);
    }
  }

  /// The increments go on too, since the offsets of addresses count on them.
  void writeEpilogStep(int32_t step) {
    for (const KernelInstruction& placed : body()) {
      if (placed.stage < step && !loop_.isIncrement(placed.node)) continue;
      auto find = [&](const Operand& use, int32_t stage) { return inEpilog(use, stage - step); };
      auto name = [&](const LoopValue& value) -> Operand& {
        return epilogName(value, placed.stage - step);
      };
      out_.append(copy(placed, find, name), out_.epilog);
    }
  }

  Operand inProlog(const Operand& use, int32_t iteration) {
    const LoopValue* value = loop_.find(use);
    if (!value) return use;
    if (value->node != kNoNode) return nameIn(prologNames_, *value, iteration);
    if (iteration == 0) return out_.inRegister(loop_.initialValue(*value->definition));
    return inProlog(nextValue(*value), iteration - 1);
  }

  Operand inKernel(const Operand& use, int32_t age) {
    const LoopValue* value = loop_.find(use);
    if (!value) return use;
    bool isPhi = value->node == kNoNode;
    // Only the oldest iteration can be the loop's first, in which a phi has its initial value.
    if (isPhi && age < lastStage_) return inKernel(nextValue(*value), age + 1);

    Operand& name = nameIn(kernelNames_, *value, age);
    if (name) return name;
    if (!isPhi && age == stages_[value->node]) return name = newValueLike(out_.function, value->id);

    Instruction& phi = out_.addKernelPhi(value->id);
    name = phi.result();
    Operand first = inProlog(use, lastStage_ - age);
    Operand later = isPhi ? inKernel(nextValue(*value), age) : inKernel(use, age - 1);
    phi.use(Expansion::kFromProlog) = first.withType(phi.type);
    phi.use(Expansion::kFromKernel) = later.withType(phi.type);
    return name;
  }

  Operand inEpilog(const Operand& use, int32_t age) {
    const LoopValue* value = loop_.find(use);
    if (!value) return use;
    if (value->node == kNoNode) {
      return age < lastStage_ ? inEpilog(nextValue(*value), age + 1) : inKernel(use, age);
    }
    return age < stages_[value->node] ? epilogName(*value, age) : inKernel(use, age);
  }

  Expansion& out_;
  const CountedLoop& loop_;
  int32_t lastStage_;
  std::vector<int32_t> stages_;
  // A row for each iteration or age, with an entry for each of the loop's values.
  std::vector<Operand> prologNames_;
  std::vector<Operand> kernelNames_;
  std::vector<Operand> epilogNames_;
};

}  // namespace

void expandClassically(Expansion& expansion, std::span<const ValueId> liveOut) {
  ClassicExpander(expansion).run(liveOut);
}

}  // namespace minicc
