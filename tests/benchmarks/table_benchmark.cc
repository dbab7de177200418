#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cmath>
#include <iterator>
#include <string>

#include "core/base/random.h"
#include "core/table/reader.h"

namespace rankbound {
namespace {

std::string ScoreRows(int64_t rows, std::string text, fmt::format_string<int, double> row_format) {
  Random random(1);
  for (int64_t row = 0; row < rows; ++row) {
    const int label = random.Below(10) == 0;
    const double score = 1 / (1 + std::exp(2 - random.Normal() - label));
    fmt::format_to(std::back_inserter(text), row_format, int{label}, double{score});
  }
  return text;
}

void TimeReading(benchmark::State& state, const std::string& text, const TableOptions& options) {
  for (auto _ : state) {
    Work work;
    if (!ReadTable(text, options, {}, work).ok()) state.SkipWithError("the table was refused");
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}

TableOptions LabelAndScore() {
  return {.select = [](const Header&) {
    return std::vector<ColumnRequest>{{0, ReadAs::kCategory, true}, {1, ReadAs::kNumber, true}};
  }};
}

void ReadScoresCsv(benchmark::State& state) {
  TimeReading(state, ScoreRows(state.range(0), "label,score\n", "{},{}\n"), LabelAndScore());
}
BENCHMARK(ReadScoresCsv)->Arg(10)->Arg(1000)->Unit(benchmark::kMicrosecond);
BENCHMARK(ReadScoresCsv)->Arg(10'000'000)->UseRealTime()->Unit(benchmark::kMillisecond);

void ReadScoresJsonLines(benchmark::State& state) {
  TimeReading(state, ScoreRows(1'000'000, "", "{{\"label\":{},\"score\":{}}}\n"), LabelAndScore());
}
BENCHMARK(ReadScoresJsonLines)->UseRealTime()->Unit(benchmark::kMillisecond);

void ReadFiftyFeaturesCsv(benchmark::State& state) {
  std::string text = "label";
  for (int feature = 0; feature < 50; ++feature) text += fmt::format(",x{}", feature);
  Random random(1);
  for (int row = 0; row < 200'000; ++row) {
    text += random.Below(2) == 0 ? "\n0" : "\n1";
    for (int feature = 0; feature < 50; ++feature) text += fmt::format(",{:.5f}", random.Normal());
  }
  TimeReading(state, text, {});
}
BENCHMARK(ReadFiftyFeaturesCsv)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace rankbound

BENCHMARK_MAIN();
