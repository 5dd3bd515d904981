// A cursor over the words of the command line, and the shapes that gcc's flags come in.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace minicc {

[[noreturn]] void usageError(std::string message);

/// As in gcc: white space separates words, quotes join them, and a backslash escapes anything.
std::vector<std::string> splitWords(std::string_view text);

/// Replaces each @FILE before "--" by the words of that file, and adds its name to `files`.
std::vector<std::string> expandResponseFiles(std::span<const std::string> words,
                                             std::vector<std::string>& files);

/// Each matcher tests the next word. If that matches it is consumed, and the matcher returns true,
/// so a chain of them joined by || reads as a table. A `target` is a string, a list of strings to
/// add to, or a function to call.
class Arguments {
 public:
  explicit Arguments(std::span<const std::string> words) : words_(words) {}

  bool empty() const { return words_.empty(); }
  const std::string& peek() const { return words_.front(); }
  const std::string& take();
  /// The word after a flag.
  const std::string& takeValueOf(std::string_view flag);

  /// -c
  bool flag(std::string_view name, const auto& action) {
    if (peek() != name) return false;
    take();
    action();
    return true;
  }
  bool set(std::string_view name, auto& setting, auto value) {
    return flag(name, [&] { setting = value; });
  }
  /// -fwrapv and -fno-wrapv, given "wrapv".
  bool feature(std::string_view name, bool& setting, bool meaning = true);

  /// -std=c11
  bool joined(std::string_view prefix, auto&& target) {
    if (!peek().starts_with(prefix)) return false;
    store(target, take().substr(prefix.size()));
    return true;
  }
  /// -Xlinker word
  bool separate(std::string_view name, auto&& target) {
    return flag(name, [&] { store(target, takeValueOf(name)); });
  }
  /// -Idir or -I dir
  bool value(std::string_view name, auto&& target) {
    return separate(name, target) || joined(name, target);
  }

 private:
  static void store(std::string& target, const std::string& value) { target = value; }
  static void store(std::vector<std::string>& target, const std::string& value) {
    target.push_back(value);
  }
  template <std::invocable<const std::string&> Action>
  static void store(Action& action, const std::string& value) {
    action(value);
  }

  std::span<const std::string> words_;
};

}  // namespace minicc
