#ifndef RANKBOUND_SERVER_APP_MONITOR_STORED_FORMS_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORED_FORMS_H_

#include <optional>

#include "core/monitor/alarm.h"
#include "core/monitor/track_evidence.h"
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

TrackEvidence::Levels FromStored(const stored::Levels& levels);

// All but the levels.
TrackEvidence EvidenceIn(const stored::Progress& past, std::span<const FigureLimit> limits);
stored::Progress ToStored(const TrackEvidence& evidence);

// All but the sketches, which a window keeps for all its rows only.
void StoreFigures(const WindowFigures& figures, stored::Figures& stored);
// Empty if the rows that count all had their labels.
std::optional<UnfinishedWindow> UnfinishedIn(const stored::Figures& figures);
// The counts and the sums. Where the window stands is left to the caller.
WindowEvidence EvidenceIn(const stored::Figures& figures);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORED_FORMS_H_
