#include "client/cli/commands.h"

namespace rankbound::cli {

void AddRunCommands(Command /*program*/) {}

}  // namespace rankbound::cli
