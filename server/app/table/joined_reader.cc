#include "server/app/table/joined_reader.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/sample/column_hints.h"
#include "core/table/text.h"

namespace rankbound::server {

JoinedReader::JoinedReader(Source scores, Source labels, Names names, Bind bind,
                           const Backend& backend, Work& work)
    : names_(std::move(names)), bind_(std::move(bind)), backend_(backend), work_(work) {
  parts_[kScores].source = std::move(scores);
  parts_[kLabels].source = std::move(labels);
  for (Part& part : parts_) {
    const char* unnamed = &part == &parts_[kScores] ? "the table of scores" : "the table of labels";
    part.name = part.source.file_name.empty() ? unnamed : Quoted(part.source.file_name);
    TableOptions options = part.source.options;
    options.select = [&part](const Header& header) -> absl::StatusOr<std::vector<ColumnRequest>> {
      part.header = header;
      return absl::CancelledError("the header is all that was wanted");
    };
    part.probe.emplace(std::move(options), backend.limits.table, work);
  }
}

absl::Status JoinedReader::In(Side side, const absl::Status& status) const {
  if (!absl::IsInvalidArgument(status)) return status;
  return InvalidArgument("in {}: {}", parts_[side].name, std::string(status.message()));
}

absl::Status JoinedReader::Feed(Side side, std::string_view bytes) {
  Part& part = parts_[side];
  if (parts_[kScores].reader)
    return part.reader ? In(side, part.reader->Feed(bytes)) : absl::OkStatus();
  RB_ASSIGN_OR_RETURN(part.leases.emplace_back(),
                      work_.Borrow(bytes.size(), "a table that waits for the other"));
  part.early_pieces.emplace_back(bytes);
  if (!part.header) {
    const absl::Status status = part.probe->Feed(bytes);
    if (!part.header) return In(side, status);
  }
  return parts_[kScores].header && parts_[kLabels].header ? Start() : absl::OkStatus();
}

bool JoinedReader::HasOwnLabel() const {
  const Header& header = parts_[kScores].header.value();
  const absl::StatusOr<size_t> label = header.Find(Role::kLabel, names_.label);
  return label.ok() && std::ranges::none_of(names_.scores, [&](const std::string& score) {
           return header.Find(Role::kScore, score) == label;
         });
}

absl::Status JoinedReader::FindIds() {
  const Header& of_scores = parts_[kScores].header.value();
  const Header& of_labels = parts_[kLabels].header.value();
  std::array<std::string, 2> names = {names_.id, names_.id};
  if (const size_t sign = names_.id.find('=');
      sign != std::string::npos && !of_scores.Has(names_.id))
    names = {names_.id.substr(0, sign), names_.id.substr(sign + 1)};
  if (names_.id.empty()) {
    std::vector<std::string> shared;
    for (const size_t index : of_scores.AllCandidates(Role::kId)) {
      if (shared.empty() && of_labels.Has(of_scores.name(index))) shared = {of_scores.name(index)};
    }
    const bool has_usual_name = !shared.empty();
    for (const std::string& name : of_scores.names()) {
      const std::optional<Hint> hint = HintOf(name);
      if (!has_usual_name && hint && hint->is_id() && of_labels.Has(name)) shared.push_back(name);
    }
    if (shared.size() != 1) {
      return InvalidArgument(
          "name the column to join the labels by with `id_column`, as COL, or as COL=COL if the "
          "labels have another name for it; {} has {}, and {} has {}",
          parts_[kScores].name, QuotedList(of_scores.names()), parts_[kLabels].name,
          QuotedList(of_labels.names()));
    }
    names = {shared[0], shared[0]};
  }
  for (const Side side : {kScores, kLabels}) {
    const absl::StatusOr<size_t> index = parts_[side].header.value().Find(names[side]);
    RB_RETURN_IF_ERROR(In(side, index.status()));
    ids_[side] = *index;
  }
  return absl::OkStatus();
}

absl::StatusOr<size_t> JoinedReader::FindLabel() const {
  const Header& header = parts_[kLabels].header.value();
  if (names_.label.empty() && header.size() == 2 && ids_[kLabels] < 2) return 1 - ids_[kLabels];
  const absl::StatusOr<size_t> index = header.Find(Role::kLabel, names_.label);
  RB_RETURN_IF_ERROR(In(kLabels, index.status()));
  if (*index == ids_[kLabels] || *index >= header.size()) {
    return InvalidArgument("column {} of {} cannot be the label; check `label` and `id_column`",
                           Quoted(header.name(*index)), parts_[kLabels].name);
  }
  return index;
}

// Of a name that both tables have, the scores' column is meant, unless it is the label's.
absl::Status JoinedReader::PlanJoin() {
  RB_RETURN_IF_ERROR(FindIds());
  RB_ASSIGN_OR_RETURN(const size_t label, FindLabel());
  const Header& of_scores = parts_[kScores].header.value();
  const Header& of_labels = parts_[kLabels].header.value();
  Joint joint{of_labels.name(label), ids_[kScores]};
  while (of_scores.Has(joint.label)) joint.label += " (labels)";
  std::vector<std::string> names = of_scores.names();
  std::vector<size_t> from_labels;
  for (size_t index = 0; index < of_labels.size(); ++index) {
    if (index != label && (index == ids_[kLabels] || of_scores.Has(of_labels.name(index))))
      continue;
    names.push_back(index == label ? joint.label : of_labels.name(index));
    from_labels.push_back(index);
  }
  // A usual name in the other table must not be taken for the scores.
  const std::vector<size_t> rivals = of_labels.AllCandidates(Role::kScore);
  for (size_t place = 0; place < from_labels.size(); ++place) {
    const bool is_rival =
        from_labels[place] != label && std::ranges::count(rivals, from_labels[place]) > 0;
    if (is_rival && names_.scores.front().empty()) names[of_scores.size() + place] += " (labels)";
  }

  const Header header(std::move(names));
  ColumnBinder binder(header);
  RB_RETURN_IF_ERROR(bind_(binder, joint));
  RB_RETURN_IF_ERROR(binder.KeepOnly(parts_[kScores].source.options.where));
  warnings_ = binder.Warnings();

  // Each table's first column is its id.
  using Wanted = std::pair<ColumnRequest, ColumnBinder::Spelling>;
  std::array<std::vector<Wanted>, 2> wanted;
  for (const Side side : {kScores, kLabels})
    wanted[side].push_back({{ids_[side], ReadAs::kText}, {}});
  for (Slot slot = 0; slot < binder.requests().size(); ++slot) {
    const ColumnRequest& request = binder.requests()[slot];
    const bool is_of_labels = request.index >= of_scores.size();
    const size_t index =
        is_of_labels ? from_labels[request.index - of_scores.size()] : request.index;
    columns_.push_back({is_of_labels, wanted[is_of_labels].size(), request,
                        is_of_labels && index == label && request.as == ReadAs::kLabel});
    ColumnRequest own = request;
    own.index = index;
    own.required = false;
    own.only.clear();
    wanted[is_of_labels].push_back({std::move(own), binder.spellings()[slot]});
  }
  if (std::ranges::none_of(columns_, &JoinedColumn::is_the_label))
    return InvalidArgument("`label_table` has the labels, so counts cannot replace them");
  for (const Side side : {kScores, kLabels}) {
    TableOptions options = parts_[side].source.options;
    options.where.clear();
    const auto bind = [own = std::move(wanted[side])](ColumnBinder& of_one) {
      for (const auto& [request, spelling] : own) of_one.BindAs(request, spelling);
      return absl::OkStatus();
    };
    parts_[side].reader.emplace(std::move(options), bind, backend_, work_);
  }
  return absl::OkStatus();
}

absl::Status JoinedReader::Start() {
  if (names_.prefers_own_label && HasOwnLabel()) {
    const auto bind = [this](ColumnBinder& binder) { return bind_(binder, {names_.label}); };
    parts_[kScores].reader.emplace(parts_[kScores].source.options, bind, backend_, work_);
  } else {
    RB_RETURN_IF_ERROR(PlanJoin());
  }
  for (const Side side : {kScores, kLabels}) {
    Part& part = parts_[side];
    part.probe.reset();
    for (const std::string& piece : std::exchange(part.early_pieces, {}))
      RB_RETURN_IF_ERROR(Feed(side, piece));
    part.leases.clear();
  }
  return absl::OkStatus();
}

absl::StatusOr<RoleTable> JoinedReader::Finish() {
  for (const Side side : {kScores, kLabels}) {
    Part& part = parts_[side];
    if (part.header) continue;
    const absl::Status status = part.probe->Finish().status();
    if (!part.header) return In(side, status.ok() ? InvalidArgument("there are no rows") : status);
  }
  if (!parts_[kScores].reader) RB_RETURN_IF_ERROR(Start());
  if (!parts_[kLabels].reader) return parts_[kScores].reader->Finish();

  std::array<JoinSide, 2> sides;
  for (const Side side : {kScores, kLabels}) {
    absl::StatusOr<RoleTable> table = parts_[side].reader->Finish();
    RB_RETURN_IF_ERROR(In(side, table.status()));
    sides[side] = {*std::move(table), 0, parts_[side].name};
  }
  RB_ASSIGN_OR_RETURN(RoleTable joined, JoinLabels(sides[kScores], sides[kLabels], columns_,
                                                   parts_[kScores].source.options.drop_missing,
                                                   outcome_.emplace(), work_));
  joined.warnings.insert(joined.warnings.begin(), warnings_.begin(), warnings_.end());
  if (const std::string& file = parts_[kScores].source.file_name; !file.empty())
    joined.lines.StartPart(file, 0);
  return joined;
}

}  // namespace rankbound::server
