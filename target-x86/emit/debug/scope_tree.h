// Sorts a function's code into the scopes of its source, and of the functions inlined into it.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "mir/ir/debug_info.h"
#include "mir/support/source_manager.h"
#include "target-x86/emit/prepared_function.h"

namespace minicc::x86 {

/// By the index of their symbols.
using DescribedFunctions = std::unordered_map<uint32_t, const DebugFunction*>;

struct CodeRange {
  CodePoint begin;
  CodePoint end;
};

class ScopeTree {
 public:
  /// A block, or the body of the function itself or of an inlined copy.
  struct Node {
    uint32_t parent;
    uint32_t body;  ///< The node of the body that it is in, or is.
    SymbolId function;
    const DebugFunction* source;  ///< Null if the front end did not describe the function.
    uint32_t scope;
    Location callSite = {};  ///< Of an inlined body, as a place in the input.
    std::vector<CodeRange> ranges = {};
    std::vector<uint32_t> children = {};
  };
  static constexpr uint32_t kRoot = 0;

  ScopeTree(const PreparedFunction& function, const DescribedFunctions& described,
            const SourceManager& sources);

  const Node& operator[](uint32_t node) const { return nodes_[node]; }
  /// The node of the body that holds a location of the function.
  uint32_t bodyAt(Location location);
  /// A location of the function as a place in the input.
  Location sourceOf(Location location) const;

 private:
  const InlinedLocation* inlinedAt(Location location) const;
  uint32_t add(uint32_t parent, SymbolId function, Location callSite);
  uint32_t nodeAt(Location location);
  uint32_t nodeOf(uint32_t body, uint32_t scope);
  uint32_t scopeAt(const DebugFunction& function, Location location) const;

  const Trace& trace_;
  const DescribedFunctions& described_;
  const SourceManager& sources_;
  std::vector<Node> nodes_;
  std::vector<uint32_t> bodyOfInlined_;  ///< For each inlined location; kRoot until it is known.
  /// By parent, call site and callee.
  std::map<std::tuple<uint32_t, Location, SymbolId>, uint32_t> inlinedBodies_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> blocks_;  ///< By body and scope.
};

}  // namespace minicc::x86
