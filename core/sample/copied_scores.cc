#include "core/sample/copied_scores.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/base/random.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

constexpr size_t kRowsToLookAt = 30'000;

using ByLabel = std::array<double, 2>;

// The rows of each class at each score, from the lowest score up.
std::vector<ByLabel> TiesOf(std::array<std::vector<uint64_t>, 2> keys) {
  for (std::vector<uint64_t>& of_class : keys) SortKeys(of_class);
  std::vector<ByLabel> ties;
  std::array<size_t, 2> next = {0, 0};
  const auto key_at = [&](int label) {
    return next[label] < keys[label].size() ? keys[label][next[label]] : UINT64_MAX;
  };
  while (next[0] < keys[0].size() || next[1] < keys[1].size()) {
    const uint64_t key = std::min(key_at(0), key_at(1));
    ByLabel& tie = ties.emplace_back();
    for (const int label : {0, 1}) {
      for (; next[label] < keys[label].size() && key_at(label) == key; ++next[label]) ++tie[label];
    }
  }
  return ties;
}

// Some of the rows, which shows rows that have very many copies.
std::vector<ByLabel> TiesOfSomeRows(std::span<const double> scores,
                                    std::span<const uint8_t> labels) {
  std::array<std::vector<uint64_t>, 2> keys;
  const size_t stretch = (scores.size() + kRowsToLookAt - 1) / kRowsToLookAt;
  for (size_t start = 0; start < scores.size(); start += stretch) {
    const size_t row = stretch == 1 ? start : start + Mix64(start) % stretch;
    if (row < scores.size()) keys[labels[row] != 0].push_back(OrderKey(scores[row]));
  }
  return TiesOf(std::move(keys));
}

// All rows of some of the scores, which shows rows that have only a few.
std::vector<ByLabel> TiesOfSomeScores(std::span<const double> scores,
                                      std::span<const uint8_t> labels) {
  const uint64_t kept = UINT64_MAX / scores.size() * kRowsToLookAt;
  std::array<std::vector<uint64_t>, 2> keys;
  for (size_t row = 0; row < scores.size(); ++row) {
    const auto bits = std::bit_cast<uint64_t>(scores[row]);
    if ((bits ^ bits >> 32) * 0x9E3779B97F4A7C15 + 0x8000000000000000 >= kept) continue;
    std::vector<uint64_t>& of_class = keys[labels[row] != 0];
    // So many rows share a few scores that the other look sees their ties.
    if (of_class.size() > 4 * kRowsToLookAt) return {};
    of_class.push_back(OrderKey(scores[row]));
  }
  return TiesOf(std::move(keys));
}

// That `draws` rows, taken without replacement from `all`, are among `own`.
double ChanceOfOneClass(double draws, double own, double all) {
  double chance = 1;
  for (double drawn = 0; drawn < draws && own < all && chance > 1e-6; ++drawn)
    chance *= (own - drawn) / (all - drawn);
  return chance;
}

// Whether ties hold only this class far more often than if each had been dealt its rows from those
// of its neighbours and itself, and often enough to matter.
bool LooksCopied(std::span<const ByLabel> ties, int label) {
  constexpr size_t kNeighbours = 2;
  double surplus = 0;
  double variance = 0;
  double surplus_rows = 0;
  double contested_rows = 0;
  double could_be_mixed = 0;
  for (size_t place = 0; place < ties.size(); ++place) {
    const double size = ties[place][0] + ties[place][1];
    if (size < 2 && ties[place][label] == 0) continue;
    ByLabel near = {0, 0};
    for (size_t other = place - std::min(place, kNeighbours);
         other <= place + kNeighbours && other < ties.size(); ++other) {
      near = {near[0] + ties[other][0], near[1] + ties[other][1]};
    }
    if (near[0] == 0 || near[1] == 0) continue;
    contested_rows += ties[place][label];
    if (size < 2) continue;
    const double chance = ChanceOfOneClass(size, near[label], near[0] + near[1]);
    const double excess = (ties[place][label] == size) - chance;
    surplus += excess;
    variance += chance * (1 - chance);
    surplus_rows += excess * (size - 1);
    could_be_mixed += ties[place][label] > 0 ? 1 - chance : 0;
  }
  return surplus >=
             std::max({double{kFewestTiesOfCopies}, 5 * std::sqrt(variance), could_be_mixed / 4}) &&
         surplus_rows >= 0.08 * contested_rows;
}

}  // namespace

std::optional<Obstacle> CopiesAmongScores(std::span<const std::vector<double>> scorers,
                                          std::span<const uint8_t> labels) {
  std::vector<ScoreColumn> lent;
  for (const std::span<const double> scores : scorers) lent.emplace_back(scores);
  return CopiesAmongScores(lent, labels);
}

std::optional<Obstacle> CopiesAmongScores(std::span<const ScoreColumn> scorers,
                                          std::span<const uint8_t> labels) {
  std::vector<ByLabel> ties;
  std::span<const double> finest;
  for (const std::span<const double> scores : scorers) {
    std::vector<ByLabel> own = TiesOfSomeRows(scores, labels);
    if (own.size() <= ties.size()) continue;
    ties = std::move(own);
    finest = scores;
  }
  const auto shows_copies = [](std::span<const ByLabel> some) {
    return LooksCopied(some, 0) || LooksCopied(some, 1);
  };
  if (!shows_copies(ties) &&
      (finest.size() <= kRowsToLookAt || !shows_copies(TiesOfSomeScores(finest, labels)))) {
    return std::nullopt;
  }
  return ObstacleBecause("many rows have the very same score and label as another, as copies would",
                         "use the rows as they were before any were copied or oversampled, or use "
                         "`independent_rows=true` if each is a separate observation");
}

}  // namespace rankbound
