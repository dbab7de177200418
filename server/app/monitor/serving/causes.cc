#include "server/app/monitor/serving/causes.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <map>
#include <tuple>

namespace rankbound::server {
namespace {

std::string KeyOfCause(const v1::StateCause& cause) {
  return fmt::format("{} {} {} {}{}", static_cast<int>(cause.state()), cause.figure(),
                     cause.segment().size(), cause.segment(), cause.version());
}

std::optional<Micros> RaiseTimeIn(const stored::Book& book, const v1::StateCause& cause) {
  const std::string key = KeyOfCause(cause);
  const auto found = std::ranges::lower_bound(book.raised(), key, {}, &stored::RaisedCause::key);
  if (found == book.raised().end() || found->key() != key) return std::nullopt;
  return found->time();
}

}  // namespace

void AddCausesOf(const v1::Reading& reading, std::optional<Micros> auc_alarm_time,
                 v1::Monitor& monitor) {
  const auto add = [&](v1::MonitorState state, const std::string& figure) -> v1::StateCause& {
    v1::StateCause& cause = *monitor.add_causes();
    cause.set_state(state);
    cause.set_figure(figure);
    cause.set_segment(reading.segment());
    cause.set_version(reading.version());
    return cause;
  };
  const auto add_auc = [&](v1::MonitorState state, double level) -> v1::StateCause& {
    v1::StateCause& cause = add(state, "auc");
    if (reading.has_recent_auc()) cause.set_value(reading.recent_auc());
    if (reading.has_recent_end()) *cause.mutable_row_time() = reading.recent_end();
    cause.set_limit(level);
    return cause;
  };
  if (auc_alarm_time) {
    *add_auc(v1::MONITOR_STATE_ALARM, reading.floor()).mutable_row_time() =
        TimestampOf(*auc_alarm_time);
  }
  for (const v1::LimitReading& limit : reading.limits()) {
    if (!limit.alarm() && !limit.awaits_recovery()) continue;
    v1::StateCause& cause = add(
        limit.alarm() ? v1::MONITOR_STATE_ALARM : v1::MONITOR_STATE_SUSPECTED_FALL, limit.figure());
    if (limit.has_recent_value()) cause.set_value(limit.recent_value());
    cause.set_limit(limit.limit());
    if (limit.alarm()) *cause.mutable_row_time() = limit.alarm_time();
  }
  if (reading.suspected_fall()) add_auc(v1::MONITOR_STATE_SUSPECTED_FALL, reading.floor());
  if (reading.has_score_shift()) {
    const v1::ScoreShift& shift = reading.score_shift();
    v1::StateCause& cause = add(v1::MONITOR_STATE_SCORE_SHIFT, shift.figure());
    cause.set_value(shift.share());
    cause.set_limit(shift.reference_share());
    *cause.mutable_row_time() = shift.time();
  }
  if (reading.selective_labels()) add(v1::MONITOR_STATE_SELECTIVE_LABELS, "");
  if (reading.warning()) add_auc(v1::MONITOR_STATE_WARNING, monitor.settings().warning_level());
}

void SettleStates(const stored::Book& book, Micros now, v1::Monitor& monitor) {
  constexpr std::array kByUrgency = {
      v1::MONITOR_STATE_ALARM,          v1::MONITOR_STATE_SUSPECTED_FALL,
      v1::MONITOR_STATE_SCORE_SHIFT,    v1::MONITOR_STATE_SELECTIVE_LABELS,
      v1::MONITOR_STATE_WARNING,        v1::MONITOR_STATE_STALE_LABELS,
      v1::MONITOR_STATE_NO_RECENT_ROWS, v1::MONITOR_STATE_TOO_LITTLE_DATA};
  const auto place_of = [&](const v1::StateCause* cause) {
    return std::tuple(std::ranges::find(kByUrgency, cause->state()), cause->version(),
                      cause->segment());
  };
  auto& causes = *monitor.mutable_causes();
  std::stable_sort(causes.pointer_begin(), causes.pointer_end(),
                   [&](const auto* a, const auto* b) { return place_of(a) < place_of(b); });
  for (v1::StateCause& cause : causes) {
    *cause.mutable_raise_time() = TimestampOf(RaiseTimeIn(book, cause).value_or(now));
    if (monitor.states().empty() || *monitor.states().rbegin() != cause.state())
      monitor.add_states(cause.state());
  }
  if (monitor.states().empty()) monitor.add_states(v1::MONITOR_STATE_OK);
  monitor.set_state(monitor.states(0));
}

std::vector<const v1::StateCause*> RememberCauses(const v1::Monitor& described,
                                                  stored::Book& book) {
  std::vector<const v1::StateCause*> fresh;
  std::map<std::string, Micros> times;
  for (const v1::StateCause& cause : described.causes()) {
    const std::optional<Micros> known = RaiseTimeIn(book, cause);
    times[KeyOfCause(cause)] = known.value_or(MicrosOfTimestamp(cause.raise_time()));
    if (!known && cause.state() == v1::MONITOR_STATE_ALARM && book.dates_its_causes())
      fresh.push_back(&cause);
  }
  book.clear_raised();
  for (const auto& [key, time] : times) {
    stored::RaisedCause& raised = *book.add_raised();
    raised.set_key(key);
    raised.set_time(time);
  }
  book.set_dates_its_causes(true);
  return fresh;
}

}  // namespace rankbound::server
