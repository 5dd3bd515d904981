// Reads text into forms: an atom, or a list of forms in parentheses.
#pragma once

#include <cctype>
#include <istream>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

/// A mistake in a program, whether it is found by reading, compiling or running it.
struct LispError : std::runtime_error {
  LispError(unsigned line, const std::string& message) : runtime_error(message), line(line) {}
  unsigned line;
};

struct Form {
  unsigned line = 0;
  std::string atom;  ///< Empty for a list.
  std::vector<Form> items;

  bool isList() const { return atom.empty(); }
  bool startsWith(const char* word) const { return !items.empty() && items[0].atom == word; }
  void require(bool condition, const std::string& message) const {
    if (!condition) throw LispError(line, message);
  }
};

class Reader {
 public:
  explicit Reader(std::istream& input) : input_(input) {}

  /// Nothing at the end of the input. It reads no further than the form, so a terminal need not
  /// wait.
  std::optional<Form> next() {
    if (skipSpace() == EOF) return std::nullopt;
    return read(0);
  }

 private:
  /// The reader and the compiler are recursive.
  static constexpr unsigned kDeepestNesting = 500;

  int skipSpace() {
    for (bool isComment = false; input_.peek() != EOF; line_ += input_.get() == '\n') {
      isComment = input_.peek() == ';' || (isComment && input_.peek() != '\n');
      if (!isComment && !std::isspace(input_.peek())) break;
    }
    return input_.peek();
  }

  Form read(unsigned depth) {
    Form form;
    form.line = line_;
    int first = input_.get();
    form.require(first != ')', "this ')' closes nothing");
    form.require(depth < kDeepestNesting, "the lists nest too deeply");
    if (first == '(') {
      while (skipSpace() != ')') {
        form.require(input_.peek() != EOF, "this '(' is never closed");
        form.items.push_back(read(depth + 1));
      }
      input_.get();
      return form;
    }
    auto isInAtom = [](int c) {
      return c != EOF && !std::isspace(c) && c != '(' && c != ')' && c != ';';
    };
    for (form.atom = char(first); isInAtom(input_.peek());) form.atom += char(input_.get());
    return form;
  }

  std::istream& input_;
  unsigned line_ = 1;
};
