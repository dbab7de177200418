#include "server/app/monitor/window.h"

#include <algorithm>

namespace rankbound::server {
namespace {

WindowBets::LogProducts LogProductsFrom(const google::protobuf::RepeatedField<double>& numbers) {
  WindowBets::LogProducts logs = {};
  std::copy_n(numbers.begin(), std::min<size_t>(numbers.size(), logs.size()), logs.begin());
  return logs;
}

Window::Against WeighAgainst(const stored::Figures& figures, double level) {
  if (level == 0) return {};
  const FallEvidence as_it_is = FallEvidence::Of(FromStored(figures.bets()), level);
  const stored::Counts& counts = figures.counts();
  if (counts.unlabelled() == 0) return {as_it_is, as_it_is};
  const UnfinishedWindow unfinished = {
      .positives = static_cast<double>(counts.positives()),
      .negatives = static_cast<double>(counts.negatives()),
      .waiting = static_cast<double>(counts.unlabelled()),
      .highest_auc = figures.has_highest_auc() ? figures.highest_auc() : 1,
      .least_on_low = LogProductsFrom(figures.least_on_low())};
  return {as_it_is, FallEvidence::AtLeast(unfinished, level)};
}

}  // namespace

WindowBets FromStored(const stored::Bets& bets) {
  return {bets.pairs(), bets.outcomes(), LogProductsFrom(bets.on_high()),
          LogProductsFrom(bets.on_low())};
}

stored::Bets ToStored(const WindowBets& bets) {
  stored::Bets stored;
  stored.set_pairs(bets.pairs);
  stored.set_outcomes(bets.outcomes);
  stored.mutable_on_high()->Add(bets.on_high.begin(), bets.on_high.end());
  stored.mutable_on_low()->Add(bets.on_low.begin(), bets.on_low.end());
  return stored;
}

void AddCounts(const stored::Counts& more, stored::Counts& counts) {
  counts.set_positives(counts.positives() + more.positives());
  counts.set_negatives(counts.negatives() + more.negatives());
  counts.set_unlabelled(counts.unlabelled() + more.unlabelled());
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

Window::Window(stored::Window stored, const stored::Book& book)
    : stored_(std::move(stored)),
      bytes_(
          static_cast<int64_t>(stored_.SpaceUsedLong() + stored_.tracks_size() * sizeof(Track))) {
  const stored::Levels& levels = LevelsAt(book, index());
  tracks_.reserve(stored_.tracks_size());
  for (const stored::WindowTrack& track : stored_.tracks()) {
    tracks_.push_back({&track, WeighAgainst(track.figures(), levels.floor()),
                       WeighAgainst(track.figures(), levels.warning_level())});
  }
}

const Window::Track* Window::Find(uint32_t number) const {
  const auto is_before = [&](const Track& track) { return track.stored->number() < number; };
  const auto found = std::partition_point(tracks_.begin(), tracks_.end(), is_before);
  return found != tracks_.end() && found->stored->number() == number ? &*found : nullptr;
}

Micros Window::CloseTime(const MonitorRules& rules) const {
  return std::max((index() + 1) * rules.window, stored_.first_arrival()) + rules.hold;
}

WindowPhase Window::PhaseAt(Micros now, const MonitorRules& rules) const {
  WindowPhase phase = {.closed = now >= CloseTime(rules),
                       .quiet = now >= stored_.last_score_arrival() + rules.hold,
                       .waiting = counts().unlabelled() > 0 && now < WaitEnd(rules)};
  phase.final = phase.closed && !phase.waiting && !lags();
  return phase;
}

}  // namespace rankbound::server
