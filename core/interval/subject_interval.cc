#include "core/interval/subject_interval.h"

#include <algorithm>
#include <cmath>

#include "core/base/bisect.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/status.h"
#include "core/interval/dominance.h"
#include "core/interval/ends.h"
#include "core/interval/guaranteed.h"
#include "core/sample/row_checks.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

struct SubjectRow {
  uint64_t id;
  double weight;  // One over its subject's rows of this class.
  bool is_positive;
  bool is_mixed;
  bool ends_tie;
};

// The sample left when a coin has put each subject with both classes in one of them.
struct CoinDraw {
  double auc = 0;
  double pairs = 0;
};

std::vector<SubjectRow> SortedSubjectRows(std::span<const double> scores,
                                          std::span<const uint8_t> labels,
                                          const Subjects& subjects) {
  const std::vector<uint32_t> order = AscendingOrder(scores);
  std::vector<SubjectRow> rows;
  rows.reserve(order.size());
  for (size_t place = 0; place < order.size(); ++place) {
    const uint32_t row = order[place];
    const Subjects::Subject& subject = subjects.all()[subjects.of_rows()[row]];
    rows.push_back(
        {.id = subject.id,
         .weight = 1.0 / (labels[row] ? subject.positives : subject.negatives),
         .is_positive = labels[row] != 0,
         .is_mixed = subject.has_both_classes(),
         .ends_tie = place + 1 == order.size() || scores[order[place + 1]] != scores[row]});
  }
  return rows;
}

CoinDraw TossCoins(std::span<const SubjectRow> rows, uint64_t draw) {
  const uint64_t salt = Random(/*seed=*/1, draw).Next();
  double wins = 0;
  double below[2] = {0, 0};  // By class.
  double level[2] = {0, 0};
  for (const SubjectRow& row : rows) {
    const bool is_kept = !row.is_mixed || (Mix64(row.id ^ salt) >> 63) == row.is_positive;
    level[row.is_positive] += is_kept * row.weight;
    if (!row.ends_tie) continue;
    wins += level[1] * (below[0] + level[0] / 2);
    below[0] += std::exchange(level[0], 0);
    below[1] += std::exchange(level[1], 0);
  }
  const double pairs = std::round(std::min(below[0], below[1]));
  return {pairs > 0 ? std::min(1.0, wins / (below[0] * below[1])) : 0, pairs};
}

double CoinBetLowerEnd(std::span<const CoinDraw> draws, bool mirrored, Delta delta) {
  const double goal = -std::log(delta.value());
  return LastRuledOut(0, 1, [&](double theta) {
    double wealth = 0;
    for (const CoinDraw& draw : draws) {
      const double bet =
          std::min(0.98 / theta, std::sqrt(2 * goal / (draw.pairs * theta * (1 - theta))));
      const double mean = mirrored ? 1 - draw.auc : draw.auc;
      wealth += std::exp(draw.pairs * (mean * std::log1p(bet * (1 - theta)) +
                                       (1 - mean) * std::log1p(-bet * theta)));
    }
    return wealth * delta.value() >= static_cast<double>(draws.size());
  });
}

}  // namespace

absl::StatusOr<Bound> SubjectInterval(std::span<const double> scores,
                                      std::span<const uint8_t> labels, const Subjects& subjects,
                                      Delta delta, Sides sides, Work& work) {
  RB_RETURN_IF_ERROR(CheckOnePerLabel(scores.size(), labels.size(), "scores"));
  RB_RETURN_IF_ERROR(CheckScores(scores));
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(std::ssize(scores) * (4 + sizeof(SubjectRow)), "sorting"));
  const std::vector<SubjectRow> rows = SortedSubjectRows(scores, labels, subjects);
  Bound bound{.guarantee = {.method = "subject-dominance/1",
                            .confidence = delta.confidence(),
                            .sides = sides,
                            .kind = GuaranteeKind::kFiniteSample,
                            .assumptions = {
                                "Subjects are independent and come from the population the bound "
                                "is about. One subject's rows may depend on each other.",
                                "The AUC bounded weighs subjects equally, not rows.",
                                "The scorer was not trained, tuned or chosen on these subjects."}}};
  if (subjects.mixed_count() == 0) {
    const CoinDraw all = TossCoins(rows, 0);
    bound.interval = DominanceInterval(all.auc, static_cast<int64_t>(all.pairs), delta, sides);
    return bound;
  }

  std::vector<CoinDraw> draws(rows.size() <= 1'000'000 ? 256 : 64);
  ParallelFor(draws.size(), [&](size_t draw) {
    if (work.Check().ok()) draws[draw] = TossCoins(rows, draw);
  });
  RB_RETURN_IF_ERROR(work.Check());
  bound.interval = FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    return CoinBetLowerEnd(draws, mirrored, each);
  });
  bound.guarantee.method = "subject-bet/1";
  bound.guarantee.assumptions.push_back(
      "A subject with rows of both classes is put in one class by a seeded coin, so it weighs half "
      "in each. The confidence includes these coins.");
  return bound;
}

}  // namespace rankbound
