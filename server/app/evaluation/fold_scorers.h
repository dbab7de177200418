#ifndef RANKBOUND_SERVER_APP_EVALUATION_FOLD_SCORERS_H_
#define RANKBOUND_SERVER_APP_EVALUATION_FOLD_SCORERS_H_

#include <cstddef>
#include <string_view>

#include "server/app/evaluation/scored_rows.h"

namespace rankbound::server {

// Adds the notes on what a bound on the mean `figure` of so many folds covers, and why it is as
// wide as it is.
void NoteFolds(size_t folds, std::string_view figure, bool has_forward_bet, ScoredRows& rows);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_FOLD_SCORERS_H_
