#include "driver/command/report.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "driver/function_report.h"
#include "mir/machine/simulator.h"
#include "mir/support/source_manager.h"

namespace minicc {

namespace {

using Json = nlohmann::ordered_json;

/// It rises when a member is removed or changes its meaning, and not when one is added.
constexpr int kReportVersion = 1;
constexpr size_t kStallsInText = 8;
constexpr const char* kStallCauses[] = {"result", "load", "store", "unit"};

double inHundredths(double number) { return std::round(100 * number) / 100; }

double cyclesPerIteration(const LoopProfile& loop) {
  return inHundredths(double(loop.usage.cycles) / double(loop.iterations));
}

/// The II that a kernel was scheduled for; 0 for any other loop.
uint32_t intervalOf(const LoopProfile& loop, const FunctionProfile& owner,
                    const Findings& findings) {
  auto function = std::ranges::find(findings.functions, owner.name, &FunctionReport::name);
  for (const auto& [header, explanation] : function->loops) {
    if (loop.isKernel && explanation.wasPipelined && explanation.location == loop.location)
      return explanation.initiationInterval;
  }
  return 0;
}

std::string describeCause(const Stall& stall, const SourceManager& sources) {
  if (stall.cause == StallCause::Unit) return concat("waits for ", stall.culprit);
  uint32_t line = sources.position(stall.culpritLocation).line;
  return concat(stall.cause == StallCause::Store ? "waits to read what" : "waits for", " the ",
                stall.culprit, line ? concat(" at line ", line) : "",
                stall.cause == StallCause::Store ? " wrote" : "");
}

class JsonWriter {
 public:
  explicit JsonWriter(const Findings& findings) : findings_(findings) {}

  Json write() const {
    Json report = {{"machine", findings_.machine.name}};
    if (const Simulation* simulation = findings_.simulation) {
      report.update(usage(simulation->usage));
      report["status"] = simulation->status;
    }
    report["remarks"] = report["functions"] = Json::array();
    for (const FunctionReport& each : findings_.functions) {
      for (const Remark& remark : each.remarks) {
        report["remarks"].push_back(placed(remark.location, {{"function", each.name},
                                                             {"pass", remark.pass},
                                                             {"done", remark.wasDone},
                                                             {"text", remark.text}}));
      }
      report["functions"].push_back(function(each));
    }
    return report;
  }

 private:
  static Json orNull(uint32_t number) { return number ? Json(number) : Json(); }
  static Json orNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

  Json placed(Location location, Json object) const {
    SourcePosition position = findings_.sources.position(location);
    object["file"] = orNull(std::string(position.file));
    object["line"] = orNull(position.line);
    object["column"] = orNull(position.column);
    return object;
  }

  static Json usage(const Usage& usage) {
    return {{"cycles", usage.cycles},
            {"instructions", usage.instructions},
            {"stall_cycles", usage.stallCycles}};
  }

  Json function(const FunctionReport& report) const {
    Json json = placed(report.location, {{"name", report.name}, {"emitted", report.isEmitted}});
    json["counts"] = Json::object();
    for (const auto& [pass, counts] : report.counts) {
      for (auto [name, count] : counts)
        json["counts"][std::string(pass)][std::string(name)] = count;
    }
    json["loops"] = json["spills"] = Json::array();
    for (const FunctionReport::Loop& each : report.loops) json["loops"].push_back(loop(each));
    for (const auto& [value, location, reason] : report.spills)
      json["spills"].push_back(placed(location, {{"value", value}, {"reason", reason}}));
    if (!findings_.simulation) return json;
    const std::vector<FunctionProfile>& profiles = findings_.simulation->functions;
    auto found = std::ranges::find(profiles, report.name, &FunctionProfile::name);
    json["simulation"] = profile(found == profiles.end() ? FunctionProfile() : *found);
    return json;
  }

  Json loop(const FunctionReport::Loop& report) const {
    const LoopExplanation& loop = report.explanation;
    auto estimate = [](float cycles) { return cycles > 0 ? Json(inHundredths(cycles)) : Json(); };
    return placed(loop.location,
                  {{"header", report.header},
                   {"pipelined", loop.wasPipelined},
                   {"verdict", loop.verdict},
                   {"resource_bound", orNull(loop.resourceBound)},
                   {"busiest_units", orNull(loop.busiestUnits)},
                   {"recurrence_bound", orNull(loop.recurrenceBound)},
                   {"ii", orNull(loop.wasPipelined ? loop.initiationInterval : 0)},
                   {"stages", orNull(loop.wasPipelined ? loop.stageCount : 0)},
                   {"predicted_cycles",
                    estimate(loop.wasPipelined ? loop.cyclesPipelined : loop.cyclesAsItIs)},
                   {"predicted_cycles_unpipelined", estimate(loop.cyclesAsItIs)}});
  }

