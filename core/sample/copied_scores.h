#ifndef RANKBOUND_CORE_SAMPLE_COPIED_SCORES_H_
#define RANKBOUND_CORE_SAMPLE_COPIED_SCORES_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/sample/obstacle.h"
#include "core/sample/score_column.h"

namespace rankbound {

// Looks for rows that are copies of each other, as oversampling makes them, where only their scores
// are known. Copies tie and share their label. Rows that tie because a score is coarse share theirs
// no more often than the rows of the neighbouring scores do.
//
// Of several scorers, the one with the most different scores decides. It makes one pass over the
// rows, and sorts some tens of thousands at most. docs/samples.md has the rule.
std::optional<Obstacle> CopiesAmongScores(std::span<const std::vector<double>> scorers,
                                          std::span<const uint8_t> labels);
std::optional<Obstacle> CopiesAmongScores(std::span<const ScoreColumn> scorers,
                                          std::span<const uint8_t> labels);

// With fewer ties than this, no rows look copied.
inline constexpr size_t kFewestTiesOfCopies = 8;

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_COPIED_SCORES_H_
