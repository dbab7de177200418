// The exact chance that the bound for subjects misses, on populations of a few kinds of subject.

#include <array>
#include <bit>
#include <cmath>

#include "core/interval/internal/unit_bet.h"
#include "core/interval/subject_interval.h"
#include "tests/statistical/interval/worst_misses.h"

namespace rankbound {
namespace {

using SubjectKinds = std::vector<ScoreKinds>;

// A sample with no subject of both classes may still come from a population that has them.
const SubjectKinds kRareSubjectWithBoth = {{{2}, {}}, {{}, {1}}, {{0}, {3}}};
const SubjectKinds kOneClassEach = {{{2, 2}, {}}, {{0}, {}}, {{}, {1}}};
const SubjectKinds kBothClassesEach = {{{3}, {0, 1}}, {{0}, {2}}};

double WeightOfARow(const ScoreKinds& subject, bool positive) {
  const bool has_both = !subject.positives.empty() && !subject.negatives.empty();
  return (has_both ? 0.5 : 1) / (positive ? subject.positives : subject.negatives).size();
}

double TrueAucOfSubjects(const SubjectKinds& kinds, KindChances chances) {
  const auto mean_over_pairs = [&](bool outcomes) {
    return MeanOverKinds(chances, chances, [&](int s, int t) {
      double sum = 0;
      for (const double x : kinds[s].positives) {
        for (const double y : kinds[t].negatives) {
          sum += WeightOfARow(kinds[s], true) * WeightOfARow(kinds[t], false) *
                 (outcomes ? PairOutcome(x, y) : 1);
        }
      }
      return sum;
    });
  };
  return mean_over_pairs(false) > 0 ? mean_over_pairs(true) / mean_over_pairs(false) : 0;
}

UnitSide HalfOf(const SubjectKinds& kinds, KindCounts counts) {
  UnitSide half{.by_scorer = {{}}};
  UnitSide::Rows& rows = half.by_scorer[0];
  for (size_t kind = 0; kind < kinds.size(); ++kind) {
    if (counts[kind] == 0) continue;
    const auto unit = static_cast<uint32_t>(half.copies.size());
    half.copies.push_back(counts[kind]);
    for (const double x : kinds[kind].positives)
      rows.positives.push_back({x, unit, WeightOfARow(kinds[kind], true)});
    for (const double y : kinds[kind].negatives)
      rows.negatives.push_back({y, unit, WeightOfARow(kinds[kind], false)});
  }
  for (auto* entries : {&rows.positives, &rows.negatives}) {
    std::sort(entries->begin(), entries->end(),
              [](const auto& x, const auto& y) { return x.score < y.score; });
  }
  return half;
}

TEST(ExactSubjectTest, OfOneCut) {
  WorstMisses worst(0.05);
  const auto add = [&](const SubjectKinds& kinds, int half) {
    const FinitePopulations populations = {
        {static_cast<int>(kinds.size()), half},
        {static_cast<int>(kinds.size()), half + 1},
        [&kinds](KindChances chances, KindChances) { return TrueAucOfSubjects(kinds, chances); },
        /*sides_share_their_chances=*/true};
    worst.Add({populations, [&](KindCounts first, KindCounts second) {
                 const UnitCut cut(HalfOf(kinds, first), HalfOf(kinds, second));
                 Work work;
                 return UnitBetLowerEnd({&cut, 1},
                                        UnitStakes::ForSubjects(2 * half + 1, false, worst.delta()),
                                        /*estimate=*/1, false, work);
               }});
  };
  for (const int half : {1, 4, 10}) {
    add(kRareSubjectWithBoth, half);
    add(kOneClassEach, half);
    add(kBothClassesEach, 6 * half);
  }
  worst.ExpectThatOnlyTheHonestBoundHolds();
}

// The names are fixed, and with them the cuts, so every way to give each name a kind is listed.
TEST(ExactSubjectTest, OfAllCutsWithFixedNames) {
  constexpr int kSubjects = 11;
  const Delta delta = *Delta::FromValue(0.2);
  std::vector<double> lower_ends(1 << kSubjects);
  for (unsigned sample = 0; sample < lower_ends.size(); ++sample) {
    std::vector<double> scores;
    std::vector<uint8_t> labels;
    std::vector<uint64_t> ids;
    for (int subject = 0; subject < kSubjects; ++subject) {
      const ScoreKinds& kind = kBothClassesEach[sample >> subject & 1];
      for (const double score : kind.Both()) scores.push_back(score);
      labels.insert(labels.end(), kind.positives.size(), 1);
      labels.resize(scores.size());
      ids.resize(scores.size(), subject);
    }
    Work work;
    const Subjects subjects = *Subjects::Group(ids, labels, work);
    lower_ends[sample] =
        SubjectInterval(scores, labels, subjects, delta, Sides::kLower, work)->interval.lower;
  }
  double worst = 0;
  for (double bad = 0.001; bad < 1; bad += 0.001) {
    const double truth = TrueAucOfSubjects(kBothClassesEach, std::array{1 - bad, bad});
    double miss = 0;
    for (unsigned sample = 0; sample < lower_ends.size(); ++sample) {
      const int count = std::popcount(sample);
      if (lower_ends[sample] > truth)
        miss += std::pow(bad, count) * std::pow(1 - bad, kSubjects - count);
    }
    worst = std::max(worst, miss);
  }
  EXPECT_LE(worst, delta.value());
  EXPECT_GT(worst, delta.value() / 10);
}

}  // namespace
}  // namespace rankbound
