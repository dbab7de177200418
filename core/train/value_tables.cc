#include "core/train/value_tables.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/base/status.h"
#include "core/certify/streams.h"

namespace rankbound {
namespace {

// Up to this many values, each gets a 0/1 feature of its own.
constexpr size_t kFewValues = 32;
constexpr size_t kMostTableValues = 100'000;
constexpr size_t kTableParts = 10;
// One more part holds the rows that a fold is validated on.
constexpr size_t kValidatedPart = kTableParts;
// A value's odds are pulled towards those of all rows, as if it had this many more rows.
constexpr double kPriorRows = 8;
// Beside its tables, a column keeps the 0/1 features of this many of its commonest categories.
constexpr size_t kCategoriesBesideTables = 4;
// In standard errors: the evidence that a column holds codes, and what will do once another does.
constexpr double kSurelyCodes = 3.5;
constexpr double kLikelyCodes = 1.5;

// A column's values among the training rows, in an order that no other row has a say in.
struct ColumnValues {
  size_t size() const { return categories.size() + codes.size(); }

  std::vector<std::string_view> categories;
  std::vector<double> codes;
  std::vector<uint32_t> of_place;  // Past the end where a number is missing.
};

template <typename Key, typename KeyOf>
void NumberValues(const RowSet& rows, KeyOf key_of, std::vector<Key>& keys,
                  std::vector<uint32_t>& of_place) {
  absl::flat_hash_map<Key, uint32_t> numbers;
  for (const uint32_t row : rows.rows) {
    if (const std::optional<Key> key = key_of(row); key && numbers.emplace(*key, 0).second)
      keys.push_back(*key);
  }
  std::sort(keys.begin(), keys.end());
  for (uint32_t number = 0; number < keys.size(); ++number) numbers[keys[number]] = number;
  for (const uint32_t row : rows.rows) {
    const std::optional<Key> key = key_of(row);
    of_place.push_back(key ? numbers[*key] : keys.size());
  }
}

bool HoldsWholeNumbers(const Column& column, const RowSet& rows) {
  return !column.is_date && std::ranges::all_of(rows.rows, [&](uint32_t row) {
    const double cell = column.number(row);
    return std::isnan(cell) || (cell == std::floor(cell) && std::abs(cell) <= kLargestFeature);
  });
}

// Nothing for a column that cannot have tables.
std::optional<ColumnValues> ManyValuesOf(const Column& column, const RowSet& rows) {
  ColumnValues values;
  if (column.type == ColumnType::kText) {
    if (column.values.size() < kFewValues) return std::nullopt;
    const auto text_of = [&](uint32_t row) { return std::optional(column.text(row)); };
    NumberValues(rows, text_of, values.categories, values.of_place);
  } else if (HoldsWholeNumbers(column, rows)) {
    const auto code_of = [&](uint32_t row) {
      const double cell = column.number(row);
      return std::isnan(cell) ? std::nullopt : std::optional(cell + 0.0);
    };
    NumberValues(rows, code_of, values.codes, values.of_place);
  }
  if (values.size() <= kFewValues) return std::nullopt;
  return values;
}

// Some rows: their number, and the weights of all and of the positives.
struct RowMasses {
  void Add(const RowMasses& other, double sign = 1) {
    rows += sign * other.rows;
    mass += sign * other.mass;
    positive_mass += sign * other.positive_mass;
  }

  double rows = 0;
  double mass = 0;
  double positive_mass = 0;
};

using PartMasses = std::array<RowMasses, kTableParts + 1>;

// The training rows, dealt into parts. The weights have the mean 1.
class DealtRows {
 public:
  // `is_validated` is empty, or has an entry for each row of the table.
  DealtRows(const TrainingRun& run, RowSet rows, const std::vector<bool>& is_validated = {})
      : rows_(std::move(rows)), weights_(WeightsOfRows(run.examples, rows_.rows)) {
    Random random = StreamFor(run.seed, SeedUse::kValueTables);
    parts_ = DealParts(run, rows_, kTableParts, random);
    const double total = std::accumulate(weights_.begin(), weights_.end(), 0.0);
    for (double& weight : weights_) weight *= static_cast<double>(rows_.size()) / total;
    for (size_t place = 0; place < rows_.size(); ++place) {
      if (!is_validated.empty() && is_validated[rows_.rows[place]]) parts_[place] = kValidatedPart;
      all_.Add(MassesAt(place));
      rows_of_part_[parts_[place]] += 1;
    }
  }

