#include "server/app/monitor/window_figures.h"

#include <algorithm>
#include <set>

#include "core/base/random.h"
#include "core/base/status.h"
#include "core/monitor/window_rows.h"

namespace rankbound::server {
namespace {

const stored::Window* FindIn(std::span<const stored::Window> windows, int64_t index) {
  const auto found = std::ranges::lower_bound(windows, index, {}, &stored::Window::index);
  return found != windows.end() && found->index() == index ? &*found : nullptr;
}

absl::flat_hash_set<uint64_t> RestingSubjects(const MonitorState& state,
                                              std::span<const stored::Window> newer,
                                              int64_t index) {
  absl::flat_hash_set<uint64_t> resting;
  if (!state.record.monitor().has_subjects()) return resting;
  for (int64_t before = index - WindowsOfRest(state.rules.window); before < index; ++before) {
    const stored::Window* window = FindIn(newer, before);
    if (const Window* known = state.FindWindow(before); known != nullptr && window == nullptr)
      window = &known->stored();
    if (window != nullptr)
      resting.insert(window->positive_subjects().begin(), window->positive_subjects().end());
  }
  return resting;
}

StreamTerms TermsOfStream(const MonitorState& state) {
  StreamTerms terms = {state.rules.unlabelled_as_negative, state.rules.threshold};
  const v1::MonitorSettings& settings = state.record.monitor().settings();
  if (!state.record.monitor().has_weights()) return terms;
  // Without a stated cap the heaviest rows so far stand in for it, and nothing is guaranteed. A row
  // that came with no weight weighs 1.
  const WeightCaps caps = settings.has_max_weight() ? WeightCaps::Of(settings)
                                                    : WeightCaps{state.book().heaviest_other(),
                                                                 state.book().heaviest_positive()};
  terms.caps = {caps.of_others, caps.of_positives};
  for (double& cap : *terms.caps) cap = cap > 0 ? static_cast<float>(cap) : 1;
  return terms;
}

void CopyFigures(const stored::Window& figured, stored::Window& window) {
  for (const stored::WindowTrack& track : figured.tracks()) {
    *TrackIn(window, track.number()).mutable_figures() = track.figures();
  }
  window.set_figured_rows(std::max(window.figured_rows(), figured.figured_rows()));
  window.set_figured_outdatings(figured.figured_outdatings());
  window.set_profiled_rows(figured.profiled_rows());
  window.set_figured_revision(figured.figured_revision());
  *window.mutable_positive_sketch() = figured.positive_sketch();
  *window.mutable_negative_sketch() = figured.negative_sketch();
  *window.mutable_leads() = figured.leads();
  *window.mutable_challenger_rows() = figured.challenger_rows();
  *window.mutable_positive_subjects() = figured.positive_subjects();
}

}  // namespace

bool HasAClass(const stored::Window& window, const MonitorRules& rules) {
  const stored::Counts& counts = window.tracks(0).counts();
  return rules.unlabelled_as_negative || counts.positives() + counts.negatives() > 0;
}

int64_t CostOfFigures(const stored::Window& window, const MonitorRules& rules) {
  constexpr int64_t kCostOfATrack = 3000;
  constexpr int64_t kCostOfAChallengersRow = 20;
  if (!HasAClass(window, rules)) return window.paged_rows();
  return window.paged_rows() * (1 + kCostOfAChallengersRow * rules.challengers) +
         kCostOfATrack * window.tracks_size();
}

void TakeCountsAsFigures(const MonitorState& state, stored::Window& window) {
  window.set_figured_rows(window.paged_rows());
  window.set_figured_outdatings(window.outdatings());
  window.set_figured_revision(state.revision);
  for (stored::WindowTrack& track : *window.mutable_tracks()) {
    stored::Figures figures;
    *figures.mutable_counts() = track.counts();
    if (track.figures().has_profile()) *figures.mutable_profile() = track.figures().profile();
    *track.mutable_figures() = std::move(figures);
  }
}

absl::Status WorkOutFigures(const MonitorState& state, MonitorStore& store,
                            std::span<const MonitorRow> fresh,
                            std::span<const stored::Window> earlier, Work& work,
                            stored::Window& window) {
  const MonitorRules& rules = state.rules;
  // A row in a growing list and in one track, its places, its scores by label and for the
  // completions; a revised key; and the lead's table.
  const int64_t bytes_a_row =
      3 * sizeof(CountedRow) + 5 * sizeof(double) + 2 * sizeof(RowKey) + 200 * rules.challengers;
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(window.paged_rows() * bytes_a_row, "the rows of a window"));
  const StreamTerms terms = TermsOfStream(state);
  const int64_t row_count = RowsIn(window.tracks(0).counts());
  WindowRows rows(terms, rules.challengers, std::max<int64_t>(window.paged_rows() - row_count, 0));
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
  const std::vector<uint64_t> positive = rows.Draw(state.book().seed() + Mix64(window.index()),
                                                   RestingSubjects(state, earlier, window.index()));
  window.mutable_positive_subjects()->Assign(positive.begin(), positive.end());

