#include "client/cli/commands.h"

namespace rankbound::cli {

void AddPredictCommand(Command /*program*/) {}

}  // namespace rankbound::cli
