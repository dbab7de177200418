#ifndef RANKBOUND_CLIENT_CLI_COMMANDS_H_
#define RANKBOUND_CLIENT_CLI_COMMANDS_H_

#include "client/cli/command.h"

namespace rankbound::cli {

// Each adds one command, or one group of them, to the program.
void AddEvaluateCommand(Command program);
void AddCompareCommand(Command program);
void AddDriftCommand(Command program);
void AddValidateCommand(Command program);
void AddPlanCommand(Command program);
void AddTrainCommand(Command program);
void AddPredictCommand(Command program);
void AddCertifyCommand(Command program);
void AddVerifyCommand(Command program);
void AddMonitorCommands(Command program);
void AddDatasetCommands(Command program);
void AddRunCommands(Command program);
void AddModelCommands(Command program);

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_COMMANDS_H_
