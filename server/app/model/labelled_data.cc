#include "server/app/model/labelled_data.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "core/base/rounding.h"
#include "core/certify/copies.h"
#include "core/certify/split.h"
#include "core/table/labels.h"
#include "rankbound/v1/dataset.pb.h"
#include "server/app/common/collection.h"
#include "server/app/model/numbered_columns.h"
#include "server/app/table/role_reader.h"

namespace rankbound::server {
namespace {

struct LabelledTable {
  RoleTable table;
  Slot label = 0;
  std::optional<Slot> subject;
  std::vector<Slot> features;
  v1::CertifiedData description;
};

absl::StatusOr<LabelledTable> ReadRoles(const v1::TableInput& input, TableOptions options,
                                        const v1::CertifiedData& reading,
                                        const std::vector<WantedColumn>& wanted,
                                        const Backend& backend, Work& work) {
  LabelledTable read;
  const auto bind = [&](ColumnBinder& binder) -> absl::Status {
    RB_ASSIGN_OR_RETURN(read.label, binder.Bind(Role::kLabel, reading.label()));
    RB_ASSIGN_OR_RETURN(read.subject, binder.BindIfNamed(reading.subject(), ReadAs::kText));
    const auto& ignored = reading.ignored_columns();
    RB_ASSIGN_OR_RETURN(read.features, wanted.empty()
                                           ? binder.BindTheRest({ignored.begin(), ignored.end()})
                                           : binder.BindFeatures(wanted));
    if (!read.subject) binder.WatchIds();
    DescribeNumberedColumns(binder.header(), read.description);
    return absl::OkStatus();
  };
  RoleReader reader(std::move(options), bind, backend, work);
  RB_RETURN_IF_ERROR(reader.Feed(input));
  RB_ASSIGN_OR_RETURN(read.table, reader.Finish());
  return read;
}

// The keys of JSON are taken from all rows and put in order of name. Otherwise the first rows,
// which may be held out, would decide which columns a model gets, and in which order.
absl::StatusOr<LabelledTable> ReadWithEveryKey(const v1::TableInput& input,
                                               const v1::CertifiedData& reading,
                                               const std::vector<WantedColumn>& wanted,
                                               bool as_first_release, const Backend& backend,
                                               Work& work) {
  RB_ASSIGN_OR_RETURN(TableOptions options, OptionsOf(input, backend));
  options.as_first_release = as_first_release;
  ExpectColumns(wanted, options);
  for (const std::string& name : reading.ignored_columns()) options.late_keys.push_back({name});
  RB_ASSIGN_OR_RETURN(LabelledTable read,
                      ReadRoles(input, options, reading, wanted, backend, work));
  if (!wanted.empty() || !read.table.columns_come_from_rows) return read;
  if (!read.table.unread_keys.empty()) {
    for (std::string& key : read.table.unread_keys) options.late_keys.push_back({std::move(key)});
    read = {};
    RB_ASSIGN_OR_RETURN(read, ReadRoles(input, options, reading, wanted, backend, work));
  }
  // Shorter names first, so that numbers are in order.
  const auto order = [&](Slot slot) {
    return std::pair<size_t, std::string_view>(read.table[slot].name.size(), read.table[slot].name);
  };
  std::sort(read.features.begin(), read.features.end(),
            [&](Slot a, Slot b) { return order(a) < order(b); });
  return read;
}

template <typename T>
void KeepRows(std::span<const uint32_t> kept, std::vector<T>& cells) {
  if (cells.empty()) return;
  for (size_t place = 0; place < kept.size(); ++place) cells[place] = cells[kept[place]];
  cells.resize(kept.size());
}

absl::Status RemoveCopies(LabelledData& data, Work& work) {
  RB_ASSIGN_OR_RETURN(const std::vector<CopiedRow> copies, UnexplainedCopies(data.examples, work));
  if (copies.empty()) return absl::OkStatus();
  data.description.set_copy_count(std::ssize(copies));
  data.warnings.push_back(fmt::format(
      "{} rows are exact copies of earlier rows, far more than chance should give; {} repeats {}, "
      "for example. A model knows the copies of its training rows, so they were left out "
      "and each such row counts once. If they are separate observations, this certificate is not "
      "about your population: use `genuine_copies=true`.",
      WithCommas(copies.size()), data.lines.Place(copies[0].row),
      data.lines.Place(copies[0].original)));
  std::vector<uint32_t> kept;
  LineMap lines;
  auto next_copy = copies.begin();
  for (uint32_t row = 0; row < data.examples.is_positive.size(); ++row) {
    if (next_copy != copies.end() && next_copy->row == row) {
      ++next_copy;
      continue;
    }
    lines.Set(kept.size(), data.lines.Line(row));
    kept.push_back(row);
  }
  data.lines = std::move(lines);
  std::vector<std::vector<uint32_t>> orders;
  for (const uint32_t row : kept) {
    if (row < data.key_orders.by_row.size()) orders.push_back(data.key_orders.by_row[row]);
  }
  data.key_orders.by_row = std::move(orders);
  KeepRows(kept, data.examples.is_positive);
  if (data.examples.subject) KeepRows(kept, data.examples.subject->codes);
  for (Column& column : data.examples.columns) {
    KeepRows(kept, column.numbers);
    KeepRows(kept, column.codes);
  }
  return absl::OkStatus();
}

bool HasMissingCell(const Column& column) {
  return std::any_of(column.numbers.begin(), column.numbers.end(),
                     [](double x) { return std::isnan(x); }) ||
         std::find(column.codes.begin(), column.codes.end(), Column::kMissing) !=
             column.codes.end();
}

ReadAs TypeOfFeature(bool is_text, bool is_date) {
  return is_text ? ReadAs::kCategory : is_date ? ReadAs::kDate : ReadAs::kNumber;
}

absl::StatusOr<LabelledData> ReadDataset(const std::string& dataset,
                                         const v1::CertifiedData& reading,
                                         const std::vector<WantedColumn>& wanted,
                                         bool as_first_release, const Backend& backend,
                                         Work& work) {
  RB_ASSIGN_OR_RETURN(const v1::Dataset stored,
                      Collection<v1::Dataset>(backend.resources, "datasets").Get(dataset));
  v1::TableInput input;
  input.set_dataset(stored.name());
  *input.mutable_options() = reading.options();
  RB_ASSIGN_OR_RETURN(LabelledTable read,
                      ReadWithEveryKey(input, reading, wanted, as_first_release, backend, work));
  RoleTable& table = read.table;
  if (table.row_count >= UINT32_MAX) return InvalidArgument("the table has 2^32 rows or more");

  LabelledData data{.lines = std::move(table.lines),
                    .description = std::move(read.description),
                    .warnings = std::move(table.warnings),
                    .columns_come_from_rows = table.columns_come_from_rows,
                    .is_read_as_first_release = as_first_release};
  if (table.dropped_rows == 0) data.key_orders = std::move(table.key_orders);
  if (read.subject) {
    data.description.set_subject(table[*read.subject].name);
    data.examples.subject = std::move(table[*read.subject]);
  }
  RB_ASSIGN_OR_RETURN(
      Labels labels,
      ReadLabels(table[read.label],
                 {.positive = reading.positive(), .as_first_release = as_first_release}, work));
  data.description.set_digest(stored.digest());
  data.description.set_label(table[read.label].name);
  data.description.set_positive(labels.positive);
  data.description.set_positive_count(labels.positive_count);
  data.description.set_negative_count(labels.negative_count);
  *data.description.mutable_ignored_columns() = reading.ignored_columns();
  data.description.set_genuine_copies(reading.genuine_copies());
  v1::TableOptions& options = *data.description.mutable_options();
  options = stored.options();
  if (options.SerializeAsString() != reading.options().SerializeAsString()) {
    options.MergeFrom(reading.options());
  }
  data.examples.columns = table.TakeColumns(read.features, wanted);
  data.examples.is_positive = std::move(labels.is_positive);
  if (!labels.note.empty()) data.warnings.push_back(std::move(labels.note));
  if (auto note = table.DroppedRowsNote()) data.warnings.push_back(*std::move(note));
  return data;
}

}  // namespace

std::vector<WantedColumn> ColumnsOf(const Model& model) {
  std::vector<WantedColumn> columns;
  absl::flat_hash_map<std::string_view, size_t> places;
  for (const Feature& feature : model.features) {
    const auto [place, is_new] = places.try_emplace(feature.column, columns.size());
    const bool text = feature.kind == FeatureKind::kCategory;
    if (is_new) columns.push_back({feature.column, TypeOfFeature(text, feature.is_date)});
    if (text) columns[place->second].categories.push_back(feature.category);
    columns[place->second].may_be_absent |= feature.kind == FeatureKind::kMissing;
  }
  return columns;
}

std::vector<std::string> ColumnNamesOf(const Model& model) {
  std::vector<std::string> names;
  for (WantedColumn& column : ColumnsOf(model)) names.push_back(std::move(column.name));
  return names;
}

absl::StatusOr<LabelledData> ReadEveryRow(const std::string& dataset,
                                          const v1::CertifiedData& reading,
                                          const std::vector<WantedColumn>& wanted,
                                          const Backend& backend, Work& work) {
  return ReadDataset(dataset, reading, wanted, /*as_first_release=*/false, backend, work);
}

absl::StatusOr<LabelledData> ReadAsFirstRelease(const std::string& dataset,
                                                const v1::CertifiedData& reading,
                                                const std::vector<WantedColumn>& wanted,
                                                const Backend& backend, Work& work) {
  return ReadDataset(dataset, reading, wanted, /*as_first_release=*/true, backend, work);
}

absl::StatusOr<LabelledData> ReadLabelledData(const std::string& dataset,
                                              const v1::CertifiedData& reading,
                                              const std::vector<WantedColumn>& wanted,
                                              const Backend& backend, Work& work) {
  RB_ASSIGN_OR_RETURN(LabelledData data, ReadEveryRow(dataset, reading, wanted, backend, work));
  if (!reading.genuine_copies()) RB_RETURN_IF_ERROR(RemoveCopies(data, work));
  return data;
}

absl::Status OrderColumnsLikeAPilotRow(const CertificatePlan& plan, LabelledData& data,
                                       Work& work) {
  const KeyOrders& orders = data.key_orders;
  if (orders.by_row.empty()) return absl::OkStatus();
  RB_RETURN_IF_ERROR(CheckPlan(plan));
  RB_ASSIGN_OR_RETURN(const Split split, SplitRows(data.examples, plan.split_options(), work));
  const std::vector<uint32_t>& rows = split.pilot.rows;
  const auto first = std::min_element(rows.begin(), rows.end());
  if (first == rows.end() || *first >= orders.by_row.size()) return absl::OkStatus();
  absl::flat_hash_map<std::string_view, size_t> places;
  for (const uint32_t key : orders.by_row[*first]) places.emplace(orders.names[key], places.size());
  const auto place = [&](const Column& column) {
    const auto found = places.find(column.name);
    return found == places.end() ? places.size() : found->second;
  };
  std::stable_sort(data.examples.columns.begin(), data.examples.columns.end(),
                   [&](const Column& a, const Column& b) { return place(a) < place(b); });
  return absl::OkStatus();
}

absl::StatusOr<LabelledData> ReadHoldoutFile(const std::string& dataset,
                                             const LabelledData& training, const Backend& backend,
                                             Work& work) {
  std::vector<WantedColumn> wanted;
  for (const Column& column : training.examples.columns) {
    wanted.push_back({.name = column.name,
                      .as = TypeOfFeature(column.type == ColumnType::kText, column.is_date),
                      .may_be_absent = training.columns_come_from_rows && HasMissingCell(column)});
  }
  v1::CertifiedData reading = training.description;
  reading.clear_ignored_columns();
  const auto read = training.is_read_as_first_release ? ReadAsFirstRelease : ReadLabelledData;
  auto holdout = read(dataset, reading, wanted, backend, work);
  if (!holdout.ok()) {
    return Error(holdout.status().code(), "in the hold-out file: {}",
                 std::string(holdout.status().message()));
  }
  for (std::string& warning : holdout->warnings) warning.insert(0, "Hold-out file: ");
  return holdout;
}

}  // namespace rankbound::server
