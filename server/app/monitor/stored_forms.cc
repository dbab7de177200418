#include "server/app/monitor/stored_forms.h"

#include <algorithm>

#include "server/app/monitor/window.h"

namespace rankbound::server {
namespace {

using StoredNumbers = google::protobuf::RepeatedField<double>;
using StoredTilts = google::protobuf::RepeatedPtrField<stored::LabelTilt>;

// Zeros stand in for any that are missing.
template <typename Array>
Array ArrayFrom(const StoredNumbers& numbers, size_t start = 0) {
  Array array = {};
  for (size_t at = 0; at < array.size() && std::cmp_less(start + at, numbers.size()); ++at)
    array[at] = numbers[static_cast<int>(start + at)];
  return array;
}

void AppendNumbers(std::span<const double> numbers, StoredNumbers* stored) {
  stored->Add(numbers.begin(), numbers.end());
}

ShiftWatch::Level LevelFrom(const stored::Shift::Level& level) {
  return {static_cast<ShiftWatch::Level::Kind>(level.kind()),
          level.score(),
          level.share(),
          {level.least(), level.most()},
          level.rises(),
          level.falls()};
}

void StoreLevel(const ShiftWatch::Level& level, stored::Shift::Level& stored) {
  stored.set_kind(static_cast<int>(level.kind));
  stored.set_score(level.score);
  stored.set_share(level.share);
  stored.set_least(level.usual.lower);
  stored.set_most(level.usual.upper);
  stored.set_rises(level.rises);
  stored.set_falls(level.falls);
}

LabelTilts TiltsFrom(const StoredTilts& tilts) {
  LabelTilts both;
  for (int which = 0; which < 2 && !tilts.empty(); ++which) {
    const stored::LabelTilt& tilt = tilts[std::min(which, tilts.size() - 1)];
    both[which] = {ArrayFrom<LabelTilt::ByCut>(tilt.gaps()),
                   ArrayFrom<LabelTilt::ByCut>(tilt.variances()),
                   ArrayFrom<LabelTilt::ByCut>(tilt.scales())};
  }
  return both;
}

// Without weights the two are the same, and one is stored.
StoredTilts TiltsToStore(const LabelTilts& tilts) {
  StoredTilts stored;
  for (const LabelTilt& tilt : std::span(tilts).first(tilts[0] == tilts[1] ? 1 : 2)) {
    stored::LabelTilt& own = *stored.Add();
    AppendNumbers(tilt.gaps, own.mutable_gaps());
    AppendNumbers(tilt.variances, own.mutable_variances());
    AppendNumbers(tilt.scales, own.mutable_scales());
  }
  return stored;
}

}  // namespace

WindowBets FromStored(const stored::Bets& bets) {
  return {bets.pairs(), bets.outcomes(), ArrayFrom<WindowBets::LogProducts>(bets.on_high()),
          ArrayFrom<WindowBets::LogProducts>(bets.on_low())};
}

stored::Bets ToStored(const WindowBets& bets) {
  stored::Bets stored;
  stored.set_pairs(bets.pairs);
  stored.set_outcomes(bets.outcomes);
  AppendNumbers(bets.on_high, stored.mutable_on_high());
  AppendNumbers(bets.on_low, stored.mutable_on_low());
  return stored;
}

Alarm FromStored(const stored::Detector& detector) {
  Alarm alarm = {.level = detector.level()};
  alarm.detector.sums = ArrayFrom<decltype(FallDetector::sums)>(detector.sums());
  if (detector.has_fired_time()) alarm.fired = detector.fired_time();
  return alarm;
}

stored::Detector ToStored(const Alarm& alarm) {
  stored::Detector stored;
  AppendNumbers(alarm.detector.sums, stored.mutable_sums());
  if (alarm.fired.has_value()) stored.set_fired_time(*alarm.fired);
  stored.set_level(alarm.level);
  return stored;
}

ScoreProfile FromStored(const stored::ScoreProfile& profile) {
  return {profile.rows(),
          {profile.scores().begin(), profile.scores().end()},
          profile.missing(),
          profile.flagged(),
          profile.version()};
}

stored::ScoreProfile ToStored(const ScoreProfile& profile) {
  stored::ScoreProfile stored;
  stored.set_rows(profile.rows);
  AppendNumbers(profile.scores, stored.mutable_scores());
  stored.set_missing(profile.missing);
  stored.set_flagged(profile.flagged);
  stored.set_version(profile.version);
  return stored;
}

ShiftWatch FromStored(const stored::Shift& shift) {
  ShiftWatch watch = {.usual_rows = shift.usual_rows()};
  for (const auto& profile : shift.gathered()) watch.gathered.push_back(FromStored(profile));
  for (const auto& level : shift.levels()) watch.levels.push_back(LevelFrom(level));
  if (shift.has_version()) watch.version = shift.version();
  if (shift.has_start_time()) watch.start_time = shift.start_time();
  if (shift.has_fired_time())
    watch.fired = {shift.fired_time(), LevelFrom(shift.fired_level()), shift.fired_share()};
  return watch;
}

stored::Shift ToStored(const ShiftWatch& watch) {
  stored::Shift stored;
  for (const ScoreProfile& profile : watch.gathered) *stored.add_gathered() = ToStored(profile);
  for (const ShiftWatch::Level& level : watch.levels) StoreLevel(level, *stored.add_levels());
  if (watch.version) stored.set_version(*watch.version);
  if (watch.start_time) stored.set_start_time(*watch.start_time);
  stored.set_usual_rows(watch.usual_rows);
  if (!watch.fired) return stored;
  stored.set_fired_time(watch.fired->time);
  StoreLevel(watch.fired->level, *stored.mutable_fired_level());
  stored.set_fired_share(watch.fired->share);
  return stored;
}

TrackEvidence::Levels FromStored(const stored::Levels& levels) {
  return {levels.floor(), levels.warning_level(), levels.budget(), levels.floor_from_stream()};
}

TrackEvidence EvidenceIn(const stored::Progress& past, std::span<const FigureLimit> limits) {
  TrackEvidence evidence{.bets = RunningBets(FromStored(past.bets())),
                         .own_floor = {FromStored(past.floor_bets()), {}, past.own_floor_time()},
                         .alarm = FromStored(past.alarm()),
                         .warning = FromStored(past.warning()),
                         .labels = {TiltsFrom(past.tilts())},
                         .last_positives = std::max(1.0, past.last_positives()),
                         .awaits_recovery = past.awaits_recovery(),
                         .selective_labels = past.selective_labels()};
  if (past.has_own_floor()) evidence.own_floor.floor = past.own_floor();
  for (int limit = 0; limit < std::ssize(limits); ++limit) {
    const stored::Detector& detector =
        limit < past.limits_size() ? past.limits(limit) : stored::Detector::default_instance();
    evidence.limits.emplace_back(limits[limit], FromStored(detector), detector.awaits_recovery());
  }
  return evidence;
}

stored::Progress ToStored(const TrackEvidence& evidence) {
  stored::Progress progress;
  *progress.mutable_bets() = ToStored(evidence.bets.all());
  *progress.mutable_alarm() = ToStored(evidence.alarm);
  *progress.mutable_warning() = ToStored(evidence.warning);
  progress.set_awaits_recovery(evidence.awaits_recovery);
  if (evidence.own_floor.floor) progress.set_own_floor(*evidence.own_floor.floor);
  progress.set_own_floor_time(evidence.own_floor.taken_time);
  if (evidence.awaits_its_floor())
    *progress.mutable_floor_bets() = ToStored(evidence.own_floor.first);
  for (const LimitWatch& limit : evidence.limits)
    (*progress.add_limits() = ToStored(limit.alarm())).set_awaits_recovery(limit.awaits_recovery());
  progress.set_last_positives(evidence.last_positives);
  *progress.mutable_tilts() = TiltsToStore(evidence.labels.pooled);
  progress.set_selective_labels(evidence.selective_labels);
  return progress;
}

void StoreFigures(const WindowFigures& figures, stored::Figures& stored) {
  if (const auto& estimate = figures.estimate) {
    *stored.mutable_bets() = ToStored(estimate->bets);
    stored.set_auc(estimate->auc);
    stored.set_lower(estimate->bound.interval.lower);
    stored.set_upper(estimate->bound.interval.upper);
    stored.set_method(estimate->bound.guarantee.method);
  }
  if (const auto& unfinished = figures.unfinished) {
    stored.set_least_pairs(unfinished->least_pairs);
    stored.set_most_pairs(unfinished->most_pairs);
    stored.set_lowest_auc(unfinished->auc.lower);
    stored.set_highest_auc(unfinished->auc.upper);
    if (unfinished->least_pairs > 0)
      AppendNumbers(unfinished->least_on_low, stored.mutable_least_on_low());
  } else {
    stored.mutable_counts()->clear_unlabelled();
  }
  if (figures.tilts) *stored.mutable_tilts() = TiltsToStore(*figures.tilts);
  *stored.mutable_profile() = ToStored(figures.profile);
  for (const LimitSums& sums : figures.limits) {
    AppendNumbers(std::array{sums.part, sums.whole}, stored.mutable_limit_sums());
    AppendNumbers(sums.as_it_is, stored.mutable_limit_sums());
    AppendNumbers(sums.at_least, stored.mutable_limit_sums());
  }
}

std::optional<UnfinishedWindow> UnfinishedIn(const stored::Figures& figures) {
  const stored::Counts& counts = figures.counts();
  if (counts.unlabelled() == 0) return std::nullopt;
  UnfinishedWindow window =
      figures.has_least_pairs()
          ? UnfinishedWindow{figures.least_pairs(), figures.most_pairs()}
          : UnfinishedWindow::OfCounts(1.0 * counts.positives(), 1.0 * counts.negatives(),
                                       1.0 * counts.unlabelled());
  window.auc = {figures.lowest_auc(), figures.has_highest_auc() ? figures.highest_auc() : 1};
  window.least_on_low = ArrayFrom<WindowBets::LogProducts>(figures.least_on_low());
  return window;
}

WindowEvidence EvidenceIn(const stored::Figures& figures) {
  const stored::Counts& counts = figures.counts();
  WindowEvidence window{.rows = RowsIn(counts),
                        .positives = counts.positives(),
                        .unlabelled = counts.unlabelled(),
                        .bets = FromStored(figures.bets()),
                        .unfinished = UnfinishedIn(figures)};
  if (!figures.tilts().empty()) window.tilts = TiltsFrom(figures.tilts());
  constexpr int kStakes = FallEvidence::kStakes;
  const StoredNumbers& sums = figures.limit_sums();
  for (int start = 0; start < sums.size(); start += 2 + 2 * kStakes) {
    const auto [part, whole] = ArrayFrom<std::array<double, 2>>(sums, start);
    window.limits.push_back({part, whole, ArrayFrom<LimitSums::Logs>(sums, start + 2),
                             ArrayFrom<LimitSums::Logs>(sums, start + 2 + kStakes)});
  }
  return window;
}

}  // namespace rankbound::server
