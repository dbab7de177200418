#include "server/inprocess/held_model.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "core/base/status.h"
#include "core/table/sparse_rows.h"
#include "server/app/model/numbered_columns.h"
#include "server/app/model/prediction_guard.h"

namespace rankbound::server {
namespace {

bool HasNoNumber(const NumberMatrix& matrix, size_t column) {
  for (size_t row = 0; row < matrix.rows; ++row) {
    if (!std::isnan(matrix.At(row, column))) return false;
  }
  return true;
}

}  // namespace

absl::StatusOr<HeldModel> HeldModel::Parse(std::string_view json) {
  Work work;
  RB_ASSIGN_OR_RETURN(LoadedModel loaded, ParseModelFile(json, work));
  return HeldModel(std::move(loaded));
}

HeldModel::HeldModel(LoadedModel loaded) : loaded_(std::move(loaded)) {
  const Model& model = loaded_.model;
  const v1::CertifiedData& data = loaded_.own_data();
  first_number_ = FirstNumberOf(loaded_);
  if (!model.missing_values.empty() || data.first_numbered_column() > first_number_) return;
  std::vector<uint32_t> columns;
  for (const Feature& feature : model.features) {
    const std::optional<uint32_t> number = NumberOfColumn(feature.column);
    if (!number || feature.reads_text() || feature.is_date) return;
    columns.push_back(*number - first_number_);
    least_width_ = std::max<size_t>(least_width_, columns.back() + 1);
  }
  most_width_ = std::max<int64_t>(least_width_, data.last_numbered_column() + 1 - first_number_);
  columns_ = std::move(columns);
}

absl::StatusOr<bool> HeldModel::Score(const NumberMatrix& matrix, std::span<double> scores,
                                      Work& work) const {
  if (columns_.empty() || matrix.width < least_width_ || matrix.width > most_width_ ||
      matrix.rows == 0)
    return false;
  if (matrix.rows > 1 && std::ranges::any_of(columns_, std::bind_front(HasNoNumber, matrix)))
    return false;
  RB_ASSIGN_OR_RETURN(const bool has_training_rows,
                      ShowsTrainingRows(loaded_, matrix, columns_, work));
  if (has_training_rows) return false;
  RB_RETURN_IF_ERROR(ScoreMatrix(loaded_.model, matrix, columns_, scores, work));
  return true;
}

}  // namespace rankbound::server
