#include "driver/command/flags/flag_lookup.h"

#include <vector>

#include "driver/command/flags/arguments.h"
#include "mir/support/split.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

struct Spelling {
  std::string text;
  char ending;  ///< '*', '+', or 0 if the word must be just the text.
  bool on;
  const Flag* flag;
};

std::vector<Spelling> listSpellings() {
  constexpr std::string_view kNegation = "[no-]";
  std::vector<Spelling> spellings;
  for (const Flag& flag : flagTable()) {
    for (std::string_view text : split(flag.entry.names, ' ')) {
      if (text.empty()) continue;
      char ending = text.ends_with('*') || text.ends_with('+') ? text.back() : '\0';
      if (ending) text.remove_suffix(1);
      size_t negation = text.find(kNegation);
      std::string plain(text);
      if (negation != std::string_view::npos) {
        plain.erase(negation, kNegation.size());
        spellings.push_back({std::string(plain).insert(negation, "no-"), ending, false, &flag});
      }
      spellings.push_back({std::move(plain), ending, true, &flag});
    }
  }
  return spellings;
}

}  // namespace

std::optional<FlagMatch> findFlag(std::string_view word) {
  static const std::vector<Spelling> spellings = listSpellings();
  auto rank = [](const Spelling& each) { return std::pair(each.text.size(), !each.ending); };
  const Spelling* best = nullptr;
  for (const Spelling& each : spellings) {
    bool fits = each.ending ? word.starts_with(each.text) : word == each.text;
    if (fits && (!best || rank(each) > rank(*best))) best = &each;
  }
  if (!best) return std::nullopt;
  if (best->flag->entry.treatment == Treatment::Refused) {
    usageError(concat("'", word, "' is not supported: ", best->flag->entry.meaning));
  }
  FlagUse use = {std::string(word), std::string(word.substr(best->text.size())), best->on};
  return FlagMatch{best->flag, std::move(use), best->ending == '+' && word == best->text};
}

void obeyFunctionFlag(std::string_view word, c::FunctionOptions& options) {
  std::optional<FlagMatch> match = findFlag(word);
  if (!match) usageError(concat("unknown option '", word, "'"));
  if (match->flag->obeyInFunction) return match->flag->obeyInFunction(options, match->use);
  if (match->flag->obey) usageError(concat("'", word, "' cannot be given to a single function"));
}

}  // namespace minicc
