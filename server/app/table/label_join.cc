#include "server/app/table/label_join.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/base/status.h"
#include "core/table/id_hash.h"
#include "core/table/labels.h"
#include "core/table/spellings.h"
#include "core/table/text.h"

namespace rankbound::server {
namespace {

constexpr uint32_t kNoMatch = Column::kMissing;

bool LacksCell(const Column& column, size_t row) {
  return column.type == ColumnType::kText ? column.codes[row] == Column::kMissing
                                          : std::isnan(column.numbers[row]);
}

// A program that reads 007 as a number writes it back as 7.
std::string LooseId(std::string_view id) {
  std::string loose = LooseValue(id);
  if (!loose.empty() && std::ranges::all_of(loose, IsDigit))
    loose.erase(0, std::min(loose.find_first_not_of('0'), loose.size() - 1));
  return loose;
}

Column RowsOfColumn(const Column& column, const std::vector<uint32_t>& rows) {
  Column part{.name = column.name, .type = column.type, .grades = column.grades};
  if (column.type == ColumnType::kNumber) {
    part.numbers.reserve(rows.size());
    for (const uint32_t row : rows) part.numbers.push_back(column.numbers[row]);
    return part;
  }
  // The inspection takes every value of a column to be in use.
  std::vector<uint32_t> new_codes(column.values.size(), Column::kMissing);
  part.codes.reserve(rows.size());
  for (const uint32_t row : rows) {
    const uint32_t code = column.codes[row];
    if (code != Column::kMissing && new_codes[code] == Column::kMissing) {
      new_codes[code] = part.values.size();
      part.values.push_back(column.values[code]);
    }
    part.codes.push_back(code == Column::kMissing ? code : new_codes[code]);
  }
  return part;
}

class LabelJoin {
 public:
  LabelJoin(const JoinSide& scores, const JoinSide& labels,
            const std::vector<JoinedColumn>& columns)
      : scores_(scores),
        labels_(labels),
        columns_(columns),
        scored_ids_(scores.table[scores.id]),
        label_ids_(labels.table[labels.id]),
        label_(CellsOf(*std::ranges::find_if(columns, &JoinedColumn::is_the_label))) {}

  absl::StatusOr<RoleTable> Run(bool drop_missing, JoinOutcome& outcome) {
    RB_RETURN_IF_ERROR(MatchIds());
    RB_RETURN_IF_ERROR(ChooseLabelRows());
    RB_RETURN_IF_ERROR(PairRows(drop_missing, outcome));
    if (scored_rows_.empty()) return WhyNoRows(outcome);

    RoleTable joined{.time_format = scores_.table.time_format,
                     .joins_spellings = scores_.table.joins_spellings};
    for (const JoinedColumn& column : columns_) {
      joined.columns.push_back(
          RowsOfColumn(CellsOf(column), column.is_of_labels ? label_rows_ : scored_rows_));
    }
    joined.row_count = scored_rows_.size();
    joined.dropped_rows = dropped_rows_ + scores_.table.dropped_rows;
    for (size_t row = 0; row < scored_rows_.size(); ++row)
      joined.lines.Set(row, scores_.table.lines.Line(scored_rows_[row]));
    joined.warnings = scores_.table.warnings;
    for (const std::string& warning : labels_.table.warnings)
      joined.warnings.push_back(fmt::format("In {}: {}", labels_.name, warning));
    return joined;
  }

 private:
  const JoinSide& SideOf(const JoinedColumn& column) const {
    return column.is_of_labels ? labels_ : scores_;
  }
  const Column& CellsOf(const JoinedColumn& column) const {
    return SideOf(column).table[column.slot];
  }

  // Whether each row of a table has the values that `where` asks of that table's columns.
  std::vector<bool> WantedRows(const JoinSide& side) const {
    // The last two bits only say what form a cell has.
    const auto key_of = [](double hash) { return std::bit_cast<uint64_t>(hash) >> 2; };
    std::vector<bool> is_wanted(side.table.row_count, true);
    for (const JoinedColumn& column : columns_) {
      if (&SideOf(column) != &side || column.request.only.empty()) continue;
      std::vector<uint64_t> keys;
      for (const std::string& value : column.request.only) keys.push_back(key_of(IdHash(value)));
      for (size_t row = 0; row < is_wanted.size(); ++row) {
        if (std::ranges::count(keys, key_of(CellsOf(column).numbers[row])) == 0)
          is_wanted[row] = false;
      }
    }
    return is_wanted;
  }

