#include "server/app/model/earlier_faults.h"

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/certify/copies.h"
#include "core/interval/guaranteed.h"
#include "core/model/preprocessing.h"

namespace rankbound::server {
namespace {

// The model's columns that may exist only because of rows that its certificate counts. With a
// header that takes one-hot encoding, and only a kernel that is not linear could profit from it.
absl::StatusOr<std::vector<std::string>> LeakedColumns(const Model& model,
                                                       const CertificatePlan& plan,
                                                       const LabelledData& data, Work& work) {
  std::vector<std::string> names;
  const bool is_curved = model.kernel_ranker() != nullptr && !model.kernel_ranker()->is_linear();
  if (!plan.is_from_training() || !(data.columns_come_from_rows || is_curved)) return names;
  RB_ASSIGN_OR_RETURN(const Split split, SplitRows(data.examples, plan.split_options(), work));
  const RowSet& uncounted = plan.holds_rows_out() ? split.training : split.pilot;
  const RowSet all = FirstRows(data.examples.is_positive.size(), 0);
  for (const Column& column : data.examples.columns) {
    if (IsConstantIn(column, uncounted.rows) && !IsConstantIn(column, all.rows)) {
      names.push_back(column.name);
    }
  }
  return names;
}

bool RestsOnSeededDraws(const v1::Certificate& certificate) {
  return certificate.method() == kBlockMethod || !certificate.data().subject().empty() ||
         std::any_of(certificate.delta_spent().begin(), certificate.delta_spent().end(),
                     [](const v1::Term& term) { return term.name() == "pair_sampling"; });
}

}  // namespace

absl::StatusOr<std::vector<std::string>> FaultsOfVersion1(const LoadedModel& loaded,
                                                          const CertificatePlan& plan,
                                                          const LabelledData& data, Work& work) {
  std::vector<std::string> faults;
  RB_ASSIGN_OR_RETURN(const std::vector<std::string> leaked,
                      LeakedColumns(loaded.model, plan, data, work));
  if (!leaked.empty()) {
    faults.push_back(fmt::format(
        "This certificate may be far too high. {} of the model's columns, such as {}, vary only "
        "in the rows that it counts, and the release that made it let them into the model. Train "
        "again, or certify the model on fresh rows.",
        WithCommas(leaked.size()), Quoted(leaked.front())));
  }
  if (plan.basis != Basis::kHoldoutFile) {
    RB_ASSIGN_OR_RETURN(const std::vector<CopiedRow> copies,
                        UnexplainedCopies(data.examples, work));
    if (!copies.empty()) {
      faults.push_back(fmt::format(
          "This certificate may be too high. {} rows are exact copies of other rows, which chance "
          "cannot explain, and it counts them as independent. Unless they are separate "
          "observations, make the certificate again.",
          WithCommas(copies.size())));
    }
  }
  if (RestsOnSeededDraws(loaded.file.certificate())) {
    faults.push_back(fmt::format(
        "The proof of the method {} takes draws from a fixed seed to be random. No case is known "
        "in which it fails, but a new certificate does not need that step.",
        loaded.file.certificate().method()));
  }
  return faults;
}

}  // namespace rankbound::server
