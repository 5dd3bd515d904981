#include "driver/explorer/html.h"

#include <nlohmann/json.hpp>

namespace minicc::record {

// The library's own macro makes a reader as well, which would double the time that this file takes.
#define MINICC_TO_JSON(Type, ...)                                                     \
  static void to_json(nlohmann::json& nlohmann_json_j, const Type& nlohmann_json_t) { \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))          \
  }

MINICC_TO_JSON(BlockFacts, successors, loop, outerLoop, dominator, hasCopiedJump)

/// Rows make up most of a page, so they leave out what is empty.
static void to_json(nlohmann::json& json, const Row& row) {
  json = {{"key", row.key}, {"text", row.text}, {"lines", row.lines}, {"place", row.place}};
  if (!row.names.empty()) json["names"] = row.names;
  if (row.block) json["block"] = *row.block;
  if (row.isDead) json["isDead"] = true;
}

MINICC_TO_JSON(SourceLine, id, file, number, text)
MINICC_TO_JSON(Remark, wasDone, line, place, key, text)
MINICC_TO_JSON(Stage, pass, purpose, listing, remarks)
MINICC_TO_JSON(AssemblyLine, text, key)
MINICC_TO_JSON(Resource, name, units)
MINICC_TO_JSON(ResourceUse, resource, cycles, units)
MINICC_TO_JSON(Operation, text, line, latency, start, plainStart, uses)
MINICC_TO_JSON(Dependence, from, to, latency, distance, isThroughMemory, isCritical)
MINICC_TO_JSON(Loop, header, line, wasPipelined, verdict, machine, resources, operations,
               dependences, resourceBound, recurrenceBound, initiationInterval, whyNotShorter,
               isInOrder, cyclesAsItIs)
MINICC_TO_JSON(Value, id, name, registerClass)
MINICC_TO_JSON(Interference, values, edges, affinities, isTooLarge)
MINICC_TO_JSON(Lane, name, isSlot, isCalleeSaved)
MINICC_TO_JSON(Range, lane, value, name, from, to)
MINICC_TO_JSON(Point, pressure, clobberedLanes, reasons)
MINICC_TO_JSON(Cost, kind, count, weight)
MINICC_TO_JSON(Allocation, allocator, isChosen, failure, listing, points, registerCounts, lanes,
               ranges, costs)
MINICC_TO_JSON(Function, name, position, size, source, rows, stages, assembly, whyNoAssembly, loops,
               interference, allocations)
MINICC_TO_JSON(Page, title, functions)

}  // namespace minicc::record

namespace minicc {

std::string writeHtml(const record::Page& page) {
  constexpr std::string_view kMark = "{{record}}";
  std::string_view frame = pageTemplate();
  size_t mark = frame.find(kMark);

  std::string html(frame.substr(0, mark));
  // Bytes that are not UTF-8 become U+FFFD. With no '<', no text can end the script that holds it.
  for (char c :
       nlohmann::json(page).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {
    c == '<' ? html += "\\u003c" : html += c;
  }
  return html += frame.substr(mark + kMark.size());
}

}  // namespace minicc
