#include <fmt/core.h>

#include <algorithm>
#include <functional>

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

// The settings that can also be changed later. `defaults` adds each one's default to its help.
void AddChangeableSettings(Command& command, google::protobuf::Message& settings, bool defaults) {
  const auto add = [&](const char* usage, const char* field, std::string help, const char* usual) {
    command.Field(usage, settings, field, defaults ? fmt::format("{} ({})", help, usual) : help);
  };
  add("--floor AUC", "floor", "Fire when the AUC within windows falls below this", "0.5");
  add("--warning-level AUC", "warning_level", "Warn when it falls below this higher level", "none");
  add("--wait TIME", "wait", "How long a window waits for its labels", "1d");
  add("--hold TIME", "hold", "Keep a window open this long after its end, for slow producers",
      "0s");
  add("--retention TIME", "retention", "Keep a final window and its ids this long", "30d");
  add("--silence TIME", "silence", "Say so when no score comes for this long",
      "two windows and up to a day of the wait");
  add("--max-segments N", "max_segments", "Segments that rows may name", "0");
  add("--challenger NAME", "challengers", "Add another scorer of the same rows; repeatable",
      "none");
}

constexpr char kFloorModelHelp[] = "Take the floor from this stored model's certificate";

void AddMonitorCreate(Command command) {
  auto& request = command.State<v1::CreateMonitorRequest>();
  v1::MonitorSettings& settings = *request.mutable_settings();
  command.Argument("NAME", *request.mutable_monitor_id(), "What to call it");
  AddChangeableSettings(command, settings, /*defaults=*/true);
  command.Field("--floor-model MODEL", request, "floor_model", kFloorModelHelp);
  command.Field("--confidence P", settings, "confidence", "Of the intervals (0.95)");
  command.Field("--false-alarm-budget N", settings, "false_alarm_budget",
                "At most one false alarm in N positive rows (100000)");
  command.Field("--window TIME", settings, "window",
                "Compare the rows within spans this long (1h)");
  command.Field("--unlabelled-as-negative", settings, "unlabelled_as_negative",
                "Rows with no label after the wait are negative");
  command.Run([&](Session& session) {
    const auto monitor = OrFail(MonitorClient(session.remote_connection()).Create(request));
    if (!session.PrintJson(monitor)) {
      PrintLine(fmt::format("Created {}. {}", monitor.name(), monitor.alarm_promise()));
    }
    return ExitStatus::kDone;
  });
}

void AddMonitorUpdate(Command command) {
  auto& request = command.State<v1::UpdateMonitorRequest>();
  command.Argument("NAME", *request.mutable_name(), kMonitorNameHelp);
  AddChangeableSettings(command, request, /*defaults=*/false);
  command.Field("--floor-model MODEL", request, "floor_model", kFloorModelHelp);
  command.Run([&](Session& session) {
    const auto response = OrFail(MonitorClient(session.remote_connection()).Update(request));
    if (session.PrintJson(response)) return ExitStatus::kDone;
    for (const std::string& effect : response.effects()) PrintLine(effect);
    PrintLine(response.monitor().summary());
    return ExitStatus::kDone;
  });
}

void AddMonitorCheck(Command command) {
  auto& name = command.State<std::string>();
  auto& allowed = command.State<v1::Monitor>();
  allowed.add_states(v1::MONITOR_STATE_OK);
  command.Argument("NAME", name, kMonitorNameHelp);
  command.Field("--allow STATE", allowed, "states",
                "A state that passes too, such as too-little-data; repeatable");
  command.Run([&](Session& session) {
    const v1::Monitor monitor = OrFail(MonitorClient(session.remote_connection()).Get(name));
    CheckServerWroteWords(!monitor.states().empty());
    if (!session.PrintJson(monitor)) PrintLine(monitor.summary());
    const auto is_allowed = [&](int state) {
      return std::count(allowed.states().begin(), allowed.states().end(), state) > 0;
    };
    return std::all_of(monitor.states().begin(), monitor.states().end(), is_allowed)
               ? ExitStatus::kDone
               : ExitStatus::kNotPassed;
  });
}

void AddMonitorPush(Command command) {
  auto& request = command.State<v1::AppendRequest>();
  auto& path = command.State<TablePaths>();
  command.Argument("NAME", *request.mutable_name(), kMonitorNameHelp);
  command.TableArgument(path);
  command.Field("--label COL", request, "label", "The label column");
  command.Field("--score COL", request, "score", "The score column");
  command.Field("--positive VALUE", request, "positive", "The label of the positive class");
  command.Field("--id COL", request, "id", "The column that joins labels to scores");
  command.Field("--time COL", request, "time", "The column of prediction times");
  command.Field("--by COL", request, "by", "The segment column");
  command.Field("--challenger NAME", request, "challenger", "The scores are this challenger's");
  command.Field("--request-id ID", request, "request_id", "A push that repeats it is not counted");
  AddTableFlags(command, *request.mutable_table()->mutable_options());
  command.Run([&](Session& session) {
    const MonitorClient client(session.remote_connection());
    const auto response = OrFail(client.Append(request, *OpenTable(path)));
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
    v1::ListReadingsResponse page = OrFail(client.ListReadings(recent));
    // Where labels come weeks late, the newest windows have nothing to show.
    const bool looks_back = monitor.overall().has_recent_end() &&
                            std::none_of(page.readings().begin(), page.readings().end(),
                                         std::mem_fn(&v1::Reading::has_window_auc));
    if (looks_back) {
      *recent.mutable_end_time() = monitor.overall().recent_end();
      page = OrFail(client.ListReadings(recent));
    }
    PrintView(monitor.summary(), monitor);
    if (page.table().rows().empty()) return ExitStatus::kDone;
    Print(looks_back ? "\nThe latest windows that have their labels\n" : "\nThe latest windows\n");
    Print(TableAsText(page.table(), "  "));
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
  AddMonitorUpdate(group.Subcommand("update", "Change its settings"));
  AddMonitorPush(group.Subcommand("push", "Add a file's rows, as one batch"));
  AddMonitorShow(group.Subcommand("show", "Show the alarm, the interval and the last windows"));
  AddMonitorCheck(group.Subcommand("check", "Exit with 0 if all is well, and with 1 if not"));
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
