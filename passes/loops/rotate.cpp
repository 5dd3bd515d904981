// Loop rotation turns `while` into `if` and `do`-`while`, by duplicating the header into the block
// before the loop.
//
//     header: if !c goto exit             if !c goto exit
//             body                  body: body
//             goto header     =>          if c goto body
//     exit:                         exit:
//
// Each iteration loses a jump, the body is sure to run once the loop is entered, and a simple loop
// becomes a single block, as the pipeliner needs.
//
// Needs generic code. Linear in the size of the function, and the updater's search.

#include "passes/loops/rotate.h"

#include "mir/ir/edges.h"
#include "passes/edit/block_cloner.h"
#include "passes/edit/preheader.h"
#include "passes/edit/tail_copier.h"

namespace minicc {

namespace {

/// Enough for a condition with a few loads and a call.
constexpr uint32_t kLargestHeader = 16;
/// A bare test is not much larger than the jump that its copy saves.
constexpr uint32_t kLargestSmallHeader = 1;

class Rotator {
 public:
  Rotator(Function& function, PassContext& context)
      : function_(function),
        context_(context),
        loops_(context.analyses.loops()),
        copier_(function) {}

  void run() {
    // Outer loops first: the blocks that they add then lie outside every loop still to come.
    for (size_t i = loops_.size(); i-- > 0;) {
      const Loop& loop = loops_.all()[i];
      RemarkSubject test = function_.block(loop.header).terminator();
      latches_ = latchesOf(function_, loops_, loop);
      const char* obstacle = findObstacle(loop);
      if (!obstacle && !rotate(loop)) obstacle = "an indirect jump enters it";
      if (obstacle) {
        context_.remarks.missed(test, "loop not rotated: ", obstacle);
      } else {
        context_.remarks.done(test, "rotated the loop: its test is now at the bottom");
        context_.count("loops rotated");
      }
    }
    copier_.finish();
  }

 private:
  bool endsInExitTest(const Loop& loop, BlockId id) const {
    const Block& block = function_.block(id);
    return function_.has(block.terminator(), Trait::Branch) &&
           loops_.contains(loop, block.successor(0)) != loops_.contains(loop, block.successor(1));
  }

  const char* findObstacle(const Loop& loop) const {
    if (latches_.size() == 1 && endsInExitTest(loop, latches_[0])) {
      return "it already has a test at the bottom";
    }
    if (!endsInExitTest(loop, loop.header)) return "it does not begin with a test";
    uint32_t largest = function_.is(FunctionFlag::Small) ? kLargestSmallHeader : kLargestHeader;
    if (codeSize(function_, loop.header, largest) > largest) return "its test is long";
    return canClone(function_, loop.header) ? nullptr : "its test holds inline assembly";
  }

  bool rotate(const Loop& loop) {
    const Block& header = function_.block(loop.header);
    uint32_t inward = loops_.contains(loop, header.successor(0)) ? 0 : 1;
    BlockId preheader = makePreheader(function_, loop.header, latches_);
    if (!preheader) return false;
    // The new header must not be that of an inner loop too, or the two loops would become one.
    if (isCriticalEdge(function_, loop.header, inward)) splitEdge(function_, loop.header, inward);
    copier_.copyOnto({preheader, 0});
    function_.moveBlock(loop.header, latches_.back());
    return true;
  }

  Function& function_;
  PassContext& context_;
  const LoopForest& loops_;
  TailCopier copier_;
  std::vector<BlockId> latches_;
};

}  // namespace

void rotateLoops(Function& function, PassContext& context) {
  if (function.entry() != function.lastBlock()) Rotator(function, context).run();
}

}  // namespace minicc
