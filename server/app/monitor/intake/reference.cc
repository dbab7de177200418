#include "server/app/monitor/intake/reference.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/base/random.h"
#include "core/base/status.h"
#include "core/monitor/score_shift.h"
#include "core/monitor/stream_hints.h"
#include "core/sample/sort.h"
#include "core/table/spellings.h"
#include "core/table/text.h"
#include "core/table/times.h"
#include "server/app/monitor/intake/tracks.h"
#include "server/app/monitor/stored_forms.h"
#include "server/app/table/role_reader.h"

namespace rankbound::server {
namespace {

constexpr int64_t kFewestReferenceScores = 100;

// The window of each distinct time. Those that cannot be read share one.
std::vector<int64_t> WindowsOfTimes(const Column& times, const RoleTable& table,
                                    const v1::MonitorSettings& settings) {
  const double length =
      static_cast<double>(settings.window().seconds()) + 1e-9 * settings.window().nanos();
  const std::string format = TimeFormatOf(times.values, table.time_format);
  std::vector<int64_t> windows;
  windows.reserve(times.values.size());
  for (const std::string& time : times.values) {
    windows.push_back(std::llround(std::floor(SecondsOfTime(time, format).value_or(0) / length)));
  }
  return windows;
}

// As in the live windows, a subject counts by one of its scores a window, drawn at random.
absl::Status KeepOneScoreOfEachSubject(Slot subject, std::optional<Slot> time, Slot score,
                                       std::optional<Slot> segment,
                                       const v1::MonitorSettings& settings, Work& work,
                                       RoleTable& table) {
  // A map that is half empty while it grows.
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow(80 * static_cast<int64_t>(table.row_count), "the reference's subjects"));
  std::vector<int64_t> windows;
  if (time) windows = WindowsOfTimes(table[*time], table, settings);
  std::vector<double>& scores = table[score].numbers;
  std::vector<bool> is_kept(scores.size(), true);
  absl::flat_hash_map<std::pair<uint64_t, int64_t>, size_t> drawn;
  for (size_t row = 0; row < scores.size(); ++row) {
    if (row % 100'000 == 0) RB_RETURN_IF_ERROR(work.Check());
    const std::string_view name = table[subject].text(row);
    if (name.empty()) continue;
    const uint32_t code = time ? table[*time].codes[row] : Column::kMissing;
    const auto [earlier, is_first] =
        drawn.try_emplace({LooseKey(name), code == Column::kMissing ? 0 : windows[code]}, row);
    if (is_first) continue;
    is_kept[Mix64(row + 1) < Mix64(earlier->second + 1) ? std::exchange(earlier->second, row)
                                                        : row] = false;
  }
  const auto keep = [&](auto& cells) {
    size_t kept = 0;
    for (size_t row = 0; row < cells.size(); ++row) {
      if (is_kept[row]) cells[kept++] = cells[row];
    }
    cells.resize(kept);
  };
  keep(scores);
  if (segment) keep(table[*segment].codes);
  if (scores.size() == table.row_count) return absl::OkStatus();
  table.warnings.push_back(fmt::format(
      "Column {} of the reference was taken as the subjects, so each counts once{}. If the live "
      "rows will name no subjects, leave that column out of the reference.",
      Quoted(table[subject].name), time ? " a window" : ", since the table has no times"));
  return absl::OkStatus();
}

// Of the rows for which `is_in` holds.
template <typename IsIn>
stored::Reference ReferenceOf(const std::string& segment, const std::vector<double>& scores,
                              IsIn is_in, const v1::MonitorSettings& settings) {
  std::vector<uint64_t> keys;
  int64_t missing = 0;
  for (size_t row = 0; row < scores.size(); ++row) {
    if (!is_in(row)) continue;
    if (std::isnan(scores[row])) {
      ++missing;
    } else {
      keys.push_back(OrderKey(scores[row]));
    }
  }
  SortKeys(keys);
  std::vector<double> sorted(keys.size());
  std::transform(keys.begin(), keys.end(), sorted.begin(), FromOrderKey);
  std::optional<double> threshold;
  if (settings.has_threshold()) threshold = settings.threshold();
  stored::Reference reference;
  reference.set_segment(segment);
  *reference.mutable_profile() = ToStored(ProfileOfScores(sorted, missing, threshold));
  return reference;
}

// The largest segments, as many as the monitor could ever follow.
absl::Status AddSegmentReferences(const Column& segments, const std::vector<double>& scores,
                                  const v1::MonitorSettings& settings, int64_t most, Work& work,
                                  ReferenceTable& reference) {
  const std::vector<std::string>& names = segments.values;
  std::vector<int64_t> counts(names.size());
  for (size_t row = 0; row < scores.size(); ++row) {
    if (segments.codes[row] != Column::kMissing && !std::isnan(scores[row]))
      ++counts[segments.codes[row]];
  }
  std::vector<uint32_t> codes(names.size());
  std::iota(codes.begin(), codes.end(), 0);
  std::sort(codes.begin(), codes.end(), [&](uint32_t a, uint32_t b) {
    return std::tie(counts[b], names[a]) < std::tie(counts[a], names[b]);
  });
  std::vector<std::string> left_out;
  for (const uint32_t code : codes) {
    if (counts[code] < kFewestReferenceScores || std::ssize(reference.profiles) > most ||
        names[code].size() > kLongestTrackName) {
      left_out.push_back(names[code]);
      continue;
    }
    RB_RETURN_IF_ERROR(work.Check());
    reference.profiles.push_back(ReferenceOf(
        names[code], scores, [&](size_t row) { return segments.codes[row] == code; }, settings));
  }
  if (left_out.empty()) return absl::OkStatus();
  reference.warnings.push_back(fmt::format(
      "These segments take their reference from their first windows: {}. The table gives one only "
      "to the {} largest segments, and only to those with at least {} scores.",
      QuotedList(left_out), most, kFewestReferenceScores));
  return absl::OkStatus();
}

absl::StatusOr<ReferenceTable> ReadReferenceTable(const v1::CreateMonitorRequest& request,
                                                  const v1::MonitorSettings& settings,
                                                  const Backend& backend, Work& work) {
  Slot score = 0;
  std::optional<Slot> segment;
  std::optional<Slot> time;
  std::vector<std::pair<Hint, Slot>> subjects;
  RB_ASSIGN_OR_RETURN(TableOptions options, OptionsOf(request.reference(), backend));
  const auto bind = [&](ColumnBinder& binder) -> absl::Status {
    using enum ColumnBinder::Cells;
    RB_ASSIGN_OR_RETURN(score, binder.Bind(Role::kScore, request.score(), kMayBeMissing));
    RB_ASSIGN_OR_RETURN(segment, binder.BindIfNamed(request.by(), ReadAs::kText, kMayBeMissing));
    if (segment) binder.Spell(*segment, ColumnBinder::Spelling::Kind::kShown);
    for (const SubjectColumn& column : SubjectColumnsOf(binder.header())) {
      if (column.index == binder.IndexOf(score) ||
          (segment && column.index == binder.IndexOf(*segment)))
        continue;
      subjects.emplace_back(column.hint, binder.Watch(column.index, ReadAs::kCategory));
    }
    if (const auto index = binder.header().Guess(Role::kTime); index && !subjects.empty()) {
      time = binder.Watch(*index, ReadAs::kText);
    }
    return absl::OkStatus();
  };
  RoleReader reader(std::move(options), bind, backend, work);
  RB_RETURN_IF_ERROR(reader.Feed(request.reference()));
  RB_ASSIGN_OR_RETURN(RoleTable table, reader.Finish());
  for (const auto& [hint, subject] : subjects) {
    if (!CouldHoldSubjects(hint, table[subject], /*has_subjects=*/false)) continue;
    RB_RETURN_IF_ERROR(
        KeepOneScoreOfEachSubject(subject, time, score, segment, settings, work, table));
    break;
  }

  const std::vector<double>& scores = table[score].numbers;
  const int64_t scored =
      std::count_if(scores.begin(), scores.end(), [](double each) { return !std::isnan(each); });
  if (scored < kFewestReferenceScores) {
    return InvalidArgument(
        "it needs at least {} scores, and has {}{}; leave it out, and the first windows serve "
        "instead",
        kFewestReferenceScores, scored,
        scores.size() < table.row_count ? " once each subject counts once" : "");
  }
  // Keys in a growing vector, and the sorted scores.
  RB_RETURN_IF_ERROR(work.Reserve(4 * scored * int64_t{sizeof(double)}, "sorting the reference"));
  ReferenceTable reference = {.warnings = std::move(table.warnings)};
  reference.profiles.push_back(ReferenceOf("", scores, [](size_t) { return true; }, settings));
  if (segment) {
    RB_RETURN_IF_ERROR(AddSegmentReferences(table[*segment], scores, settings,
                                            backend.limits.max_monitor_segments, work, reference));
  }
  return reference;
}

}  // namespace

absl::StatusOr<ReferenceTable> ReadReference(const v1::CreateMonitorRequest& request,
                                             const v1::MonitorSettings& settings,
                                             const Backend& backend, Work& work) {
  if (request.reference().data().empty() && request.reference().dataset().empty()) {
    if (request.score().empty() && request.by().empty()) return ReferenceTable();
    return InvalidArgument("`score` and `by` name columns of `reference`, so they need one");
  }
  if (!request.by().empty() && settings.max_segments() == 0) {
    return InvalidArgument("`by` gives each segment a reference, so it needs `max_segments` too");
  }
  auto reference = ReadReferenceTable(request, settings, backend, work);
  if (!absl::IsInvalidArgument(reference.status())) return reference;
  return InvalidArgument("`reference`: {}", std::string(reference.status().message()));
}

}  // namespace rankbound::server
