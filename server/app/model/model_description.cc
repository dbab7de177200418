#include "server/app/model/model_description.h"

#include <optional>
#include <string>
#include <utility>

#include "core/base/status.h"
#include "rankbound/v1/training.pb.h"
#include "server/app/common/conversions.h"
#include "server/app/model/model_store.h"
#include "server/app/model/repeated_looks.h"
#include "server/report/model_page.h"
#include "server/report/model_report.h"
#include "server/report/notices.h"

namespace rankbound::server {
namespace {

void AddSummaryAndWarnings(v1::Model& model, const Backend& backend) {
  if (model.has_certificate_notes()) {
    v1::CertificateNotes& notes = *model.mutable_certificate_notes();
    model.mutable_warnings()->MergeFrom(notes.warnings());
    notes.clear_warnings();
    notes.clear_curve();
  }
  if (!model.certificate_imported()) {
    if (auto repeated = RepeatedLooksWarning(backend.resources, model.certificate()))
      model.add_warnings(*std::move(repeated));
  }
  DetailWarnings(model);
  model.set_summary(SummaryOf(model));
}

}  // namespace

absl::StatusOr<v1::Model> DescribeModel(const v1::GetModelRequest& request,
                                        const Backend& backend) {
  RB_RETURN_IF_ERROR(CheckFileName(request.shown_name()));
  RB_ASSIGN_OR_RETURN(v1::Model model, ModelStore(backend).Get(request.name()));
  const v1::RocCurve curve = model.certificate_notes().curve();
  DescribeWhole(model, backend);
  if (!request.report()) return model;
  // The record of the run may have been deleted.
  const v1::Run run =
      Collection<v1::Run>(backend.resources, "runs").Get(model.run()).value_or(v1::Run());
  model.set_report_html(ReportOf(model,
                                 request.shown_name().empty() ? model.name() : request.shown_name(),
                                 curve, run, ToProto(backend.now())));
  return model;
}

void DescribeWhole(v1::Model& record, const Backend& backend) {
  AddSummaryAndWarnings(record, backend);
  *record.mutable_view() = ViewOf(record);
  record.set_bound_details(BoundDetailsOf(record));
}

void DescribeBriefly(v1::Model& record, const Backend& backend) {
  AddSummaryAndWarnings(record, backend);
  *record.mutable_view() = BriefViewOf(record);
  record.clear_importances();
  record.clear_coefficients();
  if (record.certificate().has_holdout_rows())
    record.mutable_certificate()->mutable_holdout_rows()->clear_lines();
}

}  // namespace rankbound::server
