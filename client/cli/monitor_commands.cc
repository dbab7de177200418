#include <fmt/core.h>

#include "client/cli/commands.h"
#include "client/cli/files.h"
#include "client/cli/output.h"
#include "client/cli/resource_commands.h"
#include "client/cli/table_flags.h"
#include "client/cpp/monitor_client.h"
#include "proto/text/json_writer.h"

namespace rankbound::cli {
namespace {

using client::MonitorClient;

constexpr char kMonitorNameHelp[] = "The monitor's name or id";

void AddMonitorCreate(Command command) {
  auto& request = command.State<v1::CreateMonitorRequest>();
  v1::MonitorSettings& settings = *request.mutable_settings();
  command.Argument("NAME", *request.mutable_monitor_id(), "What to call it");
  command.Field("--floor AUC", settings, "floor", "Fire when the AUC falls below this (0.5)");
  command.Field("--confidence P", settings, "confidence", "Of the intervals (0.95)");
  command.Field("--false-alarm-budget N", settings, "false_alarm_budget",
                "At most one false alarm in N positive rows (100000)");
  command.Field("--window TIME", settings, "window", "The span of each reading (1h)");
  command.Field("--wait TIME", settings, "wait", "How long a score waits for its label (1d)");
  command.Field("--hold TIME", settings, "hold",
                "Hold every row this long, for batches out of order (--wait if given, else 0)");
  command.Field("--retention TIME", settings, "retention", "Keep readings and ids this long (30d)");
  command.Field("--max-segments N", settings, "max_segments", "Segments that rows may name (0)");
  command.Run([&](Session& session) {
    const auto monitor = OrFail(MonitorClient(session.remote_connection()).Create(request));
    if (!session.PrintJson(monitor)) {
      PrintLine(fmt::format("Created {}. {}", monitor.name(), monitor.alarm_promise()));
    }
    return ExitStatus::kDone;
  });
}

void AddMonitorPush(Command command) {
  auto& request = command.State<v1::AppendRequest>();
  auto& path = command.State<std::string>();
  command.Argument("NAME", *request.mutable_name(), kMonitorNameHelp);
  command.Argument("FILE", path, "Scores, labels or both; - for standard input");
  command.Field("--label COL", request, "label", "The label column");
  command.Field("--score COL", request, "score", "The score column");
  command.Field("--positive VALUE", request, "positive", "The label of the positive class");
  command.Field("--id COL", request, "id", "The column that joins labels to scores");
  command.Field("--time COL", request, "time", "The column of prediction times");
  command.Field("--by COL", request, "by", "The segment column");
  command.Field("--request-id ID", request, "request_id", "A push that repeats it is not counted");
  AddTableFlags(command, *request.mutable_table()->mutable_options());
  command.Run([&](Session& session) {
    const MonitorClient client(session.remote_connection());
    const auto response = OrFail(client.Append(request, *OpenInput(path)));
    session.WarnOf(response);
    if (session.PrintJson(response)) return ExitStatus::kDone;
    PrintLine(response.summary());
    PrintLine(response.monitor().summary());
    return ExitStatus::kDone;
  });
}

void AddMonitorShow(Command command) {
  auto& name = command.State<std::string>();
  command.Argument("NAME", name, kMonitorNameHelp);
  command.Run([&](Session& session) {
    const MonitorClient client(session.remote_connection());
    const v1::Monitor monitor = OrFail(client.Get(name));
    if (session.PrintJson(monitor)) return ExitStatus::kDone;
    v1::ListReadingsRequest recent;
    recent.set_name(name);
    recent.set_newest_first(true);
    recent.set_page_size(10);
    const v1::TextTable windows = OrFail(client.ListReadings(recent)).table();
    PrintView(monitor.summary(), monitor);
    if (!windows.rows().empty()) Print("\nThe latest windows\n" + TableAsText(windows, "  "));
    return ExitStatus::kDone;
  });
}

void AddMonitorReadings(Command command) {
  auto& request = command.State<v1::ListReadingsRequest>();
  command.Argument("NAME", *request.mutable_name(), kMonitorNameHelp);
  command.Field("--segment NAME", request, "segment", "One segment's readings");
  command.Field("--start-time TIME", request, "start_time", "Such as 2025-03-01T00:00:00Z");
  command.Field("--end-time TIME", request, "end_time", "Likewise");
  command.Run([&](Session& session) {
    const MonitorClient client(session.remote_connection());
    constexpr int kMostReadingsInATable = 1000;
    if (!session.json()) request.set_page_size(kMostReadingsInATable);
    v1::ListReadingsResponse all = OrFail(client.ListReadings(request));
    while (!all.next_page_token().empty()) {
      request.set_page_token(all.next_page_token());
      const v1::ListReadingsResponse page = OrFail(client.ListReadings(request));
      all.mutable_readings()->MergeFrom(page.readings());
      all.mutable_table()->mutable_rows()->MergeFrom(page.table().rows());
      all.set_next_page_token(page.next_page_token());
    }
    // In JSON the table would only repeat the readings, and only those of the shorter pages.
    const v1::TextTable table = std::move(*all.mutable_table());
    all.clear_table();
    if (session.PrintJson(all)) return ExitStatus::kDone;
    CheckServerWroteWords(!table.headings().empty());
    PrintTable(table);
    return ExitStatus::kDone;
  });
}

void AddMonitorAcknowledge(Command command) {
  auto& request = command.State<v1::AcknowledgeAlarmRequest>();
  command.Argument("NAME", *request.mutable_name(), kMonitorNameHelp);
  command.Field("--segment NAME", request, "segment", "Only this segment's alarm");
  command.Field("--restart", request, "restart", "Also switch it off, and gather evidence afresh");
  command.Run([&](Session& session) {
    const auto monitor =
        OrFail(MonitorClient(session.remote_connection()).AcknowledgeAlarm(request));
    if (!session.PrintJson(monitor)) PrintLine(monitor.summary());
    return ExitStatus::kDone;
  });
}

}  // namespace

void AddMonitorCommands(Command program) {
  Command group = program.Subcommand("monitor", "Follow a live model's AUC on a server");
  AddMonitorCreate(group.Subcommand("create", "Start a monitor"));
  AddMonitorPush(group.Subcommand("push", "Add a file's rows, as one batch"));
  AddMonitorShow(group.Subcommand("show", "Show the alarm, the interval and the last windows"));
  AddMonitorReadings(group.Subcommand("readings", "List one reading for each window"));
  AddMonitorAcknowledge(group.Subcommand("acknowledge", "Mark the alarms as seen"));
  AddNamedCommand<MonitorClient>(
      group, "watch", "Print a line whenever the monitor changes",
      [](const MonitorClient& client, const std::string& name, const Session& session) {
        OrFail(client.Watch(name, [&](const v1::Monitor& monitor) {
          PrintLine(session.json() ? ToJson(monitor) : monitor.summary());
          return absl::OkStatus();
        }));
      });
  AddListCommand<MonitorClient>(group, "List the monitors",
                                [](const auto& list) { PrintOverviews(list.monitors()); });
  AddDeleteCommand<MonitorClient>(group, "Remove a monitor with its rows and readings");
}

}  // namespace rankbound::cli
