#include "server/app/monitor/window_figures.h"

#include <algorithm>
#include <map>

#include "absl/container/flat_hash_set.h"
#include "core/base/status.h"
#include "core/interval/guaranteed.h"
#include "core/monitor/completions.h"
#include "core/monitor/score_sketch.h"
#include "core/sample/sort.h"

namespace rankbound::server {
namespace {

// A window with one class has no AUC, but its scores count in the AUC across windows.
bool HasAClass(const stored::Counts& counts, const MonitorRules& rules) {
  return rules.unlabelled_as_negative || counts.positives() + counts.negatives() > 0;
}

void SortScores(std::vector<double>& scores) {
  std::vector<uint64_t> keys(scores.size());
  std::transform(scores.begin(), scores.end(), keys.begin(), OrderKey);
  SortKeys(keys);
  std::transform(keys.begin(), keys.end(), scores.begin(), FromOrderKey);
}

// The latest version of each of a window's rows. Add them from the newest back.
struct WindowRows {
  // The champion's scores, by MonitorRow::Label.
  using ByLabel = std::array<std::vector<double>, 3>;

  void Add(const MonitorRow& row) {
    if (row.has_id) {
      const std::pair key(row.key.high, row.key.low);
      if (row.revises ? !revised.insert(key).second : revised.contains(key)) return;
    }
    const auto label = static_cast<size_t>(row.label);
    all[label].push_back(row.scores[0]);
    if (row.segment > 0) segments[row.segment][label].push_back(row.scores[0]);
    if (!row.has_label() && !unlabelled_as_negative) return;
    for (size_t challenger = 0; challenger < pairs.size(); ++challenger) {
      if (std::isnan(row.scores[1 + challenger])) continue;
      pairs[challenger][row.label == MonitorRow::Label::kPositive].push_back(
          {row.scores[0], row.scores[1 + challenger]});
    }
  }

  bool unlabelled_as_negative;
  std::vector<std::array<std::vector<ScorePair>, 2>> pairs;  // By challenger, negatives first.
  ByLabel all;
  std::map<uint32_t, ByLabel> segments;
  absl::flat_hash_set<std::pair<uint64_t, uint64_t>> revised;
};

// Leaves `scores` sorted, with the unlabelled among the negatives if that is what they count as.
absl::Status FigureTrack(WindowRows::ByLabel& scores, const MonitorRules& rules, Work& work,
                         stored::WindowTrack& track) {
  auto& [unlabelled, negatives, positives] = scores;
  for (std::vector<double>& each : scores) SortScores(each);
  stored::Figures& figures = *track.mutable_figures();
  std::optional<ScoreSample> sample;
  if (!positives.empty() && !negatives.empty()) {
    RB_ASSIGN_OR_RETURN(sample, ScoreSample::FromClasses(positives, negatives, work));
  }
  if (sample.has_value() && !unlabelled.empty()) {
    const Interval possible = AucOverCompletions(positives, negatives, unlabelled);
    figures.set_lowest_auc(possible.lower);
    figures.set_highest_auc(possible.upper);
    const auto least = LeastOnLow(*sample, static_cast<double>(unlabelled.size()));
    figures.mutable_least_on_low()->Add(least.begin(), least.end());
  }
  if (rules.unlabelled_as_negative && !unlabelled.empty()) {
    const auto added = negatives.insert(negatives.end(), unlabelled.begin(), unlabelled.end());
    std::inplace_merge(negatives.begin(), added, negatives.end());
    if (positives.empty()) return absl::OkStatus();
    RB_ASSIGN_OR_RETURN(sample, ScoreSample::FromClasses(positives, negatives, work));
  }
  if (!sample.has_value()) return absl::OkStatus();
  const Bound bound = GuaranteedInterval(*sample, rules.DeltaOfTrack(track.number()), Sides::kBoth);
  *figures.mutable_bets() = ToStored(BetOnAuc(*sample));
  figures.set_auc(Auc(*sample));
  figures.set_lower(bound.interval.lower);
  figures.set_upper(bound.interval.upper);
  figures.set_method(bound.guarantee.method);
  return absl::OkStatus();
}

}  // namespace

int64_t CostOfFigures(const stored::Window& window, const MonitorRules& rules) {
  constexpr int64_t kCostOfATrack = 3000;
  constexpr int64_t kCostOfAChallengersRow = 20;
  if (!HasAClass(window.tracks(0).counts(), rules)) return 0;
  return window.paged_rows() * (1 + kCostOfAChallengersRow * rules.challengers) +
         kCostOfATrack * window.tracks_size();
}

absl::Status WorkOutFigures(const MonitorState& state, MonitorStore& store,
                            std::span<const MonitorRow> fresh, Work& work, stored::Window& window) {
  const MonitorRules& rules = state.rules;

  // A score in two tracks, three times for growing and sorting, and four for the completions; a
  // revised key; and the lead's table.
  const int64_t bytes_a_row = 10 * sizeof(double) + 3 * sizeof(RowKey) + 200 * rules.challengers;
  const bool has_class = HasAClass(window.tracks(0).counts(), rules);
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow(has_class ? window.paged_rows() * bytes_a_row : 0, "the rows of a window"));
  window.set_figured_rows(window.paged_rows());
  window.set_figured_revision(state.revision);
  window.clear_leads();
  window.clear_positive_sketch();
  window.clear_negative_sketch();
  for (stored::WindowTrack& track : *window.mutable_tracks()) {
    track.clear_figures();
    *track.mutable_figures()->mutable_counts() = track.counts();
  }
  if (!has_class) return absl::OkStatus();

