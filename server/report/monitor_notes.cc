#include "server/report/monitor_notes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "absl/time/time.h"
#include "core/base/status.h"
#include "proto/text/view_text.h"
#include "server/report/monitor_phrases.h"
#include "server/report/phrases.h"

namespace rankbound::server {
namespace {

absl::Duration SpanOf(const google::protobuf::Duration& span) {
  return absl::Seconds(span.seconds()) + absl::Nanoseconds(span.nanos());
}

std::string SpanText(const google::protobuf::Duration& span) {
  const absl::Duration day = absl::Hours(24);
  if (span.seconds() == 0 || SpanOf(span) % day != absl::ZeroDuration()) {
    return absl::FormatDuration(SpanOf(span));
  }
  return CountText(SpanOf(span) / day, "day");
}

// More than the sketches and chance account for.
bool PoolingMatters(const v1::Monitor& monitor) {
  // Nobody wants the AUC across two versions, whose scales may differ.
  const bool has_one_scale =
      std::ranges::all_of(monitor.versions(), [&](const v1::Reading& version) {
        return version.positive_count() == monitor.overall().positive_count();
      });
  return has_one_scale && monitor.has_pooled_auc() &&
         std::abs(monitor.pooled_auc() - monitor.within_windows_auc()) >
             0.02 + 0.5 / std::sqrt(monitor.within_windows_pair_count());
}

void AddLevelEffects(const v1::MonitorSettings& before, const v1::MonitorSettings& after,
                     const std::string& scope, std::vector<std::string>& effects) {
  const auto evidence = [](bool raised, std::string_view of) {
    return raised
               ? fmt::format(
                     "The {} keeps its evidence, since a fall below the old level is one below the "
                     "new level too.",
                     of)
               : fmt::format(
                     "The {} drops what it had found, and gathers its evidence afresh from there.",
                     of);
  };
  if (before.floor_from_stream() && !after.floor_from_stream()) {
    effects.push_back(fmt::format(
        "The floor is now {} for {}, in place of those from the stream. The alarm keeps its "
        "evidence where that is no lower than before, and elsewhere gathers it afresh.",
        Brief(after.floor()), scope));
  } else if (after.floor() != before.floor()) {
    effects.push_back(fmt::format("The floor is now {} for {}. {} The intervals are not touched.",
                                  Brief(after.floor()), scope,
                                  evidence(after.floor() > before.floor(), "alarm")));
  }
  if (after.warning_level() != before.warning_level()) {
    const bool raised =
        before.has_warning_level() && after.warning_level() > before.warning_level();
    effects.push_back(after.has_warning_level()
                          ? fmt::format("The warning level is now {} for {}. {}",
                                        after.warning_level(), scope, evidence(raised, "warning"))
                          : "There is no warning level now, and its evidence is dropped.");
  }
  if (after.max_segments() != before.max_segments()) {
    effects.push_back(fmt::format(
        "The rows may now name {}. All evidence is kept, and the segments' intervals share the "
        "confidence among that many.{}",
        CountText(after.max_segments(), "segment"),
        before.max_segments() == 0 ? " The overall alarm now shares the false-alarm budget with "
                                     "those of the segments, so each needs twice the evidence."
                                   : ""));
  }
}

void AddScoreEffects(const v1::UpdateMonitorRequest& request, const v1::MonitorSettings& before,
                     const v1::MonitorSettings& after, std::vector<std::string>& effects) {
  if (after.shift_size() != before.shift_size()) {
    effects.push_back(after.shift_size() == 0
                          ? "The scores are no longer watched for a shift."
                          : fmt::format("A shift is now a change in the odds by more than a factor "
                                        "of {}.",
                                        Brief(after.shift_size())));
  }
  if (request.new_reference()) {
    effects.emplace_back(
        "The next windows become the reference for the scores, and any shift is cleared. The "
        "alarms on the AUC and the limits are not touched.");
  }
  if (after.max_weight() != before.max_weight() ||
      after.max_positive_weight() != before.max_positive_weight()) {
    effects.push_back(fmt::format(
        "A row may now weigh up to {}{}. The windows that are kept are worked out again.",
        Brief(after.max_weight()),
        after.has_max_positive_weight()
            ? ", and a positive row up to " + Brief(after.max_positive_weight())
            : ""));
  }
  if (request.has_labels_complete_time()) {
    effects.push_back(fmt::format(
        "The labels are complete up to {} UTC. The windows before then no longer wait, and the "
        "alarm counts them as they are.",
        TimeAsText(request.labels_complete_time())));
  }
  if (!request.promote().empty()) {
    effects.push_back(fmt::format(
        "The challenger {} is now the champion. Its scores are the monitor's own from now on, as a "
        "new version, and the other challengers start with no evidence.",
        Quoted(request.promote())));
  }
}

void AddCountNotes(const v1::Monitor& monitor, std::vector<std::string>& notes) {
  for (const auto& [count, rows] :
       {std::pair{monitor.pending_count(), "Rows that wait for their label"},
        {monitor.overall().unlabelled_count(), "Rows that had no label at the end of the wait"},
        {monitor.overall().missing_score_count(), "Rows that came without a score"},
        {monitor.late_count(),
         "Rows that were left out because they are older than the retention period"},
        {monitor.unmatched_count(), "Labels or challengers' scores that match no score"},
        {monitor.untracked_count(),
         "Rows whose segment or version was one too many, and has no alarm of its own"}}) {
    if (count > 0) notes.push_back(fmt::format("{}: {}.", rows, WithCommas(count)));
  }
}

void AddDesignNotes(const v1::Monitor& monitor, std::vector<std::string>& notes) {
  const v1::Reading& overall = monitor.overall();
  if (monitor.settings().floor_from_stream() && overall.has_floor_taken_time()) {
    notes.push_back(fmt::format(
        "The floor of {} was taken from the monitor's first rows, up to {} UTC.{}",
        Rounded(overall.floor()), TimeAsText(overall.floor_taken_time()),
        ReadingsOf(monitor).size() > 1 ? " Each segment and version takes its own." : ""));
  }
  if (monitor.has_subjects()) {
    notes.emplace_back("Each subject counts once a window, by one of its rows.");
  }
  if (LacksWeightCap(monitor)) {
    notes.emplace_back(
        "The rows have weights, so nothing is guaranteed until you update the monitor with "
        "`max_weight`, the largest weight that any row can have.");
  }
  if (overall.selective_so_far() && !overall.selective_labels()) {
    notes.emplace_back(
        "The labels that have come so far follow the score, so the provisional figures are biased "
        "until the rest arrive.");
  }
  if (overall.partial_window_count() > 0) {
    notes.push_back(fmt::format(
        "Windows that no alarm judges, because they seem to hold only part of a day, or of a batch "
        "that was cut by score: {}.",
        WithCommas(overall.partial_window_count())));
  }
}

}  // namespace

std::vector<std::string> NotesOf(const v1::Monitor& monitor) {
  const v1::Reading& overall = monitor.overall();
  std::vector<std::string> notes;
  AddDesignNotes(monitor, notes);
  AddCountNotes(monitor, notes);
  if (PoolingMatters(monitor)) {
    notes.push_back(
        fmt::format("The AUC across the latest windows is about {}, which differs from the {} "
                    "within them, because the level of the scores moves from window to window. The "
                    "alarm watches the AUC within windows. To watch the AUC across them, choose a "
                    "window that spans a whole cycle, such as a day.",
                    Rounded(monitor.pooled_auc(), 2), Rounded(monitor.within_windows_auc(), 2)));
  }
  if (4 * monitor.unpaired_count() > std::min(overall.positive_count(), overall.negative_count())) {
    notes.push_back(
        fmt::format("Rows of the rarer class that were left out because their window lacks the "
                    "other class: {}. A longer window would use them.",
                    WithCommas(monitor.unpaired_count())));
  }
  // One is usual with any hold.
  if (monitor.held_window_count() > 1) {
    notes.push_back(fmt::format(
        "The alarm has not yet counted {}, which the hold of {} keeps open in case more scores "
        "come.",
        CountText(monitor.held_window_count(), "window"), SpanText(monitor.settings().hold())));
  }
  if (monitor.lagging_window_count() > 0) {
    notes.push_back(fmt::format("The AUC of {} does not include the newest rows yet.",
                                CountText(monitor.lagging_window_count(), "window")));
  }
  if (!monitor.webhook_failure().empty())
    notes.push_back(fmt::format("Alerts are not getting out: {}.", monitor.webhook_failure()));
  return notes;
}

std::vector<std::string> WarningsOf(const v1::AppendResponse& response) {
  std::vector<std::string> warnings;
  if (response.unmatched_count() > 0) {
    warnings.push_back(fmt::format(
        "Rows whose id matches no score: {}. They are kept, and count once their score comes. If "
        "the scores were sent already, check that both files write the ids in the same way.",
        WithCommas(response.unmatched_count())));
  }
  if (response.late_count() > 0) {
    warnings.push_back(
        fmt::format("Rows that were left out because their window is no longer kept: {}. A longer "
                    "`retention` would let such rows count.",
                    WithCommas(response.late_count())));
  }
  if (response.conflict_count() > 0) {
    warnings.push_back(
        fmt::format("Rows that contradict the score or label known for their id, and were not "
                    "applied: {}. A label can be corrected only until its window is final.",
                    WithCommas(response.conflict_count())));
  }
  return warnings;
}

std::string RepeatedBatchWarning() {
  return "This batch was received before, and is not counted again.";
}

std::string ReusedRequestIdWarning() {
  return "This `request_id` was used before for other rows, so none of these rows was added. Send "
         "them again with a new one.";
}

std::string GrowingFileWarning(int64_t skipped_rows) {
  if (skipped_rows == 0) {
    return "This batch has no ids, and starts with the same rows as an earlier one. Rows that the "
           "two share are now counted twice, which makes the intervals too narrow. Give the rows "
           "an `id`.";
  }
  return fmt::format(
      "This looks like a growing file without ids: its first {} were received before, and are not "
      "counted again. Give the rows an `id`, so that repeats are known in any order.",
      CountText(skipped_rows, "row"));
}

std::vector<std::string> EffectsOfUpdate(const v1::UpdateMonitorRequest& request,
                                         const v1::MonitorSettings& before,
                                         const v1::MonitorSettings& after,
                                         const std::optional<google::protobuf::Timestamp>& from) {
  std::vector<std::string> effects;
  AddLevelEffects(
      before, after,
      from ? fmt::format("the windows from {} UTC on", TimeAsText(*from)) : "all windows", effects);
  using Span = const google::protobuf::Duration& (v1::MonitorSettings::*)() const;
  const auto add = [&](Span span, const char* name, const char* longer, const char* shorter) {
    if (SpanOf((after.*span)()) == SpanOf((before.*span)())) return;
    effects.push_back(
        fmt::format("The {} is now {}. {}", name, SpanText((after.*span)()),
                    SpanOf((after.*span)()) > SpanOf((before.*span)()) ? longer : shorter));
  };
  add(&v1::MonitorSettings::wait, "wait",
      "Windows with unlabelled rows are provisional again until it ends, and an alarm that their "
      "labels could undo is off until then.",
      "Windows that have waited that long are final now, and the alarm counts them as they are.");
  add(&v1::MonitorSettings::hold, "hold",
      "Windows that closed more recently than that are open again, and the alarm waits until they "
      "close again.",
      "Windows that have been held that long are closed now, and the alarm counts them.");
  add(&v1::MonitorSettings::retention, "retention",
      "All evidence is kept. Windows that were already removed do not come back.",
      "Older windows are removed, with their readings and ids. They still count in the alarm and "
      "in the AUC so far.");
  add(&v1::MonitorSettings::silence, "silence", "The evidence is not touched.",
      "The evidence is not touched.");
  AddScoreEffects(request, before, after, effects);
  for (const std::string& name : after.challengers()) {
    if (std::ranges::count(before.challengers(), name) > 0) continue;
    effects.push_back(fmt::format("The challenger {} starts with no evidence.", Quoted(name)));
  }
  if (effects.empty()) effects.emplace_back("No setting has changed.");
  return effects;
}

}  // namespace rankbound::server
