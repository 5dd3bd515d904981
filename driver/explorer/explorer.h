// --explore: watches the passes, and makes a web page of what they did and why.
//
//     pipeline ──► Explorer ──► FunctionRecorder ──► record::Page ──► JSON ─┬─► one HTML file
//                                                          page/ and dagre ─┘
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <unordered_map>

#include "driver/explorer/record.h"
#include "driver/pipeline/observer.h"

namespace minicc {

class FunctionRecorder;

/// May watch several pipelines, one after the other.
class Explorer final : public PassObserver {
 public:
  /// Records the functions of that name, or if it is empty, as many as a page has room for.
  explicit Explorer(std::string onlyFunction);
  ~Explorer() override;

  void begin(const Function& function, const SourceManager& sources) override;
  Changed runStep(const Step& step, Function& function, PassContext& context,
                  const std::vector<Remark>& remarks) override;
  void end(const Function& function) override;

  /// Throws a CompileError if there was no function to show.
  std::string makePage(std::string title);
  /// Empty, unless functions were left out for lack of room.
  std::string describeOmissions() const;

 private:
  std::string onlyFunction_;
  std::deque<record::Function> functions_;
  std::unordered_map<const Function*, std::unique_ptr<FunctionRecorder>> recorders_;
  uint64_t recordedSize_ = 0;
  size_t omittedCount_ = 0;
};

}  // namespace minicc
