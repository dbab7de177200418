#ifndef RANKBOUND_SERVER_REPORT_DATASET_REPORT_H_
#define RANKBOUND_SERVER_REPORT_DATASET_REPORT_H_

#include "rankbound/v1/dataset.pb.h"

namespace rankbound::server {

// The view for a list: it has no sections.
v1::View BriefViewOf(const v1::Dataset& dataset);
v1::View ViewOf(const v1::Dataset& dataset);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_DATASET_REPORT_H_
