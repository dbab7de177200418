#include "server/columnar/columnar_file.h"

namespace rankbound::server {

decltype(TableOptions::read_columnar) ColumnarReader() { return nullptr; }

}  // namespace rankbound::server
