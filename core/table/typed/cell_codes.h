#ifndef RANKBOUND_CORE_TABLE_TYPED_CELL_CODES_H_
#define RANKBOUND_CORE_TABLE_TYPED_CELL_CODES_H_

#include <cstdint>
#include <span>

#include "absl/functional/function_ref.h"
#include "core/table/typed/typed_column.h"

namespace rankbound {

// Fills `out` with `code_of` each row from `begin` on. Where it finds that a cell has the bytes of
// an earlier one, it repeats that one's code without a call.
void CodeCells(const TypedColumn& column, size_t begin,
               absl::FunctionRef<uint32_t(size_t row)> code_of, std::span<uint32_t> out);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_TYPED_CELL_CODES_H_
