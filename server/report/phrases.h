#ifndef RANKBOUND_SERVER_REPORT_PHRASES_H_
#define RANKBOUND_SERVER_REPORT_PHRASES_H_

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "core/base/assumptions.h"
#include "core/base/delta.h"
#include "core/base/rounding.h"
#include "core/sample/censoring.h"

// The ways of writing a few things that every kind of result shares.
namespace rankbound::server {

// Such as "0.809 to 0.848", rounded outwards.
inline std::string RangeText(Interval interval, int decimals) {
  return RoundedDown(interval.lower, decimals) + " to " + RoundedUp(interval.upper, decimals);
}

inline std::string Capitalized(std::string text) {
  if (!text.empty()) text[0] = absl::ascii_toupper(text[0]);
  return text;
}

// Such as "1 row" or "3,221 rows".
inline std::string CountText(int64_t count, std::string_view noun) {
  return WithCommas(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

// A sentence with a space before it, or nothing if no row was dropped.
inline std::string DroppedRowsText(int64_t dropped, int64_t kept, std::string_view noun = "row") {
  if (dropped == 0) return "";
  return " This leaves out " + WithCommas(dropped) + " of " + CountText(dropped + kept, noun) +
         ", for a missing cell.";
}

// What a bound holds fixed, to follow the name of its figure. It is empty or has a comma at each
// end.
template <typename Ids>
std::string HeldFixedText(const Ids& assumption_ids) {
  if (std::ranges::count(assumption_ids, assumption::kTimesFixed.id) > 0) {
    return std::ranges::count(assumption_ids, assumption::kSubjectsShareOne.id) > 0
               ? ", for these times and events and with each subject counted once,"
               : ", for rows with the same times and events as these,";
  }
  for (const auto& [assumed, rows] :
       {std::pair{assumption::kClassRowsFixed, "positive and negative rows"},
        {assumption::kFlaggedRowsFixed, "flagged rows"},
        {assumption::kUnflaggedRowsFixed, "unflagged rows"},
        {assumption::kAllRowsFixed, "rows"}}) {
    if (std::find(assumption_ids.begin(), assumption_ids.end(), assumed.id) != assumption_ids.end())
      return ", for subjects with the same numbers of " + std::string(rows) + " as these,";
  }
  if (std::ranges::count(assumption_ids, assumption::kPredictionsFixed.id) > 0)
    return ", for rows with these predictions,";
  for (const auto& id : assumption_ids) {
    if (id == assumption::kSubjectsShareOne.id || id == assumption::kOneRowASubject.id)
      return ", with each subject counted once,";
  }
  return "";
}

// Such as "1,813 positive and 2,788 negative rows".
inline std::string ClassCountsText(int64_t positives, int64_t negatives) {
  return WithCommas(positives) + " positive and " + WithCommas(negatives) + " negative rows";
}

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_PHRASES_H_
