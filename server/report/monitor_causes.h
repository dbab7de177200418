#ifndef RANKBOUND_SERVER_REPORT_MONITOR_CAUSES_H_
#define RANKBOUND_SERVER_REPORT_MONITOR_CAUSES_H_

#include <string>
#include <vector>

#include "rankbound/v1/monitor.pb.h"

// Why a monitor is in its states, in words.
namespace rankbound::server {

// What has happened to which rows, with their own figure. It can be read without the others.
std::string SentenceOf(const v1::StateCause& cause, const v1::Monitor& monitor);

// For each state the sentences of its first few causes, a short list of the rest, and what to do.
// The causes must have their sentences.
std::vector<std::string> StateSentencesOf(const v1::Monitor& monitor);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_MONITOR_CAUSES_H_
