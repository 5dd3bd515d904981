// SSA update on demand, after Braun et al., "Simple and Efficient Construction of Static Single
// Assignment Form" (2013). It needs neither dominators nor reducible loops.
//
// From each read, search backwards for definitions. A block with one predecessor has that
// predecessor's value. A block with several gets a candidate phi, whose operands are searched for
// in turn; the candidate itself ends a search that comes round a loop.
//
//     x = 1    x = 2
//         \    /
//          join          p = phi 1, 2      stays
//           |
//          loop <-.      q = phi p, q      only p flows in, so q is p
//           | `---'
//         read x         p
//
// A set of candidates into which only one value flows is redundant. Each such set contains a
// strongly connected one, so it is enough to look at the components of the graph of candidates,
// operands first. Only the candidates that survive become instructions.
//
// Variables are handled one at a time, so what is known of each block fits in a plain array. The
// cost for a variable is linear in the blocks where it is live.

#include "passes/edit/ssa_updater.h"

#include <algorithm>

#include "mir/ir/builder.h"
#include "mir/ir/forwarding.h"

namespace minicc {

namespace {

std::string_view nameOf(const Function& function, ValueId value) {
  return function.valueNames.contains(value) ? function.valueNames[value] : std::string_view();
}

}  // namespace

void suggestName(Function& function, ValueId value, std::string_view name) {
  if (name.empty()) return;
  function.valueNames.grow(function.valueCount());
  if (function.valueNames[value].empty()) function.valueNames[value] = name;
}

Operand newValueLike(Function& function, ValueId model) {
  Operand result = function.newValue(function.typeOf(model));
  suggestName(function, result.value(), nameOf(function, model));
  return result;
}

/// The search for one variable's values. Its storage serves one variable after another.
class SsaUpdater::Search {
 public:
  explicit Search(const SsaUpdater& updater)
      : updater_(updater), function_(*updater.function_), blocks_(function_.blockCount()) {}

  /// Returns the number of phis added.
  uint32_t answerRequests(VariableId id, std::vector<AddedPhi>* added) {
    const Variable& variable = updater_.variables_[id];
    start(variable);
    stepsLeft_ = INT64_MAX;
    searchFor(variable.lastRequest, kMostRevisits);
    uint32_t phiCount = insertPhis(variable);
    for (uint32_t i = 0; added && i < phiCount; ++i) {
      added->push_back({id, function_.definition(nodes_[candidates_[i]].value)});
    }
    answer(variable.lastRequest);
    if (variable.lastWish != kNone) {
      stepsLeft_ = kStepsForVariable;
      forEachRequest(variable.lastWish, [&](const Request&) { stepsLeft_ += kStepsForWish; });
      searchFor(variable.lastWish, 0);  // It adds no phis, so none needs to be spared.
      for (NodeId phi : candidates_) nodes_[phi].value = nodes_[kUndefined].value;
      answer(variable.lastWish);
    }
    return phiCount;
  }

 private:
  using NodeId = Id<struct NodeTag>;
  static constexpr NodeId kUndefined{0};
  /// A debugger may ask for a value where it is long dead, and the search could then go round the
  /// whole function. After so many edges the answer is "optimized out".
  static constexpr int64_t kStepsForVariable = 32, kStepsForWish = 4;
  /// How often the average candidate is looked at again. In a deeper nest, needless phis stay.
  static constexpr int64_t kMostRevisits = 16;

  /// A definition, or a candidate phi.
  struct Node {
    Operand value = {};  ///< None while it is only a candidate.
    NodeId replacement = {};
    BlockId block = {};
    uint32_t firstOperand = 0;
    uint32_t operandCount = 0;
    // For Tarjan's algorithm.
    uint32_t visitNumber = kNone;  ///< 0 before the visit; kNone outside the graph being searched.
    uint32_t lowLink = 0;
    uint32_t component = 0;
  };
  struct BlockState {
    uint32_t generation = 0;  ///< The rest is stale unless this is the current one.
    NodeId onEntry = {};
    NodeId definition = {};
  };
  struct Visit {
    NodeId node;
    uint32_t nextOperand;
  };

