#include "server/app/common/gates.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "core/base/status.h"
#include "core/figure/registry.h"
#include "core/table/number.h"
#include "core/table/text.h"

namespace rankbound::server {
namespace {

absl::Status AddEnd(const std::string& id, Gate end, Gates& gates) {
  const auto [place, is_new] = gates.try_emplace(id, end);
  if (is_new) return absl::OkStatus();
  Gate& gate = place->second;
  if (gate.ceiling || gate.is_ceiling == end.is_ceiling)
    return InvalidArgument("there are two gates on {}; keep one of them", Quoted(id));
  if (gate.is_ceiling) std::swap(gate, end);
  gate.ceiling = end.threshold;
  if (gate.threshold < end.threshold) return absl::OkStatus();
  return InvalidArgument("{} cannot be both at least {} and at most {}", Quoted(id), gate.threshold,
                         end.threshold);
}

absl::Status AddGate(const std::string& entry, Gates& gates) {
  // A mapping such as {lift: "<= 2"} comes with an equals sign before the relation.
  const size_t start = std::min(entry.find_first_of("<>="), entry.size());
  const size_t end = std::min(entry.find_first_not_of("<>= ", start), entry.size());
  const std::string_view relation = std::string_view(entry).substr(start, end - start);
  const bool has_less = relation.find('<') != std::string_view::npos;
  const bool has_more = relation.find('>') != std::string_view::npos;
  const std::string_view limits = std::string_view(entry).substr(end);
  const size_t dots = limits.find("..");
  const bool is_range = dots != std::string_view::npos;
  const double value = ParseNumber(Trim(limits.substr(0, dots))).value_or(NAN);
  const double last = is_range ? ParseNumber(Trim(limits.substr(dots + 2))).value_or(NAN) : value;
  if (!std::isfinite(value + last) || (has_less ? has_more || is_range : has_more && is_range)) {
    return InvalidArgument(
        "`require` has {}, but takes FIGURE=VALUE, FIGURE<=VALUE or FIGURE=LOW..HIGH, such as "
        "sensitivity=0.9",
        Quoted(entry));
  }
  const std::string id = GatedFigureId(entry);
  const FigureKind* kind = FindFigure(id);
  if (kind != nullptr && last > kind->range.upper) {
    return InvalidArgument("`require` has {}, but that figure is at most 1; write 90% as 0.9",
                           Quoted(entry));
  }
  const auto has = [kind](FigureKind::Trait trait) { return kind != nullptr && kind->has(trait); };
  if (is_range) {
    RB_RETURN_IF_ERROR(AddEnd(id, {value}, gates));
    return AddEnd(id, {last, /*is_ceiling=*/true}, gates);
  }
  if (!has_less && !has_more && has(FigureKind::kNeitherEndIsBetter)) {
    return InvalidArgument(
        "`require` has {}, but neither a higher nor a lower {} is better; write <= for an upper "
        "limit, >= for a lower one, or a range such as observed-over-expected=0.8..1.25",
        Quoted(entry), kind->name);
  }
  return AddEnd(id, {value, has_less || (has(FigureKind::kLessIsBetter) && !has_more)}, gates);
}

}  // namespace

std::string FigureId(std::string_view typed) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(std::string(Trim(typed))),
                             {{"-", "_"}, {" ", "_"}});
}

std::string GatedFigureId(std::string_view entry) {
  return FigureId(entry.substr(0, entry.find_first_of("<>=")));
}

absl::StatusOr<Gate> FloorOnAuc(double at_least) {
  if (at_least > 0 && at_least < 1) return Gate{at_least};
  return InvalidArgument(
      "`at_least` is {}, but must be an AUC strictly between 0 and 1, such as 0.8", at_least);
}

absl::StatusOr<Gates> ParseGates(const google::protobuf::RepeatedPtrField<std::string>& entries,
                                 Gates gates) {
  for (const std::string& entry : entries) RB_RETURN_IF_ERROR(AddGate(entry, gates));
  return gates;
}

}  // namespace rankbound::server
