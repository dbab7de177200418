#include "server/app/monitor/track.h"

#include <algorithm>

#include "core/interval/guaranteed.h"
#include "core/metric/auc.h"
#include "core/sample/score_sample.h"

namespace rankbound::server {
namespace {

using StoredNumbers = google::protobuf::RepeatedField<double>;

template <typename Array>
Array ArrayOf(const StoredNumbers& numbers) {
  Array array = {};
  std::copy_n(numbers.begin(), std::min<size_t>(numbers.size(), array.size()), array.begin());
  return array;
}

double ShareOf(int64_t part, int64_t rest) {
  return static_cast<double>(part) / static_cast<double>(part + rest);
}

}  // namespace

Track::Track(const MonitorRules& rules, const stored::Track& stored)
    : rules_(rules),
      segment_(stored.segment()),
      blocks_({stored.positives_seen(),
               stored.negatives_seen(),
               {stored.open_positives().begin(), stored.open_positives().end()},
               {stored.open_negatives().begin(), stored.open_negatives().end()}}),
      sequence_(ArrayOf<ConfidenceSequence::State>(stored.sequence_mass())),
      detector_(rules.floor, ArrayOf<ChangeDetector::State>(stored.detector_sums())),
      acknowledged_(stored.acknowledged()),
      unlabelled_(stored.unlabelled_seen()),
      window_unlabelled_(stored.window_unlabelled()),
      last_complete_(stored.last_complete()) {
  if (stored.has_alarm_micros()) alarm_time_ = stored.alarm_micros();
  // Segments share delta equally among all that there may ever be.
  if (!segment_.empty()) rules_.delta = rules.delta.Split(rules.max_segments);
}

stored::Track Track::Save() const {
  const auto store = [](const auto& numbers, StoredNumbers* field) {
    field->Add(numbers.begin(), numbers.end());
  };
  stored::Track stored;
  stored.set_segment(segment_);
  stored.set_positives_seen(blocks_.state().positives_seen);
  stored.set_negatives_seen(blocks_.state().negatives_seen);
  stored.set_unlabelled_seen(unlabelled_);
  store(blocks_.state().open_positives, stored.mutable_open_positives());
  store(blocks_.state().open_negatives, stored.mutable_open_negatives());
  store(sequence_.state(), stored.mutable_sequence_mass());
  store(detector_.state(), stored.mutable_detector_sums());
  if (alarm()) stored.set_alarm_micros(*alarm_time_);
  stored.set_acknowledged(acknowledged_);
  stored.set_window_unlabelled(window_unlabelled_);
  *stored.mutable_last_complete() = last_complete_;
  return stored;
}

void Track::Enter(const LedgerRow& row) {
  cached_window_.reset();
  if (!row.IsEvidence()) {
    ++unlabelled_;
    ++window_unlabelled_;
    return;
  }
  AddToWindow(row);
  const std::optional<StreamBlock> block = blocks_.Add(row.score, row.Is(LedgerRow::kPositive));
  if (!block.has_value()) return;
  sequence_.Add(block->auc);
  cached_interval_.reset();
  if (alarm()) return;
  detector_.Add(*block);
  if (detector_.evidence() >= rules_.alarm_threshold) alarm_time_ = row.order.time;
}

void Track::AddToWindow(const LedgerRow& row) {
  (row.Is(LedgerRow::kPositive) ? window_positives_ : window_negatives_).push_back(row.score);
}

void Track::Acknowledge(bool restart) {
  if (!alarm()) return;
  acknowledged_ = !restart;
  if (!restart) return;
  alarm_time_.reset();
  detector_.Restart();
}

v1::Reading Track::Latest(Micros time) {
  v1::Reading reading = last_complete_;
  DescribeAllTimes(time, reading);
  return reading;
}

v1::Reading Track::WithOpenWindow(Micros time) {
  if (!cached_window_.has_value()) cached_window_ = DescribeWindow(rules_.WindowStart(time));
  v1::Reading reading = *cached_window_;
  DescribeAllTimes(time, reading);
  return reading;
}

v1::Reading Track::CloseWindow(Micros window_start) {
  last_complete_ = DescribeWindow(window_start);
  last_complete_.set_window_complete(true);
  window_positives_ = std::vector<double>();
  window_negatives_ = std::vector<double>();
  window_unlabelled_ = 0;
  cached_window_.reset();
  return Latest(window_start + rules_.window);
}

void Track::DescribeAllTimes(Micros time, v1::Reading& reading) {
  const int64_t positives = blocks_.state().positives_seen;
  const int64_t negatives = blocks_.state().negatives_seen;
  if (!cached_interval_.has_value()) cached_interval_ = sequence_.IntervalAt(rules_.delta);
  reading.set_segment(segment_);
  if (const std::optional<double> auc = sequence_.Mean()) reading.set_auc(*auc);
  reading.set_lower(cached_interval_->lower);
  reading.set_upper(cached_interval_->upper);
  reading.set_floor(rules_.floor);
  reading.set_alarm(alarm());
  if (alarm()) *reading.mutable_alarm_time() = TimestampOf(*alarm_time_);
  reading.set_acknowledged(acknowledged_);
  reading.set_positive_count(positives);
  reading.set_negative_count(negatives);
  reading.set_unlabelled_count(unlabelled_);
  if (positives + negatives + unlabelled_ == 0) return;
  *reading.mutable_time() = TimestampOf(time);
  reading.set_labelled_share(ShareOf(positives + negatives, unlabelled_));
}

v1::Reading Track::DescribeWindow(Micros window_start) const {
  v1::Reading reading;
  *reading.mutable_window_start() = TimestampOf(window_start);
  reading.set_window_positive_count(std::ssize(window_positives_));
  reading.set_window_negative_count(std::ssize(window_negatives_));
  reading.set_window_labelled_share(ShareOf(window_rows(), window_unlabelled_));
  Work charged_with_the_monitor;
  const auto sample =
      ScoreSample::FromClasses(window_positives_, window_negatives_, charged_with_the_monitor);
  if (!sample.ok()) return reading;  // A class is missing, so there is no AUC.
  const Bound bound = GuaranteedInterval(*sample, rules_.delta, Sides::kBoth);
  reading.set_window_auc(Auc(*sample));
  reading.set_window_lower(bound.interval.lower);
  reading.set_window_upper(bound.interval.upper);
  reading.set_window_method(bound.guarantee.method);
  return reading;
}

}  // namespace rankbound::server
