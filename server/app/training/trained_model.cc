#include "server/app/training/trained_model.h"

#include <algorithm>
#include <string>
#include <utility>

#include <string_view>
#include "absl/container/flat_hash_map.h"
#include "core/base/status.h"
#include "core/model/empty_columns.h"
#include "server/app/model/training_rows.h"

namespace rankbound::server {
namespace {

std::string DescriptionOf(const Fitted& fitted) {
  const Settings& settings = fitted.settings;
  const char* learner = settings.learner == Learner::kRankBoost    ? "RankBoost"
                        : settings.learner == Learner::kRankAscent ? "Rank-ascent"
                        : settings.minimize_bound == true
                            ? "AUC-SVM of the pilot rows, moved by the rest to minimise its bound"
                            : "AUC-SVM";
  return fmt::format("{} ({})", learner, ShapeOf(fitted.model));
}

v1::TrainingRecord RecordOf(const Trained& trained, const LabelledData& data, const v1::Run& run) {
  constexpr int kMostWarnings = 50;
  v1::TrainingRecord record;
  record.set_file_name(run.file_name().substr(run.file_name().rfind('/') + 1));
  record.set_row_count(trained.training_rows);
  record.set_positive_count(trained.training_positives);
  record.set_label(data.description.label());
  record.set_positive(data.description.positive());
  *record.mutable_data() = run.data();
  record.set_caveat(run.caveat());
  *record.mutable_monotone() = run.fit().monotone();
  record.mutable_warnings()->Add(
      run.warnings().begin(),
      run.warnings().begin() + std::min(run.warnings_size(), kMostWarnings));
  return record;
}

void RecordMissingShares(const Examples& examples, std::span<const uint32_t> seen,
                         v1::ModelFile& file) {
  absl::flat_hash_map<std::string_view, const Column*> columns;
  for (const Column& column : examples.columns) columns.emplace(column.name, &column);
  for (v1::Feature& feature : *file.mutable_features()) {
    if (const auto first = columns.extract(feature.column()))
      feature.set_missing_share(MissingShare(*first.mapped(), seen));
  }
}

}  // namespace

absl::StatusOr<LoadedModel> TrainedModel(Trained trained, const LabelledData& data,
                                         std::span<const uint32_t> seen, const v1::Run& run,
                                         Work& work) {
  Model& model = trained.fitted.model;
  v1::ModelFile file = FileOf(model);
  file.set_description(DescriptionOf(trained.fitted));
  RecordMissingShares(data.examples, seen, file);
  file.set_label(data.description.label());
  file.set_positive(data.description.positive());
  file.set_training_data_digest(data.description.digest());
  RB_RETURN_IF_ERROR(AddFingerprints(model, data, seen, file, work));
  file.mutable_calibration()->set_slope(trained.calibration.slope);
  file.mutable_calibration()->set_intercept(trained.calibration.intercept);
  for (const Importance& importance : trained.importances) {
    v1::Importance& message = *file.add_importances();
    message.set_column(importance.column);
    message.set_share(importance.share);
    message.set_mean_effect(importance.mean_effect);
  }
  *file.mutable_training() = RecordOf(trained, data, run);
  return LoadedModel{std::move(file), std::move(model)};
}

}  // namespace rankbound::server
