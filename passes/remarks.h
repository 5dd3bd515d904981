// How passes explain their decisions. When remarks are off, a call costs one test.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mir/ir/function.h"
#include "mir/support/text.h"

namespace minicc {

class FunctionPrinter;
class SourceManager;

/// What a remark is about: an instruction, or only a place in the input.
struct RemarkSubject {
  RemarkSubject(Location location) : location(location) {}
  RemarkSubject(const Instruction& about) : location(about.location), instruction(about.id) {}

  Location location;
  InstructionId instruction = {};
};

struct Remark {
  std::string_view pass;
  bool wasDone;
  Location location;  ///< A place in the input.
  std::string text;
  InstructionId instruction = {};
};

/// A part of a remark that reads "line 9".
struct LineOf {
  Location location;
};

/// The parts of a remark are text, integers, LineOf, blocks, values, slots and registers:
///
///     remarks.missed(load, "not moved: the store at ", LineOf{store.location}, " may alias it");
class Remarks {
 public:
  explicit Remarks(const Function& function) : function_(&function) {}

  /// From now on remarks go to `sink`, or nowhere if it is null.
  void direct(std::vector<Remark>* sink, std::string_view pass, const SourceManager* sources) {
    sink_ = sink;
    pass_ = pass;
    sources_ = sources;
  }
  bool areOn() const { return sink_ != nullptr; }

  template <class... Parts>
  void done(RemarkSubject subject, const Parts&... parts) {
    if (areOn()) [[unlikely]]
      add(true, subject, concat(spell(parts)...));
  }
  template <class... Parts>
  void missed(RemarkSubject subject, const Parts&... parts) {
    if (areOn()) [[unlikely]]
      add(false, subject, concat(spell(parts)...));
  }

  /// A name depends on what else the function holds, so these three give a placeholder.
  static std::string spell(BlockId block);
  static std::string spell(ValueId value);
  static std::string spell(SlotId slot);
  /// After a pass, replaces the placeholders by the names in the printed MIR. What the pass has
  /// removed is named as it was `before`.
  void fillInNames(const FunctionPrinter& before);

  std::string spell(LineOf line) const;
  std::string_view spell(Register reg) const { return function_->target().nameOf(reg); }
  template <class Part>
  static const Part& spell(const Part& part) {
    return part;  // NOLINT(bugprone-return-const-ref-from-parameter): used within the expression
  }

 private:
  void add(bool wasDone, RemarkSubject subject, std::string text);

  const Function* function_;
  std::vector<Remark>* sink_ = nullptr;
  std::string_view pass_;
  const SourceManager* sources_ = nullptr;
};

}  // namespace minicc
