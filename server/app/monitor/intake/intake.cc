#include "server/app/monitor/intake/intake.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/rounding.h"
#include "server/app/monitor/intake/design_tally.h"
#include "server/app/monitor/intake/id_index.h"
#include "server/app/monitor/intake/tracks.h"
#include "server/app/monitor/intake/window_edits.h"
#include "server/store/errors.h"
#include "server/store/store.h"

namespace rankbound::server {
namespace {

// Fifty different scores do not come in order by chance.
bool IsSortedByScore(std::span<const MonitorRow> rows) {
  constexpr int64_t kFewestScores = 50;
  int64_t rises = 0;
  int64_t falls = 0;
  double last = NAN;
  for (const MonitorRow& row : rows) {
    if (!row.has_score()) continue;
    rises += row.scores[0] > last ? 1 : 0;
    falls += row.scores[0] < last ? 1 : 0;
    if (rises > 0 && falls > 0) return false;
    last = row.scores[0];
  }
  return 1 + rises + falls >= kFewestScores;
}

// Works through the rows of a batch, one id at a time.
class Intake {
 public:
  Intake(Batch& batch, MonitorState& state, Micros now, IntakeOutcome& outcome)
      : batch_(batch),
        state_(state),
        now_(now),
        outcome_(outcome),
        tracks_(batch, state),
        design_(batch, state),
        edits_(state, now) {}

  // `rows` share an id, or are one row without any. `known` has no time if nothing is stored.
  // Returns the new version, if there is one.
  std::optional<MonitorRow> Join(std::span<const MonitorRow> rows, MonitorRow known) {
    const bool expired = !state_.Keeps(known.time, known.has_window());
    const bool window_expired = expired && known.has_window();
    if (expired) known = {.key = rows[0].key, .time = now_, .has_id = rows[0].has_id};
    MonitorRow row = known;
    int64_t accepted = 0;
    bool batch_gave_label = false;
    for (const MonitorRow& incoming : rows) {
      if (IsLate(incoming, row, window_expired)) {
        ++outcome_.late;
        late_scores_ += incoming.has_score() ? 1 : 0;
        continue;
      }
      const bool may_correct = !batch_gave_label && known.has_label() && !IsFinal(known);
      const JoinResult result = JoinRow(incoming, may_correct, row);
      if (result == JoinResult::kConflict) {
        outcome_.conflicting_keys.push_back(row.key);
        continue;
      }
      batch_gave_label |= incoming.has_label();
      ++(result == JoinResult::kDuplicate ? outcome_.duplicates : accepted);
      outcome_.corrected += result == JoinResult::kCorrected ? 1 : 0;
    }
    if (accepted == 0) return std::nullopt;
    outcome_.accepted += accepted;
    outcome_.unmatched += row.has_window() ? 0 : accepted;
    if (!expired && !known.has_window()) --unmatched_by_day_[known.time / kDay];
    // A row takes its tracks from the batch when its window comes, or its score after all.
    if (row.has_score() != known.has_score() || row.has_window() != known.has_window()) {
      untracked_ += !tracks_.Renumber(row) && row.has_score() ? 1 : 0;
    }
    Record(known, row);
    return row;
  }

  // Brings the monitor's counts and times up to date.
  absl::Status Tally() {
    RB_RETURN_IF_ERROR(design_.Finish());
    v1::Monitor& monitor = *state_.record.mutable_monitor();
    stored::Book& book = state_.book();
    monitor.set_late_count(monitor.late_count() + outcome_.late);
    monitor.set_untracked_count(monitor.untracked_count() + untracked_);
    if (outcome_.missing_scores > 0) {
      batch_.warnings.push_back(
          fmt::format("Rows without a score: {}. They are counted as missing and are in no AUC, "
                      "until a score comes under the same id.",
                      WithCommas(outcome_.missing_scores)));
    }
    book.set_late_scores(book.late_scores() + late_scores_);
    if (has_new_score_) *monitor.mutable_last_score_time() = TimestampOf(now_);
    if (has_new_label_) {
      *monitor.mutable_last_label_time() = TimestampOf(now_);
      book.clear_unanswered_since();
    } else if (new_waits_ > 0 && !book.has_unanswered_since()) {
      book.set_unanswered_since(now_);
    }
    for (const stored::UnmatchedDay& day : book.unmatched())
      unmatched_by_day_[day.day()] += day.rows();
    book.clear_unmatched();
    for (const auto& [day, rows] : unmatched_by_day_) {
      if (rows <= 0) continue;
      stored::UnmatchedDay& kept = *book.add_unmatched();
      kept.set_day(day);
      kept.set_rows(rows);
    }
    return absl::OkStatus();
  }

