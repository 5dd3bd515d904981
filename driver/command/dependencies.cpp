#include "driver/command/dependencies.h"

#include "frontend/preprocess/preprocessor.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

constexpr size_t kLineWidth = 76;

std::string rulePath(const Input& input, const Invocation& invocation) {
  const DependencyOptions& options = invocation.dependencies;
  std::string_view output = invocation.output;
  if (!options.file.empty()) return options.file;
  if (options.mode == DependencyOptions::Instead) return std::string(output.empty() ? "-" : output);
  if (output.empty() || output == "-") return concat(stem(input.name), ".d");
  return concat(output.substr(0, output.size() - extension(output).size()), ".d");
}

std::string targets(const Input& input, const Invocation& invocation) {
  std::string text;
  for (const std::string& target : invocation.dependencies.targets) {
    append(text, text.empty() ? "" : " ", target);
  }
  if (!text.empty()) return text;
  bool namesTarget = invocation.goal != Goal::Preprocess && !invocation.output.empty();
  return quoteForMake(namesTarget ? invocation.output : concat(stem(input.name), ".o"));
}

}  // namespace

std::string quoteForMake(std::string_view path) {
  while (path.starts_with("./") && !path.starts_with(".//")) path.remove_prefix(2);
  std::string quoted;
  size_t backslashes = 0;
  for (char c : path) {
    // Backslashes are special to make only where they come before one of these.
    if (c == ' ' || c == '\t' || c == '#' || c == ':') quoted.append(backslashes + 1, '\\');
    if (c == '$') quoted += '$';
    quoted += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return quoted;
}

OutputFile makeRule(const Input& input, std::span<const c::Dependency> headers,
                    const Invocation& invocation) {
  std::string rule = targets(input, invocation) + ':';
  auto addPrerequisite = [&](const std::string& name) {
    size_t column = rule.size() - (rule.rfind('\n') + 1);
    append(rule, column + name.size() < kLineWidth ? " " : " \\\n ", name);
  };
  if (input.name != "-") addPrerequisite(quoteForMake(input.name));

  std::string phonyRules;
  for (const c::Dependency& header : headers) {
    if (header.isSystem && !invocation.dependencies.systemHeaders) continue;
    std::string name = quoteForMake(header.path);
    addPrerequisite(name);
    if (invocation.dependencies.phonyTargets) append(phonyRules, name, ":\n");
  }
  return {rulePath(input, invocation), concat(rule, '\n', phonyRules)};
}

}  // namespace minicc
