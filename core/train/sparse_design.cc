#include "core/train/sparse_design.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "core/base/status.h"

namespace rankbound {
namespace {

using SparseRow = std::span<const SparseEntry>;

// Where the weight of each feature stands in an array that the entries' columns index.
struct Slots {
  size_t count() const { return size_t{of_feature.back()} + 1; }

  std::vector<uint32_t> of_feature;  // In rising order.
  SparseRows renumbered;             // The rows, if they had to be copied.
  Work::Lease lease;
};

class RowsDesign : public Design {
 public:
  static absl::StatusOr<std::unique_ptr<Design>> Create(std::shared_ptr<const Slots> slots,
                                                        std::vector<SparseRow> rows, Work& work) {
    auto design = std::make_unique<RowsDesign>();
    size_t entries = 0;
    for (const SparseRow row : rows) entries += row.size();
    design->parts_ = std::clamp<size_t>(entries / (4 * slots->count() + 100'000), 1, 4);
    RB_ASSIGN_OR_RETURN(design->lease_,
                        work.Borrow(sizeof(SparseRow) * rows.size() +
                                        sizeof(double) * (design->parts_ + 1) * slots->count(),
                                    "the sparse rows"));
    design->slots_ = std::move(slots);
    design->rows_ = std::move(rows);
    return design;
  }

  size_t rows() const override { return rows_.size(); }
  size_t width() const override { return slots_->of_feature.size(); }

  absl::Status Multiply(const Vector& weights, std::span<float> scores, Work& work) const override {
    std::vector<float> by_slot(slots_->count());
    for (size_t feature = 0; feature < width(); ++feature)
      by_slot[slots_->of_feature[feature]] = weights[feature];
    return InterruptibleRanges(rows(), 16'384, work, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) {
        float score = 0;
        for (const auto [slot, value] : Fetched(row)) score += by_slot[slot] * value;
        scores[row] = score;
      }
    });
  }

  absl::StatusOr<Vector> MultiplyTransposed(std::span<const float> factors,
                                            Work& work) const override {
    return SumByFeature(factors, [](double value) { return value; }, work);
  }

  // The diagonal of what Preconditioner::Create estimates.
  absl::StatusOr<Preconditioner> Precondition(std::span<const float> curvatures,
                                              double regularization, Work& work) const override {
    RB_ASSIGN_OR_RETURN(const Vector sums, MultiplyTransposed(curvatures, work));
    RB_ASSIGN_OR_RETURN(const Vector squares,
                        SumByFeature(curvatures, [](double value) { return value * value; }, work));
    const double total = std::accumulate(curvatures.begin(), curvatures.end(), 1e-300);
    return Preconditioner::OfDiagonal((squares - sums.cwiseAbs2() / total).cwiseMax(0).array() +
                                      regularization);
  }

  absl::StatusOr<std::unique_ptr<Design>> Select(std::span<const uint32_t> rows,
                                                 Work& work) const override {
    std::vector<SparseRow> some;
    some.reserve(rows.size());
    for (const uint32_t row : rows) some.push_back(rows_[row]);
    return Create(slots_, std::move(some), work);
  }

 private:
  // The rows of a class are not next to each other in the table.
  SparseRow Fetched(size_t row) const {
    constexpr size_t kEntriesPerLine = 8;
    const SparseRow later = rows_[std::min(row + 4, rows() - 1)];
    for (size_t at = 0; at < later.size(); at += kEntriesPerLine) __builtin_prefetch(&later[at]);
    return rows_[row];
  }

  template <typename Term>
  absl::StatusOr<Vector> SumByFeature(std::span<const float> factors, Term term, Work& work) const {
    std::vector<std::vector<double>> sums(parts_);
    RB_RETURN_IF_ERROR(InterruptibleRanges(parts_, 1, work, [&](size_t part, size_t) {
      sums[part].resize(slots_->count());
      double* const by_slot = sums[part].data();
      for (size_t row = rows() * part / parts_; row < rows() * (part + 1) / parts_; ++row) {
        const double factor = factors[row];
        if (factor == 0) continue;
        for (const auto [slot, value] : Fetched(row)) by_slot[slot] += factor * term(value);
      }
    }));
    Vector total = Vector::Zero(width());
    for (const std::vector<double>& by_slot : sums) {
      for (size_t feature = 0; feature < width(); ++feature)
        total[feature] += by_slot[slots_->of_feature[feature]];
    }
    return total;
  }

