#include "server/app/monitor/intake/reference.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <tuple>

#include "core/base/status.h"
#include "core/monitor/score_shift.h"
#include "core/sample/sort.h"
#include "core/table/text.h"
#include "server/app/monitor/intake/tracks.h"
#include "server/app/monitor/stored_forms.h"
#include "server/app/table/role_reader.h"

namespace rankbound::server {
namespace {

constexpr int64_t kFewestReferenceScores = 100;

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
  RB_ASSIGN_OR_RETURN(TableOptions options, OptionsOf(request.reference(), backend));
  const auto bind = [&](ColumnBinder& binder) -> absl::Status {
    using enum ColumnBinder::Cells;
    RB_ASSIGN_OR_RETURN(score, binder.Bind(Role::kScore, request.score(), kMayBeMissing));
    RB_ASSIGN_OR_RETURN(segment, binder.BindIfNamed(request.by(), ReadAs::kText, kMayBeMissing));
    if (segment) binder.Spell(*segment, ColumnBinder::Spelling::Kind::kShown);
    return absl::OkStatus();
  };
  RoleReader reader(std::move(options), bind, backend, work);
  RB_RETURN_IF_ERROR(reader.Feed(request.reference()));
  RB_ASSIGN_OR_RETURN(RoleTable table, reader.Finish());

  const std::vector<double>& scores = table[score].numbers;
  const int64_t scored =
      std::count_if(scores.begin(), scores.end(), [](double each) { return !std::isnan(each); });
  if (scored < kFewestReferenceScores) {
    return InvalidArgument(
        "it needs at least {} scores, and has {}; leave it out, and the first windows serve "
        "instead",
        kFewestReferenceScores, scored);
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
