#include "driver/pipeline/plan.h"

#include <algorithm>

#include "driver/pipeline.h"
#include "mir/support/error.h"
#include "mir/support/text.h"
#include "mir/text/syntax.h"

namespace minicc {

namespace {

using Names = std::vector<std::string>;

bool isRequired(const Step& step) { return step.pass->isRequired(); }

std::string_view nameOf(Form form) {
  return form == Form::Generic ? "generic" : syntax::kForms[unsigned(form)];
}

bool isNamed(const Step& step, std::string_view name) {
  return name == step.label || name == step.pass->plainName();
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

/// The position after a step, and after its clean-ups unless it is one itself.
size_t endOf(const std::vector<Step>& steps, size_t position) {
  size_t end = position + 1;
  if (steps[position].pass->isCleanUp()) return end;
  while (end < steps.size() && steps[end].pass->isCleanUp()) ++end;
  return end;
}

/// A Late pass may run early, but an Early one needs its callees, which are gone by the Late stage.
/// A Local pass may run at any time.
void assignStages(std::vector<Step>& steps) {
  bool isEarlyToCome = false;
  for (size_t i = steps.size(); i-- > 0;) {
    isEarlyToCome |= steps[i].stage == Stage::Early;
    if (isEarlyToCome) steps[i].stage = std::min(steps[i].stage, Stage::Early);
  }
  for (size_t i = 1; i < steps.size(); ++i)
    steps[i].stage = std::max(steps[i].stage, steps[i - 1].stage);
}

void checkOrder(const std::vector<Step>& steps) {
  std::vector<const Pass*> rows(steps.size());
  std::ranges::transform(steps, rows.begin(), &Step::pass);
  std::optional<Disorder> disorder = findDisorder(rows);
  if (!disorder) return;
  auto [pass, later] = *disorder;
  std::string reason = later->form < formAfter(*pass)
                           ? concat("it takes ", nameOf(later->form), " code, not ",
                                    nameOf(formAfter(*pass)), " code")
                           : "it would spoil the work of that pass";
  throw CompileError{
      {}, concat("the pass '", later->name, "' cannot follow '", pass->name, "': ", reason)};
}

/// The named passes, each after the required ones that bring a function into its form.
std::vector<Step> chosenSteps(const std::vector<Step>& table, const Names& names, bool needsCode) {
  std::vector<Step> steps;
  size_t nextRequired = 0;
  bool hasOpenedLate = false;
  auto addRows = [&](size_t position) {
    for (size_t i = position; i < endOf(table, position); ++i) steps.push_back(table[i]);
  };
  auto addRequiredBefore = [&](size_t end) {
    for (; nextRequired < end; ++nextRequired) {
      bool isDone = table[nextRequired].stage == Stage::Early && hasOpenedLate;
      if (isRequired(table[nextRequired]) && !isDone) steps.push_back(table[nextRequired]);
    }
  };
  // The Late passes move code, so what needs it as the source had it comes before them.
  size_t lastOpening = findInTable(table, "share-slots");
  auto openLate = [&] {
    for (size_t i = 0; i <= lastOpening; ++i) {
      if (isRequired(table[i]) && table[i].stage != Stage::Local) steps.push_back(table[i]);
    }
    hasOpenedLate = true;
  };
  size_t selection = findInTable(table, "select");
  // No other pass knows that a reference may change during a call.
  if (!names.empty()) addRequiredBefore(findInTable(table, "place-roots") + 1);
  for (const std::string& name : names) {
    size_t position = findInTable(table, name);
    if (const Pass& pass = *table[position].pass; pass.isCleanUp()) {
      throw CompileError{{},
                         concat("'", name, "' runs only as a part of '", pass.owner(), "'; name '",
                                pass.owner(), "' or '", pass.plainName(), "' instead")};
    }
    if (table[position].stage == Stage::Early) hasOpenedLate = false;
    if (position > lastOpening && position < selection && !hasOpenedLate) openLate();
    if (position >= selection) {
      addRequiredBefore(position);
      nextRequired = position + 1;
    }
    addRows(position);
  }
  checkOrder(steps);  // before anything is added, so that a message names the user's passes
  if (needsCode) addRequiredBefore(table.size());
  assignStages(steps);
  return steps;
}

std::vector<Step> stepsOfLevel(const std::vector<Step>& table, size_t start, unsigned level) {
  // The required passes change nothing when they run again, so they need no skipping.
  std::vector<Step> steps;
  for (size_t i = 0; i < table.size(); ++i) {
    if (isRequired(table[i]) || (i >= start && table[i].pass->level <= level))
      steps.push_back(table[i]);
  }
  return steps;
}

/// A pass takes its clean-ups with it.
void removeDisabled(std::vector<Step>& steps, const Names& names) {
  std::vector<Step> kept;
  for (size_t i = 0; i < steps.size();) {
    bool isDisabled = !isRequired(steps[i]) && isListed(steps[i], names);
    if (!isDisabled) kept.push_back(std::move(steps[i]));
    i = isDisabled ? endOf(steps, i) : i + 1;
  }
  steps = std::move(kept);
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
  if (!options.startAfter.empty() && options.onlyPasses) {
    throw CompileError{{}, "'--start-after' and '--passes' do not go together"};
  }
}

}  // namespace

Plan makePlan(const PipelineOptions& options) {
  std::vector<Step> table = wholeTable();
  checkNames(table, options);

  Plan plan;
  std::vector<Step>& steps = plan.steps;
  size_t start = 0;
  if (!options.startAfter.empty()) {
    start = endOf(table, findInTable(table, options.startAfter));
    plan.resumedForm = formAfter(*table[start - 1].pass);
  }
  steps = options.onlyPasses
              ? chosenSteps(table, *options.onlyPasses, options.output != Output::Mir)
              : stepsOfLevel(table, start, options.passes.level);
  if (!options.stopAfter.empty()) {
    steps.resize(endOf(steps, find(steps, options.stopAfter, "does not run with these options")));
  }
  removeDisabled(steps, options.disabledPasses);

  for (size_t i = 0; i < steps.size(); ++i) {
    Step& step = steps[i];
    step.cleanUps = endOf(steps, i) - i - 1;
    step.isPrinted = isListed(step, options.printAfter);
    step.showsRemarks = isListed(step, options.remarks);
    plan.usesModuleFacts |= !isRequired(step) && step.stage != Stage::Local;
  }
  plan.dropsUnreferenced = !options.onlyPasses && steps.back().stage == Stage::Late;
  return plan;
}

void checkInputForm(const Plan& plan, const PipelineOptions& options, Form earliest) {
  if (plan.resumedForm && earliest != plan.resumedForm) {
    throw CompileError{
        {},
        concat("'--start-after=", options.startAfter, "' resumes ", nameOf(*plan.resumedForm),
               " code, but the input is ", nameOf(earliest))};
  }
  // A required pass is not missed, since its work is done.
  for (const Step& step : plan.steps) {
    if (!options.onlyPasses || isRequired(step) || step.pass->form >= earliest) continue;
    throw CompileError{{},
                       concat("the pass '", step.label, "' takes ", nameOf(step.pass->form),
                              " code, but the input is ", nameOf(earliest))};
  }
}

std::string purposeOf(const Pass& pass) {
  if (pass.isCleanUp()) return concat(pass.plainName(), ", if ", pass.owner(), " changed anything");
  return std::string(std::ranges::find(passTable(), pass.name, &Pass::name)->purpose);
}

std::string describePasses() {
  constexpr size_t kNameWidth = 20;
  std::vector<Step> table = wholeTable();
  std::string text;
  for (const Step& step : table) {
    std::string name = step.label;
    name.resize(std::max(kNameWidth, name.size() + 1), ' ');
    append(text, name, "-O", unsigned{step.pass->level}, "  ", purposeOf(*step.pass), '\n');
  }
  return text;
}

}  // namespace minicc
