#include "server/app/monitor/window_figures.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/monitor/window_rows.h"

namespace rankbound::server {
namespace {

// A window with one class has no AUC, but its scores count in the AUC across windows.
bool HasAClass(const stored::Counts& counts, const MonitorRules& rules) {
  return rules.unlabelled_as_negative || counts.positives() + counts.negatives() > 0;
}

void StoreFigures(const WindowFigures& figures, stored::Figures& stored) {
  if (const auto& completions = figures.completions) {
    stored.set_lowest_auc(completions->auc.lower);
    stored.set_highest_auc(completions->auc.upper);
    stored.mutable_least_on_low()->Add(completions->least_on_low.begin(),
                                       completions->least_on_low.end());
  }
  if (const auto& estimate = figures.estimate) {
    *stored.mutable_bets() = ToStored(estimate->bets);
    stored.set_auc(estimate->auc);
    stored.set_lower(estimate->bound.interval.lower);
    stored.set_upper(estimate->bound.interval.upper);
    stored.set_method(estimate->bound.guarantee.method);
  }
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
                            std::span<const MonitorRow> fresh, std::span<const stored::Window>,
                            Work& work, stored::Window& window) {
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

  const int64_t row_count = RowsIn(window.tracks(0).counts());
  WindowRows rows(rules.challengers, rules.unlabelled_as_negative,
                  std::max<int64_t>(window.paged_rows() - row_count, 0));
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
  if (std::cmp_not_equal(rows.size(), row_count)) return DamagedMonitor(state.name());
  for (stored::WindowTrack& track : *window.mutable_tracks()) {
    RB_ASSIGN_OR_RETURN(const WindowFigures figures,
                        rows.TakeFigures(track.number(), rules.DeltaOfTrack(track.number()), work));
    StoreFigures(figures, *track.mutable_figures());
    if (track.number() != 0) continue;
    for (const double score : figures.positive_sketch) window.add_positive_sketch(score);
    for (const double score : figures.negative_sketch) window.add_negative_sketch(score);
  }
  for (const WindowBets& lead : rows.BetsOnLeads()) *window.add_leads() = ToStored(lead);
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

std::vector<stored::Window> WindowsToCatchUp(const MonitorState& state, Micros) {
  constexpr int64_t kCostAStep = 2'000'000;
  std::vector<const stored::Window*> lagging;
  for (const auto& window : state.windows) {
    if (window->lags()) lagging.push_back(&window->stored());
  }
  std::stable_sort(lagging.begin(), lagging.end(), [](const auto* a, const auto* b) {
    return a->figured_revision() < b->figured_revision();
  });
  std::vector<stored::Window> chosen;
  int64_t cost = 0;
  for (size_t at = 0; at < lagging.size() && cost < kCostAStep; ++at) {
    cost += CostOfFigures(chosen.emplace_back(*lagging[at]), state.rules);
  }
  std::sort(chosen.begin(), chosen.end(),
            [](const auto& a, const auto& b) { return a.index() < b.index(); });
  return chosen;
}

void PutFigures(std::span<const stored::Window> figured, MonitorState& state,
                MonitorChange& change) {
  std::vector<stored::Window> changed;
  for (const stored::Window& each : figured) {
    const Window* window = state.FindWindow(each.index());
    if (window == nullptr || window->stored().figured_rows() >= each.figured_rows()) continue;
    CopyFigures(each, changed.emplace_back(window->stored()));
  }
  state.PutWindows(std::move(changed), change);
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
