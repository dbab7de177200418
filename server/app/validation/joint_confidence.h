#ifndef RANKBOUND_SERVER_APP_VALIDATION_JOINT_CONFIDENCE_H_
#define RANKBOUND_SERVER_APP_VALIDATION_JOINT_CONFIDENCE_H_

#include "rankbound/v1/drift.pb.h"
#include "rankbound/v1/evaluation.pb.h"

// How a plan with `joint` shares its confidence among its checks.
namespace rankbound::server {

// How many times 1 - confidence bounds the chance that a check's verdict or a chosen threshold is
// wrong. A fixed truth leaves one way to be wrong for each gate, and the two ends of a range, the
// segments and the calibration bins divide that one chance among themselves. The truth of folds or
// of a chosen threshold is random, and leaves both a wrong pass and a wrong fail.
int GateCount(const v1::EvaluateRequest& request);
int GateCount(const v1::CompareRequest& request);
int GateCount(const v1::DriftRequest& request);

// The confidence of each of several gates, rounded up to be readable: 99.17% for a sixth of 5%.
double SharedConfidence(double confidence, int gates);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_VALIDATION_JOINT_CONFIDENCE_H_
