#ifndef RANKBOUND_CORE_MODEL_FEATURE_H_
#define RANKBOUND_CORE_MODEL_FEATURE_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <memory>
#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/feature_matrix.h"
#include "core/model/value_table.h"
#include "core/table/table.h"

namespace rankbound {

// No feature is larger, so that no kernel overflows. Infinite cells end up here.
inline constexpr double kLargestFeature = 1e15;

enum class FeatureKind {
  kNumber,         // (g(cell) - center) / scale, held within [-clip, clip].
  kMissing,        // 1 if the cell of a number column is missing, else 0.
  kCategory,       // 1 if the cell of a text column is `category`, else 0.
  kCategoryTable,  // What `table` has for the cell of a text column, else `fill`.
  kCodeTable,      // The same for the cell of a number column.
};

// How one feature is made from one column.
struct Feature {
  // Of a kNumber or kCodeTable feature. NaN stands for a missing cell.
  double Value(double cell) const;
  bool reads_text() const {
    return kind == FeatureKind::kCategory || kind == FeatureKind::kCategoryTable;
  }

  std::string column;
  FeatureKind kind = FeatureKind::kNumber;
  std::string category;
  double fill = 0;  // Takes the place of a missing cell, before g.
  // g(x) = x if log_width is 0, else sign(x - log_origin) ln(1 + |x - log_origin| / log_width).
  double log_origin = 0;
  double log_width = 0;
  double center = 0;
  double scale = 1;
  double clip = kLargestFeature;
  bool is_date = false;  // The column holds dates, and a cell is the days since 1970.
  std::shared_ptr<const ValueTable> table = nullptr;
  // Only while a model is trained: each row's value by a table that did not see the row's label.
  std::shared_ptr<const std::vector<float>> unseen_values = nullptr;
};

// The features of a row that has a typical value in each column: the `fill` of a number column,
// and the first category of a text column.
std::vector<float> TypicalFeatures(std::span<const Feature> features);

// Features tied to the columns of one table. Both must outlive it. Thread-safe.
class FeatureReader {
 public:
  // Refuses a column that is absent or of the wrong type.
  static absl::StatusOr<FeatureReader> Create(std::span<const Feature> features,
                                              std::span<const Column> columns);

  size_t width() const { return sources_.size(); }

  // Writes width() floats a row.
  void Read(std::span<const uint32_t> rows, float* out) const;
  // Writes one feature of each row, `stride` floats apart.
  void ReadFeature(size_t index, std::span<const uint32_t> rows, float* out, size_t stride) const;

 private:
  struct Source {
    const Feature* feature;
    const Column* column;
    int64_t code;                     // Of the category in this column; -1 if no cell holds it.
    std::vector<float> by_code = {};  // Of a kCategoryTable. The last is for a missing cell.
  };
  std::vector<Source> sources_;
};

absl::StatusOr<FeatureMatrix> ReadFeatures(std::span<const Feature> features,
                                           std::span<const Column> columns,
                                           std::span<const uint32_t> rows, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MODEL_FEATURE_H_
