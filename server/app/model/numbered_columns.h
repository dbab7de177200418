#ifndef RANKBOUND_SERVER_APP_MODEL_NUMBERED_COLUMNS_H_
#define RANKBOUND_SERVER_APP_MODEL_NUMBERED_COLUMNS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "core/table/header.h"
#include "core/table/sparse_rows.h"
#include "rankbound/v1/certificate.pb.h"
#include "server/app/model/model_file.h"

namespace rankbound::server {

// The columns of a matrix or of LIBSVM have only numbers for names. One more column in front, or a
// count from 0 in place of 1, shifts them all, and nothing else would show it.

// Records the lowest and the highest such number, if the header has any.
void DescribeNumberedColumns(const Header& header, v1::CertifiedData& data);
void DescribeNumberedColumns(const SparseRows& rows, v1::CertifiedData& data);

// A sentence, if the model reads only numbered columns and `data` has some that its own data
// lacked.
std::optional<std::string> ShiftedColumnsWarning(const LoadedModel& loaded,
                                                 const v1::CertifiedData& data);

// What the model calls the first column of a matrix: 0 or 1.
uint32_t FirstNumberOf(const LoadedModel& loaded);

// The refusal of a table in which a sparse model finds nothing to read.
absl::Status NoNumberedColumns();

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_NUMBERED_COLUMNS_H_
