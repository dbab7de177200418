#include "server/app/monitor/window.h"

#include <algorithm>

namespace rankbound::server {

void AddCounts(const stored::Counts& more, stored::Counts& counts) {
  counts.set_positives(counts.positives() + more.positives());
  counts.set_negatives(counts.negatives() + more.negatives());
  counts.set_unlabelled(counts.unlabelled() + more.unlabelled());
  counts.set_missing_scores(counts.missing_scores() + more.missing_scores());
}

stored::WindowTrack& TrackIn(stored::Window& window, uint32_t number) {
  auto& tracks = *window.mutable_tracks();
  const auto is_before = [&](const stored::WindowTrack& track) { return track.number() < number; };
  const auto place = std::partition_point(tracks.begin(), tracks.end(), is_before) - tracks.begin();
  if (place == tracks.size() || tracks[place].number() != number) {
    tracks.Add()->set_number(number);
    std::rotate(tracks.pointer_begin() + place, tracks.pointer_end() - 1, tracks.pointer_end());
  }
  return tracks[place];
}

const stored::Levels& LevelsAt(const stored::Book& book, int64_t index) {
  int place = book.levels_size() - 1;
  while (place > 0 && book.levels(place).first_window() > index) --place;
  return book.levels(place);
}

Micros CloseTimeOf(const stored::Window& window, const MonitorRules& rules) {
  const Micros held =
      std::max((window.index() + 1) * rules.window, window.first_arrival()) + rules.hold;
  return std::max(held,
                  window.sorted_arrival() > 0 ? window.sorted_arrival() + kWaitForTheRest : 0);
}

Window::Window(stored::Window stored)
    : stored_(std::move(stored)), bytes_(static_cast<int64_t>(stored_.SpaceUsedLong())) {}

const stored::WindowTrack* Window::Find(uint32_t number) const {
  const auto& tracks = stored_.tracks();
  const auto is_before = [&](const stored::WindowTrack& track) { return track.number() < number; };
  const auto found = std::partition_point(tracks.begin(), tracks.end(), is_before);
  return found != tracks.end() && found->number() == number ? &*found : nullptr;
}

Micros Window::WaitEnd(const MonitorRules& rules) const {
  const Micros by_arrival = stored_.wait_start() + rules.wait;
  if (stored_.wait_start() > rules.labels_complete_stated) return by_arrival;
  // The labels of its later windows are taken to lag as they did when that was stated.
  const Micros after_complete = stored_.newest_row_time() - rules.labels_complete_time;
  if (after_complete <= 0) return std::min(by_arrival, rules.labels_complete_stated);
  return std::min(by_arrival, std::max(rules.labels_complete_stated + after_complete,
                                       stored_.newest_row_time() + rules.wait));
}

Micros Window::ProfileDueTime(const MonitorRules& rules) const {
  if (!rules.reads_unlabelled_windows() || stored_.profiled_rows() == stored_.paged_rows())
    return kEndOfTime;
  return std::max(CloseTime(rules), stored_.last_arrival() + 2 * kSecond);
}

WindowPhase Window::PhaseAt(Micros now, const MonitorRules& rules) const {
  WindowPhase phase = {.closed = now >= CloseTime(rules),
                       .waiting = counts().unlabelled() > 0 && now < WaitEnd(rules)};
  phase.final = phase.closed && !phase.waiting && !lags();
  return phase;
}

}  // namespace rankbound::server
