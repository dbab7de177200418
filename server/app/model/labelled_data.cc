#include "server/app/model/labelled_data.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "core/base/status.h"
#include "core/certify/split.h"
#include "core/model/sparse_scorer.h"
#include "core/table/labels.h"
#include "rankbound/v1/dataset.pb.h"
#include "server/app/common/collection.h"
#include "server/app/model/numbered_columns.h"
#include "server/app/model/row_selection.h"
#include "server/app/table/design_watch.h"
#include "server/app/table/role_reader.h"

namespace rankbound::server {
namespace {

struct LabelledTable {
  RoleTable table;
  Slot label = 0;
  std::optional<Slot> subject;
  std::optional<Slot> weight;
  std::optional<Slot> time;
  std::vector<Slot> features;
  v1::CertifiedData description;
  DesignWatch watch;
};

// A model's own lists of columns are applied to other tables, which may lack some.
std::vector<std::string> PresentAmong(const google::protobuf::RepeatedPtrField<std::string>& names,
                                      const Header& header, bool may_be_absent) {
  std::vector<std::string> present(names.begin(), names.end());
  std::erase_if(present,
                [&](const std::string& name) { return may_be_absent && !header.Has(name); });
  return present;
}

absl::Status WatchDesign(const v1::CertifiedData& reading, bool takes_every_column, ReadMode mode,
                         ColumnBinder& binder, LabelledTable& read) {
  const bool has_scores = mode == ReadMode::kScores;
  // A count among the features is judged with them, and a model is not trained on marked rows only.
  return read.watch.Bind(
      {.subjects = read.subject || reading.independent_rows(),
       .folds = !has_scores,
       .repeats = true,
       .weights = read.weight || mode == ReadMode::kRowsOnly,
       .counts = takes_every_column,
       .split = !has_scores,
       .ordinary = PresentAmong(reading.feature_columns(), binder.header(), !takes_every_column),
       .left_out = PresentAmong(reading.ignored_columns(), binder.header(), !takes_every_column)},
      takes_every_column ? read.features : std::vector<Slot>(), {}, binder);
}

absl::StatusOr<UnnamedDesign> UnnamedDesignOf(const LabelledTable& read, bool takes_every_column,
                                              Work& work) {
  const InspectionTerms terms = {.takes_folds = false,
                                 .takes_counts = false,
                                 .has_features = takes_every_column,
                                 .ordinary_option = takes_every_column ? "feature" : "ignore"};
  RB_ASSIGN_OR_RETURN(FoundDesign found, read.watch.Inspect(read.table, read.label, terms, work));
  const auto name_of = [&](std::optional<Slot> slot) { return slot ? read.table[*slot].name : ""; };
  UnnamedDesign unnamed{name_of(found.subject), name_of(found.weight), std::move(found.findings),
                        std::move(found.obstacle), name_of(found.single_subject)};
  if (found.single_subject) {
    unnamed.single_subjects = SubjectIdsOfHashes(read.table[*found.single_subject]);
  }
  return unnamed;
}

absl::StatusOr<LabelledTable> ReadRoles(const v1::TableInput& input, TableOptions options,
                                        const v1::CertifiedData& reading,
                                        const std::vector<WantedColumn>& wanted, ReadMode mode,
                                        const Backend& backend, Work& work) {
  LabelledTable read;
  const auto bind = [&, keeps_sparse = options.keeps_sparse](ColumnBinder& binder) -> absl::Status {
    RB_ASSIGN_OR_RETURN(read.label, binder.Bind(Role::kLabel, reading.label()));
    RB_ASSIGN_OR_RETURN(read.subject, binder.BindIfNamed(reading.subject(), ReadAs::kText,
                                                         reading.subject_was_found()
                                                             ? ColumnBinder::Cells::kMayBeMissing
                                                             : ColumnBinder::Cells::kRequired));
    const auto& ignored = reading.ignored_columns();
    RB_ASSIGN_OR_RETURN(read.weight, binder.BindIfNamed(reading.weight(), ReadAs::kNumber));
    RB_ASSIGN_OR_RETURN(read.time,
                        binder.BindIfNamed(reading.holdout_by_time(), ReadAs::kInferred));
    if (keeps_sparse && binder.header().kind() == Header::Kind::kSparse) {
      for (const std::string& name : ignored)
        RB_RETURN_IF_ERROR(binder.header().Find(name).status());
      return absl::OkStatus();
    }
    RB_ASSIGN_OR_RETURN(read.features, wanted.empty()
                                           ? binder.BindTheRest({ignored.begin(), ignored.end()})
                                           : binder.BindFeatures(wanted));
    DescribeNumberedColumns(binder.header(), read.description);
    return WatchDesign(reading, wanted.empty(), mode, binder, read);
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
                                               ReadMode mode, const Backend& backend, Work& work) {
  RB_ASSIGN_OR_RETURN(TableOptions options, OptionsOf(input, backend));
  options.keeps_sparse = (mode == ReadMode::kLibsvmStaysSparse || mode == ReadMode::kRowsOnly ||
                          mode == ReadMode::kSparse) &&
                         options.category_columns.empty();
  options.keeps_singles = true;
  ExpectColumns(wanted, options);
  for (const std::string& name : reading.ignored_columns())
    options.late_keys.push_back({name, !wanted.empty()});
  RB_ASSIGN_OR_RETURN(LabelledTable read,
                      ReadRoles(input, options, reading, wanted, mode, backend, work));
  if (!wanted.empty() || !read.table.columns_come_from_rows) return read;
  if (!read.table.unread_keys.empty()) {
    for (std::string& key : read.table.unread_keys) options.late_keys.push_back({std::move(key)});
    read = {};
    RB_ASSIGN_OR_RETURN(read, ReadRoles(input, options, reading, wanted, mode, backend, work));
  }
  // Shorter names first, so that numbers are in order.
  const auto order = [&](Slot slot) {
    return std::pair<size_t, std::string_view>(read.table[slot].name.size(), read.table[slot].name);
  };
  std::sort(read.features.begin(), read.features.end(),
            [&](Slot a, Slot b) { return order(a) < order(b); });
  return read;
}

bool HasMissingCell(const Column& column) {
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.type == ColumnType::kText ? column.codes[row] == Column::kMissing
                                         : std::isnan(column.number(row)))
      return true;
  }
  return false;
}

// The columns that have another role, or none, are no features.
absl::Status TakeSparseRows(SparseRows rows, LabelledData& data) {
  if (rows.size() != data.examples.is_positive.size())
    return InvalidArgument("if the first part of a table is LIBSVM, all of its parts must be");
  const v1::CertifiedData& roles = data.description;
  std::vector<std::string> names = {roles.label(), roles.subject(), roles.weight(),
                                    roles.holdout_by_time()};
  names.insert(names.end(), roles.ignored_columns().begin(), roles.ignored_columns().end());
  std::vector<uint32_t> numbers;
  for (const std::string& name : names) {
    if (const std::optional<uint32_t> number = NumberOfColumn(name)) numbers.push_back(*number);
  }
  rows.DropColumns(numbers);
  DescribeNumberedColumns(rows, data.description);
  data.examples.sparse = std::move(rows);
  return absl::OkStatus();
}

ReadAs TypeOfFeature(bool is_text, bool is_date) {
  return is_text ? ReadAs::kCategory : is_date ? ReadAs::kDate : ReadAs::kNumber;
}

absl::Status MakeSparse(Examples& examples, Work& work) {
  std::erase_if(examples.columns,
                [](const Column& column) { return !NumberOfColumn(column.name); });
  if (examples.columns.empty()) return NoNumberedColumns();
  for (const Column& column : examples.columns) {
    if (column.type == ColumnType::kText)
      return InvalidArgument("the model needs numbers in the column {}", Quoted(column.name));
  }
  const size_t rows = examples.is_positive.size();
  RB_RETURN_IF_ERROR(
      work.Reserve(sizeof(SparseEntry) * examples.columns.size() * rows, "the sparse rows"));
  examples.sparse = AsSparseRows(std::exchange(examples.columns, {}), rows);
  return absl::OkStatus();
}

// What the caller stated goes into the description as it is.
void CopyStatements(const v1::CertifiedData& reading, v1::CertifiedData& description) {
  *description.mutable_ignored_columns() = reading.ignored_columns();
  *description.mutable_feature_columns() = reading.feature_columns();
  *description.mutable_findings() = reading.findings();
  description.set_genuine_copies(reading.genuine_copies());
  description.set_independent_rows(reading.independent_rows());
  description.set_sampled_by_class(reading.sampled_by_class());
  description.set_weigh_equally(reading.weigh_equally());
  description.set_subject_was_found(reading.subject_was_found());
  description.set_date_column(reading.date_column());
  if (reading.has_max_weight()) description.set_max_weight(reading.max_weight());
  if (reading.has_max_positive_weight())
    description.set_max_positive_weight(reading.max_positive_weight());
  if (reading.has_max_subject_rows()) description.set_max_subject_rows(reading.max_subject_rows());
  if (reading.has_max_positive_subject_rows())
    description.set_max_positive_subject_rows(reading.max_positive_subject_rows());
}

absl::Status DescribeSource(const v1::TableInput& table, const v1::CertifiedData& reading,
                            const Backend& backend, v1::CertifiedData& description) {
  v1::TableOptions& options = *description.mutable_options();
  if (!table.dataset().empty()) {
    RB_ASSIGN_OR_RETURN(
        const v1::Dataset stored,
        Collection<v1::Dataset>(backend.resources, "datasets").Get(table.dataset()));
    description.set_digest(stored.digest());
    options = stored.options();
  }
  if (options.SerializeAsString() != reading.options().SerializeAsString())
    options.MergeFrom(reading.options());
  return absl::OkStatus();
}

}  // namespace

