#ifndef RANKBOUND_SERVER_APP_MODEL_ROW_SELECTION_H_
#define RANKBOUND_SERVER_APP_MODEL_ROW_SELECTION_H_

#include "absl/status/status.h"
#include "server/app/model/labelled_data.h"

namespace rankbound::server {

// Leaves out the copies that chance cannot explain, as certificates of versions 2 and 3 did.
absl::Status RemoveCopies(LabelledData& data, Work& work);

// Joins the subjects whose names differ only by case, unless the caller keeps them apart. If the
// column was found and not named, a row with no id becomes a subject of its own.
void SettleSubjects(LabelledData& data);

// Makes `column` the rows' weights, and leaves out the rows that weigh 0. Call it last, once the
// examples are otherwise whole.
absl::Status TakeWeights(const Column& column, LabelledData& data);

// Makes `column` the rows' times.
absl::Status TakeTimes(const Column& column, LabelledData& data);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_ROW_SELECTION_H_
