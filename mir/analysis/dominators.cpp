// The Semi-NCA algorithm (Georgiadis, 2005). A block's semidominator is the earliest block, in
// depth-first order, with a path to it through later blocks only. Its immediate dominator is then
// the nearest common ancestor of its semidominator and its depth-first parent in the tree so far.

#include "mir/analysis/dominators.h"

#include <algorithm>

namespace minicc {

namespace {

/// A block, by its depth-first number; so are all of its members.
struct Vertex {
  uint32_t dominator;  ///< At first the depth-first parent.
  uint32_t semidominator;
  uint32_t ancestor;  ///< A shortcut up the depth-first tree.
  uint32_t best;      ///< The least semidominator from here up to, but without, `ancestor`.
};

/// The least semidominator among `start` and those of its ancestors that come after `limit`.
/// Shortens the path for later questions.
uint32_t bestAbove(std::vector<Vertex>& vertices, uint32_t start, uint32_t limit,
                   std::vector<uint32_t>& path) {
  uint32_t top = start;
  for (; vertices[top].ancestor > limit; top = vertices[top].ancestor) path.push_back(top);
  for (; !path.empty(); path.pop_back()) {
    Vertex& below = vertices[path.back()];
    below.best = std::min(below.best, vertices[top].best);
    below.ancestor = vertices[top].ancestor;
    top = path.back();
  }
  return vertices[start].best;
}

}  // namespace

void Dominators::compute(const Function& function, const DepthFirstOrder& order) {
  nodes_.assign(function.blockCount());
  findParents(function, order);
  numberTree(order.reversePostOrder());
}

void Dominators::findParents(const Function& function, const DepthFirstOrder& order) {
  std::span<const BlockId> blocks = order.preOrder();
  std::vector<Vertex> vertices(blocks.size());
  std::vector<uint32_t> path;
  for (uint32_t number = blocks.size() - 1; number > 0; --number) {
    uint32_t parent = order.preOrderNumber(order.parent(blocks[number]));
    uint32_t semidominator = parent;
    for (Edge edge : function.block(blocks[number]).predecessors) {
      if (!order.isReachable(edge.block)) continue;
      uint32_t from = order.preOrderNumber(edge.block);
      semidominator =
          std::min(semidominator, from <= number ? from : bestAbove(vertices, from, number, path));
    }
    vertices[number] = {parent, semidominator, parent, semidominator};
  }

  for (uint32_t number = 1; number < blocks.size(); ++number) {
    Vertex& vertex = vertices[number];
    while (vertex.dominator > vertex.semidominator) {
      vertex.dominator = vertices[vertex.dominator].dominator;
    }
    nodes_[blocks[number]].parent = blocks[vertex.dominator];
  }
}

// A block's dominators come before it in reverse post-order, so one pass backwards finds the sizes
// of subtrees, and one forwards gives each its place.
void Dominators::numberTree(std::span<const BlockId> reversePostOrder) {
  for (size_t i = reversePostOrder.size(); i-- > 0;) {
    Node& node = nodes_[reversePostOrder[i]];
    ++node.subtreeSize;
    if (!node.parent) continue;
    nodes_[node.parent].subtreeSize += node.subtreeSize;
    ++nodes_[node.parent].childCount;
  }

  children_.resize(reversePostOrder.size());
  preOrder_.resize(reversePostOrder.size());
  uint32_t childrenUsed = 0;
  for (BlockId block : reversePostOrder) {
    Node& node = nodes_[block];
    node.firstChild = childrenUsed;
    childrenUsed += std::exchange(node.childCount, 0);
    node.number = 0;
    if (node.parent) {
      Node& parent = nodes_[node.parent];
      node.number = parent.number + 1;
      if (parent.childCount > 0) {
        const Node& sibling = nodes_[children(node.parent).back()];
        node.number = sibling.number + sibling.subtreeSize;
      }
      node.depth = parent.depth + 1;
      children_[parent.firstChild + parent.childCount++] = block;
    }
    preOrder_[node.number] = block;
  }
}

}  // namespace minicc
