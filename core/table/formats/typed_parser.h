#ifndef RANKBOUND_CORE_TABLE_FORMATS_TYPED_PARSER_H_
#define RANKBOUND_CORE_TABLE_FORMATS_TYPED_PARSER_H_

#include "core/table/bytes/byte_sink.h"
#include "core/table/read_context.h"

namespace rankbound {

// Typed columns in Arrow's memory layout, in which the Python package sends tables. Data sets are
// stored in it, so whatever it could express must keep its meaning. Row n counts as line n.
//
//   file     kTypedSignature, header, batch..., u64 0
//   header   u64 bytes that follow, u32 fields, field...
//   field    text name, text format, u32 flags, u32 width, u32 children, field..., [array]
//   batch    u64 bytes that follow, u64 rows, an array for each field that is not marked with !
//   array    u64 cells, u64 bytes of each of the three buffers, validity, values, data, array...
//   text     u32 bytes, UTF-8
//
// Numbers are little-endian, and nothing is aligned.
//
// A format is that of Arrow's C data interface, or S:n or U:n for NumPy's padded text, or tDp for
// Parquet's INTERVAL, or tP: and the metadata of pandas' periods, or ! and a description for a
// column whose cells are left out. `values` also holds offsets and views.
//
// The flags are 1 for codes, 2 if their dictionary is ordered, and 4 for declared categories. The
// only child of a field of codes is the dictionary, whose array comes once, in the header. The
// array of a list or a struct is followed by those of its children.
//
// A field whose width is above 0 is a matrix of that many columns, stored row after row, with no
// nulls. Its name is the number of its first column.
ByteSinkPtr MakeTypedParser(ReadContext& context);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_TYPED_PARSER_H_
