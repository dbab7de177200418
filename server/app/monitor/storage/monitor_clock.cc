#include "server/app/monitor/storage/monitor_clock.h"

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

namespace rankbound::server {
namespace {

constexpr Micros kHoldOfAJump = 600 * kSecond;
constexpr Micros kDoubtAtAStart = 60 * kSecond;

Micros LatestCallOf(const v1::Monitor& monitor) {
  return std::max({MicrosOfTimestamp(monitor.create_time()),
                   MicrosOfTimestamp(monitor.last_score_time()),
                   MicrosOfTimestamp(monitor.last_label_time())});
}

// Databases before version 4 have no trusted time.
Micros StoredTimeOf(const MonitorState& state) {
  const Micros trusted = state.book().trusted_time();
  return trusted > 0 ? trusted : LatestCallOf(state.record.monitor());
}

bool OffsetsAgree(Micros a, Micros b) { return std::abs(a - b) <= MonitorClock::kTolerance; }

Micros LatestStampOf(const MonitorState& state) {
  const stored::Book& book = state.book();
  Micros latest = std::max({LatestCallOf(state.record.monitor()), book.unanswered_since(),
                            book.announced_time(), book.labels_complete_stated()});
  for (const stored::RaisedCause& cause : book.raised()) latest = std::max(latest, cause.time());
  return latest;
}

void PullBackWindows(Micros now, MonitorState& state, MonitorChange& change) {
  std::vector<stored::Window> changed;
  for (const auto& window : state.windows) {
    const stored::Window& known = window->stored();
    // Not before its rows, in case it is this clock that is wrong.
    const Micros limit = std::max(now, known.newest_row_time());
    if (std::max(known.last_arrival(), known.wait_start()) <= limit) continue;
    stored::Window& pulled = changed.emplace_back(known);
    pulled.set_first_arrival(std::min(known.first_arrival(), limit));
    pulled.set_last_arrival(std::min(known.last_arrival(), limit));
    pulled.set_last_score_arrival(std::min(known.last_score_arrival(), limit));
    pulled.set_sorted_arrival(std::min(known.sorted_arrival(), limit));
    pulled.set_wait_start(std::min(known.wait_start(), limit));
  }
  state.PutWindows(std::move(changed), change);
}

}  // namespace

MonitorTime MonitorClock::Read(const MonitorState* state) {
  const MutexLock lock(mutex_);
  // In this order, a pause between the two looks like a jump ahead, which is never followed at
  // once.
  const Micros steady = absl::ToInt64Microseconds(backend_.steady());
  const Micros wall = absl::ToUnixMicros(backend_.now());
  const Micros stored = state == nullptr ? 0 : StoredTimeOf(*state);
  if (!std::exchange(has_started_, true)) Start(steady, wall, stored > 0 ? stored : wall);
  const Micros passed = steady - std::exchange(last_steady_, steady);
  Weigh(steady, wall);

  const Micros held = steady - believed_.since;
  const Micros gained = time_.trusted + (held < kHoldOfAJump ? passed : 2 * passed);
  time_.now = steady + believed_.offset;
  time_.trusted = held >= kDay ? time_.now : std::min(time_.now, std::max(gained, stored));
  time_.is_doubted &= held < kDoubtAtAStart;
  return time_;
}

// A server that was down for weeks cannot be told from one whose clock is weeks ahead, and is the
// more common. So a later time is believed, and only the retention holds back.
void MonitorClock::Start(Micros steady, Micros wall, Micros stored) {
  time_ = {.trusted = stored,
           .is_borrowed = wall<stored - kTolerance, .is_doubted = wall> stored + kDay};
  believed_ = {(time_.is_borrowed ? stored : wall) - steady, steady};
  last_steady_ = steady;
}

void MonitorClock::Weigh(Micros steady, Micros wall) {
  const Micros offset = wall - steady;
  if (OffsetsAgree(offset, believed_.offset)) {
    believed_.offset = offset;
    rival_.reset();
    time_.is_borrowed = false;
    return;
  }
  const bool goes_on = rival_.has_value() && OffsetsAgree(offset, rival_->offset);
  const Setting rival = {offset, goes_on ? rival_->since : steady};
  rival_ = rival;
  const bool is_new = steady - believed_.since < kHoldOfAJump;
  const bool corrects_the_start = wall >= time_.trusted - kTolerance &&
                                  (time_.is_borrowed || (is_new && offset < believed_.offset));
  const bool returns = former_.has_value() && OffsetsAgree(offset, former_->offset);
  const bool has_held = steady - rival.since >= kHoldOfAJump;
  if (!corrects_the_start && !returns && !has_held) return;
  former_ = has_held ? std::optional(believed_) : std::nullopt;
  believed_ = rival;
  rival_.reset();
  time_.is_borrowed = false;
  time_.is_doubted = false;
}

void PullBackStamps(Micros now, MonitorState& state, MonitorChange& change) {
  // The clocks of replicas may differ by this much without undoing each other's stamps.
  constexpr Micros kSkew = 300 * kSecond;
  if (LatestStampOf(state) <= now + kSkew) return;
  const auto pull = [now](google::protobuf::Timestamp& stamp) {
    if (MicrosOfTimestamp(stamp) > now) stamp = TimestampOf(now);
  };
  v1::Monitor& monitor = *state.record.mutable_monitor();
  pull(*monitor.mutable_create_time());
  if (monitor.has_last_score_time()) pull(*monitor.mutable_last_score_time());
  if (monitor.has_last_label_time()) pull(*monitor.mutable_last_label_time());
  stored::Book& book = state.book();
  if (book.unanswered_since() > now) book.set_unanswered_since(now);
  if (book.announced_time() > now) book.clear_announced_time();  // So that the truth is news.
  book.set_labels_complete_stated(std::min(book.labels_complete_stated(), now));
  state.rules.labels_complete_stated = std::min(state.rules.labels_complete_stated, now);
  book.set_newest_row_time(std::min(book.newest_row_time(), now));
  for (stored::RaisedCause& cause : *book.mutable_raised())
    cause.set_time(std::min(cause.time(), now));
  PullBackWindows(now, state, change);
}

}  // namespace rankbound::server
