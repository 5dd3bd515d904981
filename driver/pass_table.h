// The one table of passes. Running, printing, timing, checking, stopping and resuming all hang on
// it, so no pass knows about them.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "passes/pass.h"

namespace minicc {

/// How much of the module a pass may look at, and so how soon it can run.
enum class Stage : uint8_t {
  Local,  ///< Its own function only. It runs while the front end reads on.
  Early,  ///< Callees that have finished this stage too.
  Late,   ///< What is known of the whole module. It runs only on functions that are still needed.
};

/// A pass's function. One that returns nothing is taken to have changed the code.
class PassFunction {
 public:
  constexpr PassFunction(void (*silent)(Function&, PassContext&)) : silent_(silent) {}
  constexpr PassFunction(Changed (*reporting)(Function&, PassContext&)) : reporting_(reporting) {}

  Changed operator()(Function& function, PassContext& context) const;

 private:
  void (*silent_)(Function&, PassContext&) = nullptr;
  Changed (*reporting_)(Function&, PassContext&) = nullptr;
};

struct Pass {
  /// A row named `a.b` is a clean-up: it follows the pass a, and runs b if a changed something.
  std::string_view name;
  PassFunction run;
  uint8_t level;  ///< The lowest -O level that runs it. No code can be emitted without those of 0.
  Stage stage;
  Form form;                      ///< Of the functions that it takes.
  std::string_view purpose = {};  ///< Only where the pass first appears.
  /// The passes that would spoil its work if they came later, with spaces between them.
  std::string_view after = {};
  /// The pass and its clean-ups repeat while it changes something, up to this many times.
  uint8_t rounds = 1;

  constexpr bool isRequired() const { return level == 0; }
  constexpr bool isCleanUp() const { return name.find('.') != std::string_view::npos; }
  /// The a and the b of a clean-up. For any other row, both are its name.
  constexpr std::string_view owner() const { return name.substr(0, name.find('.')); }
  constexpr std::string_view plainName() const { return name.substr(name.find('.') + 1); }
};

/// In the order in which they run. A pass may appear several times.
std::span<const Pass> passTable();

/// The form in which a row of the table leaves a function.
Form formAfter(const Pass& row);

/// `pass` is wrong with `later` after it.
struct Disorder {
  const Pass* pass;
  const Pass* later;
};

/// Checks an order of the table's rows against their forms and their `after` columns.
std::optional<Disorder> findDisorder(std::span<const Pass* const> rows);

}  // namespace minicc
