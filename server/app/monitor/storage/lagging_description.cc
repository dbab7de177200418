#include "server/app/monitor/storage/lagging_description.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "server/report/monitor_notes.h"
#include "server/report/monitor_outline.h"
#include "server/report/monitor_report.h"

namespace rankbound::server {
namespace {

template <typename Message>
bool HaveSameBytes(const Message& a, const Message& b) {
  return a.SerializeAsString() == b.SerializeAsString();
}

bool HaveSameControls(const stored::BookTrack& a, const stored::BookTrack& b) {
  return a.acknowledged() == b.acknowledged() && std::ranges::equal(a.restarts(), b.restarts());
}

// What some windows add to a track's counts.
struct TrackGain {
  int64_t positives = 0;
  int64_t negatives = 0;
  int64_t unlabelled = 0;  // After their wait.
  int64_t waiting = 0;
  int64_t missing_scores = 0;
};

void AddGains(const Window& window, bool waits, int64_t sign, std::map<int, TrackGain>& gains) {
  for (const stored::WindowTrack& track : window.stored().tracks()) {
    TrackGain& gain = gains[static_cast<int>(track.number())];
    gain.positives += sign * track.counts().positives();
    gain.negatives += sign * track.counts().negatives();
    (waits ? gain.waiting : gain.unlabelled) += sign * track.counts().unlabelled();
    gain.missing_scores += sign * track.counts().missing_scores();
  }
}

// Null for a track that is newer than the description.
v1::Reading* ReadingOfTrack(const stored::Book& book, int number, v1::Monitor& monitor) {
  if (number == 0) return monitor.mutable_overall();
  const stored::BookTrack& track = book.tracks(number);
  for (v1::Reading& reading :
       track.is_version() ? *monitor.mutable_versions() : *monitor.mutable_segments()) {
    if ((track.is_version() ? reading.version() : reading.segment()) == track.segment()) {
      return &reading;
    }
  }
  return nullptr;
}

void ShowGain(const TrackGain& gain, const MonitorRules& rules, v1::Reading& reading) {
  const int64_t assumed = rules.unlabelled_as_negative ? gain.unlabelled : 0;
  reading.set_positive_count(reading.positive_count() + gain.positives);
  reading.set_negative_count(reading.negative_count() + gain.negatives + assumed);
  reading.set_unlabelled_count(reading.unlabelled_count() + gain.unlabelled - assumed);
  reading.set_missing_score_count(reading.missing_score_count() + gain.missing_scores);
}

}  // namespace

int64_t CostOfDescribing(const MonitorState& state) {
  constexpr int64_t kCostOfAWindow = 13;
  constexpr int64_t kCostOfATrack = 1300;
  return state.book().tracks_size() * (kCostOfATrack + kCostOfAWindow * std::ssize(state.windows));
}

bool IsCheapToDescribe(const MonitorState& state) { return CostOfDescribing(state) <= 13'000; }

bool DiffersOnlyInRows(const MonitorState& earlier, const MonitorState& later) {
  const stored::Book& a = earlier.book();
  const stored::Book& b = later.book();
  return HaveSameBytes(earlier.record.monitor().settings(), later.record.monitor().settings()) &&
         a.labels_complete_stated() == b.labels_complete_stated() &&
         a.announced_time() == b.announced_time() &&
         std::ranges::equal(a.announced(), b.announced()) &&
         std::ranges::equal(a.levels(), b.levels(), HaveSameBytes<stored::Levels>) &&
         std::ranges::equal(a.raised(), b.raised(), HaveSameBytes<stored::RaisedCause>) &&
         std::ranges::equal(a.reference_starts(), b.reference_starts()) &&
         a.tracks_size() <= b.tracks_size() &&
         std::equal(a.tracks().begin(), a.tracks().end(), b.tracks().begin(), HaveSameControls);
}

v1::Monitor WithCountsOf(const MonitorState& later, const MonitorState& earlier,
                         const MonitorDescription& description, v1::Monitor monitor) {
  std::map<int, TrackGain> gains;
  const auto add = [&](const Window& window, int64_t sign) {
    AddGains(window, window.PhaseAt(description.time, later.rules).waiting, sign, gains);
  };
  later.windows.VisitChangesSince(earlier.windows, [&](const Window* before, const Window& after) {
    if (before != nullptr) add(*before, -1);
    add(after, 1);
    const bool is_counted = before != description.state->FindWindow(after.index()) ||
                            (before != nullptr && later.NeedsFigures(*before, description.time));
    if (is_counted) return;
    monitor.set_lagging_window_count(monitor.lagging_window_count() + 1);
  });
  for (const auto& [number, gain] : gains) {
    v1::Reading* reading = ReadingOfTrack(later.book(), number, monitor);
    if (reading != nullptr) ShowGain(gain, later.rules, *reading);
  }
  monitor.set_pending_count(monitor.pending_count() + gains[0].waiting);
  monitor.set_unmatched_count(later.UnmatchedRows());
  monitor.set_undelivered_count(later.book().outbox_size());
  // The counts and times that the state keeps as they are shown. Merging would repeat the lists in
  // the settings, and keep a time's old fraction of a second.
  v1::Monitor kept = later.record.monitor();
  kept.clear_settings();
  if (kept.has_last_score_time()) monitor.clear_last_score_time();
  if (kept.has_last_label_time()) monitor.clear_last_label_time();
  monitor.clear_webhook_failure();
  monitor.MergeFrom(kept);

  monitor.clear_notes();
  for (std::string& note : NotesOf(monitor)) monitor.add_notes(std::move(note));
  *monitor.mutable_outline() = OutlineOf(monitor);
  monitor.set_summary(SummaryOf(monitor));
  *monitor.mutable_view() = ViewOf(monitor);
  return monitor;
}

}  // namespace rankbound::server
