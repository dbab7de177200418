#include "core/monitor/window_rows.h"

#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/interval/guaranteed.h"
#include "core/metric/auc.h"
#include "core/monitor/completions.h"
#include "core/monitor/score_sketch.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

void SortScores(std::vector<double>& scores) {
  std::vector<uint64_t> keys(scores.size());
  std::transform(scores.begin(), scores.end(), keys.begin(), OrderKey);
  SortKeys(keys);
  std::transform(keys.begin(), keys.end(), scores.begin(), FromOrderKey);
}

}  // namespace

WindowRows::WindowRows(int challengers, bool unlabelled_as_negative, size_t revisions)
    : unlabelled_as_negative_(unlabelled_as_negative), pairs_(challengers) {
  revised_.reserve(revisions);
}

void WindowRows::Add(const MonitorRow& row) {
  if (row.has_id) {
    const std::pair key(row.key.high, row.key.low);
    if (row.revises ? !revised_.insert(key).second : revised_.contains(key)) return;
  }
  ++size_;
  const auto label = static_cast<size_t>(row.label);
  all_[label].push_back(row.scores[0]);
  if (row.segment > 0) segments_[row.segment][label].push_back(row.scores[0]);
  if (!row.has_label() && !unlabelled_as_negative_) return;
  for (size_t challenger = 0; challenger < pairs_.size(); ++challenger) {
    if (std::isnan(row.scores[1 + challenger])) continue;
    pairs_[challenger][row.label == MonitorRow::Label::kPositive].push_back(
        {row.scores[0], row.scores[1 + challenger]});
  }
}

absl::StatusOr<WindowFigures> WindowRows::TakeFigures(uint32_t segment, Delta delta, Work& work) {
  ByLabel scores = std::move(segment == 0 ? all_ : segments_[segment]);
  for (std::vector<double>& each : scores) SortScores(each);
  auto& [unlabelled, negatives, positives] = scores;
  WindowFigures figures;
  std::optional<ScoreSample> sample;
  if (!positives.empty() && !negatives.empty()) {
    RB_ASSIGN_OR_RETURN(sample, ScoreSample::FromClasses(positives, negatives, work));
  }
  if (sample.has_value() && !unlabelled.empty()) {
    figures.completions = {AucOverCompletions(positives, negatives, unlabelled),
                           LeastOnLow(*sample, static_cast<double>(unlabelled.size()))};
  }
  if (unlabelled_as_negative_ && !unlabelled.empty()) {
    const auto added = negatives.insert(negatives.end(), unlabelled.begin(), unlabelled.end());
    std::inplace_merge(negatives.begin(), added, negatives.end());
    if (!positives.empty()) {
      RB_ASSIGN_OR_RETURN(sample, ScoreSample::FromClasses(positives, negatives, work));
    }
  }
  if (sample.has_value()) {
    figures.estimate = WindowFigures::Estimate{
        Auc(*sample), GuaranteedInterval(*sample, delta, Sides::kBoth), BetOnAuc(*sample)};
  }
  figures.positive_sketch = SketchOfScores(positives);
  figures.negative_sketch = SketchOfScores(negatives);
  return figures;
}

std::vector<WindowBets> WindowRows::BetsOnLeads() {
  std::vector<WindowBets> leads;
  leads.reserve(pairs_.size());
  for (auto& [negatives, positives] : pairs_) leads.push_back(BetOnLead(positives, negatives));
  return leads;
}

}  // namespace rankbound
