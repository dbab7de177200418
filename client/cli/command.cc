#include "client/cli/command.h"

#include <fmt/core.h>
#include <google/protobuf/descriptor.h>

#include <CLI/CLI.hpp>

#include "client/cli/field_help.h"
#include "client/cli/flag_names.h"
#include "client/cli/session.h"
#include "proto/text/field_parser.h"
#include "proto/text/help_formatter.h"

namespace rankbound::cli {
namespace {

std::string ValueNameOf(const std::string& usage) { return usage.substr(usage.find(' ') + 1); }

CLI::Option* AddParsedOption(CLI::App& app, const std::string& usage,
                             std::function<absl::Status(const std::string&)> parse) {
  const auto parse_each = [flag = FlagOf(usage), parse = std::move(parse)](const auto& values) {
    for (const std::string& value : values) {
      if (const absl::Status status = parse(value); !status.ok()) {
        FailUsage(fmt::format("{} {}: {}", flag, value, std::string(status.message())));
      }
    }
    return true;
  };
  return app.add_option(FlagOf(usage), CLI::callback_t(parse_each))->type_name(ValueNameOf(usage));
}

void AddSessionFlags(CLI::App& app, Session::Flags& flags) {
  app.add_flag("--json", flags.json,
               "Print the whole response as JSON, without rounding. It has the field names of the "
               "protos, and includes fields that are zero.")
      ->group("Output");
  const auto add = [&](const std::string& usage, auto& value, const char* variable,
                       const char* help) {
    app.add_option(FlagOf(usage), value, help)
        ->type_name(ValueNameOf(usage))
        ->envname(variable)
        ->group("Server");
  };
  add("--server ADDRESS", flags.server, "RANKBOUND_SERVER",
      "Use the rankbound-server at this host:port. For replicas, give several addresses separated "
      "by commas. Without a server, the work is done in this process.");
  add("--token-file FILE", flags.token_file, "RANKBOUND_TOKEN_FILE",
      "Read the access token from this file. You can also put the token itself in "
      "RANKBOUND_TOKEN.");
  app.add_flag("--tls", flags.tls, "Use TLS, and trust the system's certificate authorities.")
      ->envname("RANKBOUND_TLS")
      ->group("Server");
  add("--tls-ca FILE", flags.tls_ca, "RANKBOUND_TLS_CA",
      "Use TLS, and trust the certificate authority in this file.");
  add("--client-cert FILE", flags.client_cert, "RANKBOUND_CLIENT_CERT",
      "Present this TLS certificate to the server.");
  add("--client-key FILE", flags.client_key, "RANKBOUND_CLIENT_KEY",
      "Read the private key of --client-cert from this file.");
  add("--timeout SECONDS", flags.timeout_seconds, "RANKBOUND_TIMEOUT",
      "Give up on a call to the server after this many seconds. By default a look-up gets one "
      "minute, and a call that works on data has no deadline.");
}

// They have the names of rankbound-server's, which is how an error calls them.
void AddLimitFlags(CLI::App& app, EmbeddedLimits& limits) {
  const auto count = [&](const char* flag, int64_t& value, const char* help,
                         int64_t most = int64_t{1} << 50) {
    return app.add_option(flag, value, help)
        ->check(CLI::Range(int64_t{1}, most).description(""))
        ->type_name("N")
        ->group("Limits, without --server");
  };
  const auto size = [&](const char* flag, int64_t& value, const char* help) {
    count(flag, value, help)->transform(CLI::AsSizeValue(true).description(""))->type_name("SIZE");
  };
  size("--memory-budget", limits.memory_budget, "Use at most this much memory, such as 8GiB.");
  count("--max-rows", limits.max_rows, "Refuse a table with more rows than this.");
  count("--max-columns", limits.max_columns, "Refuse a table with more columns than this.");
  size("--max-cell-bytes", limits.max_cell_bytes, "Refuse a cell that is longer than this.");
  count("--max-categories", limits.max_categories,
        "Refuse a column of categories with more distinct values than this.");
  count("--max-json-depth", limits.max_json_depth,
        "Refuse JSON that is nested more deeply than this.", 1000);
  count("--max-segments", limits.max_segments, "Refuse more segments or folds than this.");
}

}  // namespace

Help::Help(const google::protobuf::Message& message, const std::string& path)
    : field(FieldAtPath(message, path)) {
  if (field == nullptr) throw Failure{absl::InternalError("a flag has no field " + path)};
}

struct Command::Program {
  // A text may speak of another command's flag, as when a push finds a monitor too small.
  const FlagNames& NamesFor(const CLI::App* command) {
    FlagNames& names = names_by_command[command];
    names.FillFrom(names_of_any_command);
    return names;
  }