  std::shared_ptr<const Slots> slots_;
  std::vector<SparseRow> rows_;
  size_t parts_ = 1;  // Of a sum over the rows, whatever the thread count.
  Work::Lease lease_;
};

absl::StatusOr<std::unique_ptr<Design>> DesignOfCopy(std::shared_ptr<Slots> slots, size_t width,
                                                     Work& work) {
  slots->of_feature.resize(width);
  std::iota(slots->of_feature.begin(), slots->of_feature.end(), 0);
  std::vector<SparseRow> rows;
  for (size_t row = 0; row < slots->renumbered.size(); ++row)
    rows.push_back(slots->renumbered.row(row));
  return RowsDesign::Create(std::move(slots), std::move(rows), work);
}

}  // namespace

absl::StatusOr<std::vector<uint32_t>> ColumnsIn(const SparseRows& table,
                                                std::span<const uint32_t> rows, Work& work) {
  uint32_t last = 0;
  for (const uint32_t row : rows) {
    if (!table.row(row).empty()) last = std::max(last, table.row(row).back().column);
  }
  constexpr size_t kBits = 64;
  RB_ASSIGN_OR_RETURN(const Work::Lease lease, work.Borrow(last / 8, "finding the columns"));
  std::vector<uint64_t> seen(last / kBits + 1);
  for (const uint32_t row : rows) {
    for (const SparseEntry entry : table.row(row))
      seen[entry.column / kBits] |= uint64_t{1} << entry.column % kBits;
  }
  std::vector<uint32_t> columns;
  for (size_t word = 0; word < seen.size(); ++word) {
    for (uint64_t bits = seen[word]; bits != 0; bits &= bits - 1)
      columns.push_back(word * kBits + std::countr_zero(bits));
  }
  return columns;
}

absl::StatusOr<std::unique_ptr<Design>> SparseDesign(const SparseRows& table,
                                                     std::span<const uint32_t> rows,
                                                     std::vector<uint32_t> columns, Work& work) {
  auto slots = std::make_shared<Slots>();
  // Numbers that lie close together serve as slots themselves, which saves a copy of the table.
  if (columns.back() / 4 <= columns.size()) {
    slots->of_feature = std::move(columns);
    std::vector<SparseRow> some;
    some.reserve(rows.size());
    for (const uint32_t row : rows) some.push_back(table.row(row));
    return RowsDesign::Create(std::move(slots), std::move(some), work);
  }
  RB_ASSIGN_OR_RETURN(
      slots->lease,
      work.Borrow(table.bytes() + 3 * sizeof(SparseEntry) * columns.size(), "the sparse rows"));
  absl::flat_hash_map<uint32_t, uint32_t> features;
  features.reserve(columns.size());
  for (const uint32_t column : columns) features.emplace(column, features.size());
  std::vector<SparseEntry> cells;
  for (const uint32_t row : rows) {
    cells.clear();
    for (const auto [column, value] : table.row(row)) cells.push_back({features[column], value});
    slots->renumbered.Add(cells);
  }
  return DesignOfCopy(std::move(slots), columns.size(), work);
}

absl::StatusOr<std::unique_ptr<Design>> SparseCopyOf(FeatureView x, size_t entries, Work& work) {
  auto slots = std::make_shared<Slots>();
  RB_ASSIGN_OR_RETURN(slots->lease,
                      work.Borrow(sizeof(SparseEntry) * (entries + 2 * x.rows), "the sparse rows"));
  std::vector<SparseEntry> cells;
  for (size_t row = 0; row < x.rows; ++row) {
    cells.clear();
    const std::span<const float> features = x.row(row);
    for (uint32_t feature = 0; feature < x.width; ++feature) {
      if (features[feature] != 0) cells.push_back({feature, features[feature]});
    }
    slots->renumbered.Add(cells);
  }
  return DesignOfCopy(std::move(slots), x.width, work);
}

}  // namespace rankbound
