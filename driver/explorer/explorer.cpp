#include "driver/explorer/explorer.h"

#include "driver/explorer/html.h"
#include "driver/explorer/recorder.h"
#include "mir/support/error.h"
#include "mir/support/source_manager.h"

namespace minicc {

namespace {

/// Instructions of input, after which further functions are only listed. They make a page of some
/// megabytes, which still opens at once.
constexpr uint64_t kRoomOnPage = 8000;

}  // namespace

Explorer::Explorer(std::string onlyFunction) : onlyFunction_(std::move(onlyFunction)) {}
Explorer::~Explorer() = default;

void Explorer::begin(const Function& function, const SourceManager& sources) {
  recorders_.erase(&function);  // A function of an earlier module may have had this address.
  if (!onlyFunction_.empty() && function.name() != onlyFunction_) return;
  SourcePosition position = sources.position(function.location);
  record::Function& record = functions_.emplace_back(
      record::Function{.name = std::string(function.name()),
                       .position = concat(position.file, ':', position.line),
                       .size = function.instructionCount()});
  if (onlyFunction_.empty() && recordedSize_ >= kRoomOnPage) {
    ++omittedCount_;
    return;
  }
  recordedSize_ += record.size;
  recorders_[&function] = std::make_unique<FunctionRecorder>(function, sources, record);
}

Changed Explorer::runStep(const Step& step, Function& function, PassContext& context,
                          const std::vector<Remark>& remarks) {
  auto found = recorders_.find(&function);
  if (found == recorders_.end()) return step.pass->run(function, context);
  return found->second->runStep(step, function, context, remarks);
}

void Explorer::end(const Function& function) {
  if (auto entry = recorders_.extract(&function)) entry.mapped()->end(function);
}

std::string Explorer::makePage(std::string title) {
  if (functions_.empty()) {
    throw CompileError{{},
                       onlyFunction_.empty()
                           ? "'--explore' found no function to show"
                           : concat("'--explore' found no function named '", onlyFunction_, "'")};
  }
  return writeHtml(
      {std::move(title),
       {std::make_move_iterator(functions_.begin()), std::make_move_iterator(functions_.end())}});
}

std::string Explorer::describeOmissions() const {
  if (omittedCount_ == 0) return "";
  return concat("minicc: note: the page has room for ", functions_.size() - omittedCount_, " of ",
                functions_.size(),
                " functions and lists the rest; pick one with --function=NAME\n");
}

}  // namespace minicc
