#ifndef RANKBOUND_SERVER_COLUMNAR_COLUMNAR_FILE_H_
#define RANKBOUND_SERVER_COLUMNAR_COLUMNAR_FILE_H_

#include "core/table/options.h"

namespace rankbound::server {

// What reads Parquet and Arrow files, or null if this build has no Apache Arrow.
decltype(TableOptions::read_columnar) ColumnarReader();

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_COLUMNAR_COLUMNAR_FILE_H_
