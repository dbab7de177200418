#include "server/app/model/earlier_faults.h"

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/certify/copies.h"
#include "core/certify/row_inspection.h"
#include "core/interval/guaranteed.h"
#include "core/model/preprocessing.h"
#include "core/train/feature_checks.h"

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
  return faults;
}

// What today's inspection finds in the rows, and the earlier release passed over.
absl::Status AddFaultsOfDesign(const LoadedModel& loaded, const CertificatePlan& plan,
                               const LabelledData& data, std::vector<std::string>& faults,
                               Work& work) {
  const auto add = [&faults](const std::string& why) {
    faults.push_back(fmt::format(
        "This certificate may be too high. {} Train again, or certify the model on fresh rows.",
        why));
  };
  const v1::CertifiedData& stated = data.description;
  if (stated.has_weight() && !stated.has_max_weight())
    add("It takes the largest weight in its sample as the largest possible one.");
  if (stated.copy_count() > 0)
    add("It counts equal rows once, which is wrong if they are separate observations.");
  if (data.unnamed.ok() && !data.unnamed->subject.empty())
    add(fmt::format("It takes the rows as independent, but column {} repeats.",
                    Quoted(data.unnamed->subject)));
  if (data.unnamed.ok() && !data.unnamed->weight.empty())
    add(fmt::format("It ignores the sampling weights of column {}.", Quoted(data.unnamed->weight)));
  RB_ASSIGN_OR_RETURN(const RowFindings rows,
                      InspectRows(data.examples, stated.genuine_copies(), work));
  if (rows.obstacle) add(rows.obstacle->caveat + ".");
  if (!plan.is_from_training()) return absl::OkStatus();
  const RowSet all = RowsWhere(data.examples.is_positive, [](uint32_t) { return true; });
  RB_ASSIGN_OR_RETURN(const std::vector<size_t> row_ids,
                      RowIdColumns(data.examples, all, {}, work));
  const Header used(ColumnNamesOf(loaded.model));
  for (const size_t place : row_ids) {
    const std::string& name = data.examples.columns[place].name;
    if (used.Has(name))
      add(fmt::format("The model uses column {}, which is a row id.", Quoted(name)));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Doubts> DoubtsAbout(const LoadedModel& loaded, const CertificatePlan& plan,
                                   const LabelledData& data, const LabelledData& counted,
                                   Work& work) {
  Doubts doubts;
  if (plan.version == kFirstCertificateVersion) {
    RB_ASSIGN_OR_RETURN(doubts.faults, FaultsOfVersion1(loaded, plan, data, work));
    if (RestsOnSeededDraws(loaded.file.certificate())) {
      doubts.remark = fmt::format(
          "The proof of the method {} takes draws from a fixed seed to be random. No case is known "
          "in which it fails, but a new certificate does not need that step.",
          loaded.file.certificate().method());
    }
  }
  RB_RETURN_IF_ERROR(AddFaultsOfDesign(loaded, plan, counted, doubts.faults, work));
  return doubts;
}

}  // namespace rankbound::server
