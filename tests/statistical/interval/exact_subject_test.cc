// The exact chance that a bound for subjects misses, on populations of a few kinds of subject.

#include <array>
#include <cmath>
#include <numeric>

#include "core/interval/share_sample.h"
#include "tests/statistical/interval/worst_misses.h"
#include "tests/support/subject_rows.h"

namespace rankbound {
namespace {

using SubjectKinds = std::vector<ScoreKinds>;

// The outcomes of the positives of `s` against the negatives of `t`, added up.
double WinsOver(const ScoreKinds& s, const ScoreKinds& t) {
  double sum = 0;
  for (const double x : s.positives) {
    for (const double y : t.negatives) sum += PairOutcome(x, y);
  }
  return sum;
}

void AddSubjects(const SubjectKinds& kinds, KindCounts counts, SubjectRows& rows) {
  for (size_t kind = 0; kind < kinds.size(); ++kind) {
    for (int copy = 0; copy < counts[kind]; ++copy)
      rows.AddSubject(kinds[kind].positives, kinds[kind].negatives);
  }
}

// So many subjects that have the same numbers of rows, whichever of the kinds they turn out to be.
struct SizeGroup {
  SubjectKinds kinds;
  int subjects;
};

double AucGivenTheSizes(const std::array<SizeGroup, 2>& groups,
                        const std::array<KindChances, 2>& chances) {
  double wins = 0;
  double positives = 0;
  double negatives = 0;
  for (const int a : {0, 1}) {
    const auto& [kinds, subjects] = groups[a];
    positives += subjects * std::ssize(kinds[0].positives);
    negatives += subjects * std::ssize(kinds[0].negatives);
    for (size_t s = 0; s < kinds.size(); ++s)
      wins += subjects * chances[a][s] * WinsOver(kinds[s], kinds[s]);
    for (const int b : {0, 1}) {
      wins += subjects * (groups[b].subjects - (a == b)) *
              MeanOverKinds(chances[a], chances[b], [&](int s, int t) {
                return WinsOver(groups[a].kinds[s], groups[b].kinds[t]);
              });
    }
  }
  return wins / (positives * negatives);
}

TEST(ExactSubjectTest, WithTheSizesHeldFixed) {
  const SubjectKinds positive = {{{0}, {}}, {{2}, {}}};
  const SubjectKinds negative = {{{}, {1}}, {{}, {3}}};
  const SubjectKinds steady_negatives = {{{}, {1, 1, 1}}};
  const SubjectKinds both = {{{3}, {0, 1}}, {{0}, {2, 2}}};
  const SubjectKinds in_order_within = {{{1}, {0}}, {{3}, {2}}};
  const SubjectKinds heavy = {{std::vector(12, 3.0), {0}}, {std::vector(12, 0.0), {2}}};
  const std::vector<std::array<SizeGroup, 2>> designs = {
      {{{positive, 3}, {negative, 8}}}, {{{positive, 20}, {negative, 12}}},
      {{{both, 1}, {both, 1}}},         {{{both, 12}, {in_order_within, 6}}},
      {{{both, 25}, {heavy, 2}}},       {{{positive, 40}, {steady_negatives, 200}}},
      {{{both, 100}, {heavy, 1}}},      {{{positive, 200}, {steady_negatives, 2000}}}};
  for (const double delta : {0.025, 0.2}) {
    WorstMisses worst(delta);
    for (const auto& groups : designs) {
      const auto side = [&](int index) {
        return FinitePopulations::Side{static_cast<int>(groups[index].kinds.size()),
                                       groups[index].subjects};
      };
      worst.Add({{side(0), side(1),
                  [&](KindChances a, KindChances b) { return AucGivenTheSizes(groups, {a, b}); }},
                 [&](KindCounts first, KindCounts second) {
                   SubjectRows rows;
                   AddSubjects(groups[0].kinds, first, rows);
                   AddSubjects(groups[1].kinds, second, rows);
                   return rows.Guaranteed({}, worst.delta(), Sides::kLower).lower;
                 }});
    }
    worst.ExpectThatOnlyTheHonestBoundHolds();
  }
}

// Each subject's two positives are ranked well by one scorer only, or by both.
TEST(ExactSubjectTest, OfADifferenceWithTheSizesHeldFixed) {
  WorstMisses worst(0.05);
  for (const double second_kind : {-1, 0}) {
    for (const int subjects : {4, 30, 150}) {
      const auto truth = [=](KindChances p, KindChances) { return p[0] + second_kind * p[1]; };
      worst.Add({{{2, subjects}, {1, 1}, truth}, [&](KindCounts counts, KindCounts) {
                   const SubjectKinds of_a = {
                       {{2, 2}, {}}, {std::vector(2, 2 + 2 * second_kind), {}}, {{}, {1}}};
                   const SubjectKinds of_b = {{{0, 0}, {}}, {{2, 2}, {}}, {{}, {1}}};
                   const std::array all = {counts[0], counts[1], 10 * subjects};
                   SubjectRows rows;
                   SubjectRows others;
                   AddSubjects(of_a, all, rows);
                   AddSubjects(of_b, all, others);
                   rows.other_scores = others.scores;
                   return rows.Guaranteed({}, worst.delta(), Sides::kLower).lower;
                 }});
    }
  }
  worst.ExpectThatOnlyTheHonestBoundHolds();
}

TEST(ExactSubjectTest, OfThePopulation) {
  // A sample with no subject of both classes may still come from a population that has them.
  const SubjectKinds rare_subject_with_both = {{{2}, {}}, {{}, {1}}, {{0}, {3}}};
  const SubjectKinds one_class_each = {{{2, 2}, {}}, {{0}, {}}, {{}, {1}}};
  const SubjectKinds both_classes_each = {{{3}, {0, 1}}, {{0}, {2}}};
  for (const bool by_subject : {true, false}) {
    WorstMisses worst(0.05);
    const auto add = [&](const SubjectKinds& kinds, int subjects, int most_rows,
                         int most_positives) {
      const auto truth = [&](KindChances p, KindChances) {
        const auto mass = [&](int s) { return by_subject ? 1.0 / kinds[s].Both().size() : 1; };
        const double pairs = MeanOverKinds(p, p, [&](int s, int t) {
          return mass(s) * mass(t) * kinds[s].positives.size() * kinds[t].negatives.size();
        });
        const double wins = MeanOverKinds(
            p, p, [&](int s, int t) { return mass(s) * mass(t) * WinsOver(kinds[s], kinds[t]); });
        return pairs > 0 ? wins / pairs : 0;
      };
      const WeightingOptions options =
          by_subject ? WeightingOptions{.subjects_weigh_equally = true}
                     : WeightingOptions{.max_subject_rows = most_rows,
                                        .max_positive_subject_rows = most_positives};
      worst.Add({{{static_cast<int>(kinds.size()), subjects}, {1, 1}, truth},
                 [&](KindCounts counts, KindCounts) {
                   SubjectRows rows;
                   AddSubjects(kinds, counts, rows);
                   return rows.Guaranteed(options, worst.delta(), Sides::kLower).lower;
                 }});
    };
    for (const int subjects : {3, 9, 30}) {
      add(rare_subject_with_both, subjects, 2, 1);
      add(one_class_each, subjects, 2, 2);
      add(both_classes_each, 6 * subjects, 3, 1);
    }
    worst.ExpectThatOnlyTheHonestBoundHolds(by_subject ? "subjects" : "capped_rows");
  }
}

// Each unit's rows are all hits or all misses, and the two sizes of unit differ in how often.
TEST(ExactSubjectTest, OfAShareWithTheWholesHeldFixed) {
  WorstMisses worst(0.025);
  for (const auto& [small, large] : {std::pair{1, 1}, {10, 2}, {30, 10}, {200, 1}}) {
    const auto truth = [n = small, m = large](KindChances p, KindChances q) {
      return (n * p[1] + 8 * m * q[1]) / (n + 8 * m);
    };
    worst.Add({{{2, small}, {2, large}, truth}, [&](KindCounts first, KindCounts second) {
                 std::vector<double> parts;
                 std::vector<double> wholes;
                 for (const auto& [counts, size] : {std::pair{first, 1}, {second, 8}}) {
                   parts.insert(parts.end(), counts[0], 0);
                   parts.insert(parts.end(), counts[1], size);
                   wholes.resize(parts.size(), size);
                 }
                 return ShareSample::OfFixedWholes(parts, wholes).LowerEnd(worst.delta());
               }});
  }
  worst.ExpectThatOnlyTheHonestBoundHolds();
}

}  // namespace
}  // namespace rankbound
