#include "client/cli/commands.h"

namespace rankbound::cli {

void AddCompareCommand(Command /*program*/) {}

}  // namespace rankbound::cli
