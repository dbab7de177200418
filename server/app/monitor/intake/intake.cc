#include "server/app/monitor/intake/intake.h"

#include <algorithm>
#include <map>

#include "core/table/spellings.h"
#include "server/app/monitor/intake/id_index.h"
#include "server/app/monitor/intake/window_edits.h"
#include "server/store/store.h"

namespace rankbound::server {
namespace {

// Gives the rows the monitor's numbers for their segments, and their times.
absl::Status PlaceRows(Batch& batch, Micros now, MonitorState& state) {
  std::vector<uint32_t> track_of = {0};
  stored::Book& book = state.book();
  for (const std::string& segment : batch.segments) {
    track_of.push_back(state.TrackOf(segment).value_or(book.tracks_size()));
    if (std::cmp_less(track_of.back(), book.tracks_size())) continue;
    if (book.tracks_size() > state.rules.max_segments) {
      return InvalidArgument(
          "segment {} is one more than the {} that {} allows; leave it out, or update the monitor "
          "with a larger `max_segments`",
          Quoted(segment), state.rules.max_segments, state.name());
    }
    for (const auto& track : book.tracks()) {
      if (LooseValue(track.segment()) != LooseValue(segment)) continue;
      batch.warnings.push_back(
          fmt::format("The new segment {} is kept apart from the monitor's {}. Check its spelling.",
                      Quoted(segment), Quoted(track.segment())));
    }
    book.add_tracks()->set_segment(segment);
  }
  // A row with no time of its own is never late, even if the clock was set back.
  const Micros arrival = std::max(now, book.first_window_with_rows() * state.rules.window);
  for (MonitorRow& row : batch.rows) {
    row.segment = track_of[row.segment];
    if (row.time == MonitorRow::kNoTime) row.time = arrival;
  }
  return absl::OkStatus();
}

// Works through the rows of a batch, one id at a time.
class Intake {
 public:
  Intake(MonitorState& state, Micros now, IntakeOutcome& outcome)
      : state_(state), now_(now), outcome_(outcome), edits_(state, now) {}

  // `rows` share an id, or are one row without any. `known` has no time if nothing is stored.
  // Returns the new version, if there is one.
  std::optional<MonitorRow> Join(std::span<const MonitorRow> rows, MonitorRow known) {
    const bool expired = !state_.Keeps(known.time, known.has_score());
    const bool score_expired = expired && known.has_score();
    if (expired) known = {.key = rows[0].key, .time = now_, .has_id = rows[0].has_id};
    MonitorRow row = known;
    int64_t accepted = 0;
    bool batch_gave_label = false;
    for (const MonitorRow& incoming : rows) {
      if (!row.has_score() && (incoming.has_score() ? IsLate(incoming, row) : score_expired)) {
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
    outcome_.unmatched += row.has_score() ? 0 : accepted;
    if (!expired && !known.has_score()) --unmatched_by_day_[known.time / kDay];
    Record(known, row);
    return row;
  }

  // Brings the monitor's counts and times up to date.
  void Tally() {
    v1::Monitor& monitor = *state_.record.mutable_monitor();
    stored::Book& book = state_.book();
    monitor.set_late_count(monitor.late_count() + outcome_.late);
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
  }

  int64_t new_waits() const { return new_waits_; }
  WindowEdits& edits() { return edits_; }

 private:
  bool IsLate(const MonitorRow& scored, const MonitorRow& known) const {
    const bool waits = !scored.has_label() && !known.has_label();
    return !state_.Keeps(scored.time, true) || (waits && !state_.HasTimeToWait(scored.time, now_));
  }

  bool IsFinal(const MonitorRow& row) const {
    const Window* window =
        row.has_score() ? state_.FindWindow(state_.rules.WindowOf(row.time)) : nullptr;
    if (window == nullptr) return false;
    const WindowPhase phase = window->PhaseAt(now_, state_.rules);
    return phase.closed && !phase.waiting;
  }

  void Record(const MonitorRow& known, const MonitorRow& row) {
    if (!row.has_score()) {
      ++unmatched_by_day_[row.time / kDay];
      return;
    }
    edits_.Add(known, row);
    has_new_score_ |= !known.has_score();
    has_new_label_ |= row.has_label() && (row.label != known.label || !known.has_score());
    new_waits_ += !known.has_score() && !row.has_label() ? 1 : 0;
  }

  MonitorState& state_;
  const Micros now_;
  IntakeOutcome& outcome_;
  WindowEdits edits_;
  std::map<int64_t, int64_t> unmatched_by_day_;
  int64_t late_scores_ = 0;
  int64_t new_waits_ = 0;
  bool has_new_score_ = false;
  bool has_new_label_ = false;
};

// Joins the rows, which are in joining order, and returns the new versions of those with ids.
absl::StatusOr<std::vector<MonitorRow>> JoinAll(std::span<const MonitorRow> rows,
                                                const MonitorState& state, MonitorStore& store,
                                                Intake& intake) {
  std::vector<RowKey> keys;
  for (const MonitorRow& row : rows) {
    if (row.has_id && (keys.empty() || keys.back() != row.key)) keys.push_back(row.key);
  }
  std::vector<MonitorRow> versions(keys.size());
  RB_RETURN_IF_ERROR(FindRowsById(state, store, keys,
                                  [&](size_t at, const MonitorRow& row) { versions[at] = row; }));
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
  RB_RETURN_IF_ERROR(
      work.Reserve(std::ssize(batch.rows) * 4 * int64_t{sizeof(MonitorRow)}, "joining the rows"));
  RB_RETURN_IF_ERROR(PlaceRows(batch, now, state));
  std::sort(batch.rows.begin(), batch.rows.end(), [](const MonitorRow& a, const MonitorRow& b) {
    return a.key.high != b.key.high ? a.key.high < b.key.high : InJoiningOrder(a, b);
  });
  const int64_t waited = state.WaitingRows(now);
  Intake intake(state, now, outcome);
  RB_ASSIGN_OR_RETURN(auto versions, JoinAll(std::exchange(batch.rows, {}), state, store, intake));
  intake.Tally();
  RB_RETURN_IF_ERROR(std::move(intake.edits()).Apply(store, allowance, work, change));
  // Labels are always taken: they are what ends the waiting.
  if (intake.new_waits() > 0 && state.WaitingRows(now) > backend.limits.max_pending_labels) {
    return ResourceExhausted(
        "{} rows wait in {}, and at most {} may (the server's --max-pending-labels); send their "
        "labels, or use a shorter wait",
        waited, state.name(), backend.limits.max_pending_labels);
  }
  return IndexRows(std::move(versions), store, work, state, change);
}

}  // namespace

absl::StatusOr<IntakeOutcome> TakeIn(Batch& batch, const Backend& backend, Micros now,
                                     FigureAllowance& allowance, Work& work, MonitorState& state,
                                     MonitorChange& change) {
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
