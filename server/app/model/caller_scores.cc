#include "server/app/model/caller_scores.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include <iterator>
#include "core/base/digest.h"
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/certify/shared_columns.h"
#include "core/sample/copied_scores.h"
#include "rankbound/v1/dataset.pb.h"
#include "server/app/common/collection.h"
#include "server/app/model/inspected_data.h"
#include "server/app/model/row_selection.h"
#include "server/app/model/training_rows.h"

namespace rankbound::server {
namespace {

constexpr Assumption kStatedScores = {
    "stated-scores",
    "The caller states that the model with this digest gave these scores, and that each row's "
    "score used no label and no other held-out row. rankbound did not run the model."};
constexpr Assumption kStatedTrainingTable = {
    "stated-training-table",
    "The caller states that the training table holds every row that the model saw, with its cells "
    "written as they are in the certified table."};

// Columns that tell fewer of the training rows apart are too coarse to find copies by.
constexpr double kLeastRecognisableShare = 0.5;

absl::StatusOr<Header> HeaderOfDataset(const std::string& name, const Backend& backend) {
  RB_ASSIGN_OR_RETURN(const v1::Dataset stored,
                      Collection<v1::Dataset>(backend.resources, "datasets").Get(name));
  return Header({stored.columns().begin(), stored.columns().end()});
}

// Every column but the `unused` ones, and `subject` as the subjects unless it is empty.
absl::StatusOr<LabelledData> ReadTrainingTable(const std::string& dataset,
                                               const v1::CertifiedData& scored,
                                               const v1::TableOptions& options,
                                               const std::string& subject,
                                               const std::vector<std::string>& unused,
                                               const Backend& backend, Work& work) {
  v1::CertifiedData reading;
  reading.set_label(scored.label());
  reading.set_positive(scored.positive());
  reading.set_subject(subject);
  reading.set_subject_was_found(true);
  reading.mutable_ignored_columns()->Add(unused.begin(), unused.end());
  *reading.mutable_options() = options;
  // It picks the rows to certify on, and would hide training rows.
  reading.mutable_options()->clear_where();
  absl::StatusOr<LabelledData> training =
      ReadLabelledData(DatasetTable(dataset), reading, {}, ReadMode::kColumns, backend, work);
  if (!training.ok()) {
    return Error(training.status().code(), "in the training table: {}",
                 std::string(training.status().message()));
  }
  SettleSubjects(*training);
  return training;
}

absl::Status JudgeSharedRows(const SharedRows& shared, const v1::TrainingCheck& check) {
  if (shared.rows_with_a_training_id > 0) {
    return InvalidArgument(
        "by column {}, {} of these rows are training rows, so a certificate from them would not "
        "hold; give fresh rows, or use {} if the two tables only number their rows alike",
        Quoted(shared.id_column), WithCommas(shared.rows_with_a_training_id),
        OptionText("ignore", shared.id_column));
  }
  if (check.column_count() > 0 || !check.id_column().empty() || !check.subject_column().empty())
    return absl::OkStatus();
  return InvalidArgument(
      "the two tables share no column by which a training row could be recognised; keep the "
      "features or a row id beside the scores, or leave out `training_dataset`");
}

}  // namespace

absl::StatusOr<ScoredTables> ScoredTables::Of(LabelledData data, const std::string& dataset,
                                              const std::string& training_dataset,
                                              const v1::CallerScores& stated,
                                              const Backend& backend, Work& work) {
  ScoredTables tables;
  const std::vector<uint8_t>& labels = data.examples.is_positive;
  RB_RETURN_IF_ERROR(work.Reserve(2 * sizeof(double) * labels.size(), "the scores"));
  const Column column = std::move(data.examples.columns[0]);
  data.examples.columns.clear();
  for (size_t row = 0; row < column.size(); ++row)
    tables.scores_.push_back(stated.lower_is_positive() ? -column.number(row) : column.number(row));
  tables.record_.set_column(column.name);
  tables.record_.set_lower_is_positive(stated.lower_is_positive());
  tables.record_.set_label_digest(DigestOf(std::string(labels.begin(), labels.end())));
  tables.data_ = std::move(data);
  if (training_dataset.empty()) return tables;
  v1::TrainingCheck& check = *tables.record_.mutable_training();
  *check.mutable_options() = stated.training().options();
  check.set_new_subjects(stated.training().new_subjects());
  RB_RETURN_IF_ERROR(tables.CompareWithTraining(dataset, training_dataset, backend, work));
  return tables;
}

absl::Status ScoredTables::CompareWithTraining(const std::string& dataset,
                                               const std::string& training_dataset,
                                               const Backend& backend, Work& work) {
  constexpr int kMostNamedColumns = 20;
  v1::TrainingCheck& check = *record_.mutable_training();
  v1::CertifiedData reading = data_.description;
  RB_ASSIGN_OR_RETURN(const Header header, HeaderOfDataset(dataset, backend));
  RB_ASSIGN_OR_RETURN(const Header of_training, HeaderOfDataset(training_dataset, backend));
  // One row for each customer here may still meet many of that customer's rows there.
  std::string subject = reading.subject();
  if (subject.empty() && data_.unnamed.ok()) subject = data_.unnamed->single_subject;
  if (!subject.empty() && !of_training.Has(subject)) subject.clear();
  std::vector<std::string> roles = {record_.column(), reading.weight()};
  roles.insert(roles.end(), reading.ignored_columns().begin(), reading.ignored_columns().end());
  const Header left_out(std::move(roles));
  const auto is_unused = [&](const std::string& name) {
    return !header.Has(name) || left_out.Has(name);
  };
  std::vector<std::string> unused;
  std::ranges::copy_if(of_training.names(), std::back_inserter(unused),
                       [&](const std::string& name) { return !name.empty() && is_unused(name); });
  // The reader wants one column beside the label and the subjects.
  if (!unused.empty() && unused.size() + 1 + !subject.empty() >= of_training.size())
    unused.pop_back();
  RB_ASSIGN_OR_RETURN(LabelledData training,
                      ReadTrainingTable(training_dataset, reading, check.options(), subject, unused,
                                        backend, work));
  check.set_digest(training.description.digest());
  *check.mutable_options() = training.description.options();
  check.set_row_count(std::ssize(training.examples.is_positive));
  std::erase_if(training.examples.columns,
                [&](const Column& column) { return is_unused(column.name); });

  std::vector<WantedColumn> wanted;
  for (const Column& column : training.examples.columns) wanted.push_back(ColumnLike(column));
  // With the scores, the same rows are dropped as before.
  wanted.push_back({record_.column(), ReadAs::kNumber, true});
  if (reading.subject().empty()) {
    reading.set_subject(subject);
    reading.set_subject_was_found(true);
  }
  RB_ASSIGN_OR_RETURN(LabelledData own, ReadLabelledData(DatasetTable(dataset), reading, wanted,
                                                         ReadMode::kColumns, backend, work));
  own.examples.columns.pop_back();
  SettleSubjects(own);
  if (!subject.empty() && !check.new_subjects()) {
    RB_RETURN_IF_ERROR(CheckSubjectsAreNew(training, own, "this table"));
    check.set_subject_column(subject);
  }

  RB_ASSIGN_OR_RETURN(const SharedRows shared,
                      CompareSharedColumns(training.examples, own.examples, work));
  check.set_column_count(std::ssize(own.examples.columns));
  for (const Column& column : own.examples.columns) {
    if (check.columns_size() < kMostNamedColumns) check.add_columns(column.name);
  }
  check.set_recognisable_share(shared.recognisable_share);
  check.set_repeated_rows(shared.repeated_rows);
  check.set_id_column(shared.id_column);
  RB_RETURN_IF_ERROR(JudgeSharedRows(shared, check));
  data_.examples.columns = std::move(own.examples.columns);
  if (check.column_count() == 0) return absl::OkStatus();
  RB_RETURN_IF_ERROR(CheckRowsDiffer(training.examples, "this table", data_, work));
  // Too few to stand out from chance, they are still cheap to allow for.
  data_.may_have_copies |= shared.repeated_rows > 0 &&
                           shared.recognisable_share >= kLeastRecognisableShare &&
                           10 * shared.repeated_rows <= std::ssize(scores_) &&
                           !reading.genuine_copies() && !reading.independent_rows();
  training_ = std::move(training.examples);
  return absl::OkStatus();
}

absl::Status ScoredTables::InspectCopies(Work& work) {
  if (record_.training().recognisable_share() >= kLeastRecognisableShare)
    return server::InspectCopies(data_, work).status();
  const v1::CertifiedData& stated = data_.description;
  if (!data_.obstacle && !data_.examples.subject && !stated.independent_rows() &&
      !stated.genuine_copies())
    data_.obstacle = CopiesAmongScores({&scores_, 1}, data_.examples.is_positive);
  return absl::OkStatus();
}

absl::StatusOr<Certified> ScoredTables::Certify(const CertificatePlan& plan,
                                                const std::string& model_digest, Work& work) const {
  RB_ASSIGN_OR_RETURN(
      Certificate result,
      CertifyScores(scores_, data_.examples, training_ ? &*training_ : nullptr, plan, work));
  if (!model_digest.empty()) result.bound.guarantee.Assume({kStatedScores});
  if (record_.has_training()) result.bound.guarantee.Assume({kStatedTrainingTable});
  Certified certified = CertifiedOf(std::move(result), data_, data_, plan);
  certified.certificate.set_model_digest(model_digest);
  *certified.certificate.mutable_caller_scores() = record_;
  return certified;
}

}  // namespace rankbound::server
