#include "client/cli/table_flags.h"

namespace rankbound::cli {

void AddTableFlags(Command& command, v1::TableOptions& options) {
  command.Field("--drop-missing", options, "drop_missing",
                "Drop and count rows that lack a required cell");
}

}  // namespace rankbound::cli
