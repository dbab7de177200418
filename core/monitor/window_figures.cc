#include "core/monitor/window_figures.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/interval/guaranteed.h"
#include "core/metric/auc.h"
#include "core/monitor/completions.h"
#include "core/monitor/score_sketch.h"

namespace rankbound {
namespace {

// The rows of one version.
class VersionSample {
 public:
  VersionSample(std::span<const CountedRow> rows, const StreamTerms& terms)
      : rows_(rows), terms_(terms) {
    for (const CountedRow& row : rows) {
      if (!row.has_label()) waiting_.push_back(row.score);
      if (row.is_kept && row.has_label())
        (row.is_positive() ? positives_ : negatives_).push_back(row.score);
    }
  }

  absl::Status AddTo(WindowFigures& figures, UnfinishedWindow& unfinished, Delta delta,
                     Work& work) {
    RB_ASSIGN_OR_RETURN(std::optional<ScoreSample> sample, Sample(work));
    const auto waiting = static_cast<double>(waiting_.size());
    auto own =
        UnfinishedWindow::OfCounts(1.0 * positives_.size(), 1.0 * negatives_.size(), waiting);
    if (sample && waiting > 0) {
      own.auc = AucOverCompletions(positives_, negatives_, waiting_);
      own.least_on_low = LeastOnLow(*sample, waiting);
    }
    if (terms_.unlabelled_as_negative && waiting > 0) {
      negatives_.clear();
      for (const CountedRow& row : rows_) {
        if (row.is_kept && !row.is_positive()) negatives_.push_back(row.score);
      }
      RB_ASSIGN_OR_RETURN(sample, Sample(work));
    }
    if (sample) {
      WindowBets bets = BetOnAuc(*sample);
      if (waiting == 0) own = {bets.pairs, bets.pairs, {Auc(*sample), Auc(*sample)}, bets.on_low};
      RB_ASSIGN_OR_RETURN(const double auc, terms_.caps ? WeightedAuc(work) : Auc(*sample));
      bets.outcomes = bets.pairs * auc;
      AddEstimate({auc, GuaranteedInterval(*sample, delta, Sides::kBoth), bets}, delta, figures);
    }
    unfinished += own;
    return absl::OkStatus();
  }

  void Sketch(WindowFigures& figures) const {
    std::vector<double> scores;
    scores.reserve(rows_.size());
    for (const CountedRow& row : rows_) scores.push_back(row.score);
    figures.profile = ProfileOfScores(scores, /*missing=*/0, terms_.threshold);
    figures.profile.version = rows_.front().version;
    figures.positive_sketch = SketchOfScores(positives_);
    figures.negative_sketch = SketchOfScores(negatives_);
  }

 private:
  absl::StatusOr<std::optional<ScoreSample>> Sample(Work& work) const {
    if (positives_.empty() || negatives_.empty()) return std::nullopt;
    return ScoreSample::FromClasses(positives_, negatives_, work);
  }

  // All rows give a better estimate than those that were kept.
  absl::StatusOr<double> WeightedAuc(Work& work) const {
    std::vector<double> scores;
    std::vector<uint8_t> labels;
    std::vector<double> weights;
    for (const CountedRow& row : rows_) {
      if (!row.has_label() && !terms_.unlabelled_as_negative) continue;
      scores.push_back(row.score);
      labels.push_back(row.is_positive());
      weights.push_back(row.weight);
    }
    RB_ASSIGN_OR_RETURN(const Tally tally, Tally::FromWeights(scores, labels, weights, work));
    return Auc(tally);
  }

  static void AddEstimate(WindowFigures::Estimate own, Delta delta, WindowFigures& figures) {
    if (figures.estimate) {
      own.bets += figures.estimate->bets;
      own.auc = own.bets.Mean();
      own.bound = {AucBand(own.bets, delta), {.method = std::string(kWindowBandMethod)}};
    }
    // An estimate from all weighted rows may lie outside an interval from some of them.
    Interval& ends = own.bound.interval;
    ends = {std::min(ends.lower, own.auc), std::max(ends.upper, own.auc)};
    figures.estimate = std::move(own);
  }

  std::span<const CountedRow> rows_;
  const StreamTerms& terms_;
  std::vector<double> positives_;
  std::vector<double> negatives_;
  std::vector<double> waiting_;
};

}  // namespace

absl::StatusOr<WindowFigures> FiguresOfWindow(std::span<const CountedRow> rows,
                                              const StreamTerms& terms,
                                              std::span<const FigureLimit> limits, Delta delta,
                                              Work& work) {
  WindowFigures figures;
  UnfinishedWindow unfinished;
  LabelTilts tilts;
  for (std::span<const CountedRow> rest = rows; !rest.empty();) {
    const auto end = std::ranges::upper_bound(rest, rest.front().version, {}, &CountedRow::version);
    const std::span<const CountedRow> own(rest.begin(), end);
    rest = rest.subspan(own.size());
    VersionSample sample(own, terms);
    RB_RETURN_IF_ERROR(sample.AddTo(figures, unfinished, delta, work));
    if (figures.profile.rows == 0 && (10 * own.size() >= rows.size() || rest.empty()))
      sample.Sketch(figures);
    if (terms.unlabelled_as_negative || std::ranges::all_of(own, &CountedRow::has_label)) continue;
    const LabelTilts more = TiltsOfLabels(own, terms);
    for (size_t which = 0; which < tilts.size(); ++which) tilts[which] += more[which];
  }
  if (!std::ranges::all_of(rows, &CountedRow::has_label)) {
    figures.unfinished = unfinished;
    if (!terms.unlabelled_as_negative) figures.tilts = tilts;
  }
  for (const FigureLimit& limit : limits) figures.limits.push_back(SumsAgainst(limit, rows, terms));
  return figures;
}

}  // namespace rankbound
