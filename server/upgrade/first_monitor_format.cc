#include "server/upgrade/first_monitor_format.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>
#include <set>

#include "core/base/status.h"
#include "server/app/monitor/intake/id_index.h"
#include "server/app/monitor/intake/window_edits.h"

namespace rankbound::server {
namespace {

constexpr int kStepsOfABlocksAuc = 64;

// Rows entered the evidence in this order.
struct RowOrder {
  auto operator<=>(const RowOrder&) const = default;

  Micros time = MonitorRow::kNoTime;
  int64_t round = 0;
  RowKey key;
};

// A row as it was stored, byte for byte and little-endian.
struct LedgerRow {
  enum Flag : uint32_t {
    kHasScore = 1,
    kHasLabel = 2,
    kPositive = 4,
    kLate = 8,  // The score or the label came after the row's turn, and is not in the evidence.
  };

  bool Is(Flag flag) const { return (flags & flag) != 0; }
  bool IsEvidence() const { return Is(kHasScore) && Is(kHasLabel) && !Is(kLate); }

  RowOrder order;
  double score = 0;
  Micros wait_start = 0;  // The later of the row's time and its score's arrival.
  uint32_t segment = 0;   // 0 for none.
  uint32_t flags = 0;
};
static_assert(sizeof(LedgerRow) == 56);

// A block with the AUC Z is a window of one pair, whose factor is 1 + a Z.
WindowBets BetsOfBlocks(const stored::Track& track) {
  WindowBets bets;
  for (int step = 0; step < track.sequence_mass_size(); ++step) {
    const double blocks = track.sequence_mass(step);
    const double auc = std::min(static_cast<double>(step) / kStepsOfABlocksAuc, 1.0);
    bets.pairs += blocks;
    bets.outcomes += blocks * auc;
    for (int j = 0; j < WindowBets::kStakes; ++j) {
      bets.on_high[j] += blocks * std::log1p(WindowBets::AucStake(j) * auc);
      bets.on_low[j] += blocks * std::log1p(WindowBets::AucStake(j) * (1 - auc));
    }
  }
  return bets;
}

stored::BookTrack ConvertTrack(const stored::Track& track) {
  stored::BookTrack converted;
  converted.set_segment(track.segment());
  converted.set_acknowledged(track.acknowledged());
  stored::Progress& past = *converted.mutable_past();
  past.mutable_counts()->set_positives(track.positives_seen());
  past.mutable_counts()->set_negatives(track.negatives_seen());
  past.mutable_counts()->set_unlabelled(track.unlabelled_seen());
  *past.mutable_bets() = ToStored(BetsOfBlocks(track));
  // The bets have changed, so each starts from the mean of the old ones, which is what counted.
  const auto& sums = track.detector_sums();
  const double mean = std::accumulate(sums.begin(), sums.end(), 0.0) / std::max(sums.size(), 1);
  for (int bet = 0; bet < FallEvidence::kStakes; ++bet) past.mutable_alarm()->add_sums(mean);
  if (track.has_alarm_micros()) past.mutable_alarm()->set_fired_time(track.alarm_micros());
  return converted;
}

stored::Counts CountsOfReading(const v1::Reading& reading) {
  stored::Counts counts;
  counts.set_positives(reading.window_positive_count());
  counts.set_negatives(reading.window_negative_count());
  if (const double share = reading.window_labelled_share(); share > 0) {
    counts.set_unlabelled(std::llround(static_cast<double>(RowsIn(counts)) * (1 / share - 1)));
  }
  return counts;
}

void TakeFromPast(const stored::Counts& counts, uint32_t number, MonitorState& state) {
  stored::Counts& past =
      *state.book().mutable_tracks(static_cast<int>(number))->mutable_past()->mutable_counts();
  past.set_positives(std::max<int64_t>(past.positives() - counts.positives(), 0));
  past.set_negatives(std::max<int64_t>(past.negatives() - counts.negatives(), 0));
  past.set_unlabelled(std::max<int64_t>(past.unlabelled() - counts.unlabelled(), 0));
}

MonitorRow ConvertRow(const LedgerRow& old, Micros now) {
  // A row that came without an id was given a random key.
  MonitorRow row = {.key = old.order.key, .time = now, .segment = old.segment, .has_id = true};
  if (old.Is(LedgerRow::kHasScore)) {
    row.scores[0] = old.score;
    row.time = old.order.time;
  }
  if (old.Is(LedgerRow::kHasLabel)) {
    row.label =
        old.Is(LedgerRow::kPositive) ? MonitorRow::Label::kPositive : MonitorRow::Label::kNegative;
  }
  return row;
}

// The steps of one conversion, in order.
class FirstFormat {
 public:
  FirstFormat(const stored::MonitorState& record, Micros now, MonitorState& state)
      : now_(now), state_(state) {
    if (record.pages_written() > 0) {
      last_entered_ = {record.last_entered_micros(),
                       record.last_entered_round(),
                       {record.last_entered_key_high(), record.last_entered_key_low()}};
    }
    if (last_entered_.time >= 0) {
      state.book().set_first_judged_window(state.rules.WindowOf(last_entered_.time) + 1);
      state.book().set_newest_row_time(last_entered_.time);
    }
  }

