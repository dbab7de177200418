#include "server/app/model/labelled_data.h"

#include "absl/container/flat_hash_set.h"
#include "core/base/rounding.h"
#include "core/table/labels.h"
#include "rankbound/v1/dataset.pb.h"
#include "server/app/common/collection.h"
#include "server/app/table/table_input.h"

namespace rankbound::server {
namespace {

absl::StatusOr<std::vector<ColumnRequest>> AllColumnsBut(absl::flat_hash_set<size_t> left_out,
                                                         const std::vector<std::string>& ignored,
                                                         const Header& header) {
  for (const std::string& name : ignored) {
    RB_ASSIGN_OR_RETURN(const size_t index, header.Find(name));
    left_out.insert(index);
  }
  std::vector<ColumnRequest> requests;
  for (size_t index = 0; index < header.size(); ++index) {
    if (left_out.contains(index) || header.name(index).empty()) continue;
    // A model finds its columns by name, so two may not share one.
    RB_RETURN_IF_ERROR(header.Find(header.name(index)).status());
    requests.push_back({index, ReadAs::kInferred});
  }
  if (requests.empty()) return InvalidArgument("the table has no column beside the label to use");
  return requests;
}

// The features, then the label, then any subject.
absl::StatusOr<std::vector<ColumnRequest>> SelectLabelled(const Header& header,
                                                          const v1::CertifiedData& reading,
                                                          const ColumnChoice& choice) {
  RB_ASSIGN_OR_RETURN(const size_t label, header.Find(Role::kLabel, reading.label()));
  size_t subject = label;
  if (!reading.subject().empty()) {
    RB_ASSIGN_OR_RETURN(subject, header.Find(reading.subject()));
  }
  RB_ASSIGN_OR_RETURN(std::vector<ColumnRequest> requests,
                      choice.wanted.empty()
                          ? AllColumnsBut({label, subject}, choice.ignored, header)
                          : RequestsFor(choice.wanted, header));
  requests.push_back({label, ReadAs::kCategory, true});
  if (!reading.subject().empty()) requests.push_back({subject, ReadAs::kText, true});
  return requests;
}

}  // namespace

std::vector<WantedColumn> ColumnsOf(const Model& model) {
  std::vector<WantedColumn> columns;
  absl::flat_hash_set<std::string_view> seen;
  for (const Feature& feature : model.features) {
    if (!seen.insert(feature.column).second) continue;
    const bool text = feature.kind == FeatureKind::kCategory;
    columns.push_back({feature.column, text ? ReadAs::kCategory : ReadAs::kNumber});
  }
  return columns;
}

absl::StatusOr<std::vector<ColumnRequest>> RequestsFor(const std::vector<WantedColumn>& wanted,
                                                       const Header& header) {
  std::vector<ColumnRequest> requests;
  for (const WantedColumn& column : wanted) {
    RB_ASSIGN_OR_RETURN(const size_t index, header.Find(column.name));
    requests.push_back({index, column.as, column.required});
  }
  return requests;
}

absl::StatusOr<LabelledData> ReadLabelledData(const std::string& dataset,
                                              const v1::CertifiedData& reading,
                                              const ColumnChoice& choice, const Backend& backend,
                                              Work& work) {
  RB_ASSIGN_OR_RETURN(const v1::Dataset stored,
                      Collection<v1::Dataset>(backend.resources, "datasets").Get(dataset));
  v1::TableInput input;
  input.set_dataset(stored.name());
  *input.mutable_options() = reading.options();
  const auto select = [&](const Header& header) { return SelectLabelled(header, reading, choice); };
  RB_ASSIGN_OR_RETURN(Table table, ReadTable(input, select, backend, work));
  if (table.row_count >= UINT32_MAX) return InvalidArgument("the table has 2^32 rows or more");

  LabelledData data{.lines = std::move(table.lines), .warnings = std::move(table.warnings)};
  if (!reading.subject().empty()) {
    data.examples.subject = std::move(table.columns.back());
    table.columns.pop_back();
    data.description.set_subject(data.examples.subject->name);
  }
  RB_ASSIGN_OR_RETURN(Labels labels, ReadLabels(table.columns.back(), {reading.positive()}, work));
  data.description.set_digest(stored.digest());
  data.description.set_label(table.columns.back().name);
  data.description.set_positive(labels.positive);
  data.description.set_positive_count(labels.positive_count);
  data.description.set_negative_count(labels.negative_count);
  v1::TableOptions& options = *data.description.mutable_options();
  options = stored.options();
  if (options.SerializeAsString() != reading.options().SerializeAsString()) {
    options.MergeFrom(reading.options());
  }
  table.columns.pop_back();
  for (size_t index = 0; index < choice.wanted.size(); ++index) {
    table.columns[index].name = choice.wanted[index].name;
  }
  data.examples.columns = std::move(table.columns);
  data.examples.is_positive = std::move(labels.is_positive);
  if (!labels.note.empty()) data.warnings.push_back(std::move(labels.note));
  if (table.dropped_rows > 0) {
    data.warnings.push_back(
        fmt::format("Rows dropped for a missing cell: {}.", WithCommas(table.dropped_rows)));
  }
  return data;
}

}  // namespace rankbound::server
