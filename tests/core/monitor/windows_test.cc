#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/metric/auc.h"
#include "core/monitor/completions.h"
#include "core/monitor/fall_detector.h"
#include "core/monitor/key_filter.h"
#include "core/monitor/monitor_row.h"
#include "core/monitor/score_sketch.h"
#include "tests/support/enumeration.h"
#include "tests/support/helpers.h"
#include "tests/support/populations.h"

namespace rankbound {
namespace {

// ln P, by listing every matching.
double LogMeanOverMatchings(size_t n, size_t m,
                            const std::function<double(size_t, size_t)>& factor) {
  std::vector<size_t> partners(std::max(n, m));
  std::iota(partners.begin(), partners.end(), 0);
  double sum = 0;
  double count = 0;
  do {
    double product = 1;
    for (size_t row = 0; row < std::min(n, m); ++row) {
      product *= n <= m ? factor(row, partners[row]) : factor(partners[row], row);
    }
    sum += product;
    ++count;
  } while (std::next_permutation(partners.begin(), partners.end()));
  return std::log(sum / count);
}

// Between one and `most` sorted scores, with many ties.
std::vector<double> FewGrades(int most, Random& random) {
  std::vector<double> scores(1 + random.Below(most));
  for (double& score : scores) score = static_cast<double>(random.Below(5));
  std::sort(scores.begin(), scores.end());
  return scores;
}

// Each waiting row becomes a positive, becomes a negative or stays unlabelled.
template <typename Row, typename Visitor>
void ForEachCompletion(const std::vector<Row>& positives, const std::vector<Row>& negatives,
                       const std::vector<Row>& waiting, Visitor visit) {
  for (int way = 0; way < std::pow(3, waiting.size()); ++way) {
    std::array<std::vector<Row>, 3> rows = {positives, negatives, {}};
    for (int at = 0, rest = way; at < std::ssize(waiting); ++at, rest /= 3) {
      rows[rest % 3].push_back(waiting[at]);
    }
    visit(rows[0], rows[1]);
  }
}

TEST(RowKey, NeverChanges) {
  EXPECT_EQ(RowKey::OfId(""), (RowKey{0x99AA06D3014798D8, 0x6001C324468D497F}));
}

TEST(WindowBets, AreTheMeanProductOverAllMatchings) {
  Random random(1);
  for (int trial = 0; trial < 40; ++trial) {
    const std::vector<double> high = FewGrades(5, random);
    const std::vector<double> low = FewGrades(5, random);
    const WindowBets bets = BetOnAuc(SampleOf(high, low));
    for (const int stake : {0, 5, 12}) {
      const auto exact = [&](double sign) {
        return LogMeanOverMatchings(high.size(), low.size(), [&](size_t i, size_t j) {
          return 1 + WindowBets::AucStake(stake) * PairOutcome(sign * high[i], sign * low[j]);
        });
      };
      EXPECT_NEAR(bets.on_high[stake], exact(1), 1e-8);
      EXPECT_NEAR(bets.on_low[stake], exact(-1), 1e-8);
    }
  }
}

TEST(UnfinishedWindow, NeverShowsMoreThanAnyOfItsCompletions) {
  Random random(2);
  for (int trial = 0; trial < 150; ++trial) {
    const std::vector<double> positives = FewGrades(8, random);
    const std::vector<double> negatives = FewGrades(8, random);
    const std::vector<double> waiting = FewGrades(4, random);
    const Interval possible = AucOverCompletions(positives, negatives, waiting);
    const auto count = [](const auto& rows) { return static_cast<double>(rows.size()); };
    const double floor = trial % 2 == 0 ? 0.95 : 0.6;
    const ScoreSample labelled = SampleOf(positives, negatives);
    auto unfinished =
        UnfinishedWindow::OfCounts(count(positives), count(negatives), count(waiting));
    unfinished.auc = possible;
    unfinished.least_on_low = LeastOnLow(labelled, count(waiting));
    const FallEvidence least = FallEvidence::AtLeast(unfinished, floor);
    const WindowBets least_bets = unfinished.LeastBets(BetOnAuc(labelled));
    ForEachCompletion(positives, negatives, waiting, [&](const auto& high, const auto& low) {
      const ScoreSample whole = SampleOf(high, low);
      EXPECT_GE(Auc(whole), possible.lower - 1e-12);
      EXPECT_LE(Auc(whole), possible.upper + 1e-12);
      const WindowBets bets = BetOnAuc(whole);
      EXPECT_GE(least_bets.pairs, bets.pairs);
      for (int j = 0; j < WindowBets::kStakes; ++j) {
        EXPECT_LE(least_bets.on_high[j], bets.on_high[j] + 1e-9);
        EXPECT_LE(least_bets.on_low[j], bets.on_low[j] + 1e-9);
      }
      const FallEvidence shown = FallEvidence::Of(bets, floor);
      EXPECT_LE(least.pairs, shown.pairs);
      for (int bet = 0; bet < FallEvidence::kStakes; ++bet) {
        EXPECT_LE(least.factors[bet], shown.factors[bet] * (1 + 1e-9));
      }
    });
  }
}

TEST(UnfinishedWindow, WithOneWaitingRowHasTheExactRangeOfItsAuc) {
  const std::vector<double> positives = {2, 4, 6};
  const std::vector<double> negatives = {1, 3, 5};
  const Interval possible = AucOverCompletions(positives, negatives, std::vector{7.0});
  EXPECT_DOUBLE_EQ(possible.lower, 6.0 / 12);
  EXPECT_DOUBLE_EQ(possible.upper, 9.0 / 12);
}

TEST(UnfinishedWindow, NeverShowsMoreOfALeadThanAnyOfItsCompletions) {
  Random random(3);
  const auto draw = [&](int most) {
    std::vector<ScorePair> rows;
    for (const double score : FewGrades(most, random)) {
      rows.push_back({score, static_cast<double>(random.Below(5))});
    }
    return rows;
  };
  constexpr double kBoldest = 0.9;
  for (int trial = 0; trial < 60; ++trial) {
    std::vector<ScorePair> positives = draw(4);
    std::vector<ScorePair> negatives = draw(4);
    const std::vector<ScorePair> waiting = draw(2);
    const WindowBets least =
        LeadWhateverTheLabels(BetOnLead(positives, negatives), static_cast<double>(waiting.size()));
    ForEachCompletion(positives, negatives, waiting, [&](const auto& high, const auto& low) {
      const double new_pairs = static_cast<double>(std::min(high.size(), low.size())) - least.pairs;
      for (const double a : {kBoldest, -kBoldest}) {
        const double exact = LogMeanOverMatchings(high.size(), low.size(), [&](size_t i, size_t j) {
          return 1 + a * (PairOutcome(high[i].challenger, low[j].challenger) -
                          PairOutcome(high[i].champion, low[j].champion));
        });
        EXPECT_LE((a > 0 ? least.on_high : least.on_low)[0],
                  exact - new_pairs * std::log1p(kBoldest) + 1e-9);
      }
    });
  }
}

TEST(FallDetector, AHugeWindowThatShowsNothingDoesNotFire) {
  EXPECT_FALSE(FallDetector().Add({.pairs = 1e9}, /*budget=*/1000));
}

TEST(PooledAuc, IsNearTheAucOfAllRowsTogether) {
  Random random(4);
  for (const double shift : {0.0, 1.5, 3.0}) {
    PooledAuc pooled;
    std::array<std::vector<double>, 2> all;
    for (int window = 0; window < 20; ++window) {
      const int level = window % 2;
      for (const int label : {0, 1}) {
        std::vector<double> scores(label == 1 ? 10 + 90 * level : 500);
        for (double& score : scores) score = random.Normal() + shift * label + level;
        std::sort(scores.begin(), scores.end());
        pooled.Add(SketchOfScores(scores), static_cast<double>(scores.size()), label == 1);
        all[label].insert(all[label].end(), scores.begin(), scores.end());
      }
    }
    EXPECT_NEAR(pooled.Estimate().value(), Auc(SampleOf(all[1], all[0])), 0.01);
  }
}

TEST(KeyFilter, HoldsEveryKeyThatWasAddedAndFewOthers) {
  constexpr int kKeys = 50'000;
  const auto key = [](int number) { return RowKey::OfId(std::to_string(number)); };
  KeyFilter written(kKeys);
  for (int number = 0; number < kKeys; ++number) written.Add(key(number));
  const KeyFilter filter(written.bytes());
  std::array<int, 2> held = {};
  for (int number = 0; number < 2 * kKeys; ++number) {
    held[number / kKeys] += filter.MayHold(key(number)) ? 1 : 0;
  }
  EXPECT_EQ(held[0], kKeys);
  EXPECT_LT(held[1], 6);
}

TEST(MonitorRow, IsStoredInTheFormThatIsWrittenDown) {
  const MonitorRow row = {.key = {1, 2},
                          .time = 3,
                          .scores = {2, NAN, NAN, NAN},
                          .segment = 5,
                          .label = MonitorRow::Label::kPositive,
                          .has_id = true};
  const std::string bytes = EncodeRows(std::span(&row, 1));
  EXPECT_EQ(bytes, std::string("\1"
                               "\1\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0"
                               "\3\0\0\0\0\0\0\0"
                               "\6\5\0\0"
                               "\0\0\0\0\0\0\0\x40",
                               37));
  const MonitorRow read = EncodedRows::From(bytes).value()[0];
  EXPECT_EQ(EncodeRows(std::span(&read, 1)), bytes);
  EXPECT_FALSE(EncodedRows::From(std::string_view(bytes).substr(0, 36)).has_value());
}

}  // namespace
}  // namespace rankbound