  absl::Status MatchIds() {
    absl::flat_hash_map<std::string_view, uint32_t> codes;
    codes.reserve(label_ids_.values.size());
    for (const std::string& id : label_ids_.values) codes.try_emplace(id, codes.size());
    is_scored_.resize(label_ids_.values.size());
    for (const std::string& id : scored_ids_.values) {
      const auto found = codes.find(id);
      match_of_id_.push_back(found == codes.end() ? kNoMatch : found->second);
      if (found != codes.end()) is_scored_[found->second] = true;
    }
    const bool are_all_matched = std::ranges::count(match_of_id_, kNoMatch) == 0;
    return are_all_matched || scores_.table.joins_spellings == false ? absl::OkStatus()
                                                                     : MatchLooseIds();
  }

  // Only among the ids that have found no partner, and only where one candidate is left.
  absl::Status MatchLooseIds() {
    absl::flat_hash_map<std::string, uint32_t> codes;
    for (uint32_t code = 0; code < is_scored_.size(); ++code) {
      if (is_scored_[code]) continue;
      const auto [known, is_new] = codes.try_emplace(LooseId(label_ids_.values[code]), code);
      if (!is_new) known->second = kNoMatch;
    }
    for (size_t code = 0; code < match_of_id_.size() && !codes.empty(); ++code) {
      if (match_of_id_[code] != kNoMatch) continue;
      const auto found = codes.find(LooseId(scored_ids_.values[code]));
      if (found == codes.end() || found->second == kNoMatch) continue;
      if (!scores_.table.joins_spellings) {
        return InvalidArgument(
            "{} has the id {}, and {} has {}; read such ids as one with `spellings=join`, or as "
            "two with `spellings=keep`",
            scores_.name, Quoted(scored_ids_.values[code]), labels_.name,
            Quoted(label_ids_.values[found->second]));
      }
      match_of_id_[code] = found->second;
      is_scored_[found->second] = true;
    }
    return absl::OkStatus();
  }

  absl::Status CheckRowsAgree(uint32_t first, uint32_t second) const {
    for (const JoinedColumn& column : columns_) {
      // A column that is only looked at may be absent.
      if (!column.is_of_labels || column.request.may_be_absent) continue;
      const Column& cells = CellsOf(column);
      const bool agree = column.is_the_label ? CanonicalLabel(cells.text(first)) ==
                                                   CanonicalLabel(cells.text(second))
                         : cells.type == ColumnType::kText
                             ? cells.codes[first] == cells.codes[second]
                             : cells.numbers[first] == cells.numbers[second] ||
                                   (LacksCell(cells, first) && LacksCell(cells, second));
      if (agree) continue;
      return InvalidArgument(
          "{} has the id {} on {} and on {}, which differ in column {}; keep one row for each id, "
          "or name a column that tells the rows apart with `id_column`",
          labels_.name, Quoted(label_ids_.text(first)), labels_.table.lines.Place(first),
          labels_.table.lines.Place(second), Quoted(cells.name));
    }
    return absl::OkStatus();
  }

  absl::Status ChooseLabelRows() {
    const std::vector<bool> is_wanted = WantedRows(labels_);
    row_of_id_.assign(label_ids_.values.size(), kNoMatch);
    is_passed_over_.assign(label_ids_.values.size(), true);
    for (uint32_t row = 0; row < is_wanted.size(); ++row) {
      const uint32_t id = label_ids_.codes[row];
      if (!is_wanted[row]) continue;
      if (id != Column::kMissing) is_passed_over_[id] = false;
      if (LacksCell(label_, row)) continue;
      if (id == Column::kMissing || !is_scored_[id]) {
        labels_without_rows_.push_back(row);
      } else if (row_of_id_[id] == kNoMatch) {
        row_of_id_[id] = row;
      } else {
        RB_RETURN_IF_ERROR(CheckRowsAgree(row_of_id_[id], row));
      }
    }
    return absl::OkStatus();
  }