  Json profile(const FunctionProfile& function) const {
    Json json = usage(function.usage);
    json["calls"] = function.calls;
    json["loops"] = json["stalls"] = Json::array();
    for (const LoopProfile& loop : function.loops) {
      Json entry = {{"header", loop.header},
                    {"kernel", loop.isKernel},
                    {"ii", orNull(loop.isKernel ? intervalOf(loop, function, findings_) : 0)},
                    {"unscheduled_instructions", loop.isKernel ? Json(loop.unscheduled) : Json()},
                    {"iterations", loop.iterations},
                    {"cycles_per_iteration", cyclesPerIteration(loop)}};
      entry.update(usage(loop.usage));
      json["loops"].push_back(placed(loop.location, std::move(entry)));
    }
    for (const Stall& stall : function.stalls) {
      json["stalls"].push_back(
          placed(stall.location, {{"cycles", stall.cycles},
                                  {"instruction", stall.instruction},
                                  {"cause", kStallCauses[unsigned(stall.cause)]},
                                  {"text", describeCause(stall, findings_.sources)}}));
    }
    return json;
  }

  const Findings& findings_;
};

template <class... Numbers>
std::string columns(const Numbers&... numbers) {
  constexpr size_t kWidth = 12;
  auto padded = [](const std::string& text) {
    return std::string(kWidth - std::min(kWidth - 1, text.size()), ' ') + text;
  };
  return concat(padded(concat(numbers))..., "  ");
}

std::string columnsOf(const Usage& usage) {
  return columns(usage.cycles, usage.stallCycles, usage.instructions);
}

std::string counted(uint64_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

std::string compareWithInterval(const LoopProfile& kernel, uint32_t interval) {
  bool isSlower = cyclesPerIteration(kernel) > interval + 0.05;
  if (!isSlower) return concat(", for II ", interval);
  return concat(", for II ", interval, "; it had ", counted(kernel.usage.stallCycles, "stall"),
                ", and ran ", counted(kernel.unscheduled, "instruction"), " beside its schedule");
}

}  // namespace

ReportPart makeReportPart(const Findings& findings) {
  return std::make_shared<Json>(JsonWriter(findings).write());
}

std::string joinReport(std::span<const ReportPart> parts) {
  Json report = {{"version", kReportVersion}, {"machine", nullptr}, {"counts", Json::object()}};
  Json lists = {{"remarks", Json::array()}, {"functions", Json::array()}};
  for (const ReportPart& part : parts) {
    for (const auto& [key, value] : part->items()) {
      if (!value.is_array()) report[key] = value;
      if (value.is_array()) lists[key].insert(lists[key].end(), value.begin(), value.end());
    }
  }
  for (const Json& function : lists["functions"]) {
    for (const auto& [pass, counts] : function["counts"].items()) {
      for (const auto& [name, count] : counts.items()) {
        Json& total = report["counts"][pass][name];
        total = count.get<uint64_t>() + (total.is_null() ? 0 : total.get<uint64_t>());
      }
    }
  }
  report.update(lists);
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string describeSimulation(const Findings& findings) {
  const Simulation& simulation = *findings.simulation;
  auto lineOf = [&](Location location) {
    SourcePosition position = findings.sources.position(location);
    return position.line ? concat(position.file, ':', position.line) : "an unknown line";
  };
  std::string text = concat("minicc: ", simulation.usage.cycles, " cycles on the machine '",
                            findings.machine.name, "'\n", columns("cycles", "stalled", "executed"),
                            "where\n", columnsOf(simulation.usage), "in all\n");
  std::vector<const Stall*> stalls;
  for (const FunctionProfile& function : simulation.functions) {
    append(text, columnsOf(function.usage), function.name, ": ", counted(function.calls, "call"),
           '\n');
    for (const LoopProfile& loop : function.loops) {
      uint32_t interval = intervalOf(loop, function, findings);
      append(text, columnsOf(loop.usage), loop.isKernel ? "  kernel at " : "  loop at ",
             lineOf(loop.location), ": ", counted(loop.iterations, "iteration"), " of ",
             Json(cyclesPerIteration(loop)).dump(), " cycles",
             interval ? compareWithInterval(loop, interval) : "", '\n');
    }
    for (const Stall& stall : function.stalls) stalls.push_back(&stall);
  }
  std::ranges::stable_sort(stalls, std::greater(), &Stall::cycles);
  if (!stalls.empty()) append(text, columns("stalled"), "the longest stalls\n");
  for (const Stall* stall : std::span(stalls).first(std::min(stalls.size(), kStallsInText))) {
    append(text, columns(stall->cycles), lineOf(stall->location), ": '", stall->instruction, "' ",
           describeCause(*stall, findings.sources), '\n');
  }
  return text;
}

}  // namespace minicc
