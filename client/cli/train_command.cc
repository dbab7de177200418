#include "client/cli/commands.h"

namespace rankbound::cli {

void AddTrainCommand(Command /*program*/) {}

}  // namespace rankbound::cli