  int64_t new_waits() const { return new_waits_; }
  WindowEdits& edits() { return edits_; }

 private:
  bool IsLate(const MonitorRow& incoming, const MonitorRow& known, bool window_expired) const {
    if (!incoming.has_score()) {
      if (known.has_window()) return false;
      return window_expired || (incoming.score_is_missing && !state_.Keeps(incoming.time, true));
    }
    if (known.has_score()) return false;
    const bool waits = !incoming.has_label() && !known.has_label();
    return !state_.Keeps(incoming.time, true) ||
           (waits && !state_.HasTimeToWait(incoming.time, now_));
  }

  bool IsFinal(const MonitorRow& row) const {
    const Window* window =
        row.has_score() ? state_.FindWindow(state_.rules.WindowOf(row.time)) : nullptr;
    if (window == nullptr) return false;
    const WindowPhase phase = window->PhaseAt(now_, state_.rules);
    return phase.closed && !phase.waiting;
  }

  void Record(const MonitorRow& known, const MonitorRow& row) {
    if (known.score_is_missing && !row.score_is_missing) edits_.AddMissingScore(known, -1);
    if (row.score_is_missing && !known.score_is_missing) {
      edits_.AddMissingScore(row, 1);
      ++outcome_.missing_scores;
    }
    if (!row.has_window()) ++unmatched_by_day_[row.time / kDay];
    if (!row.has_score()) return;
    design_.Add(row);
    edits_.Add(known, row);
    has_new_score_ |= !known.has_score();
    has_new_label_ |= row.has_label() && (row.label != known.label || !known.has_score());
    new_waits_ += !known.has_score() && !row.has_label() ? 1 : 0;
  }

