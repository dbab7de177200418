#include "client/cli/commands.h"

namespace rankbound::cli {

void AddVerifyCommand(Command /*program*/) {}

}  // namespace rankbound::cli
