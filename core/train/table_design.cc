#include "core/train/table_design.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/status.h"

namespace rankbound {
namespace {

class ReaderDesign : public Design {
 public:
  ReaderDesign(FeatureReader reader, std::span<const uint32_t> rows)
      : reader_(std::move(reader)), rows_(rows) {}

  size_t rows() const override { return rows_.size(); }
  size_t width() const override { return reader_.width(); }

  absl::Status Multiply(const Vector& weights, std::span<float> scores, Work& work) const override {
    std::fill(scores.begin(), scores.end(), 0);
    return ForEachPiece(work,
                        [&](size_t begin, Eigen::Index feature, const Eigen::VectorXf& cells) {
                          Eigen::Map<Eigen::VectorXf>(&scores[begin], cells.size()) +=
                              static_cast<float>(weights[feature]) * cells;
                        });
  }

  absl::StatusOr<Vector> MultiplyTransposed(std::span<const float> factors,
                                            Work& work) const override {
    Eigen::MatrixXd sums(width(), (rows() + kRowsPerPiece - 1) / kRowsPerPiece);
    RB_RETURN_IF_ERROR(
        ForEachPiece(work, [&](size_t begin, Eigen::Index feature, const Eigen::VectorXf& cells) {
          sums(feature, begin / kRowsPerPiece) =
              Eigen::Map<const Eigen::VectorXf>(&factors[begin], cells.size()).dot(cells);
        }));
    return Vector(sums.rowwise().sum());
  }

  absl::StatusOr<Preconditioner> Precondition(std::span<const float> curvatures,
                                              double regularization, Work& work) const override {
    const auto select = [&](std::span<const uint32_t> places) { return MatrixOf(places, work); };
    return Preconditioner::Create(width(), select, curvatures, regularization, work);
  }

  absl::StatusOr<std::unique_ptr<Design>> Select(std::span<const uint32_t> places,
                                                 Work& work) const override {
    RB_ASSIGN_OR_RETURN(FeatureMatrix some, MatrixOf(places, work));
    return DenseDesign(std::move(some));
  }

 private:
  static constexpr size_t kRowsPerPiece = 4096;

  // Calls visit(first row, feature, its cells in those rows).
  template <typename Visit>
  absl::Status ForEachPiece(Work& work, Visit visit) const {
    return InterruptibleRanges(rows(), kRowsPerPiece, work, [&](size_t begin, size_t end) {
      Eigen::VectorXf cells(end - begin);
      for (size_t feature = 0; feature < width(); ++feature) {
        reader_.ReadFeature(feature, rows_.subspan(begin, end - begin), cells.data(), 1);
        visit(begin, feature, cells);
      }
    });
  }

  absl::StatusOr<FeatureMatrix> MatrixOf(std::span<const uint32_t> places, Work& work) const {
    std::vector<uint32_t> rows;
    rows.reserve(places.size());
    for (const uint32_t place : places) rows.push_back(rows_[place]);
    RB_ASSIGN_OR_RETURN(FeatureMatrix matrix, FeatureMatrix::Create(rows.size(), width(), work));
    reader_.Read(rows, matrix.row(0));
    return matrix;
  }

  FeatureReader reader_;
  std::span<const uint32_t> rows_;
};

}  // namespace

bool IsWorthReadingInPlace(std::span<const Feature> features, size_t row_count) {
  constexpr size_t kMostStoredCells = 25'000'000;
  const auto is_cheap = [](const Feature& feature) {
    return feature.kind != FeatureKind::kCategory && feature.log_width == 0;
  };
  // With few rows for each feature the solver takes many products, which a matrix makes faster.
  return row_count * features.size() > kMostStoredCells && row_count > 1000 * features.size() &&
         std::all_of(features.begin(), features.end(), is_cheap);
}

std::unique_ptr<Design> TableDesign(FeatureReader reader, std::span<const uint32_t> rows) {
  return std::make_unique<ReaderDesign>(std::move(reader), rows);
}

}  // namespace rankbound
