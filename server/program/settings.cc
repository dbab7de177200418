#include "server/program/settings.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "core/base/rounding.h"
#include "proto/text/help_formatter.h"

namespace rankbound::server {
namespace {

constexpr int64_t kLargestLimit = int64_t{1} << 50;

template <typename Value>
std::string WithDefault(const char* help, const Value& usual) {
  return fmt::format("{} The default is {}.", help, usual);
}

void AddAccessFlags(CLI::App& app, Settings& settings) {
  const auto add = [&](const char* flag, std::string& path, const char* help) {
    return app.add_option(flag, path, help)->type_name("FILE")->group("Access");
  };
  add("--token-file", settings.token_file,
      "Accept the bearer tokens in this file, one on each line, each of at least 16 characters. "
      "You can also put a token itself in RANKBOUND_TOKEN.");
  add("--read-token-file", settings.read_token_file,
      "Accept the tokens in this file for the calls that change nothing: reading, scraping, "
      "evaluating, predicting and exporting. You can also put such a token itself in "
      "RANKBOUND_READ_TOKEN.");
  auto* certificate = add("--tls-cert", settings.tls_cert,
                          "Serve TLS with the certificate chain in this PEM file.");
  add("--tls-key", settings.tls_key, "Read the certificate's private key from this PEM file.")
      ->needs(certificate);
  certificate->needs("--tls-key");
  add("--tls-client-ca", settings.tls_client_ca,
      "Admit only callers with a certificate from this authority.")
      ->needs(certificate);
  app.add_flag("--allow-unauthenticated", settings.allow_unauthenticated,
               "Let other machines in without a token or a certificate.")
      ->group("Access");
}

void AddLimitFlags(CLI::App& app, Limits& limits) {
  const auto add = [&](const char* flag, int64_t& value, const char* help, const std::string& usual,
                       int64_t most) {
    return app.add_option(flag, value, WithDefault(help, usual))
        ->check(CLI::Range(int64_t{1}, most).description(""))
        ->group("Limits");
  };
  const auto count = [&](const char* flag, int64_t& value, const char* help,
                         int64_t most = kLargestLimit) {
    add(flag, value, help, WithCommas(value), most)->type_name("N");
  };
  const auto size = [&](const char* flag, int64_t& value, const char* help,
                        std::string usual = "") {
    if (usual.empty()) {
      usual =
          value >= 1 << 30 ? fmt::format("{}GiB", value >> 30) : fmt::format("{}MiB", value >> 20);
    }
    add(flag, value, help, usual, kLargestLimit)
        ->transform(CLI::AsSizeValue(true).description(""))
        ->type_name("SIZE");
  };
  size("--memory-budget", limits.memory_budget,
       "All calls, responses, runs and monitors share this much memory, such as 8GiB.",
       "three quarters of the machine's or the container's memory");
  size("--max-upload-bytes", limits.max_upload_bytes, "One call may send this much.");
  size("--max-table-bytes", limits.table.max_table_bytes,
       "A table may be this large once it is decompressed.");
  count("--max-rows", limits.table.max_rows, "A table may have this many rows.");
  count("--max-columns", limits.table.max_columns, "A table may have this many columns.");
  size("--max-cell-bytes", limits.table.max_cell_bytes, "A cell may be this long.");
  count("--max-categories", limits.table.max_categories,
        "A column of categories may have this many values.");
  count("--max-json-depth", limits.table.max_json_depth,
        "JSON in requests, tables and model files may be nested this deep.", 1000);
  count("--max-segments", limits.max_segments, "An evaluation may have this many segments.");
  count("--max-monitors", limits.max_monitors, "There may be this many monitors.");
  count("--max-monitor-segments", limits.max_monitor_segments,
        "A monitor may have this many segments.");
  count("--max-pending-labels", limits.max_pending_labels,
        "This many rows of a monitor may wait for their labels, and one batch may have as many, up "
        "to 100 million.");
  count("--max-remembered-ids", limits.max_remembered_ids,
        "A monitor keeps this many rows with their ids, to recognise repeats. Past that nothing "
        "fails, but its oldest final windows forget their rows.");
  count("--max-running-runs", limits.max_running_runs, "This many training runs may work at once.",
        1000);
  count("--max-queued-runs", limits.max_queued_runs,
        "This many further runs may wait for their turn.");
  count("--max-connections", limits.max_connections,
        "This many calls of each kind may be open: HTTP calls, unary gRPC calls, streams and "
        "watches.",
        100'000);
  count("--idle-timeout-seconds", limits.idle_timeout_seconds,
        "Close a stream or a connection that keeps the server waiting for this long.", 1'000'000);
}

void AddActions(CLI::App& app, Settings& settings) {
  const auto add = [&](const char* name, Settings::Action action, const char* help) {
    return app.add_subcommand(name, help)->fallthrough()->callback([&settings, action] {
      settings.action = action;
    });
  };
  add("backup", Settings::Action::kBackup, "Copy the store to one file. A server may be running.")
      ->add_option("FILE", settings.backup_file, "Write the backup to this new file.")
      ->type_name("")
      ->required();
  add("restore", Settings::Action::kRestore, "Fill an empty store from a backup.")
      ->add_option("FILE", settings.backup_file, "Read the backup from this file.")
      ->type_name("")
      ->required();
  add("migrate", Settings::Action::kMigrate, "Copy the store in --data into the empty --database.");
  add("check", Settings::Action::kCheckStore, "Read the whole store, and name what is damaged.");
  add("health", Settings::Action::kCheckHealth, "Exit with 0 if the server at --http is ready.")
      ->add_flag("--alive", settings.alive_is_enough, "Only ask whether it answers at all.");
  app.require_subcommand(0, 1);
}

// Current CLI11 passes over a variable that fails its option's check, and the server would run with
// the default in place of a limit that was mistyped. This throws as for a bad flag.
void RefuseBadVariables(CLI::App& app) {
  for (CLI::Option* option : app.get_options()) {
    const char* value = std::getenv(option->get_envname().c_str());
    if (option->count() > 0 || value == nullptr || *value == '\0') continue;
    option->add_result(value)->run_callback();
  }
}

// An unset variable in a script leaves the path empty, and the server would run without the check.
void RefuseEmptyTlsPaths(const CLI::App& app) {
  for (const char* flag : {"--tls-cert", "--tls-key", "--tls-client-ca"}) {
    const CLI::Option& option = *app.get_option(flag);
    const bool is_given =
        option.count() > 0 || std::getenv(option.get_envname().c_str()) != nullptr;
    if (!is_given || (option.count() > 0 && !option.results().back().empty())) continue;
    throw CLI::ValidationError(fmt::format(
        "{} or {} is set, but empty; name a file, or leave it out", flag, option.get_envname()));
  }
}

// A mistyped flag is repeated with its value, and a URL may hold a password.
std::string WithoutUrls(std::string text) {
  for (size_t at = 0; (at = text.find("://", at)) != std::string::npos; ++at) {
    text.replace(at, text.find_first_of(" \n", at) - at, "://...");
  }
  return text;
}

}  // namespace

std::optional<int> ParseSettings(int argc, char** argv, Settings& settings) {
  CLI::App app("Serves rankbound over gRPC and HTTP.", "rankbound-server");
  const auto formatter = std::make_shared<HelpFormatter>();
  app.formatter(formatter);
  formatter->AddExample(
      app,
      "rankbound-server --data /var/lib/rankbound\n"
      "rankbound-server backup today.db --data /var/lib/rankbound\n"
      "rankbound-server migrate --data /var/lib/rankbound --database postgresql://db/rankbound");
  app.add_option("--grpc", settings.grpc,
                 WithDefault("Listen for gRPC here. Port 0 picks a free port.", settings.grpc))
      ->type_name("ADDRESS");
  app.add_option("--http", settings.http,
                 WithDefault("Listen for HTTP here, or nowhere if it is off.", settings.http))
      ->type_name("ADDRESS");
  app.add_option("--data", settings.data,
                 WithDefault("Store everything in this directory, which should be on a local disk. "
                             "Only the server's user can read it.",
                             settings.data))
      ->type_name("DIR");
  app.add_option("--database", settings.database,
                 "Store everything in this PostgreSQL database instead, which replicas can share.")
      ->type_name("URL");
  app.add_option("--database-connections", settings.database_connections,
                 WithDefault("Open at most this many connections to --database. With more, more "
                             "monitors can be written to at once.",
                             settings.database_connections))
      ->check(CLI::Range(3, 1000).description(""))
      ->type_name("N");
  app.add_option("--lease-seconds", settings.lease_seconds,
                 WithDefault("Others take over the work of a replica that is silent for this long.",
                             settings.lease_seconds))
      ->check(CLI::Range(2, 3600).description(""))
      ->type_name("N");
  app.add_flag(
      "--stateless", settings.stateless,
      "Store nothing and only evaluate, so that any number of servers can share the load.");
  app.add_option(
         "--webhook", settings.webhook,
         "Post monitors' alerts to this http:// or https:// address, in the form that Slack takes. "
         "It is never logged. If it is a secret, set the variable and not the flag.")
      ->type_name("URL");
  app.add_option("--threads", settings.limits.threads,
                 "Slow calls and runs down so that together they use this many cores on average. "
                 "The default, 0, is all that the machine or the container allows.")
      ->check(CLI::Range(0, 1 << 20).description(""))
      ->type_name("N");
  app.add_option(
         "--drain-seconds", settings.drain_seconds,
         WithDefault("Give open calls this long to finish after SIGTERM.", settings.drain_seconds))
      ->check(CLI::Range(0, 3600).description(""))
      ->type_name("N");
  const std::map<std::string, LogLevel> levels = {{"debug", LogLevel::kDebug},
                                                  {"info", LogLevel::kInfo},
                                                  {"warning", LogLevel::kWarning},
                                                  {"error", LogLevel::kError},
                                                  {"off", LogLevel::kOff}};
  app.add_option("--log-level", settings.log_level,
                 "Log JSON lines to standard error from this level up: debug, info (the default), "
                 "warning, error or off. With debug, the calls that succeed are logged too.")
      ->transform(CLI::CheckedTransformer(levels).description(""))
      ->type_name("LEVEL");
  AddAccessFlags(app, settings);
  AddLimitFlags(app, settings.limits);
  for (CLI::Option* option : app.get_options()) {
    if (option == app.get_help_ptr()) continue;
    const std::string name = absl::AsciiStrToUpper(option->get_lnames().front());
    option->envname("RANKBOUND_" + absl::StrReplaceAll(name, {{"-", "_"}}));
  }
  app.set_version_flag("--version", "rankbound-server " RANKBOUND_VERSION);
  AddActions(app, settings);
  try {
    app.parse(argc, argv);
    RefuseBadVariables(app);
    RefuseEmptyTlsPaths(app);
  } catch (const CLI::ParseError& error) {
    std::ostringstream complaint;
    const int status = app.exit(error, std::cout, complaint);
    std::cerr << WithoutUrls(complaint.str());
    return status == 0 ? 0 : 2;
  }
  if (settings.limits.threads == 0) settings.limits.threads = Limits::DefaultThreads();
  return std::nullopt;
}

}  // namespace rankbound::server
