#ifndef RANKBOUND_SERVER_APP_MODEL_LABELLED_DATA_H_
#define RANKBOUND_SERVER_APP_MODEL_LABELLED_DATA_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/certify/plan.h"
#include "core/model/examples.h"
#include "core/model/model.h"
#include "core/sample/obstacle.h"
#include "rankbound/v1/certificate.pb.h"
#include "server/app/common/backend.h"
#include "server/app/table/column_binder.h"

namespace rankbound::server {

// What the columns of a table show of a design that the caller did not name.
struct UnnamedDesign {
  std::string subject;
  std::string weight;
  std::vector<std::string> findings;
  std::optional<Obstacle> obstacle;
  // A column that names a subject of its own for each row, and those subjects.
  std::string single_subject;
  std::vector<uint64_t> single_subjects;
};

// A table, read for training or certifying.
struct LabelledData {
  Examples examples;
  LineMap lines;
  v1::CertifiedData description;
  std::vector<std::string> warnings;
  bool columns_come_from_rows = false;  // As in Table.
  KeyOrders key_orders;
  bool times_are_dates = false;
  // Reading does not act on it. A refusal is the question that the table raises.
  absl::StatusOr<UnnamedDesign> unnamed = UnnamedDesign();
  // From the inspection: why no bound can hold, and whether equal rows may be copies.
  std::optional<Obstacle> obstacle;
  bool may_have_copies = false;
  std::vector<bool> equals_a_training_row = {};  // From RecogniseTrainingRows.
};

// The columns that `model` reads, each once.
std::vector<WantedColumn> ColumnsOf(const Model& model);
std::vector<std::string> ColumnNamesOf(const Model& model);

// One with the same name and type.
WantedColumn ColumnLike(const Column& column);

// The table that a stored data set holds.
v1::TableInput DatasetTable(const std::string& name);

enum class ReadMode {
  kColumns,
  kScores,             // The wanted columns are scores, which folds or a split may have made.
  kLibsvmStaysSparse,  // Any other format gives columns.
  kRowsOnly,           // The same, and no column is looked at as a weight.
  kSparse,             // For a sparse model. In any format, the rows are the numbered columns.
};

// Examples::columns are those in `wanted`, under those names. With none wanted, they are all but
// the label, the subject and the ignored ones. Of `reading`, only what a caller can state is used.
absl::StatusOr<LabelledData> ReadLabelledData(const v1::TableInput& table,
                                              const v1::CertifiedData& reading,
                                              const std::vector<WantedColumn>& wanted,
                                              ReadMode mode, const Backend& backend, Work& work);

// The hold-out file for `training`, with its columns and types. A verification gives the digest
// that the certificate has for it.
absl::StatusOr<LabelledData> ReadHoldoutFile(const std::string& dataset,
                                             const LabelledData& training, const Backend& backend,
                                             Work& work, const std::string& certified_digest = "");

// Puts the columns in the order in which a row of the pilot gives its keys, if the data is JSON.
// A table then gives the same model as JSON and as CSV, and no certified row has a say in it.
absl::Status OrderColumnsLikeAPilotRow(const CertificatePlan& plan, LabelledData& data, Work& work);

// For any request with those fields.
template <typename Request>
v1::CertifiedData ReadingOf(const Request& request) {
  v1::CertifiedData reading;
  reading.set_label(request.label());
  reading.set_positive(request.positive());
  reading.set_subject(request.subject());
  *reading.mutable_options() = request.table_options();
  *reading.mutable_ignored_columns() = request.ignore();
  reading.set_genuine_copies(request.genuine_copies());
  if (!request.weight().empty()) reading.set_weight(request.weight());
  if (request.has_max_weight()) reading.set_max_weight(request.max_weight());
  if (request.has_max_positive_weight())
    reading.set_max_positive_weight(request.max_positive_weight());
  *reading.mutable_feature_columns() = request.feature();
  reading.set_independent_rows(request.independent_rows());
  reading.set_sampled_by_class(request.sampled_by_class());
  reading.set_weigh_equally(request.weigh_equally());
  if (request.has_max_subject_rows()) reading.set_max_subject_rows(request.max_subject_rows());
  if (request.has_max_positive_subject_rows())
    reading.set_max_positive_subject_rows(request.max_positive_subject_rows());
  if constexpr (requires { request.holdout_by_time(); }) {
    if (!request.holdout_by_time().empty()) reading.set_holdout_by_time(request.holdout_by_time());
  }
  return reading;
}

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_LABELLED_DATA_H_
