#include "driver/command/flags/reference.h"

#include "driver/command/flags/flag_table.h"
#include "frontend/frontend.h"
#include "mir/support/split.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

constexpr std::string_view kIntroduction = R"(# What minicc accepts

Each flag, attribute, pragma and built-in function is

- **obeyed**, and a test fails if it is not; or
- **harmless**: it can change only speed or warnings, so that no program or linker can tell; or
- **refused**, with a message that names it.

`minicc --list-accepted` prints this page from the compiler's own tables.

A flag that is not here is an error. In a flag, `[no-]` may be left out. `*` stands for the rest of
the word, and `+` for that or the next word. Where two patterns match, the longer one counts.
minicc's own options are in [the command line](command-line.md).
)";

constexpr std::string_view kTreatments[] = {"obeyed", "harmless", "refused"};

void describe(const Accepted& entry, char separator, std::string& text) {
  if (entry.treatment == Treatment::Heading) {
    return append(text, "\n## ", entry.meaning,
                  "\n\n| Names | Class | What or why |\n|---|---|---|\n");
  }
  text += '|';
  for (std::string_view name : split(entry.names, separator)) append(text, " `", name, '`');
  append(text, " | ", kTreatments[static_cast<int>(entry.treatment)], " | ", entry.meaning, " |\n");
}

}  // namespace

std::string describeAccepted() {
  std::string text(kIntroduction);
  for (const Flag& flag : flagTable()) describe(flag.entry, ' ', text);
  c::listAttributes([&](const Accepted& entry) { describe(entry, ' ', text); });
  c::listPragmas([&](const Accepted& entry) { describe(entry, ',', text); });
  c::listBuiltins([&](const Accepted& entry) { describe(entry, ' ', text); });
  return text;
}

}  // namespace minicc
