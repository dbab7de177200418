#include "server/app/drift/column_shifts.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <tuple>
#include <utility>

#include "absl/time/civil_time.h"
#include "core/base/status.h"
#include "core/drift/concentration.h"
#include "core/drift/stability.h"
#include "core/model/feature_matrix.h"
#include "server/app/evaluation/categories.h"
#include "server/app/evaluation/figure_message.h"
#include "server/report/drift_report.h"

namespace rankbound::server {
namespace {

constexpr size_t kCategoriesWithABin = 30;
constexpr char kMissingCells[] = "(missing)";

std::string NameOfBin(const ValueBin& bin, const Column& column) {
  using enum ValueBin::Kind;
  if (bin.kind == kCategory) return bin.category;
  if (bin.kind != kNumbers) return bin.kind == kMissing ? kMissingCells : "(other)";
  const auto written = [&](double cell) {
    if (column.is_date)
      return absl::FormatCivilTime(absl::CivilDay() + std::llround(std::floor(cell)));
    return std::abs(cell) >= 1e4 && std::abs(cell) < 1e15 ? fmt::format("{:.0f}", cell)
                                                          : fmt::format("{:.4g}", cell);
  };
  return written(bin.numbers.lower) +
         (bin.numbers.width() > 0 ? " to " + written(bin.numbers.upper) : "");
}

v1::ShiftBin BinMessage(const ValueBin& bin, const Column& column) {
  v1::ShiftBin message;
  message.set_name(NameOfBin(bin, column));
  message.set_share(std::min(1.0, bin.shares[0]));
  message.set_baseline_share(std::min(1.0, bin.shares[1]));
  return message;
}

v1::PsiReading ReadingMessage(Stability::Reading reading) {
  using enum Stability::Reading;
  if (reading == kWithinChance) return v1::PSI_READING_WITHIN_CHANCE;
  if (reading == kSmall) return v1::PSI_READING_SMALL;
  return reading == kModerate ? v1::PSI_READING_MODERATE : v1::PSI_READING_LARGE;
}

v1::ColumnShift ShiftMessage(const Stability& stability, const Column& column) {
  v1::ColumnShift shift;
  shift.set_name(column.name);
  shift.set_psi(stability.psi);
  shift.set_psi_by_chance(stability.by_chance);
  shift.set_reading(ReadingMessage(stability.reading()));
  *shift.mutable_largest_change() =
      BinMessage(*std::ranges::max_element(stability.bins, {}, &ValueBin::psi), column);
  return shift;
}

v1::ColumnShift WithBins(v1::ColumnShift shift, std::vector<ValueBin> bins, const Column& column) {
  std::ranges::stable_sort(bins, [](const ValueBin& a, const ValueBin& b) {
    return a.kind != b.kind ? a.kind < b.kind : ComesBefore(a.category, b.category);
  });
  for (const ValueBin& bin : bins) *shift.add_bins() = BinMessage(bin, column);
  return shift;
}

absl::StatusOr<v1::Figure> FigureOfScore(const v1::ColumnShift& score, Delta delta) {
  return Assess({.id = "score_psi",
                 .name = "PSI of the score",
                 .value = score.psi(),
                 .obstacle = {"A population stability index is approximate, and has no guarantee"},
                 .less_is_better = true},
                {{delta}});
}

absl::StatusOr<std::vector<v1::Figure>> FiguresOfGrades(const Stability& grades,
                                                        const MassesOfBoth& masses,
                                                        const RowDesign& design, Delta delta) {
  std::vector<v1::Figure> figures;
  for (const size_t side : {0, 1}) {
    std::vector<double> shares;
    shares.reserve(grades.bins.size());
    for (const ValueBin& bin : grades.bins) shares.push_back(bin.shares[side]);
    const Concentration concentration = Concentration::Of(shares, masses[side], design);
    for (Figure figure : {concentration.herfindahl, concentration.largest_share}) {
      if (side == 1) {
        figure.id.insert(0, "baseline_");
        figure.name += " in the baseline";
      }
      RB_ASSIGN_OR_RETURN(figures.emplace_back(), Assess(figure, {{delta}}));
    }
  }
  return figures;
}

auto OrderOfShift(const v1::ColumnShift& shift) {
  const bool is_within_chance = shift.reading() == v1::PSI_READING_WITHIN_CHANCE;
  const bool counts_by_importance = is_within_chance && IsReliedOn(shift);
  return std::tuple(is_within_chance, counts_by_importance ? -shift.importance() : 0, -shift.psi());
}

}  // namespace

absl::StatusOr<ColumnShifts> ShiftsOfColumns(const StackedTables& tables, const RowDesign& design,
                                             const ShiftRanking* ranking, Delta delta,
                                             const Limits& limits, Work& work) {
  const std::vector<Column>& columns = tables.examples.columns;
  const MassesOfBoth masses = {TableMasses::Of(design, true), TableMasses::Of(design, false)};
  const Delta each = delta.Split(static_cast<double>(columns.size()));
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow(4 * sizeof(double) * design.labels.size(), "the bins of the columns"));
  std::vector<Stability> stabilities(columns.size());
  RB_RETURN_IF_ERROR(InterruptibleRanges(columns.size(), 1, work, [&](size_t place, size_t) {
    const bool has_grades = columns[place].name == tables.grade;
    stabilities[place] = Stability::Of(
        columns[place], masses, has_grades ? limits.max_segments : kCategoriesWithABin, each);
  }));
  ColumnShifts shifts;
  for (size_t place = 0; place < columns.size(); ++place) {
    const Column& column = columns[place];
    const Stability& stability = stabilities[place];
    v1::ColumnShift& shift = shifts.columns.emplace_back(ShiftMessage(stability, column));
    if (ranking != nullptr && ranking->importances.contains(column.name))
      shift.set_importance(ranking->importances.at(column.name));
    if (column.name == tables.score) shifts.score = WithBins(shift, stability.bins, column);
    if (column.name != tables.grade) continue;
    if (std::ssize(column.values) > limits.max_segments) {
      return InvalidArgument(
          "column {} has {} values, which is more than `limits.max_segments` allows as grades; for "
          "a column of scores use `score`",
          Quoted(column.name), column.values.size());
    }
    shifts.grades = WithBins(shift, stability.bins, column);
    RB_ASSIGN_OR_RETURN(shifts.figures, FiguresOfGrades(stability, masses, design, delta));
  }
  if (shifts.score) {
    RB_ASSIGN_OR_RETURN(v1::Figure psi, FigureOfScore(*shifts.score, delta));
    shifts.figures.insert(shifts.figures.begin(), std::move(psi));
  }
  std::ranges::stable_sort(shifts.columns, {}, OrderOfShift);
  return shifts;
}

v1::PairShift ToProto(const ChangedPair& pair) {
  const auto category_of = [](const Feature& feature) {
    return feature.kind == FeatureKind::kMissing ? kMissingCells : feature.category;
  };
  v1::PairShift message;
  message.set_first(pair.features[0].column);
  message.set_second(pair.features[1].column);
  message.set_first_category(category_of(pair.features[0]));
  message.set_second_category(category_of(pair.features[1]));
  message.set_correlation(pair.correlation);
  message.set_baseline_correlation(pair.baseline_correlation);
  return message;
}

}  // namespace rankbound::server
