#ifndef RANKBOUND_CORE_TABLE_COLUMNS_BUILDER_H_
#define RANKBOUND_CORE_TABLE_COLUMNS_BUILDER_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/table/columns/block.h"
#include "core/table/limits.h"
#include "core/table/memory_charge.h"
#include "core/table/part_names.h"

namespace rankbound {

// Joins blocks into the table, within the limits and the memory budget.
class TableBuilder {
 public:
  TableBuilder(const TableLimits& limits, Work& work)
      : limits_(limits), work_(work), charge_(work, "the table's columns") {}

  // For a table in several files. Each part then has a Start and blocks of its own. The
  // partitions in its name are further columns.
  void StartPart(const std::string& name);
  void PassOverPart(const std::string& name);

  // Makes the plan. It comes before any block.
  absl::Status Start(const TableSample& sample, const TableOptions& options);
  const TablePlan& plan() const { return plan_; }
  // For a format that has no sample of the cells when it makes the plan. They come before any block
  // of the part. A type that is put off is settled when the table ends, unless rows have it
  // already.
  void SetMark(size_t column, DecimalMark mark);
  void PutOffType(size_t column);

  // What several parts have in common is said once.
  void Warn(std::string warning);
  void SetKeyOrders(KeyOrders orders) { table_.key_orders = std::move(orders); }
  void SetUnreadKeys(std::vector<std::string> keys) { table_.unread_keys = std::move(keys); }
  // Each row of a block needs one here, before the block is appended.
  SparseRows& sparse_rows() { return table_.sparse ? *table_.sparse : table_.sparse.emplace(); }

  // Blocks come in the order of the file. The first that has failed gives the error.
  absl::Status Append(std::span<const Block> blocks);

  // As those of TableReader.
  Table TakeRows();
  absl::StatusOr<Table> Finish();

 private:
  absl::Status StartWith(const TableSample& sample, const TableOptions& options);
  absl::Status TakeGrades(const Block& block);
  size_t Bytes(size_t rows) const;
  bool StaysInSingles(size_t index, std::span<const Block> blocks) const;
  void AppendColumn(size_t index, std::span<const Block> blocks, size_t rows);
  absl::Status CheckCategories() const;
  void WarnOfNewColumns(const Header& header);

  const TableLimits& limits_;
  Work& work_;
  MemoryCharge charge_;
  TablePlan plan_;
  Table table_;
  std::vector<Dictionary> dictionaries_;  // By column.
  std::vector<uint8_t> in_singles_;       // Likewise.
  int64_t rows_kept_ = 0;                 // These two include the batches already taken.
  int64_t rows_dropped_ = 0;
  std::optional<Header> first_header_;
  std::string part_name_;
  std::string hidden_part_;  // The latest.
  std::vector<Partition> partitions_;
  int64_t lines_before_part_ = 0;
  int64_t last_line_ = 0;
  bool has_repeated_header_ = false;
  std::vector<std::string> warned_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_COLUMNS_BUILDER_H_