  TakeCountsAsFigures(state, window);
  window.set_profiled_rows(window.paged_rows());
  for (stored::WindowTrack& track : *window.mutable_tracks()) {
    RB_ASSIGN_OR_RETURN(const WindowFigures figures,
                        FiguresOfWindow(rows.RowsOfTrack(track.number()), terms, rules.limits,
                                        state.DeltaOfTrack(track.number()), work));
    StoreFigures(figures, *track.mutable_figures());
    if (track.number() != 0) continue;
    window.mutable_positive_sketch()->Assign(figures.positive_sketch.begin(),
                                             figures.positive_sketch.end());
    window.mutable_negative_sketch()->Assign(figures.negative_sketch.begin(),
                                             figures.negative_sketch.end());
  }
  window.clear_leads();
  window.clear_challenger_rows();
  for (int challenger = 0; challenger < rules.challengers; ++challenger) {
    const WindowRows::Lead lead = rows.LeadOf(challenger);
    *window.add_leads() = ToStored(lead.bets);
    window.add_challenger_rows(lead.rows);
  }
  return absl::OkStatus();
}

void OutdateFollowers(const MonitorState& state, bool are_in_step,
                      std::vector<stored::Window>& changed) {
  if (!state.record.monitor().has_subjects()) return;
  std::set<int64_t> followers;
  for (const stored::Window& window : changed) {
    const Window* before = state.FindWindow(window.index());
    const auto& positive = window.positive_subjects();
    if (before == nullptr ? positive.empty()
                          : std::ranges::equal(positive, before->stored().positive_subjects())) {
      continue;
    }
    for (int64_t after = 1; after <= WindowsOfRest(state.rules.window); ++after)
      followers.insert(window.index() + after);
  }
  const auto outdate = [](stored::Window& window) {
    window.set_outdatings(window.outdatings() + 1);
  };
  for (stored::Window& window : changed) {
    if (followers.erase(window.index()) > 0 && !are_in_step) outdate(window);
  }
  for (const int64_t index : followers) {
    if (const Window* known = state.FindWindow(index))
      outdate(changed.emplace_back(known->stored()));
  }
  std::ranges::sort(changed, {}, &stored::Window::index);
}

std::vector<stored::Window> WindowsToCatchUp(const MonitorState& state, Micros now) {
  constexpr int64_t kCostAStep = 2'000'000;
  std::vector<const stored::Window*> lagging;
  for (const auto& window : state.windows) {
    if (state.NeedsFigures(*window, now)) lagging.push_back(&window->stored());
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

void PutFigures(std::span<const stored::Window> figured, bool are_in_step, MonitorState& state,
                MonitorChange& change) {
  std::vector<stored::Window> changed;
  for (const stored::Window& each : figured) {
    const Window* window = state.FindWindow(each.index());
    if (window == nullptr || window->stored().profiled_rows() > each.profiled_rows() ||
        (window->stored().profiled_rows() == each.profiled_rows() &&
         window->stored().figured_outdatings() >= each.figured_outdatings()))
      continue;
    CopyFigures(each, changed.emplace_back(window->stored()));
  }
  OutdateFollowers(state, are_in_step && changed.size() == figured.size(), changed);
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
