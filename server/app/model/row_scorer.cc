#include "server/app/model/row_scorer.h"

#include <string>
#include <utility>

#include "core/base/status.h"
#include "core/model/scoring.h"
#include "server/app/model/enum_table.h"

namespace rankbound::server {

absl::StatusOr<RowScorer> RowScorer::Create(const LoadedModel& loaded,
                                            const v1::PredictRequest& request) {
  constexpr int kMostReasons = 20;
  constexpr EnumTable<ReasonsFor, 3> kDirectionTable = {
      "`reasons_for`", {ReasonsFor::kEither, ReasonsFor::kHigh, ReasonsFor::kLow}};
  RB_RETURN_IF_ERROR(CheckCanRun(loaded, "score rows"));
  if (request.reasons() < 0 || request.reasons() > kMostReasons) {
    return InvalidArgument("`reasons` is {}; give a count from 1 to {}", request.reasons(),
                           kMostReasons);
  }
  if (request.reasons() == 0 && request.reasons_for() != v1::REASONS_FOR_UNSPECIFIED) {
    return InvalidArgument("`reasons_for` needs `reasons`, the number of reasons to give");
  }
  if (request.probability() && !loaded.file.has_calibration()) {
    return InvalidArgument(
        "`probability=true` needs a model with a calibration, and this one has none; train it "
        "again, or add a calibration to its file");
  }
  RowScorer scorer(loaded.model);
  RB_ASSIGN_OR_RETURN(scorer.direction_, kDirectionTable.FindOrFirst(request.reasons_for()));
  scorer.reason_count_ = request.reasons();
  if (request.probability()) scorer.calibration_ = CalibrationOf(loaded.file);
  if (loaded.model.is_sparse()) {
    scorer.sparse_scorer_.emplace(loaded.model);
  } else if (request.reasons() > 0) {
    scorer.explainer_.emplace(loaded.model);
  }
  return scorer;
}

absl::StatusOr<v1::PredictResponse> RowScorer::Score(const FeatureBatch& batch,
                                                     std::span<const uint32_t> rows,
                                                     Work& work) const {
  RB_ASSIGN_OR_RETURN(const std::vector<double> scores,
                      sparse_scorer_ ? sparse_scorer_->Score(batch.sparse, rows, work)
                                     : ScoreRows(*model_, batch.columns, rows, work));
  v1::PredictResponse response;
  response.mutable_scores()->Add(scores.begin(), scores.end());
  if (calibration_) {
    for (const double score : scores) response.add_probabilities(calibration_->Probability(score));
  }
  if (reason_count_ > 0) RB_RETURN_IF_ERROR(AddReasons(batch, rows, response, work));
  return response;
}

absl::Status RowScorer::AddReasons(const FeatureBatch& batch, std::span<const uint32_t> rows,
                                   v1::PredictResponse& response, Work& work) const {
  std::vector<v1::RowReasons*> reasons(rows.size());
  for (v1::RowReasons*& of_row : reasons) of_row = response.add_reasons();
  if (!explainer_) {
    for (size_t place = 0; place < rows.size(); ++place) {
      std::vector<ColumnEffect> effects;
      for (const auto [column, value] : batch.sparse.row(rows[place]))
        effects.push_back({column, sparse_scorer_->CoefficientOf(column) * value});
      WriteReasons(std::move(effects), *reasons[place]);
    }
    return absl::OkStatus();
  }
  RB_ASSIGN_OR_RETURN(const FeatureReader reader,
                      FeatureReader::Create(model_->features, batch.columns));
  return InterruptibleRanges(
      rows.size(), RowsPerTask(explainer_->operations_per_row()), work,
      [&](size_t begin, size_t end) {
        std::vector<float> x(reader.width());
        for (size_t place = begin; place < end; ++place) {
          reader.Read(rows.subspan(place, 1), x.data());
          std::vector<ColumnEffect> effects;
          for (const double effect : explainer_->EffectsOn(x))
            effects.push_back({static_cast<uint32_t>(effects.size()), effect});
          WriteReasons(std::move(effects), *reasons[place]);
        }
      });
}

void RowScorer::WriteReasons(std::vector<ColumnEffect> effects, v1::RowReasons& reasons) const {
  KeepMainReasons(reason_count_, direction_, effects);
  for (const auto [column, effect] : effects) {
    reasons.add_columns(explainer_ ? explainer_->columns()[column] : std::to_string(column));
    reasons.add_effects(effect);
  }
}

}  // namespace rankbound::server
