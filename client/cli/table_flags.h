#ifndef RANKBOUND_CLIENT_CLI_TABLE_FLAGS_H_
#define RANKBOUND_CLIENT_CLI_TABLE_FLAGS_H_

#include "client/cli/command.h"
#include "rankbound/v1/table.pb.h"

namespace rankbound::cli {

// The flags that settle how a file is read, under a heading of their own.
void AddTableFlags(Command& command, v1::TableOptions& options);

// The flags about weights and subjects that every command for labelled rows has.
void AddDesignFlags(Command& command, google::protobuf::Message& request);

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_TABLE_FLAGS_H_
