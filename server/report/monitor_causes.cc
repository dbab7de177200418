#include "server/report/monitor_causes.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "proto/text/view_text.h"
#include "server/report/monitor_phrases.h"
#include "server/report/phrases.h"

namespace rankbound::server {
namespace {

const v1::Reading& ReadingBehind(const v1::StateCause& cause, const v1::Monitor& monitor) {
  for (const v1::Reading& reading :
       cause.version().empty() ? monitor.segments() : monitor.versions()) {
    if (reading.segment() == cause.segment() && reading.version() == cause.version())
      return reading;
  }
  return monitor.overall();
}

// Such as ` of segment "north"`, and nothing for all rows together.
std::string WithTrack(std::string_view preposition, const v1::Reading& reading) {
  const std::string track = TrackText(reading);
  return track.empty() ? "" : fmt::format(" {} {}", preposition, track);
}

std::string WhoseFigure(const v1::StateCause& cause, const v1::Reading& reading) {
  return "the " + MonitoredFigureText(cause.figure()) + WithTrack("of", reading);
}

bool HasPassedACeiling(const v1::StateCause& cause, const v1::Reading& reading) {
  return std::ranges::any_of(reading.limits(), [&](const v1::LimitReading& each) {
    return each.is_ceiling() && each.figure() == cause.figure() && each.limit() == cause.limit();
  });
}

// A sentence with a space before it, or nothing.
std::string OwnValueText(const v1::StateCause& cause, const v1::Monitor& monitor,
                         const v1::Reading& reading) {
  if (cause.figure() != "auc") {
    if (!cause.has_value()) return "";
    return fmt::format(" It is {} in the latest windows that have their labels.",
                       Rounded(cause.value()));
  }
  if (!reading.has_recent_auc()) return "";
  return " " + RecentAucSentence(TrackText(reading).empty() ? "Recent AUC" : "Its recent AUC is",
                                 monitor, reading);
}

std::string FiredHeading(std::string_view what, const v1::StateCause& cause,
                         const v1::Reading& reading) {
  return fmt::format(
      "{}{}{}", what, reading.acknowledged() ? " (acknowledged)" : "",
      cause.has_raise_time() ? " since " + TimeAsText(cause.raise_time()) + " UTC" : "");
}

std::string AlarmSentence(const v1::StateCause& cause, const v1::Monitor& monitor,
                          const v1::Reading& reading) {
  return fmt::format(
      "{}: {} has {} {}.{} The alarm fired on the rows up to {} UTC{}.",
      FiredHeading("ALARM", cause, reading), WhoseFigure(cause, reading),
      HasPassedACeiling(cause, reading) ? "risen above" : "fallen below", Brief(cause.limit()),
      OwnValueText(cause, monitor, reading), TimeAsText(cause.row_time()),
      cause.figure() == "auc" && reading.alarm_provisional() ? ", whose window is not final yet"
                                                             : "");
}

// With three digits, since a sketch gives no more.
std::string RoughPercent(double share) { return fmt::format("{}%", WithDigits(100 * share, 3)); }

std::string ShiftSentence(const v1::StateCause& cause, const v1::Reading& reading) {
  const v1::ScoreShift& shift = reading.score_shift();
  const std::string what = shift.figure() == "missing_scores" ? "had no score"
                           : shift.figure() == "share_flagged"
                               ? "were flagged"
                               : fmt::format("scored above {}", WithDigits(shift.score(), 4));
  return fmt::format(
      "{}: {} of the rows{} {}, against {} in the reference. That was in the window with the rows "
      "up to {} UTC.",
      FiredHeading("SCORE SHIFT", cause, reading), RoughPercent(shift.share()),
      WithTrack("of", reading), what, RoughPercent(shift.reference_share()),
      TimeAsText(shift.time()));
}

std::string TooLittleDataSentence(const v1::StateCause& cause, const v1::Reading& reading) {
  if (cause.figure() == "floor") {
    return fmt::format(
        "Too little data: the final windows{} do not yet hold enough rows to take a floor from.",
        WithTrack("of", reading));
  }
  return fmt::format(
      "Too little data: the windows{} that have all their labels hold fewer than 30 rows of the "
      "rarer class.",
      WithTrack("of", reading));
}

// A sentence, or nothing if the causes say enough.
std::string AdviceFor(int state, const v1::Monitor& monitor) {
  switch (state) {
    case v1::MONITOR_STATE_SUSPECTED_FALL:
      return "A fall is only suspected while it rests on rows from before a restart, or while rows "
             "or labels that are missing could undo it.";
    case v1::MONITOR_STATE_SCORE_SHIFT:
      return "Check the model's inputs, and restart the alarms once they are repaired. If the new "
             "scores are right, update the monitor with `new_reference`.";
    case v1::MONITOR_STATE_SELECTIVE_LABELS:
      return "The intervals allow for any outcome of the unlabelled rows, so they are wide. To get "
             "the true figures, label a random share of the rows that now get no label, and give "
             "each of them a `weight` of one over that share. If only positives are ever reported, "
             "use a monitor with `unlabelled_as_negative`.";
    case v1::MONITOR_STATE_TOO_LITTLE_DATA:
      // Old rows may wait in vain, which matters only where the wait is long.
      return monitor.pending_count() > 0 && monitor.settings().wait().seconds() > 86'400
                 ? "Other windows still wait for labels. If you have sent old rows, say up to when "
                   "their labels are complete with `labels_complete_time`."
                 : "";
    default:
      return "";
  }
}

// Such as `the AUC of segment "north" (0.441)`.
std::string ListEntryOf(const v1::StateCause& cause, const v1::Monitor& monitor) {
  const v1::Reading& reading = ReadingBehind(cause, monitor);
  const std::string track = TrackText(reading);
  if (cause.state() == v1::MONITOR_STATE_SCORE_SHIFT || !cause.has_value())
    return track.empty() ? "all rows" : track;
  return fmt::format("{} ({})", WhoseFigure(cause, reading), Rounded(cause.value()));
}

std::string FurtherCausesSentence(std::span<const v1::StateCause* const> causes,
                                  const v1::Monitor& monitor) {
  constexpr size_t kMostListed = 4;
  std::vector<std::string> entries;
  for (const v1::StateCause* cause : causes.first(std::min(causes.size(), kMostListed)))
    entries.push_back(ListEntryOf(*cause, monitor));
  return fmt::format(
      "This state also applies to {}{}.", fmt::join(entries, ", "),
      causes.size() > kMostListed ? fmt::format(" and {} more", causes.size() - kMostListed) : "");
}

// What nobody has seen comes first, and then what is newest, so that a message names its own news.
std::vector<const v1::StateCause*> CausesOfState(int state, const v1::Monitor& monitor) {
  std::vector<const v1::StateCause*> causes;
  for (const v1::StateCause& cause : monitor.causes()) {
    if (cause.state() == state) causes.push_back(&cause);
  }
  std::ranges::stable_sort(causes, {}, [&](const v1::StateCause* cause) {
    return std::pair(ReadingBehind(*cause, monitor).acknowledged(), -cause->raise_time().seconds());
  });
  return causes;
}

}  // namespace

std::string SentenceOf(const v1::StateCause& cause, const v1::Monitor& monitor) {
  const v1::Reading& reading = ReadingBehind(cause, monitor);
  switch (cause.state()) {
    case v1::MONITOR_STATE_ALARM:
      return AlarmSentence(cause, monitor, reading);
    case v1::MONITOR_STATE_SUSPECTED_FALL:
      return fmt::format("Suspected fall: {} seems to be {} {}{}.{}", WhoseFigure(cause, reading),
                         HasPassedACeiling(cause, reading) ? "above" : "below",
                         Brief(cause.limit()),
                         cause.figure() == "auc" && reading.recent_auc() >= cause.limit()
                             ? " in windows that still lack rows or labels"
                             : "",
                         OwnValueText(cause, monitor, reading));
    case v1::MONITOR_STATE_SCORE_SHIFT:
      return ShiftSentence(cause, reading);
    case v1::MONITOR_STATE_WARNING:
      return fmt::format("Warning: {} has fallen below the warning level, {}.{}",
                         WhoseFigure(cause, reading), Brief(monitor.settings().warning_level()),
                         OwnValueText(cause, monitor, reading));
    case v1::MONITOR_STATE_SELECTIVE_LABELS:
      return fmt::format(
          "Selective labels: the labels{} follow the score, so the rows that have one do not show "
          "the true AUC.",
          WithTrack("of", reading));
    case v1::MONITOR_STATE_STALE_LABELS:
      return monitor.has_last_label_time()
                 ? fmt::format("Stale labels: no label has come since {} UTC.",
                               TimeAsText(monitor.last_label_time()))
                 : "Stale labels: no label has come in the time that the monitor waits for one.";
    case v1::MONITOR_STATE_NO_RECENT_ROWS:
      return monitor.overall().has_time()
                 ? fmt::format("No recent rows: the newest was scored at {} UTC.",
                               TimeAsText(monitor.overall().time()))
                 : "No recent rows: none has come yet.";
    default:
      return TooLittleDataSentence(cause, reading);
  }
}

std::vector<std::string> StateSentencesOf(const v1::Monitor& monitor) {
  if (monitor.state() == v1::MONITOR_STATE_OK) return {"No alarm."};
  std::vector<std::string> words;
  for (const int state : monitor.states()) {
    const std::vector<const v1::StateCause*> causes = CausesOfState(state, monitor);
    // Sentences that have no figure would only repeat each other.
    const bool have_figures =
        state != v1::MONITOR_STATE_SELECTIVE_LABELS && state != v1::MONITOR_STATE_TOO_LITTLE_DATA;
    const size_t in_full = std::min<size_t>(causes.size(), have_figures ? 3 : 1);
    for (size_t place = 0; place < in_full; ++place) words.push_back(causes[place]->sentence());
    if (in_full < causes.size())
      words.push_back(FurtherCausesSentence(std::span(causes).subspan(in_full), monitor));
    if (std::string advice = AdviceFor(state, monitor); !advice.empty())
      words.push_back(std::move(advice));
  }
  return words;
}

}  // namespace rankbound::server
