#include "driver/pipeline/plan.h"

#include <algorithm>

#include "driver/pipeline.h"
#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

using Names = std::vector<std::string>;

bool isRequired(const Step& step) { return step.pass->level == 0; }

bool isNamed(const Step& step, std::string_view name) {
  return name == step.label || name == step.pass->name;
}

bool isListed(const Step& step, const Names& names) {
  return std::any_of(names.begin(), names.end(),
                     [&](const std::string& name) { return name == "all" || isNamed(step, name); });
}

std::vector<Step> wholeTable() {
  std::vector<Step> steps;
  for (const Pass& pass : passTable()) {
    auto earlier = std::count_if(steps.begin(), steps.end(),
                                 [&](const Step& step) { return step.pass->name == pass.name; });
    steps.push_back(
        {&pass, earlier ? concat(pass.name, '.', earlier + 1) : concat(pass.name), pass.stage});
  }
  return steps;
}

/// The position of the first step with this name.
size_t find(const std::vector<Step>& steps, const std::string& name, std::string_view otherwise) {
  for (size_t i = 0; i < steps.size(); ++i) {
    if (isNamed(steps[i], name)) return i;
  }
  throw CompileError{{}, concat("the pass '", name, "' ", otherwise, "; see --list-passes")};
}

size_t findInTable(const std::vector<Step>& table, const std::string& name) {
  return find(table, name, "does not exist");
}

/// The named passes, each after the required ones that bring a function into its form.
std::vector<Step> chosenSteps(const std::vector<Step>& table, const Names& names, bool needsCode) {
  std::vector<Step> steps;
  size_t nextRequired = 0;
  auto add = [&](Step step) {
    if (!steps.empty()) step.stage = std::max(step.stage, steps.back().stage);
    steps.push_back(std::move(step));
  };
  auto addRequiredBefore = [&](size_t end) {
    for (; nextRequired < end; ++nextRequired) {
      if (isRequired(table[nextRequired])) add(table[nextRequired]);
    }
  };
  size_t selection = findInTable(table, "select");
  for (const std::string& name : names) {
    size_t position = findInTable(table, name);
    if (position >= selection) {
      addRequiredBefore(position);
      nextRequired = std::max(nextRequired, position + 1);
    }
    add(table[position]);
  }
  if (needsCode) addRequiredBefore(table.size());
  return steps;
}

std::vector<Step> stepsOfLevel(const std::vector<Step>& table, const PipelineOptions& options) {
  // The required passes change nothing when they run again, so they need no skipping.
  size_t start = options.startAfter.empty() ? 0 : findInTable(table, options.startAfter) + 1;
  std::vector<Step> steps;
  for (size_t i = 0; i < table.size(); ++i) {
    if (isRequired(table[i]) || (i >= start && table[i].pass->level <= options.passes.level)) {
      steps.push_back(table[i]);
    }
  }
  return steps;
}

void checkNames(const std::vector<Step>& table, const PipelineOptions& options) {
  for (const Names* names : {&options.printAfter, &options.remarks, &options.disabledPasses}) {
    for (const std::string& name : *names) {
      if (name == "all") continue;
      if (isRequired(table[findInTable(table, name)]) && names == &options.disabledPasses) {
        throw CompileError{{}, concat("no code can be made without the pass '", name, "'")};
      }
    }
  }
  if (!options.stopAfter.empty()) findInTable(table, options.stopAfter);
}

}  // namespace

Plan makePlan(const PipelineOptions& options) {
  std::vector<Step> table = wholeTable();
  checkNames(table, options);

  Plan plan;
  std::vector<Step>& steps = plan.steps;
  steps = options.onlyPasses
              ? chosenSteps(table, *options.onlyPasses, options.output != Output::Mir)
              : stepsOfLevel(table, options);
  if (!options.stopAfter.empty()) {
    steps.resize(find(steps, options.stopAfter, "does not run with these options") + 1);
  }
  std::erase_if(steps, [&](const Step& step) {
    return !isRequired(step) && isListed(step, options.disabledPasses);
  });

  for (Step& step : steps) {
    step.isPrinted = isListed(step, options.printAfter);
    step.showsRemarks = isListed(step, options.remarks);
    plan.usesModuleFacts |= !isRequired(step) && step.stage != Stage::Local;
  }
  plan.dropsUnreferenced =
      plan.usesModuleFacts && !options.onlyPasses && steps.back().stage == Stage::Late;
  return plan;
}

std::string describePasses() {
  constexpr size_t kNameWidth = 20;
  std::vector<Step> table = wholeTable();
  std::string text;
  for (const Step& step : table) {
    const Pass& first = *table[findInTable(table, std::string(step.pass->name))].pass;
    std::string name = step.label;
    name.resize(std::max(kNameWidth, name.size() + 1), ' ');
    append(text, name, "-O", unsigned{step.pass->level}, "  ", first.purpose, '\n');
  }
  return text;
}

}  // namespace minicc
