#include "driver/command/flags/arguments.h"

#include <cctype>
#include <cerrno>
#include <cstring>

#include "mir/support/error.h"
#include "mir/support/source_manager.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

/// Stops files that name each other.
constexpr size_t kMaxResponseFiles = 2000;

std::vector<std::string> readWords(const std::string& path) {
  SourceManager sources;
  const SourceFile* file = sources.readFile(path);
  if (!file) usageError(concat("cannot read '", path, "': ", std::strerror(errno)));
  return splitWords(file->text);
}

}  // namespace

void usageError(std::string message) { throw CompileError{{}, std::move(message)}; }

std::vector<std::string> splitWords(std::string_view text) {
  std::vector<std::string> words;
  bool isInWord = false;
  char quote = '\0';
  for (size_t i = 0; i < text.size(); ++i) {
    char c = text[i];
    if (!quote && std::isspace(static_cast<unsigned char>(c))) {
      isInWord = false;
      continue;
    }
    if (!std::exchange(isInWord, true)) words.emplace_back();
    if (c == '\\' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (quote ? c == quote : c == '"' || c == '\'') {
      quote = quote ? '\0' : c;
    } else {
      words.back() += c;
    }
  }
  return words;
}

std::vector<std::string> expandResponseFiles(std::span<const std::string> words,
                                             std::vector<std::string>& files) {
  std::vector<std::string> expanded;
  std::vector<std::string> pending(words.rbegin(), words.rend());
  while (!pending.empty() && pending.back() != "--") {
    std::string word = std::move(pending.back());
    pending.pop_back();
    if (!word.starts_with('@')) {
      expanded.push_back(std::move(word));
      continue;
    }
    if (files.size() == kMaxResponseFiles) {
      usageError(concat("exceeded the limit of ", kMaxResponseFiles, " response files at ", word));
    }
    std::vector<std::string> inner = readWords(files.emplace_back(word.substr(1)));
    pending.insert(pending.end(), inner.rbegin(), inner.rend());
  }
  expanded.insert(expanded.end(), pending.rbegin(), pending.rend());
  return expanded;
}

const std::string& Arguments::take() {
  const std::string& word = peek();
  words_ = words_.subspan(1);
  return word;
}

const std::string& Arguments::takeValueOf(std::string_view flag) {
  if (empty()) usageError(concat("'", flag, "' needs a value"));
  return take();
}

}  // namespace minicc
