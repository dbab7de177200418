// What core/table/columns/plain_number.cc gains over std::from_chars.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <string>
#include <vector>

#include "core/base/random.h"
#include "core/table/number.h"

namespace rankbound {
namespace {

using Parser = bool (*)(std::string_view, DecimalMark, double&);
using CellMaker = std::string (*)(Random&);

bool FromChars(std::string_view text, DecimalMark, double& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(value);
}

std::string Score(Random& random) { return fmt::format("{}", 1 / (1 + std::exp(random.Normal()))); }
std::string Feature(Random& random) { return fmt::format("{:.5f}", random.Normal()); }
std::string Count(Random& random) { return std::to_string(random.Below(1000)); }

void ParseCells(benchmark::State& state, Parser parse, CellMaker make) {
  // Too many for the branch predictor to learn.
  std::vector<std::string> cells(100'000);
  Random random(1);
  for (std::string& cell : cells) cell = make(random);
  for (auto _ : state) {
    for (const std::string& cell : cells) {
      double value = 0;
      if (!parse(cell, DecimalMark::kPoint, value)) state.SkipWithError("a cell was refused");
      benchmark::DoNotOptimize(value);
    }
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(cells));
}
BENCHMARK_CAPTURE(ParseCells, scores_ours, ParsePlainNumber, Score);
BENCHMARK_CAPTURE(ParseCells, scores_from_chars, FromChars, Score);
BENCHMARK_CAPTURE(ParseCells, features_ours, ParsePlainNumber, Feature);
BENCHMARK_CAPTURE(ParseCells, features_from_chars, FromChars, Feature);
BENCHMARK_CAPTURE(ParseCells, counts_ours, ParsePlainNumber, Count);
BENCHMARK_CAPTURE(ParseCells, counts_from_chars, FromChars, Count);

}  // namespace
}  // namespace rankbound

BENCHMARK_MAIN();
