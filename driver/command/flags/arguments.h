// A cursor over the words of the command line.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace minicc {

[[noreturn]] void usageError(std::string message);

/// As in gcc: white space separates words, quotes join them, and a backslash escapes anything.
std::vector<std::string> splitWords(std::string_view text);

/// Replaces each @FILE before "--" by the words of that file, and adds its name to `files`.
std::vector<std::string> expandResponseFiles(std::span<const std::string> words,
                                             std::vector<std::string>& files);

class Arguments {
 public:
  explicit Arguments(std::span<const std::string> words) : words_(words) {}

  bool empty() const { return words_.empty(); }
  const std::string& peek() const { return words_.front(); }
  const std::string& take();
  /// The word after a flag.
  const std::string& takeValueOf(std::string_view flag);

 private:
  std::span<const std::string> words_;
};

}  // namespace minicc
