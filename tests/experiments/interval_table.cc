// Prints the tables of coverage and width in docs/intervals.md. The argument is the trials a cell.

#include <fmt/core.h>

#include <cstdlib>
#include <functional>
#include <vector>

#include "core/interval/bootstrap.h"
#include "core/interval/delong.h"
#include "core/interval/guaranteed.h"
#include "core/interval/paired_bet.h"
#include "tests/support/helpers.h"
#include "tests/support/paired_population.h"
#include "tests/support/populations.h"

namespace rankbound {
namespace {

using Method = std::function<Interval(const ScoreSample&, Random&)>;

Method ById(std::string_view id) {
  return [id](const ScoreSample& sample, Random&) {
    return IntervalByMethod(id, sample, FivePercent(), Sides::kBoth)->interval;
  };
}

// Where it has no width it is taken as the point, which is what its usual programs print.
Interval DeLong(const ScoreSample& sample, Random&) {
  return DeLongInterval(sample, FivePercent(), Sides::kBoth)
      .value_or(Interval{Auc(sample), Auc(sample)});
}

Interval Recommended(const ScoreSample& sample, Random&) {
  return GuaranteedInterval(sample, FivePercent(), Sides::kBoth).interval;
}

Interval Bootstrap(const ScoreSample& sample, Random& random) {
  Work work;
  return *BootstrapInterval(sample, FivePercent(), Sides::kBoth,
                            {.rounds = 1000, .seed = random.Next()}, work);
}

void PrintRow(const Population& population, int positives, int negatives, int trials) {
  // Large samples vary little in width, and cost the most.
  if (positives + negatives > 10'000) trials /= 5;
  fmt::print("| {} | {}, {} |", population.name, positives, negatives);
  double delong_width = 0;
  for (const Method& method :
       {Method(DeLong), Method(Bootstrap), Method(Recommended), ById(kMatchingMethod),
        ById(kDominanceMethod), ById(kChernoffMethod), ById(kAgarwalMethod)}) {
    const Coverage coverage = MeasureCoverage(population.auc, trials, [&](Random& random) {
      return method(Draw(population, positives, negatives, random), random);
    });
    if (delong_width == 0) delong_width = coverage.mean_width;
    fmt::print(" {:.1f}%, {:.2f} |", 100 * (1 - coverage.miss_rate()),
               coverage.mean_width / delong_width);
  }
  fmt::print("\n");
}

void PrintBesideDeLong(const std::string& cells, const Coverage& delong, const Coverage& bound) {
  fmt::print("| {} | {:.1f}%, 1.00 | {:.1f}%, {:.2f} |\n", cells, 100 * (1 - delong.miss_rate()),
             100 * (1 - bound.miss_rate()), bound.mean_width / delong.mean_width);
}

void PrintPairedRow(double correlation, int positives, int negatives, int trials) {
  const auto measure = [&](bool guaranteed) {
    return MeasureCoverage(0.02, trials, [&](Random& random) {
      const PairedRows rows = DrawCorrelated(0.85, 0.83, correlation, positives, negatives, random);
      const RowDesign design{.labels = rows.labels};
      Work work;
      if (guaranteed) {
        const auto bet = PairedBet::Place(rows.a, rows.b, design, FivePercent().Split(2), work);
        return bet->Difference(FivePercent(), Sides::kBoth).interval;
      }
      std::vector<double> gaps = PlacementGaps(rows.a, design);
      const std::vector<double> other = PlacementGaps(rows.b, design);
      for (size_t row = 0; row < gaps.size(); ++row) gaps[row] -= other[row];
      const double difference = Auc(*ScoreSample::FromLabels(rows.a, rows.labels, work)) -
                                Auc(*ScoreSample::FromLabels(rows.b, rows.labels, work));
      return NormalInterval(difference, StandardErrorOfGaps(gaps, design).value_or(0),
                            FivePercent(), Sides::kBoth, {-1, 1});
    });
  };
  PrintBesideDeLong(fmt::format("{} | {}, {}", correlation, positives, negatives), measure(false),
                    measure(true));
}

// So many rows fix the widths to three digits.
void PrintLargeRow(const Population& population, int rows) {
  Random random(1);
  const ScoreSample sample = Draw(population, rows, rows, random);
  const double delong = DeLong(sample, random).width();
  fmt::print("| {} | {} | {:.2f} | {:.2f} |\n", population.name, rows,
             Recommended(sample, random).width() / delong,
             ById(kMatchingMethod)(sample, random).width() / delong);
}

void PrintTables(int trials) {
  for (const auto& [positives, negatives] :
       {std::pair{100, 100}, {1000, 1000}, {200, 2000}, {200, 20'000}, {10'000, 10'000}}) {
    for (const double auc : {0.75, 0.9}) PrintRow(Binormal(auc), positives, negatives, trials);
  }
  PrintRow(Binormal(0.75, 0.5), 200, 2000, trials);
  PrintRow(Binormal(0.75, 2), 200, 2000, trials);
  PrintRow(Binormal(0.75, 0.5), 1000, 1000, trials);
  PrintRow(Binormal(0.75), 3, 100, trials);
  PrintRow(Binormal(0.95), 20, 200, trials);
  PrintRow(Binormal(0.99), 1000, 1000, trials);
  PrintRow(HeavyTies(), 100, 100, trials);
  PrintRow(RareMisses(0.06), 30, 300, trials);
  PrintRow(AllOrNothing(0.8), 100, 100, trials);
  PrintRow(AllOrNothing(0.8), 200, 2000, trials);
  fmt::print("\n");
  for (const auto& [positives, negatives] :
       {std::pair{100, 100}, {1000, 1000}, {200, 2000}, {10'000, 10'000}}) {
    for (const double correlation : {0.0, 0.5, 0.9, 0.99}) {
      PrintPairedRow(correlation, positives, negatives, trials / 4);
    }
  }
  fmt::print("\n");
  for (const int rows : {100'000, 1'000'000}) {
    for (const double auc : {0.75, 0.9, 0.99}) PrintLargeRow(Binormal(auc), rows);
  }
}

}  // namespace
}  // namespace rankbound

int main(int argc, char** argv) { rankbound::PrintTables(argc > 1 ? std::atoi(argv[1]) : 1000); }
