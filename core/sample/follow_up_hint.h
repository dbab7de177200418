#ifndef RANKBOUND_CORE_SAMPLE_FOLLOW_UP_HINT_H_
#define RANKBOUND_CORE_SAMPLE_FOLLOW_UP_HINT_H_

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/table/header.h"

// Whether a column that nobody named holds the times of censored outcomes. The rules are in
// docs/samples.md.
namespace rankbound {

// The first few columns whose names allow it.
std::vector<size_t> PossibleFollowUpColumns(const Header& header);

// How many negative rows ended their follow-up before most events had happened. 0 unless the names
// and the cells agree that the column is a follow-up time.
int64_t RowsThatLeftEarly(std::string_view column_name, std::span<const double> cells,
                          std::string_view label_name, std::span<const uint8_t> labels);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_FOLLOW_UP_HINT_H_
