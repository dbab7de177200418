#ifndef RANKBOUND_SERVER_APP_VALIDATION_JOINT_CONFIDENCE_H_
#define RANKBOUND_SERVER_APP_VALIDATION_JOINT_CONFIDENCE_H_

#include "rankbound/v1/evaluation.pb.h"

// How a plan with `joint` shares its confidence among its checks.
namespace rankbound::server {

// How many one-sided bounds can make a check's verdict or a chosen threshold wrong. A fixed truth
// leaves one for a floor or a ceiling, and two for a range. The truth of folds or of a chosen
// threshold is random, and leaves twice as many. Segments and calibration bins add none, since they
// share their gate's chance of error.
int GateCount(const v1::EvaluateRequest& request);
int GateCount(const v1::CompareRequest& request);

// The confidence of each of several gates, rounded up to be readable: 99.17% for a sixth of 5%.
double SharedConfidence(double confidence, int gates);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_VALIDATION_JOINT_CONFIDENCE_H_
