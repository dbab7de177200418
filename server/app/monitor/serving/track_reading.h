#ifndef RANKBOUND_SERVER_APP_MONITOR_SERVING_TRACK_READING_H_
#define RANKBOUND_SERVER_APP_MONITOR_SERVING_TRACK_READING_H_

#include "server/app/monitor/track_walk.h"

namespace rankbound::server {

// All of a reading but its window and its time.
v1::Reading ReadingSoFar(const TrackWalk& walk);

// Fills in the window at that place, which the walk has passed and which has rows of its track.
void DescribeWindow(const TrackWalk& walk, size_t place, v1::Reading& reading);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_SERVING_TRACK_READING_H_