v1::TableInput DatasetTable(const std::string& name) {
  v1::TableInput table;
  table.set_dataset(name);
  return table;
}

absl::StatusOr<LabelledData> ReadLabelledData(const v1::TableInput& source,
                                              const v1::CertifiedData& reading,
                                              const std::vector<WantedColumn>& wanted,
                                              ReadMode mode, const Backend& backend, Work& work) {
  v1::CertifiedData description;
  RB_RETURN_IF_ERROR(DescribeSource(source, reading, backend, description));
  v1::TableInput input = source;
  *input.mutable_options() = reading.options();
  RB_ASSIGN_OR_RETURN(LabelledTable read,
                      ReadWithEveryKey(input, reading, wanted, mode, backend, work));
  RoleTable& table = read.table;
  if (table.row_count >= UINT32_MAX) return InvalidArgument("the table has 2^32 rows or more");
  description.MergeFrom(read.description);
  CopyStatements(reading, description);
  description.set_dropped_rows(table.dropped_rows);

  LabelledData data{.description = std::move(description),
                    .warnings = std::move(table.warnings),
                    .columns_come_from_rows = table.columns_come_from_rows,
                    .unnamed = UnnamedDesignOf(read, wanted.empty(), work)};
  data.lines = std::move(table.lines);
  if (table.dropped_rows == 0 && data.description.options().where().empty())
    data.key_orders = std::move(table.key_orders);
  if (read.subject) {
    data.description.set_subject(table[*read.subject].name);
    data.examples.subject = std::move(table[*read.subject]);
  }
  // A stored certificate must verify, even if it took a label such as -9 for a class.
  const bool is_replay = !reading.digest().empty() && reading.digest() == data.description.digest();
  RB_ASSIGN_OR_RETURN(
      Labels labels,
      ReadLabels(table[read.label],
                 {.positive = reading.positive(), .takes_codes_as_classes = is_replay}, work));
  data.description.set_label(table[read.label].name);
  data.description.set_positive(labels.positive);
  data.description.set_positive_count(labels.positive_count);
  data.description.set_negative_count(labels.negative_count);
  data.examples.columns = table.TakeColumns(read.features, wanted);
  data.examples.is_positive = std::move(labels.is_positive);
  if (!labels.note.empty()) data.warnings.push_back(std::move(labels.note));
  if (read.time) RB_RETURN_IF_ERROR(TakeTimes(table[*read.time], data));
  if (read.weight) data.description.set_weight(table[*read.weight].name);
  if (table.sparse && read.features.empty())
    RB_RETURN_IF_ERROR(TakeSparseRows(*std::move(table.sparse), data));
  if (read.weight) RB_RETURN_IF_ERROR(TakeWeights(table[*read.weight], data));
  if (mode == ReadMode::kSparse && !data.examples.sparse)
    RB_RETURN_IF_ERROR(MakeSparse(data.examples, work));
  return data;
}

