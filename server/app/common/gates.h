#ifndef RANKBOUND_SERVER_APP_COMMON_GATES_H_
#define RANKBOUND_SERVER_APP_COMMON_GATES_H_

#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/figure/question.h"
#include "google/protobuf/repeated_field.h"

namespace rankbound::server {

// "Average-Precision" stands for "average_precision".
std::string FigureId(std::string_view typed);

// The id of the figure in an entry of `require`.
std::string GatedFigureId(std::string_view entry);

// By the id of their figure, which may be unknown.
using Gates = std::map<std::string, Gate>;

// A request's `at_least`.
absl::StatusOr<Gate> FloorOnAuc(double at_least);

// Adds the entries of a request's `require`. A floor and a ceiling on one figure become a range.
absl::StatusOr<Gates> ParseGates(const google::protobuf::RepeatedPtrField<std::string>& entries,
                                 Gates gates = {});

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_COMMON_GATES_H_