  const RowSet& rows() const { return rows_; }
  uint32_t part(size_t place) const { return parts_[place]; }
  double prevalence() const { return std::clamp(all_.positive_mass / all_.mass, 1e-9, 1 - 1e-9); }
  // Of the rows that give this part its values.
  double share_outside(uint32_t part) const {
    const double own = part == kValidatedPart ? 0 : rows_of_part_[part];
    return std::max(1.0, all_.rows - rows_of_part_[kValidatedPart] - own) / all_.rows;
  }

  // For each value, and then for a missing number.
  std::vector<PartMasses> Tally(const ColumnValues& values) const {
    std::vector<PartMasses> tally(values.size() + 1);
    for (size_t place = 0; place < rows_.size(); ++place)
      tally[values.of_place[place]][parts_[place]].Add(MassesAt(place));
    return tally;
  }

 private:
  RowMasses MassesAt(size_t place) const {
    const double weight = weights_.empty() ? 1 : weights_[place];
    return {1, weight, place < rows_.positive_count ? weight : 0};
  }

  RowSet rows_;
  std::vector<double> weights_;
  std::vector<uint32_t> parts_;
  RowMasses all_;
  std::array<double, kTableParts + 1> rows_of_part_{};
};

RowMasses SumOfParts(const PartMasses& parts) {
  RowMasses sum;
  for (const RowMasses& part : parts) sum.Add(part);
  return sum;
}

// The covariance of the labels of two rows from different parts, whose values are `step` apart in
// the order of the values.
struct Likeness {
  double covariance = 0;
  double error = 0;
};

Likeness LikenessAt(size_t step, std::span<const PartMasses> tally, double prevalence) {
  constexpr double kMostPairsOfAValue = 200;  // So that a few common values do not decide.
  const auto excess = [&](const RowMasses& of) { return of.positive_mass - prevalence * of.mass; };
  double sum = 0;
  double squares = 0;
  double total_weight = 1;
  for (size_t value = 0; value + step < tally.size(); ++value) {
    const RowMasses first = SumOfParts(tally[value]);
    const RowMasses second = SumOfParts(tally[value + step]);
    double pairs = first.rows * second.rows;
    double products = excess(first) * excess(second);
    for (size_t part = 0; part < kTableParts; ++part) {
      pairs -= tally[value][part].rows * tally[value + step][part].rows;
      products -= excess(tally[value][part]) * excess(tally[value + step][part]);
    }
    if (pairs == 0) continue;
    const double weight = std::min(pairs, kMostPairsOfAValue);
    sum += weight * products / pairs;
    squares += std::pow(weight * products / pairs, 2);
    total_weight += weight;
  }
  return {sum / total_weight, std::sqrt(squares) / total_weight};
}

// In standard errors. Rows with one code have alike labels, and rows with neighbouring codes do
// not. For a measurement, the neighbours are as alike as the rest.
double EvidenceOfCodes(const Column& column, const DealtRows& dealt) {
  const std::optional<ColumnValues> values = ManyValuesOf(column, dealt.rows());
  if (!values) return 0;
  const auto tally = dealt.Tally(*values);
  const Likeness same = LikenessAt(0, std::span(tally).first(values->size()), dealt.prevalence());
  const Likeness next = LikenessAt(1, std::span(tally).first(values->size()), dealt.prevalence());
  if (same.covariance <= 2 * std::max(next.covariance, 0.0)) return 0;
  return (same.covariance - std::max(next.covariance, 0.0)) / std::hypot(same.error, next.error);
}

// Values that fewer rows have are left out of a table. `totals` has the commonest first.
double LeastRowsOfAValue(std::span<const std::pair<RowMasses, uint32_t>> totals, size_t rows) {
  // Where most cells differ, a value that is seen once is unlikely to be seen again.
  const double least = 2 * totals.size() > rows ? 2 : 1;
  if (totals.size() <= kMostTableValues) return least;
  return std::max(least, totals[kMostTableValues].first.rows + 1);
}

// A training row gets the value that the other parts give it. Its own label would otherwise leak
// into its feature, and the learner would trust rare values far too much.
std::vector<Feature> TablesOf(const Column& column, const DealtRows& dealt) {
  const RowSet& rows = dealt.rows();
  const std::optional<ColumnValues> values = ManyValuesOf(column, rows);
  if (!values) return {};
  const auto tally = dealt.Tally(*values);
  std::vector<RowMasses> by_value(values->size() + 1);
  std::vector<std::pair<RowMasses, uint32_t>> listed;
  for (uint32_t value = 0; value < values->size(); ++value)
    listed.emplace_back(by_value[value] = SumOfParts(tally[value]), value);
  std::ranges::stable_sort(listed, {}, [](const auto& each) { return -each.first.rows; });
  const double least = LeastRowsOfAValue(listed, rows.size());
  std::erase_if(listed, [&](const auto& each) { return each.first.rows < least; });
  if (listed.empty()) return {};

  const double prevalence = dealt.prevalence();
  const auto measure = [&](bool is_of_odds, RowMasses of, double share_of_rows) {
    if (of.rows < least) of = {};
    if (!is_of_odds) return std::log1p(of.rows / share_of_rows);
    return std::log((std::max(0.0, of.positive_mass) + kPriorRows * prevalence) /
                    (std::max(0.0, of.mass - of.positive_mass) + kPriorRows * (1 - prevalence)));
  };
  std::vector<Feature> features;
  for (const bool is_of_odds : {true, false}) {
    std::vector<float> unseen(column.size());
    double sum = 0;
    for (size_t place = 0; place < rows.size(); ++place) {
      const uint32_t value = values->of_place[place];
      RowMasses others = by_value[value];
      others.Add(tally[value][kValidatedPart], -1);
      if (dealt.part(place) != kValidatedPart) others.Add(tally[value][dealt.part(place)], -1);
      sum += unseen[rows.rows[place]] =
          static_cast<float>(measure(is_of_odds, others, dealt.share_outside(dealt.part(place))));
    }
    const double mean = sum / static_cast<double>(rows.size());
    double squares = 0;
    for (const uint32_t row : rows.rows) squares += std::pow(unseen[row] - mean, 2);
    const double spread = std::max(0.01, std::sqrt(squares / static_cast<double>(rows.size())));
    const auto scaled = [&](double raw) { return static_cast<float>((raw - mean) / spread); };
    for (const uint32_t row : rows.rows) unseen[row] = scaled(unseen[row]);

    std::vector<std::string> categories;
    std::vector<double> codes;
    std::vector<float> entries;
    for (const auto& [total, value] : listed) {
      if (values->codes.empty()) categories.emplace_back(values->categories[value]);
      if (!values->codes.empty()) codes.push_back(values->codes[value]);
      entries.push_back(scaled(measure(is_of_odds, total, 1)));
    }
    features.push_back(
        {.column = column.name,
         .kind = values->codes.empty() ? FeatureKind::kCategoryTable : FeatureKind::kCodeTable,
         .fill = scaled(measure(is_of_odds, {}, 1)),
         .table = std::make_shared<ValueTable>(std::move(categories), std::move(codes),
                                               std::move(entries)),
         .unseen_values = std::make_shared<std::vector<float>>(std::move(unseen))});
  }
  return features;
}

// The text columns, and those that hold codes. A monotone column keeps its order.
absl::StatusOr<std::vector<const Column*>> ColumnsOfValues(const TrainingRun& run,
                                                           const Settings& settings) {
  constexpr size_t kRowsToJudgeCodes = 30'000;
  const std::vector<Column>& columns = run.examples.columns;
  const DealtRows some(run, EvenlySpaced(run.split.training, kRowsToJudgeCodes));
  std::vector<double> evidence(columns.size());
  RB_RETURN_IF_ERROR(InterruptibleRanges(columns.size(), 1, run.work, [&](size_t index, size_t) {
    const Column& column = columns[index];
    if (column.type == ColumnType::kNumber &&
        std::ranges::count(settings.monotone, column.name, &MonotoneColumn::name) == 0)
      evidence[index] = EvidenceOfCodes(column, some);
  }));
  const bool has_codes = std::ranges::any_of(evidence, [](double z) { return z >= kSurelyCodes; });
  std::vector<const Column*> found;
  for (size_t index = 0; index < columns.size(); ++index) {
    const Column& column = columns[index];
    if (column.type == ColumnType::kText ? column.values.size() >= kFewValues
                                         : has_codes && evidence[index] >= kLikelyCodes)
      found.push_back(&column);
  }
  return found;
}

absl::StatusOr<std::vector<Feature>> TablesOfColumns(const TrainingRun& run,
                                                     std::span<const Column* const> columns,
                                                     const std::vector<bool>& is_validated) {
  std::vector<Feature> tables;
  if (columns.empty()) return tables;
  const DealtRows dealt(run, run.split.training, is_validated);
  for (const Column* column : columns) {
    RB_RETURN_IF_ERROR(run.work.Check());
    constexpr size_t kBytesPerValue = (kTableParts + 6) * sizeof(RowMasses);
    const size_t most_values =
        column->type == ColumnType::kText ? column->values.size() : column->size() / 2;
    RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                        run.work.Borrow(kBytesPerValue * most_values, "counting the categories"));
    for (Feature& table : TablesOf(*column, dealt)) {
      RB_RETURN_IF_ERROR(run.work.Reserve(sizeof(float) * column->size(), "the categories"));
      tables.push_back(std::move(table));
    }
  }
  return tables;
}

}  // namespace