  template <class Action>
  void forEachRequest(uint32_t last, Action action) const {
    for (uint32_t i = last; i != kNone; i = updater_.requests_[i].previous) {
      action(updater_.requests_[i]);
    }
  }

  /// Leaves in `candidates_` the phis that a list of requests needs, among others.
  void searchFor(uint32_t lastRequest, int64_t revisits) {
    candidates_.clear();
    forEachRequest(lastRequest, [&](const Request& request) { searchFrom(request.block); });
    findOperands();
    revisitsLeft_ = revisits * std::ssize(candidates_);
    removeRedundantCandidates();
  }

  void answer(uint32_t lastRequest) {
    forEachRequest(lastRequest, [&](const Request& request) {
      substitute(*request.use, nodes_[resolved(blocks_[request.block].onEntry)].value);
    });
  }

  BlockState& stateOf(BlockId block) {
    BlockState& state = blocks_[block];
    if (state.generation != generation_) state = {generation_};
    return state;
  }
  std::span<NodeId> operandsOf(NodeId phi) {
    return std::span(operands_).subspan(nodes_[phi].firstOperand, nodes_[phi].operandCount);
  }
  /// Components are settled operands first, so a replacement is never itself replaced.
  NodeId resolved(NodeId node) const {
    return nodes_[node].replacement ? nodes_[node].replacement : node;
  }
  bool areSame(NodeId a, NodeId b) const {
    return a == b || (nodes_[a].value && nodes_[a].value == nodes_[b].value);
  }

  void start(const Variable& variable) {
    ++generation_;
    nodes_.clear();
    operands_.clear();
    nodes_.add({Operand::undef(variable.type)});
    for (uint32_t i = variable.lastDefinition; i != kNone; i = updater_.definitions_[i].previous) {
      const Definition& definition = updater_.definitions_[i];
      stateOf(definition.block).definition = nodes_.add({definition.value});
    }
    // Most parameters are never assigned again, and need no search however far they are read.
    everywhere_ = nodes_.size() == 2 ? stateOf(function_.entry()).definition : NodeId();
  }

  /// The value on entry to `block`, which may be a new candidate that has no operands yet.
  NodeId searchFrom(BlockId block) {
    NodeId found;
    for (path_.clear(); !found;) {
      BlockState& state = stateOf(block);
      found = state.onEntry;
      if (found) break;
      state.onEntry = kUndefined;  // ends the search in a cycle that nothing reaches
      path_.push_back(block);

      const auto& predecessors = function_.block(block).predecessors;
      stepsLeft_ -= predecessors.size();
      if (everywhere_ && !predecessors.empty()) {
        found = everywhere_;
      } else if (predecessors.empty() || stepsLeft_ < 0) {
        found = kUndefined;
      } else if (predecessors.size() > 1) {
        found = nodes_.add({.block = block, .operandCount = predecessors.size()});
        candidates_.push_back(found);
      } else {
        block = predecessors[0].block;
        found = stateOf(block).definition;
      }
    }
    for (BlockId passed : path_) blocks_[passed].onEntry = found;
    return found;
  }

  void findOperands() {
    for (size_t next = 0; next < candidates_.size();) {  // the list grows meanwhile
      NodeId phi = candidates_[next++];
      nodes_[phi].firstOperand = operands_.size();
      for (Edge edge : function_.block(nodes_[phi].block).predecessors) {
        NodeId definition = stateOf(edge.block).definition;
        operands_.push_back(definition ? definition : searchFrom(edge.block));
      }
    }
  }

  void removeRedundantCandidates() {
    if (candidates_.empty()) return;
    pushComponents(candidates_);
    while (!pending_.empty()) {
      members_.clear();
      uint32_t component = nodes_[pending_.back()].component;
      for (; !pending_.empty() && nodes_[pending_.back()].component == component;
           pending_.pop_back()) {
        members_.push_back(pending_.back());
      }
      settleComponent(component);
    }
  }

