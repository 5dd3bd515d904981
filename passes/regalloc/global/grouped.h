#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace minicc::regalloc {

/// Items in numbered groups, all in one array: a counting sort.
template <class Item>
class Grouped {
 public:
  Grouped() = default;
  /// `list(add)` must call `add(group, item)` for each item. It is run twice.
  template <class List>
  Grouped(uint32_t groupCount, List list) : starts_(groupCount + 2) {
    list([&](uint32_t group, const Item&) { ++starts_[group + 2]; });
    for (size_t i = 2; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
    items_.resize(starts_.back());
    list([&](uint32_t group, const Item& item) { items_[starts_[group + 1]++] = item; });
  }

  std::span<const Item> operator[](uint32_t group) const {
    return {items_.data() + starts_[group], items_.data() + starts_[group + 1]};
  }

 private:
  std::vector<uint32_t> starts_;
  std::vector<Item> items_;
};

}  // namespace minicc::regalloc