  WindowRows rows = {rules.unlabelled_as_negative};
  rows.pairs.resize(rules.challengers);
  rows.revised.reserve(
      std::max<int64_t>(window.paged_rows() - RowsIn(window.tracks(0).counts()), 0));
  for (const MonitorRow& row : fresh) rows.Add(row);
  if (window.paged_rows() > std::ssize(fresh)) {
    RB_RETURN_IF_ERROR(
        store.VisitPages(state.name(), window.index(), state.revision, [&](auto bytes) {
          const auto page = EncodedRows::From(bytes);
          if (!page.has_value()) return DamagedMonitor(state.name());
          for (size_t at = 0; at < page->size(); ++at) rows.Add((*page)[at]);
          return work.Check();
        }));
  }
  const auto& [unlabelled, negatives, positives] = rows.all;
  if (std::cmp_not_equal(unlabelled.size() + negatives.size() + positives.size(),
                         RowsIn(window.tracks(0).counts()))) {
    return DamagedMonitor(state.name());
  }
  for (stored::WindowTrack& track : *window.mutable_tracks()) {
    RB_RETURN_IF_ERROR(FigureTrack(track.number() == 0 ? rows.all : rows.segments[track.number()],
                                   rules, work, track));
  }
  for (const double score : SketchOfScores(positives)) window.add_positive_sketch(score);
  for (const double score : SketchOfScores(negatives)) window.add_negative_sketch(score);
  for (auto& [low, high] : rows.pairs) *window.add_leads() = ToStored(BetOnLead(high, low));
  return absl::OkStatus();
}

void CopyFigures(const stored::Window& figured, stored::Window& window) {
  for (const stored::WindowTrack& track : figured.tracks()) {
    *TrackIn(window, track.number()).mutable_figures() = track.figures();
  }
  window.set_figured_rows(figured.figured_rows());
  window.set_figured_revision(figured.figured_revision());
  *window.mutable_positive_sketch() = figured.positive_sketch();
  *window.mutable_negative_sketch() = figured.negative_sketch();
  *window.mutable_leads() = figured.leads();
}

// A second earns about a twentieth of a second's work.
bool FigureAllowance::Spend(int64_t cost) {
  const auto now = std::chrono::steady_clock::now();
  const std::chrono::duration<double> passed = now - std::exchange(last_earned_, now);
  saved_ = std::min(saved_ + 5e5 * passed.count(), kMostSaved);
  if (static_cast<double>(cost) > saved_) return false;
  saved_ -= static_cast<double>(cost);
  return true;
}

}  // namespace rankbound::server
