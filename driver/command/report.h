// The JSON of --report, which docs/report.md describes, and the text of --simulate.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

namespace minicc {

struct FunctionReport;
class MachineModel;
struct Simulation;
class SourceManager;

/// What is known at the end of one compilation.
struct Findings {
  const SourceManager& sources;
  const MachineModel& machine;
  std::span<const FunctionReport> functions;
  const Simulation* simulation;  ///< Or null.
};

using ReportPart = std::shared_ptr<nlohmann::ordered_json>;

ReportPart makeReportPart(const Findings& findings);
/// The text of the file.
std::string joinReport(std::span<const ReportPart> parts);

std::string describeSimulation(const Findings& findings);

}  // namespace minicc
