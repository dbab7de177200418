#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>

#include "client/cli/commands.h"
#include "client/cli/files.h"
#include "client/cli/named_inputs.h"
#include "client/cli/output.h"
#include "client/cli/resource_commands.h"
#include "client/cli/table_flags.h"
#include "client/cpp/monitor_client.h"
#include "core/base/status.h"
#include "proto/text/field_parser.h"
#include "proto/text/json_writer.h"

namespace rankbound::cli {
namespace {

using client::MonitorClient;

constexpr char kMonitorNameHelp[] = "Say which monitor, by its full name or its id.";

void AddServerExample(Command& command, const std::string& arguments) {
  command.Example(fmt::format("{} {} --server localhost:50051", command.FullName(), arguments));
}

std::string SummaryOf(const v1::Monitor& monitor, const Session& session) {
  return session.flag_names().SpellAdvice(monitor.summary());
}

// The settings that can also be changed later.
void AddChangeableSettings(Command& command, google::protobuf::Message& request,
                           google::protobuf::Message& settings) {
  command.Group("The alarm");
  command.Field("--floor AUC", settings, "floor");
  command.Field("--floor-model MODEL", request, "floor_model");
  command.Field("--warning-level AUC", settings, "warning_level");
  command.Field("--shift-size FACTOR", settings, "shift_size");
  command.Group("Rows and their timing");
  command.Field("--wait TIME", settings, "wait");
  command.Field("--hold TIME", settings, "hold");
  command.Field("--retention TIME", settings, "retention");
  command.Field("--silence TIME", settings, "silence");
  command.Field("--max-segments N", settings, "max_segments");
  command.Field("--challenger NAME", settings, "challengers");
  command.Field("--max-weight W", settings, "max_weight");
  command.Field("--max-positive-weight W", settings, "max_positive_weight");
}

v1::Monitor CreateMonitor(v1::CreateMonitorRequest request, const TablePaths& reference,
                          Session& session) {
  const MonitorClient client(session.remote_connection());
  if (NamesStoredDataset(reference, session)) {
    request.mutable_reference()->set_dataset(reference[0]);
  } else if (!reference.empty()) {
    return OrFail(client.Create(request, *OpenTable(reference)));
  }
  return OrFail(client.Create(request));
}

void AddMonitorCreate(Command command) {
  auto& request = command.State<v1::CreateMonitorRequest>();
  v1::MonitorSettings& settings = *request.mutable_settings();
  command.Argument("NAME", *request.mutable_monitor_id(), "Give the monitor this name.");
  AddServerExample(command, "fraud --floor 0.7 --window 1d --wait 60d");
  AddChangeableSettings(command, request, settings);
  command.Group("Settings that cannot be changed later");
  command.Field("--confidence P", settings, "confidence");
  command.Field("--false-alarm-budget N", settings, "false_alarm_budget");
  command.Field("--window TIME", settings, "window");
  command.Field("--unlabelled-as-negative", settings, "unlabelled_as_negative");
  command.Field("--threshold SCORE", settings, "threshold");
  command.Field("--require FIGURE=LIMIT", settings, "require");
  command.Group("The reference");
  auto& reference = command.State<TablePaths>();
  command.Option("--reference FILE", reference, {request, "reference"});
  command.Field("--score COL", request, "score");
  command.Field("--by COL", request, "by");
  AddTableFlags(command, *request.mutable_reference()->mutable_options());
  command.Run([&](Session& session) {
    const v1::Monitor monitor = CreateMonitor(request, reference, session);
    if (!session.PrintJson(monitor)) {
      for (const std::string& note : monitor.notes()) Warn(session.flag_names().SpellAdvice(note));
      PrintLine(fmt::format("Created {}. {}", monitor.name(),
                            session.flag_names().SpellAdvice(monitor.alarm_promise())));
    }
    return ExitStatus::kDone;
  });
}

void AddMonitorUpdate(Command command) {
  auto& request = command.State<v1::UpdateMonitorRequest>();
  command.Argument("NAME", *request.mutable_name(), kMonitorNameHelp);
  AddServerExample(command, "fraud --floor 0.75");
  AddChangeableSettings(command, request, request);
  command.Group("Old rows and new models");
  const auto set_complete_time = [&](const std::string& time) {
    const bool is_a_date = time.size() == std::string_view("2025-03-01").size();
    return ParseFieldAtPath(request, "labels_complete_time",
                            is_a_date ? time + "T00:00:00Z" : time);
  };
  command.Option("--labels-complete-until TIME", set_complete_time,
                 {request, "labels_complete_time"});
  command.Field("--promote CHALLENGER", request, "promote");
  command.Field("--new-reference", request, "new_reference");
  command.Run([&](Session& session) {
    const auto response = OrFail(MonitorClient(session.remote_connection()).Update(request));
    if (session.PrintJson(response)) return ExitStatus::kDone;
    for (const std::string& effect : response.effects())
      PrintLine(session.flag_names().SpellAdvice(effect));
    PrintLine(SummaryOf(response.monitor(), session));
    return ExitStatus::kDone;
  });
}

void AddMonitorCheck(Command command) {
  auto& name = command.State<std::string>();
  auto& allowed = command.State<v1::Monitor>();
  allowed.add_states(v1::MONITOR_STATE_OK);
  command.Argument("NAME", name, kMonitorNameHelp);
  AddServerExample(command, "fraud --allow warning");
  const auto allow = [&](const std::string& state) {
    return ParseFieldAtPath(allowed, "states", state);
  };
  command.Option("--allow STATE", allow,
                 "Let this state pass too: alarm, suspected-fall, score-shift, warning, "
                 "selective-labels, stale-labels, "
                 "no-recent-rows or too-little-data. It may be repeated.");
  command.Run([&](Session& session) {
    const v1::Monitor monitor = OrFail(MonitorClient(session.remote_connection()).Get(name));
    if (!session.PrintJson(monitor)) PrintLine(SummaryOf(monitor, session));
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
  AddServerExample(command, "fraud scores.csv --id id --time time");
  command.Group("Columns");
  command.Field("--label COL", request, "label");
  command.Field("--score COL", request, "score");
  command.Field("--positive VALUE", request, "positive");
  command.Field("--id COL", request, "id");
  command.Field("--time COL", request, "time");
  command.Field("--by COL", request, "by");
  command.Field("--version-column COL", request, "version_column");
  command.Group("How the rows were sampled");
  command.Field("--subject COL", request, "subject");
  command.Field("--weight COL", request, "weight");
  command.Field("--ignore COL", request, "ignore");
  command.Field("--independent-rows", request, "independent_rows");
  command.Group("The batch");
  command.Field("--challenger NAME", request, "challenger");
  command.Field("--request-id ID", request, "request_id");
  AddTableFlags(command, *request.mutable_table()->mutable_options());
  command.Run([&](Session& session) {
    const MonitorClient client(session.remote_connection());
    const auto response = OrFail(client.Append(request, *OpenTable(path)));
    session.WarnOf(response);
    if (session.PrintJson(response)) return ExitStatus::kDone;
    PrintLine(response.summary());
    PrintLine(SummaryOf(response.monitor(), session));
    return ExitStatus::kDone;
  });
}

void AddMonitorShow(Command command) {
  auto& name = command.State<std::string>();
  command.Argument("NAME", name, kMonitorNameHelp);
  AddServerExample(command, "fraud");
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
    PrintLine(OnOneLine(SummaryOf(monitor, session)));
    Print(session.flag_names().SpellAdvice(SectionsAsText(monitor.view().sections())));
    if (page.table().rows().empty()) return ExitStatus::kDone;
    Print(looks_back ? "\nThe latest windows that have their labels\n" : "\nThe latest windows\n");
    Print(TableAsText(page.table(), "  "));
    return ExitStatus::kDone;
  });
}

void AddMonitorReadings(Command command) {
  auto& request = command.State<v1::ListReadingsRequest>();
  command.Argument("NAME", *request.mutable_name(), kMonitorNameHelp);
  AddServerExample(command, "fraud --start-time 2025-03-01T00:00:00Z");
  command.Field("--segment NAME", request, "segment");
  command.Field("--start-time TIME", request, "start_time");
  command.Field("--end-time TIME", request, "end_time");
  command.Run([&](Session& session) {
    const MonitorClient client(session.remote_connection());
    constexpr int kMostReadingsInATable = 1000;
    if (!session.json()) request.set_page_size(kMostReadingsInATable);
    v1::ListReadingsResponse all = OrFail(client.ListReadings(request));
    while (!all.next_page_token().empty()) {
      request.set_page_token(all.next_page_token());
      const v1::ListReadingsResponse page = OrFail(client.ListReadings(request));
      all.mutable_readings()->MergeFrom(page.readings());
      all.mutable_acknowledgements()->MergeFrom(page.acknowledgements());
      all.clear_waiting_note();  // It is about one page.
      all.mutable_table()->mutable_rows()->MergeFrom(page.table().rows());
      all.set_next_page_token(page.next_page_token());
    }
    // In JSON the table would only repeat the readings, and only those of the shorter pages.
    const v1::TextTable table = std::move(*all.mutable_table());
    all.clear_table();
    if (session.PrintJson(all)) return ExitStatus::kDone;
    PrintTable(table);
    return ExitStatus::kDone;
  });
}

void AddMonitorAcknowledge(Command command) {
  auto& request = command.State<v1::AcknowledgeAlarmRequest>();
  command.Argument("NAME", *request.mutable_name(), kMonitorNameHelp);
  AddServerExample(command, "fraud --restart");
  command.Field("--segment NAME", request, "segment");
  command.Field("--restart", request, "restart");
  command.Run([&](Session& session) {
    const auto monitor =
        OrFail(MonitorClient(session.remote_connection()).AcknowledgeAlarm(request));
    if (!session.PrintJson(monitor)) PrintLine(SummaryOf(monitor, session));
    return ExitStatus::kDone;
  });
}

void PrintMonitors(const v1::ListMonitorsResponse& list) {
  PrintOverviews(list.monitors());
  for (const auto& monitor : list.set_aside()) {
    Warn(OnOneLine(fmt::format("{} is set aside, and is not watching its model: {}", monitor.name(),
                               monitor.reason())));
  }
}

}  // namespace

void AddMonitorCommands(Command program) {
  Command group = program.Subcommand("monitor", "Follow a live model's AUC on a server.");
  AddMonitorCreate(group.Subcommand("create", "Start a monitor."));
  AddMonitorUpdate(group.Subcommand("update", "Change a monitor's settings."));
  AddMonitorPush(group.Subcommand("push", "Send a file of scores, of labels or of both."));
  AddMonitorShow(group.Subcommand("show", "Show the state, the AUC and the latest windows."));
  AddMonitorCheck(
      group.Subcommand("check", "Exit with status 0 if all is well, and with 1 if not."));
  AddMonitorReadings(group.Subcommand("readings", "List one reading for each window."));
  AddMonitorAcknowledge(group.Subcommand("acknowledge", "Mark the alarms as seen."));
  AddNamedCommand<MonitorClient>(
      group, "watch", "Print a line whenever the monitor changes.",
      [](const MonitorClient& client, const std::string& name, const Session& session) {
        OrFail(client.Watch(name, [&](const v1::Monitor& monitor) {
          PrintLine(session.json() ? ToJson(monitor) : SummaryOf(monitor, session));
          return absl::OkStatus();
        }));
      });
  AddListCommand<MonitorClient>(group, "List the monitors.", PrintMonitors);
  AddDeleteCommand<MonitorClient>(group, "Remove a monitor with its rows and readings.");
}

}  // namespace rankbound::cli
