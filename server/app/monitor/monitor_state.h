#ifndef RANKBOUND_SERVER_APP_MONITOR_MONITOR_STATE_H_
#define RANKBOUND_SERVER_APP_MONITOR_MONITOR_STATE_H_

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/sequential/ledger.h"
#include "server/app/monitor/batch.h"
#include "server/app/monitor/track.h"
#include "server/store/monitor_store.h"

namespace rankbound::server {

// A monitor in memory. It changes first and is stored afterwards, so if storing fails it must be
// thrown away and loaded again. Not thread-safe.
class MonitorState {
 public:
  // `monitor` has a name, complete settings and a creation time.
  static absl::StatusOr<std::unique_ptr<MonitorState>> New(const v1::Monitor& monitor,
                                                           const std::string& request_id);
  static absl::StatusOr<std::unique_ptr<MonitorState>> Load(MonitorStore& store,
                                                            const std::string& name);

  const MonitorRules& rules() const { return rules_; }
  const std::string& request_id() const { return request_id_; }
  std::optional<Micros> NextDue() const;
  int64_t Bytes() const;

  bool IsRepeat(const Batch& batch) const;
  // Whether the batch can be added. Changes nothing.
  absl::Status Admit(const Batch& batch, const Limits& limits) const;
  // Moves the batch's rows in, and sets the page of `change`. That is valid until the next Add.
  Ledger::Outcome Add(Batch& batch, Micros now, MonitorChange& change);
  // Lets due rows enter, forgets what has expired and completes `change`. A long backlog takes
  // several calls.
  void Advance(Micros now, const Limits& limits, MonitorChange& change);
  absl::Status Acknowledge(const v1::AcknowledgeAlarmRequest& request);

  v1::Monitor Describe();
  // Nothing if no row of that segment is in the open window. NOT_FOUND for an unknown segment.
  absl::StatusOr<std::optional<v1::Reading>> OpenWindowReading(const std::string& segment);

 private:
  MonitorState(const MonitorRules& rules, const stored::MonitorState& stored);

  Micros time() const { return std::max<Micros>(ledger_.position().last_entered.time, 0); }
  absl::StatusOr<size_t> FindTrack(const std::string& segment) const;
  void Remember(stored::Receipt receipt);
  void Forget(Micros now, const Limits& limits);
  std::string Serialize() const;

  const MonitorRules rules_;
  v1::Monitor monitor_;
  const std::string request_id_;
  Ledger ledger_;
  std::vector<Track> tracks_;
  std::deque<stored::Receipt> receipts_;  // One for each of the ledger's pages.
  absl::flat_hash_set<std::string> marks_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_MONITOR_STATE_H_