absl::StatusOr<std::vector<Feature>> FitValueTables(const TrainingRun& run,
                                                    const Settings& settings) {
  RB_ASSIGN_OR_RETURN(const std::vector<const Column*> columns, ColumnsOfValues(run, settings));
  return TablesOfColumns(run, columns, {});
}

absl::Status FitTablesOfFolds(const TrainingRun& run, Folds& folds) {
  if (run.tables.empty()) return absl::OkStatus();
  std::vector<const Column*> columns;
  for (const Column& column : run.examples.columns) {
    if (std::ranges::count(run.tables, column.name, &Feature::column) > 0)
      columns.push_back(&column);
  }
  for (Fold& fold : folds.folds) {
    RB_ASSIGN_OR_RETURN(fold.tables,
                        TablesOfColumns(run, columns, RowsHiddenFrom(fold, folds, run)));
  }
  return absl::OkStatus();
}

std::vector<Feature> FeaturesOfFold(std::span<const Feature> features, const Fold& fold) {
  std::vector<Feature> own(features.begin(), features.end() - std::ssize(fold.tables));
  own.insert(own.end(), fold.tables.begin(), fold.tables.end());
  return own;
}

absl::StatusOr<std::vector<Feature>> FeaturesOfRun(const TrainingRun& run, const RowSet& rows,
                                                   Scaling scaling) {
  RB_ASSIGN_OR_RETURN(std::vector<Feature> fitted,
                      FitFeatures(run.examples.columns, rows.rows, scaling, run.work));
  absl::flat_hash_map<std::string, size_t> categories_kept;
  for (const Feature& table : run.tables) categories_kept[table.column] = 0;
  std::vector<Feature> features;
  for (Feature& feature : fitted) {
    const auto kept = categories_kept.find(feature.column);
    if (kept == categories_kept.end() || !feature.reads_text() ||
        kept->second++ < kCategoriesBesideTables)
      features.push_back(std::move(feature));
  }
  features.insert(features.end(), run.tables.begin(), run.tables.end());
  return features;
}

}  // namespace rankbound
