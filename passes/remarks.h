// How passes explain their decisions. When remarks are off, a call costs one test.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mir/ir/function.h"
#include "mir/support/text.h"

namespace minicc {

class SourceManager;

struct Remark {
  std::string_view pass;
  bool wasDone;
  Location location;  ///< A place in the input.
  std::string text;
};

/// A part of a remark that reads "line 9".
struct LineOf {
  Location location;
};

/// The parts of a remark are text, integers, LineOf, blocks, and values:
///
///     remarks.missed(loop, "not pipelined: the store at ", LineOf{store.location}, " may alias");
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
  void done(Location location, const Parts&... parts) {
    if (areOn()) [[unlikely]]
      add(true, location, concat(spell(parts)...));
  }
  template <class... Parts>
  void missed(Location location, const Parts&... parts) {
    if (areOn()) [[unlikely]]
      add(false, location, concat(spell(parts)...));
  }

  std::string spell(LineOf line) const;
  std::string spell(BlockId block) const;
  std::string spell(ValueId value) const;
  std::string_view spell(Register reg) const { return function_->target().nameOf(reg); }
  template <class Part>
  static const Part& spell(const Part& part) {
    return part;  // NOLINT(bugprone-return-const-ref-from-parameter): used within the expression
  }

 private:
  void add(bool wasDone, Location location, std::string text);

  const Function* function_;
  std::vector<Remark>* sink_ = nullptr;
  std::string_view pass_;
  const SourceManager* sources_ = nullptr;
};

}  // namespace minicc