  /// If one value flows into the component, all its members are that value. Otherwise those that
  /// values flow into are needed, and the others may still form redundant sets among themselves.
  void settleComponent(uint32_t component) {
    NodeId incoming;
    bool hasSeveral = false;
    inner_.clear();
    for (NodeId member : members_) {
      bool isInner = true;
      for (NodeId operand : operandsOf(member)) {
        operand = resolved(operand);
        if (nodes_[operand].component == component) continue;
        isInner = false;
        hasSeveral |= incoming && !areSame(incoming, operand);
        incoming = operand;
      }
      if (isInner) inner_.push_back(member);
    }
    if (hasSeveral) {
      revisitsLeft_ -= std::ssize(inner_);
      if (revisitsLeft_ >= 0) pushComponents(inner_);
      return;
    }
    for (NodeId member : members_) nodes_[member].replacement = incoming ? incoming : kUndefined;
  }

  /// Puts the strongly connected components of `phis` on `pending_`, with operands above users.
  void pushComponents(std::span<const NodeId> phis) {
    size_t oldSize = pending_.size();
    for (NodeId phi : phis) nodes_[phi].visitNumber = 0;
    for (NodeId root : phis) {
      if (nodes_[root].visitNumber == 0) visitFrom(root);
    }
    std::reverse(pending_.begin() + oldSize, pending_.end());
  }

  /// Tarjan's algorithm, with its recursion in `visits_`.
  void visitFrom(NodeId root) {
    uint32_t visitCount = 0;
    auto enter = [&](NodeId phi) {
      nodes_[phi].visitNumber = nodes_[phi].lowLink = ++visitCount;
      visits_.push_back({phi, 0});
      open_.push_back(phi);
    };
    for (enter(root); !visits_.empty();) {
      auto& [phi, nextOperand] = visits_.back();
      Node& node = nodes_[phi];
      if (nextOperand == node.operandCount) {
        if (node.lowLink == node.visitNumber) closeComponent(phi);
        visits_.pop_back();
      } else if (NodeId operand = operandsOf(phi)[nextOperand]; nodes_[operand].visitNumber == 0) {
        enter(operand);
      } else {
        bool isOpen = nodes_[operand].visitNumber != kNone;
        if (isOpen) node.lowLink = std::min(node.lowLink, nodes_[operand].lowLink);
        ++nextOperand;
      }
    }
  }

  void closeComponent(NodeId root) {
    ++componentCount_;
    for (NodeId member; member != root; open_.pop_back()) {
      member = open_.back();
      nodes_[member].visitNumber = kNone;
      nodes_[member].component = componentCount_;
      pending_.push_back(member);
    }
  }

  uint32_t insertPhis(const Variable& variable) {
    std::erase_if(candidates_, [&](NodeId phi) { return bool(nodes_[phi].replacement); });
    for (NodeId phi : candidates_) {
      Node& node = nodes_[phi];
      Builder builder(function_, node.block, function_.block(node.block).first->location);
      node.value = builder.phi(node.block, variable.type).result();
      suggestName(function_, node.value.value(), variable.name);
    }
    for (NodeId phi : candidates_) {
      Operand* use = function_.definition(nodes_[phi].value)->uses().data();
      for (NodeId operand : operandsOf(phi)) *use++ = nodes_[resolved(operand)].value;
    }
    return candidates_.size();
  }

  const SsaUpdater& updater_;
  Function& function_;
  IdVector<BlockId, BlockState> blocks_;
  uint32_t generation_ = 0;
  IdVector<NodeId, Node> nodes_;
  NodeId everywhere_;  ///< The only definition, if it is in the entry block.
  std::vector<NodeId> operands_;
  std::vector<NodeId> candidates_;
  std::vector<BlockId> path_;
  int64_t stepsLeft_ = 0;
  int64_t revisitsLeft_ = 0;

