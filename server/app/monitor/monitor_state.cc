#include "server/app/monitor/monitor_state.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/sample/tally.h"

namespace rankbound::server {
namespace {

static_assert(std::endian::native == std::endian::little, "pages are stored as they lie in memory");

// A page counts against --max-remembered-ids as this many rows, which is about its size.
constexpr int64_t kRowsPerReceipt = 8;

absl::Status DamagedMonitor(const std::string& name) {
  return Error(absl::StatusCode::kDataLoss, "the stored state of {} is damaged", name);
}

Ledger::Position PositionOf(const stored::MonitorState& stored) {
  if (stored.pages_written() == 0) return {};
  return {.last_entered = {stored.last_entered_micros(),
                           stored.last_entered_round(),
                           {stored.last_entered_key_high(), stored.last_entered_key_low()}},
          .cohort_time = stored.cohort_micros(),
          .pages_written = stored.pages_written()};
}

}  // namespace

MonitorState::MonitorState(const MonitorRules& rules, const stored::MonitorState& stored)
    : rules_(rules),
      monitor_(stored.monitor()),
      request_id_(stored.request_id()),
      ledger_(rules.waits, PositionOf(stored)) {
  for (const stored::Track& track : stored.tracks()) tracks_.emplace_back(rules, track);
  if (tracks_.empty()) tracks_.emplace_back(rules, stored::Track());
}

absl::StatusOr<std::unique_ptr<MonitorState>> MonitorState::New(const v1::Monitor& monitor,
                                                                const std::string& request_id) {
  RB_ASSIGN_OR_RETURN(const MonitorRules rules, MonitorRules::From(monitor.settings()));
  stored::MonitorState stored;
  *stored.mutable_monitor() = monitor;
  stored.set_request_id(request_id);
  return std::unique_ptr<MonitorState>(new MonitorState(rules, stored));
}

absl::StatusOr<std::unique_ptr<MonitorState>> MonitorState::Load(MonitorStore& store,
                                                                 const std::string& name) {
  RB_ASSIGN_OR_RETURN(const std::string bytes, store.State(name));
  stored::MonitorState stored;
  if (!stored.ParseFromString(bytes)) return DamagedMonitor(name);
  RB_ASSIGN_OR_RETURN(const MonitorRules rules, MonitorRules::From(stored.monitor().settings()));
  std::unique_ptr<MonitorState> state(new MonitorState(rules, stored));

  const auto restore = [&](std::string_view receipt_bytes, std::string_view row_bytes) {
    stored::Receipt receipt;
    std::vector<LedgerRow> rows(row_bytes.size() / sizeof(LedgerRow));
    if (!rows.empty()) std::memcpy(rows.data(), row_bytes.data(), rows.size() * sizeof(LedgerRow));
    const auto has_track = [&](const LedgerRow& row) {
      return row.segment < state->tracks_.size();
    };
    if (!receipt.ParseFromString(std::string(receipt_bytes)) ||
        !std::all_of(rows.begin(), rows.end(), has_track)) {
      return DamagedMonitor(name);
    }
    state->ledger_.RestorePage(std::move(rows));
    state->Remember(std::move(receipt));
    return absl::OkStatus();
  };
  RB_RETURN_IF_ERROR(store.VisitPages(name, restore));
  state->ledger_.VisitEnteredSince(rules.WindowStart(state->time()), [&](const LedgerRow& row) {
    if (!row.IsEvidence()) return;
    state->tracks_.front().AddToWindow(row);
    if (row.segment > 0) state->tracks_[row.segment].AddToWindow(row);
  });
  return state;
}

std::optional<Micros> MonitorState::NextDue() const { return ledger_.NextDue(); }

int64_t MonitorState::Bytes() const {
  // A vector or a hash table that has just grown has up to three places for each element.
  constexpr int64_t kGrowth = 3;
  // The row, and its place in the index.
  constexpr int64_t kRememberedRow = sizeof(LedgerRow) + kGrowth * sizeof(const LedgerRow*);
  // The score in two tracks, and its key and its group while the window is sorted.
  constexpr int64_t kWindowRow =
      2 * kGrowth * sizeof(double) + sizeof(uint64_t) + sizeof(ScoreGroup);
  return (ledger_.remembered_rows() + kRowsPerReceipt * std::ssize(receipts_)) * kRememberedRow +
         ledger_.waiting_rows() * int64_t{sizeof(RowOrder)} +
         tracks_.front().window_rows() * kWindowRow;
}

bool MonitorState::IsRepeat(const Batch& batch) const {
  return std::any_of(batch.marks.begin(), batch.marks.end(),
                     [&](const std::string& mark) { return marks_.contains(mark); });
}

absl::Status MonitorState::Admit(const Batch& batch, const Limits& limits) const {
  int64_t segments = std::ssize(tracks_) - 1;
  for (const std::string& segment : batch.segments) {
    if (FindTrack(segment).ok() || ++segments <= rules_.max_segments) continue;
    return InvalidArgument(
        "segment {} is one more than the {} that {} was created for; leave it out, or create a "
        "monitor with a larger `max_segments`",
        Quoted(segment), rules_.max_segments, monitor_.name());
  }
  // Labels are always taken: they are what empties the queue.
  const auto adds_a_wait = [&](const LedgerRow& row) { return ledger_.WouldQueue(row); };
  if (ledger_.waiting_rows() + std::ssize(batch.rows) > limits.max_pending_labels &&
      ledger_.waiting_rows() + std::count_if(batch.rows.begin(), batch.rows.end(), adds_a_wait) >
          limits.max_pending_labels) {
    return ResourceExhausted(
        "{} rows wait in {}, and at most {} may (the server's --max-pending-labels); send their "
        "labels, or use a shorter wait",
        ledger_.waiting_rows(), monitor_.name(), limits.max_pending_labels);
  }
  return absl::OkStatus();
}

Ledger::Outcome MonitorState::Add(Batch& batch, Micros now, MonitorChange& change) {
  std::vector<uint32_t> track_of = {0};
  for (const std::string& segment : batch.segments) {
    track_of.push_back(FindTrack(segment).value_or(tracks_.size()));
    if (track_of.back() < tracks_.size()) continue;
    stored::Track track;
    track.set_segment(segment);
    tracks_.emplace_back(rules_, track);
  }
  bool has_label = false;
  for (LedgerRow& row : batch.rows) {
    row.segment = track_of[row.segment];
    has_label |= row.Is(LedgerRow::kHasLabel);
  }
  Ledger::Outcome outcome = ledger_.Add(std::move(batch.rows), now);
  monitor_.set_late_count(monitor_.late_count() + outcome.late);
  monitor_.set_conflict_count(monitor_.conflict_count() + std::ssize(outcome.conflicts));
  if (has_label && outcome.accepted > 0) *monitor_.mutable_last_label_time() = TimestampOf(now);

  stored::Receipt receipt;
  receipt.set_arrival_micros(now);
  receipt.mutable_marks()->Add(batch.marks.begin(), batch.marks.end());
  const std::span<const LedgerRow> page = ledger_.newest_page();
  change.page = {ledger_.position().pages_written, receipt.SerializeAsString(),
                 std::string_view(reinterpret_cast<const char*>(page.data()), page.size_bytes())};
  Remember(std::move(receipt));
  return outcome;
}

void MonitorState::Advance(Micros now, const Limits& limits, MonitorChange& change) {
  constexpr size_t kMostReadingsAStep = 1000;
  while (change.readings.size() < kMostReadingsAStep) {
    const Micros open_window = rules_.WindowStart(time());
    const LedgerRow* row = ledger_.Release(now);
    if (row == nullptr) break;
    if (row->order.time >= open_window + rules_.window) {
      for (Track& track : tracks_) {
        if (track.window_is_empty()) continue;
        change.readings.push_back(
            {track.segment(), open_window, track.CloseWindow(open_window).SerializeAsString()});
      }
    }
    tracks_.front().Enter(*row);
    if (row->segment > 0) tracks_[row->segment].Enter(*row);
  }
  Forget(now, limits);
  change.state = Serialize();
  change.keep_pages_from = ledger_.position().pages_written + 1 - std::ssize(receipts_);
  change.keep_readings_from = rules_.WindowStart(time()) - rules_.retention;
}

void MonitorState::Remember(stored::Receipt receipt) {
  marks_.insert(receipt.marks().begin(), receipt.marks().end());
  receipts_.push_back(std::move(receipt));
}

void MonitorState::Forget(Micros now, const Limits& limits) {
  // The newest page always stays: its caller may yet retry.
  while (receipts_.size() > 1) {
    const bool expired = receipts_.front().arrival_micros() < now - rules_.retention;
    const bool crowded = ledger_.remembered_rows() + kRowsPerReceipt * std::ssize(receipts_) >
                         limits.max_remembered_ids;
    if (!(expired || crowded) || !ledger_.ForgetOldestPage(rules_.WindowStart(time()))) return;
    for (const std::string& mark : receipts_.front().marks()) marks_.erase(mark);
    receipts_.pop_front();
  }
}

absl::Status MonitorState::Acknowledge(const v1::AcknowledgeAlarmRequest& request) {
  RB_RETURN_IF_ERROR(FindTrack(request.segment()).status());
  for (Track& track : tracks_) {
    if (!request.has_segment() || track.segment() == request.segment()) {
      track.Acknowledge(request.restart());
    }
  }
  return absl::OkStatus();
}

v1::Monitor MonitorState::Describe() {
  v1::Monitor monitor = monitor_;
  monitor.set_pending_count(ledger_.waiting_rows());
  for (Track& track : tracks_) {
    *(track.segment().empty() ? monitor.mutable_overall() : monitor.add_segments()) =
        track.Latest(time());
  }
  std::sort(monitor.mutable_segments()->begin(), monitor.mutable_segments()->end(),
            [](const v1::Reading& a, const v1::Reading& b) { return a.segment() < b.segment(); });
  return monitor;
}

absl::StatusOr<std::optional<v1::Reading>> MonitorState::OpenWindowReading(
    const std::string& segment) {
  RB_ASSIGN_OR_RETURN(const size_t index, FindTrack(segment));
  if (tracks_[index].window_is_empty()) return std::nullopt;
  return tracks_[index].WithOpenWindow(time());
}

absl::StatusOr<size_t> MonitorState::FindTrack(const std::string& segment) const {
  for (size_t index = 0; index < tracks_.size(); ++index) {
    if (tracks_[index].segment() == segment) return index;
  }
  return Error(absl::StatusCode::kNotFound, "{} has no segment {}", monitor_.name(),
               Quoted(segment));
}

std::string MonitorState::Serialize() const {
  stored::MonitorState stored;
  *stored.mutable_monitor() = monitor_;
  stored.set_request_id(request_id_);
  for (const Track& track : tracks_) *stored.add_tracks() = track.Save();
  const Ledger::Position& position = ledger_.position();
  stored.set_last_entered_micros(position.last_entered.time);
  stored.set_last_entered_round(position.last_entered.round);
  stored.set_last_entered_key_high(position.last_entered.key.high);
  stored.set_last_entered_key_low(position.last_entered.key.low);
  stored.set_cohort_micros(position.cohort_time);
  stored.set_pages_written(position.pages_written);
  return stored.SerializeAsString();
}

}  // namespace rankbound::server
