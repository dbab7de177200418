#include "client/cli/commands.h"

namespace rankbound::cli {

void AddEvaluateCommand(Command /*program*/) {}

}  // namespace rankbound::cli