  // Keeps the latest version of each row, in order of key.
  absl::Status ReadPages(std::vector<FirstFormatRecords::Page> pages, MonitorChange& change) {
    for (FirstFormatRecords::Page& page : pages) {
      stored::Receipt receipt;
      if (!receipt.ParseFromString(page.receipt)) return DamagedMonitor(state_.name());
      for (const std::string& mark : receipt.marks()) {
        change.marks.push_back({mark, receipt.arrival_micros()});
      }
      *state_.record.mutable_monitor()->mutable_last_score_time() =
          TimestampOf(receipt.arrival_micros());
      const std::string bytes = std::move(page.rows);
      for (size_t at = 0; at + sizeof(LedgerRow) <= bytes.size(); at += sizeof(LedgerRow)) {
        std::memcpy(static_cast<void*>(&rows_.emplace_back()), bytes.data() + at,
                    sizeof(LedgerRow));
        if (std::cmp_greater_equal(rows_.back().segment, state_.book().tracks_size())) {
          return DamagedMonitor(state_.name());
        }
      }
    }
    const auto key_of = [](const LedgerRow& row) { return row.order.key; };
    std::reverse(rows_.begin(), rows_.end());
    std::stable_sort(rows_.begin(), rows_.end(),
                     [&](const auto& a, const auto& b) { return key_of(a) < key_of(b); });
    for (size_t at = 1; at < rows_.size(); ++at) {
      const LedgerRow& earlier = rows_[at];
      if (rows_[at - 1].Is(LedgerRow::kLate) && key_of(rows_[at - 1]) == key_of(earlier) &&
          earlier.Is(LedgerRow::kHasScore) && !earlier.Is(LedgerRow::kLate)) {
        late_labels_.insert(key_of(earlier));
      }
    }
    rows_.erase(std::unique(rows_.begin(), rows_.end(),
                            [&](const auto& a, const auto& b) { return key_of(a) == key_of(b); }),
                rows_.end());
    return absl::OkStatus();
  }

  // A window can take more rows only if all of its own are still here.
  absl::Status ReadReadings(const std::vector<std::string>& bodies) {
    std::map<int64_t, int64_t> rows_here;
    for (const LedgerRow& row : rows_) {
      if (row.IsEvidence()) ++rows_here[state_.rules.WindowOf(row.order.time)];
    }
    for (const std::string& body : bodies) {
      v1::Reading reading;
      if (!reading.ParseFromString(body)) return DamagedMonitor(state_.name());
      RB_ASSIGN_OR_RETURN(const uint32_t number, state_.TrackOf(reading.segment()));
      const int64_t index = state_.rules.WindowOf(MicrosOfTimestamp(reading.window_start()));
      readings_.push_back({index, number, reading});
      if (number == 0 &&
          rows_here[index] != reading.window_positive_count() + reading.window_negative_count()) {
        state_.book().set_first_window_with_rows(index + 1);
      }
    }
    return absl::OkStatus();
  }

  absl::Status PlaceRows(MonitorStore& store, MonitorChange& change) {
    WindowEdits edits(state_, now_);
    std::vector<MonitorRow> kept;
    int64_t unmatched = 0;
    for (const LedgerRow& old : std::exchange(rows_, {})) {
      const MonitorRow row = ConvertRow(old, now_);
      if (row.has_score() && !state_.Keeps(row.time, /*has_score=*/true)) continue;
      kept.push_back(row);
      unmatched += row.has_score() ? 0 : 1;
      if (!row.has_score()) continue;
      edits.Add({}, row);
      NoteRow(old);
    }
    if (unmatched > 0) {
      stored::UnmatchedDay& today = *state_.book().add_unmatched();
      today.set_day(now_ / kDay);
      today.set_rows(unmatched);
    }
    Work unlimited;
    FigureAllowance allowance;
    RB_RETURN_IF_ERROR(std::move(edits)
                           .Apply(store, allowance, /*may_postpone=*/false, unlimited, change)
                           .status());
    return IndexRows(std::move(kept), store, unlimited, state_, change);
  }

