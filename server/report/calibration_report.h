#ifndef RANKBOUND_SERVER_REPORT_CALIBRATION_REPORT_H_
#define RANKBOUND_SERVER_REPORT_CALIBRATION_REPORT_H_

#include <string>

#include "core/base/delta.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/report/text_layout.h"

namespace rankbound::server {

// For a bin that has no grade, such as "0.12 to 0.19".
std::string NameOfScores(Interval scores);

// Which bins are shown to differ from their predictions.
std::string SummaryOf(const v1::CalibrationCheck& check);

// Empty if there are no bins.
TextRows CalibrationTable(const v1::CalibrationCheck& check);
// What its ranges and its tests cover.
std::string CalibrationCaption(const v1::CalibrationCheck& check);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_CALIBRATION_REPORT_H_