  absl::Status PairRows(bool drop_missing, JoinOutcome& outcome) {
    const std::vector<bool> is_wanted = WantedRows(scores_);
    std::vector<bool> is_taken(row_of_id_.size());
    for (uint32_t row = 0; row < is_wanted.size(); ++row) {
      const uint32_t id =
          LacksCell(scored_ids_, row) ? kNoMatch : match_of_id_[scored_ids_.codes[row]];
      if (!is_wanted[row] || (id != kNoMatch && is_passed_over_[id])) continue;
      if (id == kNoMatch || row_of_id_[id] == kNoMatch) {
        if (outcome.rows_without_labels++ == 0)
          outcome.first_id_without_label = scored_ids_.text(row);
        continue;
      }
      const auto row_in = [&](const JoinedColumn& column) {
        return column.is_of_labels ? row_of_id_[id] : row;
      };
      const auto lacking = std::ranges::find_if(columns_, [&](const JoinedColumn& column) {
        return column.request.required && LacksCell(CellsOf(column), row_in(column));
      });
      if (lacking == columns_.end()) {
        outcome.has_repeated_ids |= is_taken[id];
        is_taken[id] = true;
        scored_rows_.push_back(row);
        label_rows_.push_back(row_of_id_[id]);
      } else if (drop_missing) {
        ++dropped_rows_;
      } else {
        return InvalidArgument(
            "in {}, {}: column {} has no value; fill it in, or use `drop_missing=true` to leave "
            "such rows out",
            SideOf(*lacking).name, SideOf(*lacking).table.lines.Place(row_in(*lacking)),
            Quoted(CellsOf(*lacking).name));
      }
    }
    outcome.labels_without_rows = std::move(labels_without_rows_);
    return absl::OkStatus();
  }

  absl::Status WhyNoRows(const JoinOutcome& outcome) const {
    if (dropped_rows_ > 0)
      return InvalidArgument("no rows are left: `drop_missing=true` dropped all {}", dropped_rows_);
    if (std::ranges::count(is_scored_, true) == 0) {
      return InvalidArgument(
          "the two tables have no id in common: column {} of {} starts with {}, and column {} of "
          "{} "
          "with {}; check `id_column`",
          Quoted(scored_ids_.name), scores_.name, Quoted(scored_ids_.text(0)),
          Quoted(label_ids_.name), labels_.name, Quoted(label_ids_.text(0)));
    }
    if (outcome.rows_without_labels == 0)
      return InvalidArgument("no rows are left: none has the values that `where` asks for");
    return InvalidArgument("no scored row has a label in column {} of {}", Quoted(label_.name),
                           labels_.name);
  }

  const JoinSide& scores_;
  const JoinSide& labels_;
  const std::vector<JoinedColumn>& columns_;
  const Column& scored_ids_;
  const Column& label_ids_;
  const Column& label_;

  std::vector<uint32_t> match_of_id_;  // For each of the scores' ids, one of the labels'.
  // For each of the labels' ids.
  std::vector<bool> is_scored_;
  std::vector<bool> is_passed_over_;
  std::vector<uint32_t> row_of_id_;

  std::vector<uint32_t> labels_without_rows_;
  std::vector<uint32_t> scored_rows_;
  std::vector<uint32_t> label_rows_;
  int64_t dropped_rows_ = 0;
};

}  // namespace

absl::StatusOr<RoleTable> JoinLabels(const JoinSide& scores, const JoinSide& labels,
                                     const std::vector<JoinedColumn>& columns, bool drop_missing,
                                     JoinOutcome& outcome, Work& work) {
  // Each id of the labels is in a map that is half empty, and may be in a second one as a copy.
  constexpr size_t kBytesPerLabel = 4 * sizeof(std::string) + 2 * sizeof(uint32_t);
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(kBytesPerLabel * labels.table.row_count, "joining the labels"));
  RB_RETURN_IF_ERROR(work.Reserve(sizeof(double) * (columns.size() + 2) * scores.table.row_count,
                                  "the joined rows"));
  RB_RETURN_IF_ERROR(work.Check());
  return LabelJoin(scores, labels, columns).Run(drop_missing, outcome);
}

}  // namespace rankbound::server
