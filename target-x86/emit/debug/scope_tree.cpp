#include "target-x86/emit/debug/scope_tree.h"

#include <algorithm>

namespace minicc::x86 {

ScopeTree::ScopeTree(const PreparedFunction& function, const DescribedFunctions& described,
                     const SourceManager& sources)
    : trace_(function.trace),
      described_(described),
      sources_(sources),
      bodyOfInlined_(trace_.inlinedLocations.size()) {
  add(kRoot, function.symbol, {});
  // The scopes around the latest stretch have ranges that are open to the end of the function.
  auto isOpen = [&](uint32_t node) {
    const std::vector<CodeRange>& ranges = nodes_[node].ranges;
    return node == kRoot || (!ranges.empty() && ranges.back().end == CodePoint{CodePoint::kEnd});
  };
  uint32_t latest = kRoot;
  for (const Stretch& stretch : trace_.stretches) {
    uint32_t left = std::exchange(latest, nodeAt(stretch.location));
    uint32_t common = latest;
    for (; !isOpen(common); common = nodes_[common].parent)
      nodes_[common].ranges.push_back({{stretch.label}, {CodePoint::kEnd}});
    for (; left != common; left = nodes_[left].parent)
      nodes_[left].ranges.back().end = {stretch.label};
  }
}

const InlinedLocation* ScopeTree::inlinedAt(Location location) const {
  return Function::inlinedAt(location, trace_.inlinedLocations);
}

Location ScopeTree::sourceOf(Location location) const {
  const InlinedLocation* inlined = inlinedAt(location);
  return inlined ? inlined->source : location;
}

uint32_t ScopeTree::add(uint32_t parent, SymbolId function, Location callSite) {
  auto body = uint32_t(nodes_.size());
  auto source = described_.find(function.index());
  nodes_.push_back(
      {parent, body, function, source == described_.end() ? nullptr : source->second, 0, callSite});
  if (body != kRoot) nodes_[parent].children.push_back(body);
  return body;
}

uint32_t ScopeTree::bodyAt(Location location) {
  const InlinedLocation* inlined = inlinedAt(location);
  if (!inlined) return kRoot;
  uint32_t& body = bodyOfInlined_[inlined - trace_.inlinedLocations.data()];
  if (body != kRoot) return body;
  uint32_t parent = nodeAt(inlined->callSite);
  Location callSite = sourceOf(inlined->callSite);
  auto [known, isNew] = inlinedBodies_.try_emplace({parent, callSite, inlined->callee});
  if (isNew) known->second = add(parent, inlined->callee, callSite);
  return body = known->second;
}

uint32_t ScopeTree::nodeAt(Location location) {
  uint32_t body = bodyAt(location);
  const DebugFunction* source = nodes_[body].source;
  return source ? nodeOf(body, scopeAt(*source, sourceOf(location))) : body;
}

uint32_t ScopeTree::nodeOf(uint32_t body, uint32_t scope) {
  const DebugFunction* source = nodes_[body].source;
  // A block that declares nothing is of no interest.
  while (scope != 0 && source->scopes[scope].variables.empty())
    scope = source->scopes[scope].parent;
  if (scope == 0) return body;
  auto [known, isNew] = blocks_.try_emplace({body, scope});
  if (isNew) {
    uint32_t parent = nodeOf(body, source->scopes[scope].parent);
    known->second = nodes_.size();
    nodes_.push_back({parent, body, nodes_[body].function, source, scope});
    nodes_[parent].children.push_back(known->second);
  }
  return known->second;
}

// Locations grow along a file, and scopes are listed as they open. So the innermost scope around a
// place is the last to open before it, or one of that scope's ancestors.
uint32_t ScopeTree::scopeAt(const DebugFunction& function, Location location) const {
  const std::vector<DebugScope>& scopes = function.scopes;
  if (scopes.size() <= 1) return 0;
  Location last = sources_.fileLocation(scopes[0].end);
  auto inOwnFile = [&](Location at) {
    at = sources_.fileLocation(at);
    while (at && at > last) at = sources_.includedFrom(at);
    return at;
  };
  Location at = inOwnFile(location);
  if (!at) return 0;
  auto after = std::partition_point(scopes.begin() + 1, scopes.end(), [&](const DebugScope& scope) {
    return inOwnFile(scope.begin) <= at;
  });
  uint32_t scope = after - scopes.begin() - 1;
  while (scope != 0 && inOwnFile(scopes[scope].end) < at) scope = scopes[scope].parent;
  return scope;
}

}  // namespace minicc::x86
