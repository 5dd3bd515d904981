// Turns a function into the rows of a record, and collects the source that they come from.
#pragma once

#include <map>
#include <string_view>

#include "driver/explorer/record.h"
#include "mir/ir/function.h"

namespace minicc {

class FunctionPrinter;
class SourceManager;

/// The keys of rows. Negative ones below record::kNone are the lines of the header.
inline int32_t keyOf(InstructionId instruction) { return int32_t(2 * instruction.index()); }
inline int32_t keyOf(BlockId block) { return int32_t(2 * block.index() + 1); }

/// Fills in the `rows` and `source` of one record. Most passes leave most rows as they were, so a
/// listing shares its rows with the one before.
class Lister {
 public:
  Lister(const SourceManager& sources, record::Function& record)
      : sources_(sources), record_(record) {}

  /// The header, then for each block its own row and one for each instruction.
  record::Listing list(const Function& function);

  /// The id of the line around a place in the input, which becomes part of the record's source.
  int32_t lineOf(Location location);
  /// See record::Row::place.
  int32_t placeOf(Location location) const;

 private:
  record::Row describe(const Instruction& instruction, const Function& function,
                       const FunctionPrinter& printer);
  uint32_t intern(record::Row row);
  /// Returns the line's id, and whether it is new.
  std::pair<int32_t, bool> addLine(Location location);

  const SourceManager& sources_;
  record::Function& record_;
  std::map<int32_t, uint32_t> latestRows_;  ///< By key.
  std::map<std::pair<std::string_view, uint32_t>, int32_t> lineIds_;
};

}  // namespace minicc