  std::shared_ptr<HelpFormatter> formatter = std::make_shared<HelpFormatter>();
  Session::Flags flags;
  Action chosen;
  const CLI::App* chosen_command = nullptr;
  std::map<const CLI::App*, FlagNames> names_by_command;
  FlagNames names_of_any_command;
  std::vector<std::shared_ptr<void>> states;
};

ExitStatus Command::Main(int argc, char** argv, const std::function<void(Command)>& declare) {
  CLI::App app(
      "rankbound trains rankers, and says how good a scorer really is, with a proof behind each "
      "bound.\nEach command has its own --help, with examples.",
      "rankbound");
  app.set_help_flag("-h,--help", "Print this help.");
  app.set_version_flag("--version", "rankbound " RANKBOUND_VERSION, "Print the version.");
  app.require_subcommand(0, 1);
  Program program;
  app.formatter(program.formatter);
  declare(Command(app, program));
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return ExitStatus::kDone;
  } catch (const CLI::ParseError& error) {
    FailUsage(fmt::format("{}; see --help", error.what()));
  }
  if (!program.chosen) {
    fmt::print(stderr, "{}", app.help());
    return ExitStatus::kBadInput;
  }
  const FlagNames& names = program.NamesFor(program.chosen_command);
  Session session(program.flags, names);
  try {
    return program.chosen(session);
  } catch (const Failure& failure) {
    throw Failure{absl::Status(failure.status.code(), names.Spell(failure.status))};
  }
}

Command Command::Subcommand(const std::string& name, const std::string& help) {
  return {*app_->add_subcommand(name, help), *program_};
}

void Command::Group(const std::string& heading) { app_->option_defaults()->group(heading); }

void Command::Example(const std::string& text) { program_->formatter->AddExample(*app_, text); }

std::string Command::FullName() const {
  std::string name = app_->get_name();
  for (const CLI::App* above = app_->get_parent(); above != nullptr; above = above->get_parent()) {
    name.insert(0, above->get_name() + " ");
  }
  return name;
}

void* Command::Keep(std::shared_ptr<void> state) {
  return program_->states.emplace_back(std::move(state)).get();
}

void Command::Describe(CLI::Option& option, const std::string& usage, const Help& help) {
  option.description(help.text);
  if (help.field == nullptr) return;
  NameField(std::string(help.field->name()), usage);
  program_->formatter->DescribeLater(option, [program = program_, app = app_, field = help.field] {
    return program->NamesFor(app).SpellHelp(FieldHelp(*field));
  });
}

void Command::Argument(const std::string& name, std::string& value, const std::string& help,
                       bool required) {
  app_->add_option(name, value, help)->type_name("")->required(required);
}

void Command::TableArgument(std::vector<std::string>& paths, const std::string& also,
                            bool required) {
  const std::string help =
      "Read the table from one or more files, from a directory of parts, or from standard input "
      "(-).";
  app_->add_option("FILE", paths, also.empty() ? help : help + " It can also be " + also + ".")
      ->type_name("")
      ->required(required);
}

void Command::Option(const std::string& usage, std::string& value, const Help& help) {
  Describe(*app_->add_option(FlagOf(usage), value)->type_name(ValueNameOf(usage)), usage, help);
}

void Command::Option(const std::string& usage, std::vector<std::string>& values, const Help& help) {
  const auto add = [&values](const std::string& value) {
    values.push_back(value);
    return absl::OkStatus();
  };
  Option(usage, add, help);
}

void Command::Option(const std::string& usage,
                     std::function<absl::Status(const std::string&)> parse, const Help& help) {
  Describe(*AddParsedOption(*app_, usage, std::move(parse))->take_all(), usage, help);
}

void Command::Field(const std::string& usage, google::protobuf::Message& message,
                    const std::string& path) {
  const Help help(message, path);
  const auto parse = [&message, path](const std::string& text) {
    return ParseFieldAtPath(message, path, text);
  };
  if (usage.find(' ') == std::string::npos) {
    const auto set = [parse] { OrFail(parse("true")); };
    Describe(*app_->add_flag_callback(usage, set), usage, help);
  } else {
    CLI::Option* option = AddParsedOption(*app_, usage, parse);
    if (help.field->is_repeated()) option->take_all();
    Describe(*option, usage, help);
  }
}

void Command::NameField(const std::string& field, const std::string& usage) {
  program_->names_by_command[app_].Add(field, usage);
  program_->names_of_any_command.Add(field, usage);
}

void Command::SpellFieldsAsKeys() { program_->names_by_command[app_].SpellAsKeys(); }

void Command::Flag(const std::string& flag, bool& value, const Help& help) {
  Describe(*app_->add_flag(flag, value), flag, help);
}

void Command::Run(Action action) {
  AddSessionFlags(*app_, program_->flags);
  const bool reads_tables =
      app_->get_option_no_throw("FILE") != nullptr || app_->get_option_no_throw("PLAN") != nullptr;
  if (reads_tables) AddLimitFlags(*app_, program_->flags.limits);
  app_->callback([program = program_, app = app_, action = std::move(action)] {
    program->chosen = action;
    program->chosen_command = app;
  });
}

}  // namespace rankbound::cli