  Batch& batch_;
  MonitorState& state_;
  const Micros now_;
  IntakeOutcome& outcome_;
  const TrackNumbers tracks_;
  DesignTally design_;
  WindowEdits edits_;
  std::map<int64_t, int64_t> unmatched_by_day_;
  int64_t late_scores_ = 0;
  int64_t untracked_ = 0;
  int64_t new_waits_ = 0;
  bool has_new_score_ = false;
  bool has_new_label_ = false;
};

void PutInJoiningOrder(std::vector<MonitorRow>& rows) {
  const auto is_before = [](const MonitorRow& a, const MonitorRow& b) {
    return a.key.high != b.key.high ? a.key.high < b.key.high : InJoiningOrder(a, b);
  };
  if (!std::ranges::is_sorted(rows, is_before)) std::sort(rows.begin(), rows.end(), is_before);
}

// Has `known` hold, for each id of the rows, its latest version in the runs of those numbers,
// unless they have none. The rows are in joining order.
absl::Status FindKnownRows(std::span<const MonitorRow> rows, const MonitorState& state,
                           RunNumbers runs, MonitorStore& store, std::vector<MonitorRow>& known) {
  std::vector<RowKey> keys;
  for (const MonitorRow& row : rows) {
    if (row.has_id && (keys.empty() || keys.back() != row.key)) keys.push_back(row.key);
  }
  known.resize(keys.size());
  return FindRowsById(state, runs, store, keys,
                      [&](size_t at, const MonitorRow& row) { known[at] = row; });
}

// Joins the rows, which are in joining order, and returns the new versions of those with ids.
absl::StatusOr<std::vector<MonitorRow>> JoinAll(std::span<const MonitorRow> rows,
                                                BatchPreparation prepared,
                                                const MonitorState& state, MonitorStore& store,
                                                Intake& intake) {
  std::vector<MonitorRow> versions = std::move(prepared.known_rows);
  RB_RETURN_IF_ERROR(
      FindKnownRows(rows, state, {.first = prepared.last_run_read + 1}, store, versions));
  size_t changed = 0;
  for (size_t begin = 0, end = 0, key = 0; begin < rows.size(); begin = end) {
    const MonitorRow& first = rows[begin];
    for (++end; first.has_id && end < rows.size() && rows[end].key == first.key;) ++end;
    const auto version = intake.Join(rows.subspan(begin, end - begin),
                                     first.has_id ? versions[key++] : MonitorRow());
    if (first.has_id && version.has_value()) versions[changed++] = *version;
  }
  versions.resize(changed);
  return versions;
}

absl::Status TakeInRows(Batch& batch, const Backend& backend, Micros now,
                        FigureAllowance& allowance, Work& work, MonitorState& state,
                        MonitorChange& change, IntakeOutcome& outcome) {
  MonitorStore& store = backend.store.monitors();
  // A row's known version, its new one in a growing list, and both stored forms.
  const int64_t known = batch.preparation ? std::ssize(batch.preparation->known_rows) : 0;
  RB_RETURN_IF_ERROR(work.Reserve(
      (4 * std::ssize(batch.rows) - known) * int64_t{sizeof(MonitorRow)}, "joining the rows"));
  // A row with no time of its own is never late, even if the clock was set back.
  const Micros arrival = std::max(now, state.book().first_window_with_rows() * state.rules.window);
  for (MonitorRow& row : batch.rows) {
    if (row.time == MonitorRow::kNoTime) row.time = arrival;
  }
  Intake intake(batch, state, now, outcome);
  const bool is_prepared = batch.preparation.has_value();
  BatchPreparation prepared = std::move(batch.preparation).value_or(BatchPreparation());
  if (prepared.was_sorted_by_score.value_or(IsSortedByScore(batch.rows)))
    intake.edits().NoteSortedBatch();
  PutInJoiningOrder(batch.rows);
  RB_ASSIGN_OR_RETURN(auto versions, JoinAll(std::exchange(batch.rows, {}), std::move(prepared),
                                             state, store, intake));
  RB_RETURN_IF_ERROR(intake.Tally());
  RB_ASSIGN_OR_RETURN(outcome.postponed,
                      std::move(intake.edits()).Apply(store, allowance, is_prepared, work, change));
  // Labels are always taken: they are what ends the waiting.
  const int64_t most = backend.limits.max_pending_labels;
  if (intake.new_waits() > 0 && state.windows.unlabelled_rows() > most &&
      state.WaitingRows(now) > most) {
    return ResourceExhausted(
        "{} rows wait in {}, and at most {} may (the server's --max-pending-labels); send their "
        "labels, or use a shorter wait",
        std::max<int64_t>(state.WaitingRows(now) - intake.new_waits(), 0), state.name(), most);
  }
  return IndexRows(std::move(versions), store, work, state, change);
}

}  // namespace

void PrepareLargeBatch(const MonitorState& state, MonitorStore& store, Work& work, Batch& batch) {
  BatchPreparation& prepared = batch.preparation.emplace();
  // Without ids, a repeat is known by the order of its rows.
  if (batch.ids.empty()) return;
  prepared.was_sorted_by_score = IsSortedByScore(batch.rows);
  PutInJoiningOrder(batch.rows);
  const int64_t last_run = LastLastingRun(state);
  const int64_t bytes = std::ssize(batch.rows) * int64_t{sizeof(MonitorRow)};
  if (last_run == 0 || !work.Reserve(bytes, "joining the rows").ok()) return;
  // If a merge takes a run away meanwhile, TakeIn looks for all of them again.
  if (FindKnownRows(batch.rows, state, {.last = last_run}, store, prepared.known_rows).ok()) {
    prepared.last_run_read = last_run;
  } else {
    std::ranges::fill(prepared.known_rows, MonitorRow());
  }
}

absl::StatusOr<IntakeOutcome> TakeIn(Batch& batch, const Backend& backend, Micros now,
                                     FigureAllowance& allowance, Work& work, MonitorState& state,
                                     MonitorChange& change) {
  if (!batch.dialect.StillHoldsFor(state)) return TryAgain(ChangedMeanwhile(state.name()));
  IntakeOutcome outcome;
  RB_ASSIGN_OR_RETURN(outcome.repetition,
                      FindRepetition(batch, state, backend.store.monitors(), now, change));
  const auto [kind, repeated] = outcome.repetition;
  (kind == Repetition::Kind::kReusedRequestId ? outcome.conflicts : outcome.duplicates) = repeated;
  batch.rows.erase(batch.rows.begin(), batch.rows.begin() + repeated);
  if (!batch.rows.empty()) {
    RB_RETURN_IF_ERROR(TakeInRows(batch, backend, now, allowance, work, state, change, outcome));
  }
  outcome.conflicts += std::ssize(outcome.conflicting_keys);
  v1::Monitor& monitor = *state.record.mutable_monitor();
  monitor.set_conflict_count(monitor.conflict_count() + outcome.conflicts);
  return outcome;
}

}  // namespace rankbound::server
