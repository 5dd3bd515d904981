// The schedule checker shares nothing with the scheduler but the graph and the machine. Each fault
// says what would have to change.

#include "mir/support/text.h"
#include "passes/pipeliner/schedule/reservation_table.h"
#include "passes/pipeliner/schedule/schedule.h"

namespace minicc {

namespace {

class Checker {
 public:
  Checker(const DependenceGraph& graph, ModuloSchedule& schedule)
      : graph_(graph), loop_(graph.loop), schedule_(schedule) {}

  std::vector<Fault> run() {
    readPlacements();
    if (faults_.empty()) {
      checkControl();
      for (const Dependence& dependence : graph_.dependences) checkDependence(dependence);
      checkResources();
    }
    return std::move(faults_);
  }

 private:
  template <class... Parts>
  void report(std::string_view rule, NodeId node, const Parts&... parts) {
    faults_.push_back({rule, concat(parts...), loop_.block, loop_.body[node]});
  }

  void readPlacements() {
    const Function& function = loop_.function;
    int32_t interval = function.block(loop_.block).initiationInterval;
    schedule_ = {interval, {}};
    for (NodeId node = 0; node < loop_.size(); ++node) {
      InstructionId id = loop_.body[node]->id;
      Placement place = function.placements.contains(id) ? function.placements[id] : Placement();
      if (node == loop_.branch() && place.stage < 0) place = {0, int16_t(interval - 1)};
      if (place.stage < 0 || place.cycle < 0) {
        report("schedule-complete", node, "this instruction has no stage and cycle");
      } else if (place.cycle >= interval) {
        report("schedule-range", node, "cycle ", place.cycle, " is not below the interval, ",
               interval);
      } else if (place.stage >= ModuloSchedule::kMostStages) {
        report("schedule-range", node, "a schedule has at most ", ModuloSchedule::kMostStages,
               " stages");
      }
      schedule_.times.push_back(place.stage * interval + place.cycle);
    }
  }

  void checkControl() {
    for (NodeId node = 0; node < loop_.size(); ++node) {
      if (!graph_.isControl[node] || schedule_.stageOf(node) == 0) continue;
      report("schedule-control", node,
             "this instruction counts the iterations, so it must be in stage 0");
    }
    int32_t lastCycle = schedule_.initiationInterval - 1;
    if (schedule_.cycleOf(loop_.branch()) != lastCycle) {
      report("schedule-control", loop_.branch(), "the branch must be in the last cycle, ",
             lastCycle);
    }
  }

  void checkDependence(const Dependence& dependence) {
    int32_t earliest =
        schedule_.times[dependence.from] + dependence.delay(schedule_.initiationInterval);
    // To follow a store is enough. A folded load that comes too soon after it only stalls.
    if (dependence.kind != DependenceKind::Register && dependence.latency > 0)
      earliest -= graph_.timings[dependence.to].foldedLoadLatency();
    if (schedule_.times[dependence.to] >= earliest) return;
    std::string source = concat("the ", loop_.function.info(*loop_.body[dependence.from]).name,
                                " at ", spell(schedule_.times[dependence.from]));
    if (dependence.distance > 0) {
      append(source, ", ", dependence.distance,
             dependence.distance > 1 ? " iterations" : " iteration", " earlier");
    }
    const char* need = dependence.kind == DependenceKind::Register ? "it uses the result of "
                       : dependence.kind == DependenceKind::Memory
                           ? "it touches the same memory as "
                           : "it may touch the same memory as ";
    report("schedule-dependence", dependence.to, "this cannot start before ", spell(earliest), ": ",
           need, source);
  }

  void checkResources() {
    ReservationTable table(graph_.machine, schedule_.initiationInterval);
    for (NodeId node = 0; node < loop_.size(); ++node) {
      if (auto cell = table.reserve(graph_.timings[node], schedule_.times[node])) {
        report("schedule-resource", node, "in cycle ", cell->cycle, " this needs more than ",
               graph_.machine.describe(cell->resource), " that the machine has");
      }
    }
  }

  std::string spell(int32_t time) const {
    return concat("stage ", time / schedule_.initiationInterval, " cycle ",
                  time % schedule_.initiationInterval);
  }

  const DependenceGraph& graph_;
  const CountedLoop& loop_;
  ModuloSchedule& schedule_;
  std::vector<Fault> faults_;
};

}  // namespace

std::vector<Fault> checkSchedule(const DependenceGraph& graph, ModuloSchedule& schedule) {
  return Checker(graph, schedule).run();
}

}  // namespace minicc
