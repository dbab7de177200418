#ifndef RANKBOUND_CLIENT_CLI_COMMAND_H_
#define RANKBOUND_CLIENT_CLI_COMMAND_H_

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "client/cli/failure.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI
namespace google::protobuf {
class FieldDescriptor;
class Message;
}  // namespace google::protobuf

namespace rankbound::cli {

class Session;

// What --help says of a flag: a text, or `{request, "path"}` if the flag stands for a field. The
// text is then the field's comment (see field_help.h), and errors call the field by this flag.
struct Help {
  // NOLINTBEGIN(google-explicit-constructor)
  Help(const char* text) : text(text) {}
  Help(std::string text) : text(std::move(text)) {}
  // NOLINTEND(google-explicit-constructor)
  Help(const google::protobuf::Message& message, const std::string& path);

  std::string text;
  const google::protobuf::FieldDescriptor* field = nullptr;
};

// Declares a command and its arguments. It keeps the parser's slow header out of the commands.
// Whatever an argument is bound to must outlive parsing: put it in State().
class Command {
 public:
  using Action = std::function<ExitStatus(Session&)>;

  // Declares the commands, parses the arguments and runs the command that they name.
  static ExitStatus Main(int argc, char** argv, const std::function<void(Command)>& declare);

  Command Subcommand(const std::string& name, const std::string& help);

  // The flags that are declared after this stand under this heading in --help.
  void Group(const std::string& heading);
  // Adds a whole command line, such as "rankbound plan --auc 0.85", to the end of --help.
  void Example(const std::string& text);
  // Such as "rankbound monitor list".
  std::string FullName() const;

  // A new T that lives as long as the commands do.
  template <typename T>
  T& State() {
    return *static_cast<T*>(Keep(std::make_shared<T>()));
  }

  // A positional argument, such as "FILE".
  void Argument(const std::string& name, std::string& value, const std::string& help,
                bool required = true);

  // FILE, which may be given several times. `also` is what else it can be, such as "datasets/NAME".
  void TableArgument(std::vector<std::string>& paths, const std::string& also = "",
                     bool required = true);

  // In these, `usage` is the flag and the name of its value, such as "--label COL".
  void Option(const std::string& usage, std::string& value, const Help& help);
  void Option(const std::string& usage, std::vector<std::string>& values, const Help& help);
  // `parse` is called for each use of the flag, and its error is shown with the flag and the value.
  void Option(const std::string& usage, std::function<absl::Status(const std::string&)> parse,
              const Help& help);
  // Sets the field at `path`, such as "table.options.delimiter", as proto/text/field_parser.h
  // describes. With no value in `usage`, it sets a bool.
  void Field(const std::string& usage, google::protobuf::Message& message, const std::string& path);
  // Has errors and warnings call a request field by this flag. Field() does so by itself.
  void NameField(const std::string& field, const std::string& usage);
  // Has them call every field by its flag without the dashes, as a file of options does.
  void SpellFieldsAsKeys();
  void Flag(const std::string& flag, bool& value, const Help& help);

  // What the command does. Also gives it --json and the flags that choose a server.
  void Run(Action action);

 private:
  struct Program;

  Command(CLI::App& app, Program& program) : app_(&app), program_(&program) {}
  void* Keep(std::shared_ptr<void> state);
  void Describe(CLI::Option& option, const std::string& usage, const Help& help);

  CLI::App* app_;
  Program* program_;
};

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_COMMAND_H_
