#ifndef RANKBOUND_SERVER_APP_MONITOR_SERVING_CAUSES_H_
#define RANKBOUND_SERVER_APP_MONITOR_SERVING_CAUSES_H_

#include <optional>
#include <string>
#include <vector>

#include "server/app/monitor/rules.h"

namespace rankbound::server {

// Adds the reasons that one track's latest reading gives for a state.
void AddCausesOf(const v1::Reading& reading, std::optional<Micros> auc_alarm_time,
                 v1::Monitor& monitor);

// Puts the causes in order, dates them, and sets the states that follow from them.
void SettleStates(const stored::Book& book, Micros now, v1::Monitor& monitor);

// Has the book keep the times of these causes, and of no others. Returns the alarms that are new.
std::vector<const v1::StateCause*> RememberCauses(const v1::Monitor& described, stored::Book& book);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_SERVING_CAUSES_H_
