// All that the explorer's page shows, as plain data that outlives the compilation. It reaches the
// page as JSON, where page/record.d.ts describes it again.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "mir/ir/register.h"

namespace minicc::record {

/// In place of an index or an id.
constexpr int32_t kNone = -1;

struct SourceLine {
  int32_t id;
  std::string file;
  uint32_t number;
  std::string text;
};

/// A block's place in the graph. Blocks go by their keys, and loops by their headers'.
struct BlockFacts {
  std::vector<int32_t> successors;
  int32_t loop = kNone;       ///< The innermost one around the block.
  int32_t outerLoop = kNone;  ///< The one around that.
  int32_t dominator = kNone;  ///< The immediate one.
  /// It is emitted with its own copy of its successor's indirect jump.
  bool hasCopiedJump = false;

  bool operator==(const BlockFacts&) const = default;
};

/// A line of MIR text.
struct Row {
  /// Says which instruction, block or line of the header this is, from pass to pass.
  int32_t key;
  std::string text;
  /// Ids of source lines: its own, then those of the calls that it was inlined at.
  std::vector<int32_t> lines = {};
  int32_t place = kNone;  ///< Equal for rows and remarks at the same line and column.
  /// The ids of its values, apart from those that are spelled as their id. Names change, ids do
  /// not.
  std::map<std::string, uint32_t> names = {};
  std::optional<BlockFacts> block = {};
  bool isDead = false;  ///< Nothing that has an effect needs it.

  bool operator==(const Row&) const = default;
};

/// The text of a function at one time, as indices into Function::rows.
using Listing = std::vector<uint32_t>;

struct Remark {
  bool wasDone;
  int32_t line;
  int32_t place;
  int32_t key;  ///< Of the instruction that it is about, if any.
  std::string text;
};

struct Stage {
  std::string pass;
  std::string purpose;
  Listing listing;  ///< Empty if the pass changed nothing.
  std::vector<Remark> remarks = {};
};

struct AssemblyLine {
  std::string text;
  int32_t key;  ///< Of the instruction in the last stage that it comes from.
};

struct Resource {
  std::string name;  ///< Of one unit, in words.
  uint32_t units;
};

struct ResourceUse {
  uint32_t resource;
  uint32_t cycles;
  uint32_t units = 1;
};

/// An instruction in a dependence graph.
struct Operation {
  std::string text;
  int32_t line;
  uint32_t latency;
  int32_t start;       ///< Its cycle within an iteration, if there is a schedule.
  int32_t plainStart;  ///< The same in the loop as it was.
  std::vector<ResourceUse> uses;
};

struct Dependence {
  uint32_t from;
  uint32_t to;
  int32_t latency;
  uint32_t distance;
  bool isThroughMemory;
  bool isCritical;
};

struct Loop {
  std::string header;
  int32_t line;
  bool wasPipelined = false;
  std::string verdict;
  std::string machine = {};
  std::vector<Resource> resources = {};
  std::vector<Operation> operations = {};
  std::vector<Dependence> dependences = {};
  uint32_t resourceBound = 0;
  uint32_t recurrenceBound = 0;
  uint32_t initiationInterval = 0;
  std::string whyNotShorter = {};
  bool isInOrder = false;
  float cyclesAsItIs = 0;
};

struct Value {
  uint32_t id;
  std::string name;
  uint32_t registerClass;
};

/// Of the code just before register allocation. Pairs hold the ids of values.
struct Interference {
  std::vector<Value> values = {};
  std::vector<std::array<uint32_t, 2>> edges = {};
  std::vector<std::array<uint32_t, 2>> affinities = {};
  bool isTooLarge = false;  ///< The rest is then empty.
};

/// A register or a spill slot.
struct Lane {
  std::string name;
  bool isSlot;
  bool isCalleeSaved;
};

/// A stretch of one block over which a lane holds a value that is still needed. Its ends count half
/// rows of the listing: a definition or last use is in the middle of its row.
struct Range {
  uint32_t lane;
  uint32_t value;
  std::string name;
  uint32_t from;
  uint32_t to;
};

/// What is known of one row of an allocation.
struct Point {
  /// The values of each class that are needed after the row, wherever they are.
  std::array<uint32_t, kRegisterClassCount> pressure = {};
  std::vector<uint32_t> clobberedLanes = {};
  std::vector<std::string> reasons = {};
};

/// How many instructions of a kind an allocation has, and an estimate of how many run in one call.
struct Cost {
  std::string kind;
  uint32_t count = 0;
  float weight = 0;
};

struct Allocation {
  std::string allocator;
  bool isChosen;
  std::string failure = {};  ///< If the allocator refused the function, the rest is empty.
  Listing listing = {};
  std::vector<Point> points = {};  ///< One for each row of the listing.
  std::array<uint32_t, kRegisterClassCount> registerCounts = {};
  std::vector<Lane> lanes = {};
  std::vector<Range> ranges = {};
  std::vector<Cost> costs = {};
};

struct Function {
  std::string name;
  std::string position;  ///< "file.c:12"
  uint32_t size;         ///< Instructions, before any pass.

  // The rest is empty if the page has no room for the function.

  std::vector<SourceLine> source = {};
  std::vector<Row> rows = {};
  std::vector<Stage> stages = {};  ///< The input, then each pass.
  std::vector<AssemblyLine> assembly = {};
  std::string whyNoAssembly = {};
  std::vector<Loop> loops = {};
  Interference interference = {};
  std::vector<Allocation> allocations = {};
};

struct Page {
  std::string title;
  std::vector<Function> functions;
};

}  // namespace minicc::record