  // Gives the windows their readings and their waits, and makes those whose rows are gone.
  void FinishWindows(MonitorChange& change) {
    std::map<int64_t, stored::Window> windows;
    for (const auto& window : state_.windows) {
      stored::Window& copy = windows[window->index()] = window->stored();
      copy.set_wait_start(wait_starts_[window->index()]);
    }
    for (const auto& [index, number, reading] : readings_) {
      stored::Window& window = windows[index];
      window.set_index(index);
      TrackIn(window, 0);
      stored::WindowTrack& track = TrackIn(window, number);
      *track.mutable_first_format() = reading;
      if (index >= state_.book().first_window_with_rows()) continue;
      window.set_newest_row_time(index * state_.rules.window);
      *track.mutable_counts() = CountsOfReading(reading);
      TakeFromPast(track.counts(), number, state_);
      if (!reading.has_window_auc()) continue;
      stored::Figures& figures = *track.mutable_figures();
      figures.set_auc(reading.window_auc());
      figures.set_lower(reading.window_lower());
      figures.set_upper(reading.window_upper());
      figures.set_method(reading.window_method());
    }
    std::vector<stored::Window> finished;
    for (auto& [index, window] : windows) {
      // The retention starts again now.
      window.set_first_arrival(now_ - state_.rules.hold);
      window.set_last_arrival(now_);
      finished.push_back(std::move(window));
    }
    change.windows.clear();
    state_.PutWindows(std::move(finished), change);
  }

 private:
  struct StoredReading {
    int64_t index;
    uint32_t number;
    v1::Reading reading;
  };

  // A row that had entered, or came late, is now counted by its window. One that had not entered
  // goes on waiting.
  void NoteRow(const LedgerRow& row) {
    if (v1::Monitor& monitor = *state_.record.mutable_monitor(); row.Is(LedgerRow::kLate)) {
      monitor.set_late_count(std::max<int64_t>(monitor.late_count() - 1, 0));
    }
    if (row.order > last_entered_) {
      Micros& start = wait_starts_[state_.rules.WindowOf(row.order.time)];
      start = std::max(start, row.wait_start);
      return;
    }
    // A late score was in no count, and a row with a late label was counted as unlabelled.
    if (row.Is(LedgerRow::kLate) && !late_labels_.contains(row.order.key)) return;
    stored::Counts one;
    one.set_unlabelled(row.IsEvidence() ? 0 : 1);
    one.set_positives(row.IsEvidence() && row.Is(LedgerRow::kPositive) ? 1 : 0);
    one.set_negatives(1 - RowsIn(one));
    TakeFromPast(one, 0, state_);
    if (row.segment > 0) TakeFromPast(one, row.segment, state_);
  }

  const Micros now_;
  MonitorState& state_;
  RowOrder last_entered_;
  std::vector<LedgerRow> rows_;
  std::set<RowKey> late_labels_;
  std::vector<StoredReading> readings_;
  std::map<int64_t, Micros> wait_starts_;
};

}  // namespace

absl::StatusOr<MonitorState> ConvertFirstFormat(const stored::MonitorState& record,
                                                MonitorStore& store, Micros now,
                                                MonitorChange& change) {
  v1::Monitor monitor = record.monitor();
  FillInSilence(*monitor.mutable_settings());
  RB_ASSIGN_OR_RETURN(MonitorState state, MonitorState::New(monitor, record.request_id()));
  if (record.tracks().empty()) return DamagedMonitor(monitor.name());
  state.book().clear_tracks();
  for (const stored::Track& track : record.tracks())
    *state.book().add_tracks() = ConvertTrack(track);
  state.book().set_verbatim_ids(record.pages_written() > 0);

  RB_ASSIGN_OR_RETURN(FirstFormatRecords records, store.LoadFirstFormat(monitor.name()));
  FirstFormat conversion(record, now, state);
  RB_RETURN_IF_ERROR(conversion.ReadPages(std::move(records.pages), change));
  RB_RETURN_IF_ERROR(conversion.ReadReadings(records.readings));
  RB_RETURN_IF_ERROR(conversion.PlaceRows(store, change));
  conversion.FinishWindows(change);
  change.drop_first_format = true;
  return state;
}

}  // namespace rankbound::server
