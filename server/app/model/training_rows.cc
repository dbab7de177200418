#include "server/app/model/training_rows.h"

#include <cmath>
#include <cstdint>
#include <span>

#include "absl/container/flat_hash_set.h"
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/certify/copies.h"
#include "core/certify/row_fingerprint.h"
#include "core/metric/auc.h"
#include "core/model/scoring.h"
#include "core/sample/inspection.h"
#include "core/sample/score_sample.h"
#include "core/table/text.h"

namespace rankbound::server {
namespace {

// A model of version 1 has no fingerprint. Its own split gives its hold-out AUC to the last digits
// on the same rows in the same order, and hardly ever on others.
absl::StatusOr<bool> RepeatsTheHoldoutAuc(const LoadedModel& loaded, const LabelledData& data,
                                          Work& work) {
  const v1::Certificate& certificate = loaded.file.certificate();
  if (certificate.plan().basis() != v1::BASIS_HOLDOUT_SPLIT || certificate.holdout_auc() == 1 ||
      certificate.data().positive_count() != data.description.positive_count() ||
      certificate.data().negative_count() != data.description.negative_count() ||
      !(certificate.plan().holdout() > 0 && certificate.plan().holdout() < 1) ||
      !(certificate.plan().pilot() > 0 && certificate.plan().pilot() < 1)) {
    return false;
  }
  const absl::StatusOr<Split> split =
      SplitRows(data.examples,
                {certificate.plan().holdout(), certificate.plan().pilot(),
                 certificate.plan().seed(), kFirstCertificateVersion},
                work);
  if (absl::IsInvalidArgument(split.status())) return false;
  RB_RETURN_IF_ERROR(split.status());
  const RowSet& held = split->holdout;
  RB_ASSIGN_OR_RETURN(const std::vector<double> scores,
                      ScoreExamples(loaded.model, data.examples, held.rows, work));
  RB_ASSIGN_OR_RETURN(
      const ScoreSample sample,
      ScoreSample::FromClasses(std::span(scores).first(held.positive_count),
                               std::span(scores).subspan(held.positive_count), work));
  return std::abs(Auc(sample) - certificate.holdout_auc()) < 1e-12;
}

// Which copies of training rows a certificate's second bound could leave out.
enum class Findable { kAll, kAllByTheFilter, kOnlySome };

bool BoundCanAllowFor(const RowOverlap& overlap, Findable findable) {
  if (findable == Findable::kAll) return !overlap.is_mostly_shared;
  return findable == Findable::kAllByTheFilter && overlap.shared_rows == 0;
}

absl::Status JudgeOverlap(const RowOverlap& overlap, const char* table, Findable findable,
                          LabelledData& data) {
  if (overlap.is_same_table) {
    return InvalidArgument(
        "{} is the training file, or has the same rows, so a certificate from it would not hold; "
        "give fresh rows, or check a model's own certificate with verify",
        table);
  }
  const v1::CertifiedData& stated = data.description;
  const double repeats = std::max(overlap.shared_rows, overlap.possible_copies);
  if (repeats == 0 || stated.genuine_copies() || stated.independent_rows()) return absl::OkStatus();
  if (BoundCanAllowFor(overlap, findable)) {
    data.may_have_copies = true;
    return absl::OkStatus();
  }
  return InvalidArgument(
      "about {} rows of {} are training rows, so a certificate from it would not hold; give fresh "
      "rows, or use `genuine_copies=true` if they are separate observations that happen to be "
      "equal",
      WithCommas(repeats), table);
}

absl::Status SharedSubjects(const std::string& how_many) {
  return InvalidArgument(
      "{} a subject that the model was trained on; certify on other subjects, or use "
      "`new_subjects=true` if the two tables only number their subjects alike",
      how_many);
}

absl::Status CheckSubjectsAreNew(const v1::RowFingerprint& known, const LabelledData& data,
                                 Work& work) {
  RB_ASSIGN_OR_RETURN(const RowFingerprint fingerprint, FingerprintOf(known));
  const Examples subjects =
      SubjectsAsRows(*data.examples.subject, FirstRows(data.examples.is_positive.size(), 0).rows);
  RB_ASSIGN_OR_RETURN(const RowOverlap overlap,
                      OverlapWith(fingerprint, subjects, {&kSubjectNameColumn, 1}, work));
  if (overlap.shared_rows == 0) return absl::OkStatus();
  return SharedSubjects(
      fmt::format("about {} of these subjects have the name of", WithCommas(overlap.shared_rows)));
}

}  // namespace

absl::Status CheckSubjectsAreNew(const LabelledData& training, const LabelledData& other,
                                 const char* table) {
  if (training.examples.subject) {
    const std::vector<std::string>& names = training.examples.subject->values;
    const absl::flat_hash_set<std::string_view> known(names.begin(), names.end());
    for (const std::string& name : other.examples.subject->values) {
      if (known.contains(name) && !IsMissingMarker(name))
        return SharedSubjects(fmt::format("{} of {} is", Quoted(name), table));
    }
    return absl::OkStatus();
  }
  const std::vector<uint64_t>& ids = training.unnamed->single_subjects;
  const absl::flat_hash_set<uint64_t> known(ids.begin(), ids.end());
  const auto shared =
      std::count_if(other.unnamed->single_subjects.begin(), other.unnamed->single_subjects.end(),
                    [&known](uint64_t id) { return IsAnId(id) && known.contains(id); });
  if (shared == 0) return absl::OkStatus();
  return SharedSubjects(fmt::format("by column {}, {} rows of {} are about",
                                    Quoted(other.unnamed->single_subject), WithCommas(shared),
                                    table));
}

absl::Status CheckRowsDiffer(const Examples& training, const char* table, LabelledData& other,
                             Work& work) {
  RB_ASSIGN_OR_RETURN(const std::vector<CopiedRow> copies, UnexplainedCopies(training, work));
  RB_ASSIGN_OR_RETURN(const RowOverlap overlap,
                      OverlapOfTables(training, other.examples, !copies.empty(), work));
  RB_RETURN_IF_ERROR(JudgeOverlap(overlap, table, Findable::kAll, other));
  RB_ASSIGN_OR_RETURN(const RowOverlap rounded,
                      OverlapOnceRoundedAlike(training, other.examples, !copies.empty(), work));
  // The bound can only allow for rows that are exactly equal.
  return JudgeOverlap(rounded, table, Findable::kOnlySome, other);
}

absl::Status AddFingerprints(const Model& model, const LabelledData& data,
                             std::span<const uint32_t> seen, v1::ModelFile& file, Work& work) {
  RB_ASSIGN_OR_RETURN(
      const RowFingerprint of_rows,
      FingerprintOf(data.examples, ColumnNamesOf(model), seen, work, data.may_have_copies));
  *file.mutable_training_rows() = FingerprintMessage(of_rows);
  if (!data.examples.subject) return absl::OkStatus();
  const Examples subjects = SubjectsAsRows(*data.examples.subject, seen);
  RB_ASSIGN_OR_RETURN(const RowFingerprint of_subjects,
                      FingerprintOf(subjects, {&kSubjectNameColumn, 1},
                                    FirstRows(subjects.is_positive.size(), 0).rows, work));
  *file.mutable_training_subjects() = FingerprintMessage(of_subjects);
  return absl::OkStatus();
}

absl::Status RecogniseTrainingRows(const LoadedModel& loaded, LabelledData& data, Work& work) {
  if (!loaded.file.has_training_rows()) return absl::OkStatus();
  RB_ASSIGN_OR_RETURN(const RowFingerprint fingerprint, FingerprintOf(loaded.file.training_rows()));
  RB_ASSIGN_OR_RETURN(data.equals_a_training_row,
                      RowsHeldBy(fingerprint, data.examples, ColumnNamesOf(loaded.model), work));
  return absl::OkStatus();
}

absl::Status CheckRowsAreFresh(const LoadedModel& loaded, bool has_new_subjects, LabelledData& data,
                               Work& work) {
  RowOverlap overlap;
  if (loaded.file.has_training_rows()) {
    RB_ASSIGN_OR_RETURN(const RowFingerprint fingerprint,
                        FingerprintOf(loaded.file.training_rows()));
    RB_ASSIGN_OR_RETURN(overlap,
                        OverlapWith(fingerprint, data.examples, ColumnNamesOf(loaded.model), work));
  } else {
    RB_ASSIGN_OR_RETURN(overlap.is_same_table, RepeatsTheHoldoutAuc(loaded, data, work));
  }
  overlap.is_same_table |= data.description.digest() == loaded.file.training_data_digest();
  RB_RETURN_IF_ERROR(JudgeOverlap(overlap, "this table",
                                  loaded.file.training_rows().sampled_share() == 1
                                      ? Findable::kAllByTheFilter
                                      : Findable::kOnlySome,
                                  data));
  if (!loaded.file.has_training_subjects() || !data.examples.subject || has_new_subjects)
    return absl::OkStatus();
  return CheckSubjectsAreNew(loaded.file.training_subjects(), data, work);
}

absl::Status CheckRowsAreFresh(const LabelledData& training, bool has_new_subjects,
                               LabelledData& holdout, Work& work) {
  RB_RETURN_IF_ERROR(CheckRowsDiffer(training.examples, "the hold-out file", holdout, work));
  return has_new_subjects || holdout.description.independent_rows()
             ? absl::OkStatus()
             : CheckSubjectsAreNew(training, holdout, "the hold-out file");
}

}  // namespace rankbound::server
