#include "client/cli/commands.h"

namespace rankbound::cli {

void AddPlanCommand(Command /*program*/) {}

}  // namespace rankbound::cli
