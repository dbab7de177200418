#include <benchmark/benchmark.h>

#include "core/interval/bootstrap.h"
#include "core/interval/delong.h"
#include "core/interval/guaranteed.h"
#include "core/interval/paired_bet.h"
#include "tests/support/helpers.h"
#include "tests/support/paired_population.h"

namespace rankbound {
namespace {

// range(0) rows in random order, of which range(1) percent are positive.
PairedRows RowsFor(const benchmark::State& state) {
  Random random(1);
  PairedRows rows;
  for (int64_t row = 0; row < state.range(0); ++row) {
    rows.labels.push_back(100 * random.Uniform() < static_cast<double>(state.range(1)));
    rows.a.push_back(random.Normal() + 1.4 * rows.labels.back());
    rows.b.push_back(rows.a.back() + random.Uniform());
  }
  return rows;
}

void AucDeLongAndGuaranteed(benchmark::State& state) {
  const PairedRows rows = RowsFor(state);
  for (auto _ : state) {
    Work work;
    const auto sample = ScoreSample::FromLabels(rows.a, rows.labels, work);
    benchmark::DoNotOptimize(Auc(*sample));
    benchmark::DoNotOptimize(DeLongInterval(*sample, FivePercent(), Sides::kBoth));
    benchmark::DoNotOptimize(GuaranteedInterval(*sample, FivePercent(), Sides::kBoth));
  }
}
BENCHMARK(AucDeLongAndGuaranteed)
    ->ArgsProduct({{1000, 20'000, 10'000'000}, {10, 50}})
    ->Args({100'000'000, 10})
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

void Bootstrap2000Rounds(benchmark::State& state) {
  const PairedRows rows = RowsFor(state);
  for (auto _ : state) {
    Work work;
    const auto sample = ScoreSample::FromLabels(rows.a, rows.labels, work);
    benchmark::DoNotOptimize(BootstrapInterval(*sample, FivePercent(), Sides::kBoth, {}, work));
  }
}
BENCHMARK(Bootstrap2000Rounds)
    ->ArgsProduct({{10'000, 100'000}, {10}})
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

void GuaranteedDifference(benchmark::State& state) {
  const PairedRows rows = RowsFor(state);
  for (auto _ : state) {
    Work work;
    const auto bet = PairedBet::Place(rows.a, rows.b, {.labels = rows.labels}, FivePercent(), work);
    benchmark::DoNotOptimize(bet->Difference(FivePercent(), Sides::kBoth));
  }
}
BENCHMARK(GuaranteedDifference)
    ->ArgsProduct({{2000, 10'000'000}, {10}})
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace rankbound

BENCHMARK_MAIN();