std::vector<WantedColumn> ColumnsOf(const Model& model) {
  std::vector<WantedColumn> columns;
  absl::flat_hash_map<std::string_view, size_t> places;
  for (const Feature& feature : model.features) {
    const auto [place, is_new] = places.try_emplace(feature.column, columns.size());
    if (is_new)
      columns.push_back({feature.column, TypeOfFeature(feature.reads_text(), feature.is_date)});
    // A table lists its categories as the reader spells them.
    if (feature.kind == FeatureKind::kCategory)
      columns[place->second].categories.push_back(feature.category);
    columns[place->second].may_be_absent |= feature.kind == FeatureKind::kMissing;
  }
  return columns;
}

std::vector<std::string> ColumnNamesOf(const Model& model) {
  std::vector<std::string> names;
  for (WantedColumn& column : ColumnsOf(model)) names.push_back(std::move(column.name));
  return names;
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

WantedColumn ColumnLike(const Column& column) {
  return {column.name, TypeOfFeature(column.type == ColumnType::kText, column.is_date)};
}

absl::StatusOr<LabelledData> ReadHoldoutFile(const std::string& dataset,
                                             const LabelledData& training, const Backend& backend,
                                             Work& work, const std::string& certified_digest) {
  std::vector<WantedColumn> wanted;
  for (const Column& column : training.examples.columns) {
    wanted.push_back(ColumnLike(column));
    wanted.back().may_be_absent = training.columns_come_from_rows && HasMissingCell(column);
  }
  v1::CertifiedData reading = training.description;
  reading.clear_findings();
  reading.set_digest(certified_digest);
  const ReadMode mode = training.examples.sparse ? ReadMode::kSparse : ReadMode::kColumns;
  auto holdout = ReadLabelledData(DatasetTable(dataset), reading, wanted, mode, backend, work);
  if (!holdout.ok()) {
    return Error(holdout.status().code(), "in the hold-out file: {}",
                 std::string(holdout.status().message()));
  }
  for (std::string& warning : holdout->warnings) warning.insert(0, "Hold-out file: ");
  return holdout;
}

}  // namespace rankbound::server
