#include "client/cli/commands.h"

namespace rankbound::cli {

void AddModelCommands(Command /*program*/) {}

}  // namespace rankbound::cli
