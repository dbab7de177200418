#include "server/app/model/inspected_data.h"

#include <utility>

#include "core/base/status.h"
#include "core/certify/row_inspection.h"
#include "core/table/text.h"
#include "core/train/feature_checks.h"
#include "server/app/model/row_selection.h"
#include "server/app/table/design_watch.h"

namespace rankbound::server {

absl::StatusOr<LabelledData> ReadWithItsDesign(const v1::TableInput& table,
                                               v1::CertifiedData reading,
                                               const std::vector<WantedColumn>& wanted,
                                               ReadMode mode, const Backend& backend, Work& work) {
  absl::StatusOr<LabelledData> data = ReadLabelledData(table, reading, wanted, mode, backend, work);
  RB_RETURN_IF_ERROR(data.status());
  RB_ASSIGN_OR_RETURN(const UnnamedDesign unnamed, data->unnamed);
  if (!unnamed.subject.empty()) {
    reading.set_subject(unnamed.subject);
    reading.set_subject_was_found(true);
  }
  if (!unnamed.weight.empty()) reading.set_weight(unnamed.weight);
  if (!unnamed.findings.empty()) {
    reading.mutable_findings()->Add(unnamed.findings.begin(), unnamed.findings.end());
    *data = {};
    data = ReadLabelledData(table, reading, wanted, mode, backend, work);
    RB_RETURN_IF_ERROR(WithFindings(data.status(), reading, wanted.empty()));
  }
  data->obstacle = unnamed.obstacle;
  SettleSubjects(*data);
  return data;
}

absl::StatusOr<std::vector<std::string>> InspectFeatureColumns(const RowSet& training,
                                                               LabelledData& data, Work& work) {
  v1::CertifiedData& description = data.description;
  std::vector<Column>& columns = data.examples.columns;
  const std::vector<std::string> accepted(description.feature_columns().begin(),
                                          description.feature_columns().end());
  RB_ASSIGN_OR_RETURN(const std::vector<size_t> places,
                      RowIdColumns(data.examples, training, accepted, work));
  std::vector<std::string> row_ids;
  row_ids.reserve(places.size());
  for (const size_t place : places) row_ids.push_back(columns[place].name);
  for (auto place = places.rbegin(); place != places.rend(); ++place)
    columns.erase(columns.begin() + static_cast<ptrdiff_t>(*place));
  description.mutable_ignored_columns()->Add(row_ids.begin(), row_ids.end());
  if (!row_ids.empty()) {
    description.add_findings(
        row_ids.size() == 1
            ? fmt::format("Column {} is a row id, so it was left out.", Quoted(row_ids[0]))
            : fmt::format("The columns {} are row ids, so they were left out.",
                          QuotedList(row_ids)));
  }
  RB_ASSIGN_OR_RETURN(const std::vector<std::string> warnings,
                      CheckFeatures(data.examples, accepted, work));
  data.warnings.insert(data.warnings.end(), warnings.begin(), warnings.end());
  return row_ids;
}

absl::StatusOr<int64_t> InspectCopies(LabelledData& data, Work& work) {
  if (data.obstacle || data.description.independent_rows()) return 0;
  RB_ASSIGN_OR_RETURN(RowFindings findings,
                      InspectRows(data.examples, data.description.genuine_copies(), work));
  data.obstacle = std::move(findings.obstacle);
  data.may_have_copies |= findings.repeated_rows > 0;
  return findings.repeated_rows;
}

void AllowForCopies(CertificatePlan& plan, LabelledData& data) {
  plan.allows_for_copies = true;
  data.description.add_findings(
      "Some rows are equal, and the bound holds whether they are copies or separate observations.");
}

absl::Status CheckSubjectsMayCountOnce(const LabelledData& data) {
  const v1::CertifiedData& stated = data.description;
  if (!data.examples.subject ||
      (stated.weigh_equally() != v1::WEIGH_EQUALLY_ROWS && !stated.has_max_subject_rows()))
    return absl::OkStatus();
  return InvalidArgument(
      "a bound that holds no rows out counts each subject once, so it takes neither "
      "`weigh_equally=rows` nor `max_subject_rows`; for the AUC of the rows, hold rows out, or "
      "evaluate the scores");
}

absl::Status WithFindings(const absl::Status& status, const v1::CertifiedData& data,
                          bool is_training) {
  return WithFindings(status, {data.findings().begin(), data.findings().end()},
                      is_training ? "feature" : "ignore");
}

absl::StatusOr<v1::InspectFeaturesResponse> InspectFeatures(
    RequestStream<v1::InspectFeaturesRequest>& requests, const Backend& backend, Work& work) {
  const v1::InspectFeaturesRequest& first = requests.first();
  v1::CertifiedData reading;
  reading.set_label(first.label());
  reading.set_positive(first.positive());
  reading.set_subject(first.subject());
  if (!first.weight().empty()) reading.set_weight(first.weight());
  *reading.mutable_feature_columns() = first.feature();
  reading.set_independent_rows(first.independent_rows());
  *reading.mutable_options() = first.table().options();
  // The table may have to be read twice, and reading copies it.
  v1::TableInput table = DatasetTable(first.table().dataset());
  RB_RETURN_IF_ERROR(
      requests.ForEach([&](const v1::InspectFeaturesRequest& request) -> absl::Status {
        RB_RETURN_IF_ERROR(work.Reserve(3 * request.table().data().size(), "the table"));
        table.mutable_data()->append(request.table().data());
        return absl::OkStatus();
      }));
  RB_ASSIGN_OR_RETURN(
      LabelledData data,
      ReadWithItsDesign(table, reading, {},
                        first.rows_only() ? ReadMode::kRowsOnly : ReadMode::kLibsvmStaysSparse,
                        backend, work));
  v1::InspectFeaturesResponse response;
  *response.mutable_findings() = data.description.findings();
  std::vector<std::string> row_ids;
  if (!first.rows_only()) {
    const RowSet all = RowsWhere(data.examples.is_positive, [](uint32_t) { return true; });
    RB_ASSIGN_OR_RETURN(row_ids, InspectFeatureColumns(all, data, work));
  }
  RB_ASSIGN_OR_RETURN(const int64_t repeated_rows, InspectCopies(data, work));

  response.set_subject(data.description.subject());
  response.set_weight(data.description.weight());
  response.mutable_row_id_columns()->Add(row_ids.begin(), row_ids.end());
  response.set_repeated_rows(repeated_rows);
  if (data.obstacle)
    response.set_no_guarantee_because(data.obstacle->caveat.substr(kBeforeACause.size()));
  return response;
}

}  // namespace rankbound::server
