#ifndef RANKBOUND_SERVER_APP_MONITOR_STORED_FORMS_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORED_FORMS_H_

#include <optional>

#include "core/monitor/alarm.h"
#include "core/monitor/window_figures.h"
#include "server/app/monitor/stored.pb.h"

namespace rankbound::server {

// A monitor's mathematics to and from the messages that are stored.

WindowBets FromStored(const stored::Bets& bets);
stored::Bets ToStored(const WindowBets& bets);

Alarm FromStored(const stored::Detector& detector);
stored::Detector ToStored(const Alarm& alarm);

ScoreProfile FromStored(const stored::ScoreProfile& profile);
stored::ScoreProfile ToStored(const ScoreProfile& profile);

ShiftWatch FromStored(const stored::Shift& shift);
stored::Shift ToStored(const ShiftWatch& watch);

using StoredTilts = google::protobuf::RepeatedPtrField<stored::LabelTilt>;
LabelTilts FromStored(const StoredTilts& tilts);
StoredTilts ToStored(const LabelTilts& tilts);

// All but the sketches, which a window keeps for all its rows only.
void StoreFigures(const WindowFigures& figures, stored::Figures& stored);
// Empty if the rows that count all had their labels.
std::optional<UnfinishedWindow> UnfinishedIn(const stored::Figures& figures);
// `number` is the limit's place among the monitor's.
LimitSums LimitSumsIn(const stored::Figures& figures, size_t number);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORED_FORMS_H_