  uint32_t componentCount_ = 0;
  std::vector<NodeId> pending_;  ///< The members of the components that are yet to be settled.
  std::vector<NodeId> members_;
  std::vector<NodeId> inner_;
  std::vector<NodeId> open_;  ///< Visited, and not yet in a component.
  std::vector<Visit> visits_;
};

Operand SsaUpdater::redefine(const Operand& def) {
  Type type = function_->typeOf(def.value());
  Operand result = def;
  result.id = newValueLike(*function_, def.value()).id;
  variableOf_.grow(function_->valueCount());
  VariableId& variable = variableOf_[def.value()];
  if (!variable) variable = addVariable(type, nameOf(*function_, def.value()));

  variableOf_[result.value()] = variable;
  return result;
}

uint32_t SsaUpdater::repairUses() {
  if (variableOf_.empty()) return 0;
  for (BlockId id : function_->blocks()) {
    const Block& block = function_->block(id);
    std::pair<StateId, StateId> repaired;  // the latest state, and what it became
    for (Instruction& instruction : block.instructions()) {
      if (VariableStates* states = function_->variableStates.get()) [[unlikely]] {
        StateId state = states->stateAt(instruction.location);
        if (state != repaired.first) repaired = {state, repairState(state, id)};
        if (state != repaired.second) {
          instruction.location = states->withState(instruction.location, repaired.second);
        }
      }
      if (!instruction.isPhi()) {
        for (Operand& use : instruction.uses()) repair(use, id);
      }
      for (const Operand& def : instruction.defs()) {
        if (VariableId variable = variableOf(def)) {
          define(variable, id, def.plain());
          repaired = {};
        }
      }
    }
    // A phi reads its operand at the end of the predecessor.
    for (Edge edge : block.successors) {
      for (Instruction* phi = function_->block(edge.block).first; phi->isPhi(); phi = phi->next) {
        repair(phi->use(edge.index), id);
      }
    }
  }
  return finish();
}

inline void SsaUpdater::repair(Operand& use, BlockId block) {
  VariableId variable = variableOf(use);
  if (!variable || use.is(OperandFlag::Undef)) return;
  if (Operand value = localValue(variable, block)) return substitute(use, value);
  requestOnEntry(variable, block, use);
}

/// A copy of `state` with its redefined values repaired, or `state` itself if it has none.
StateId SsaUpdater::repairState(StateId state, BlockId block) {
  VariableStates& states = *function_->variableStates;
  auto isVariable = [&](const Operand& value) { return isRedefined(value); };
  bool needsRepair = false;
  for (Binding& binding : states.bindingsOf(state)) {
    binding.value = states.resolved(binding.value, isVariable);
    needsRepair |= isVariable(binding.value);
  }
  if (!needsRepair) return state;
  state = states.addState(states.bindingsOf(state));
  for (Binding& binding : states.bindingsOf(state)) {
    VariableId variable = variableOf(binding.value);
    if (!variable) continue;
    if (Operand value = localValue(variable, block)) {
      substitute(binding.value, value);
    } else {
      uint32_t& last = variables_[variable].lastWish;
      requests_.push_back({&binding.value, block, last});
      last = requests_.size() - 1;
    }
  }
  return state;
}

void SsaUpdater::define(VariableId variable, BlockId block, Operand value) {
  uint32_t& last = variables_[variable].lastDefinition;
  if (last != kNone && definitions_[last].block == block) {
    definitions_[last].value = value;
  } else {
    definitions_.push_back({value, block, last});
    last = definitions_.size() - 1;
  }
}

void SsaUpdater::requestOnEntry(VariableId variable, BlockId block, Operand& use) {
  uint32_t& last = variables_[variable].lastRequest;
  requests_.push_back({&use, block, last});
  last = requests_.size() - 1;
}

uint32_t SsaUpdater::finish(std::vector<AddedPhi>* added) {
  uint32_t phiCount = 0;
  if (!requests_.empty()) {
    Search search(*this);
    for (uint32_t i = 0; i < variables_.size(); ++i) {
      const Variable& variable = variables_[VariableId(i)];
      if (variable.lastRequest == kNone && variable.lastWish == kNone) continue;
      phiCount += search.answerRequests(VariableId(i), added);
    }
  }
  variables_.clear();
  variableOf_.clear();
  definitions_.clear();
  requests_.clear();
  return phiCount;
}

}  // namespace minicc
