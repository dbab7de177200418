#ifndef RANKBOUND_SERVER_APP_EVALUATION_REMARKS_H_
#define RANKBOUND_SERVER_APP_EVALUATION_REMARKS_H_

#include <string>
#include <vector>

#include "core/interval/scorer_estimate.h"
#include "server/app/evaluation/scored_rows.h"
#include "server/report/notices.h"

namespace rankbound::server {

// Adds the notes that the rows' design calls for.
void NoteDesign(ScoredRows& rows);

// Counts the censored rows, and says beside the answer what became of them.
void NoteCensoring(ScoredRows& rows);

// The same for the rows that a join with the labels left out.
void NoteUnmatchedRows(ScoredRows& rows);

// Warns of an AUC below one half.
void WarnOfDirection(const std::string& name, double auc, ScoredRows& rows);

// Adds warnings about a scorer that looks reversed, constant or already cut at a threshold.
void WarnOfScorer(const std::string& name, const ScorerEstimate& estimate, ScoredRows& rows);

inline constexpr char kNoDeLongNote[] =
    "DeLong's interval is left out: it is undefined with one row in a class, and has no width when "
    "the rows show no variation, as under perfect separation.";

// Moves the rows' summary, notes and warnings into a response.
template <typename Response>
void MoveRemarks(ScoredRows& rows, Response& response) {
  *response.mutable_input() = std::move(rows.input);
  for (std::string& note : rows.notes) response.add_notes(std::move(note));
  for (std::string& warning : rows.warnings) response.add_warnings(std::move(warning));
  DetailWarnings(response);
}

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_REMARKS_H_
