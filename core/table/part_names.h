#ifndef RANKBOUND_CORE_TABLE_PART_NAMES_H_
#define RANKBOUND_CORE_TABLE_PART_NAMES_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

// What the path of a file in an archive, or below a directory, says about it.

namespace rankbound {

// A column that has one value in a whole part.
struct Partition {
  std::string name;
  std::string value;  // Empty if it is missing.
};

// One for each directory such as region=north, as Hive and Spark write them.
std::vector<Partition> PartitionsOf(std::string_view path);

// Whether it is a mark, a checksum, a checkpoint or a leftover, and no part of the table: its name,
// or that of a directory that is no partition, starts with a dot or an underscore.
bool IsHiddenPart(std::string_view path);

// Whether an editor or a copy that broke off may have left the file behind.
bool IsNamedAsALeftover(std::string_view path);

// Whether it is named as programs name the parts of one table, and not as a table of its own.
bool IsNamedAsAPart(std::string_view path);

// Refuses the log of a Delta, Iceberg or Hudi table, whose files may hold deleted rows.
absl::Status RefuseVersionLog(std::string_view path);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_PART_NAMES_H_
