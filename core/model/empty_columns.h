#ifndef RANKBOUND_CORE_MODEL_EMPTY_COLUMNS_H_
#define RANKBOUND_CORE_MODEL_EMPTY_COLUMNS_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <utility>
#include "absl/status/status.h"
#include "core/table/table.h"

namespace rankbound {

// The share of `rows` in which the cell is missing.
double MissingShare(const Column& column, std::span<const uint32_t> rows);

// Finds the columns of a model that are empty in every row to score, in more rows than the training
// data makes believable. A renamed key or a broken join does that, and lowers the AUC unseen.
class EmptyColumns {
 public:
  // Fewer rows are never refused.
  static constexpr size_t kLeastRows = 20;

  struct Watched {
    std::string name;
    double missing_share = 0;  // In training.
  };

  explicit EmptyColumns(std::vector<Watched> watched) : empty_(std::move(watched)) {}

  // The next batch of the table.
  void Count(std::span<const Column> columns);
  // Both are about all rows so far.
  std::vector<std::string> Found() const;
  absl::Status Check() const;

 private:
  std::vector<Watched> empty_;
  size_t rows_ = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MODEL_EMPTY_COLUMNS_H_
