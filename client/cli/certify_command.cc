#include "client/cli/commands.h"

namespace rankbound::cli {

void AddCertifyCommand(Command /*program*/) {}

}  // namespace rankbound::cli
