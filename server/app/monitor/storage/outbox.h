#ifndef RANKBOUND_SERVER_APP_MONITOR_STORAGE_OUTBOX_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORAGE_OUTBOX_H_

#include "server/app/monitor/monitor_state.h"

namespace rankbound::server {

// Puts a message for the webhook into the monitor's outbox, if the causes of its states are not
// those that were last announced. The message is stored by the same commit as its cause. Returns
// when to call again for a change that is being held back, or kEndOfTime.
Micros QueueAnnouncement(const v1::Monitor& described, Micros now, MonitorState& state);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_OUTBOX_H_
