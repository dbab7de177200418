#ifndef RANKBOUND_SERVER_APP_TABLE_COLUMN_BINDER_H_
#define RANKBOUND_SERVER_APP_TABLE_COLUMN_BINDER_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "core/table/options.h"

namespace rankbound::server {

// Where a column lies in the table that is read.
using Slot = size_t;

// A column that a model, or another table, calls for.
struct WantedColumn {
  std::string name;
  ReadAs as = ReadAs::kNumber;
  bool required = false;                // No cell may be missing.
  bool may_be_absent = false;           // From JSON, whose rows leave out what they lack.
  std::vector<std::string> categories;  // As a model spells them.
};

// Finds the columns of a header for the roles that a use case has. Bind the label first: a score or
// a feature is refused if it is the label too.
class ColumnBinder {
 public:
  enum class Cells { kRequired, kMayBeMissing };
  // What becomes of the several ways to write one value, such as 7 and 7.0.
  struct Spelling {
    enum class Kind {
      kCanonical,  // For ids and features.
      kShown,      // For segments, whose names are kept where they can be.
      kAsWritten,
    };
    Kind kind = Kind::kCanonical;
    std::vector<std::string> known;
  };

  explicit ColumnBinder(const Header& header) : header_(header) {}

  const Header& header() const { return header_; }

  // The column called `name` or, if that is empty, the one with a usual name for the role. If
  // others have one too, a warning names them.
  absl::StatusOr<Slot> Bind(Role role, const std::string& name, Cells cells = Cells::kRequired);
  // The same, but nothing if `name` is empty and no column has a usual name for the role.
  absl::StatusOr<std::optional<Slot>> BindIfPresent(Role role, const std::string& name);
  // Nothing if `name` is empty.
  absl::StatusOr<std::optional<Slot>> BindIfNamed(const std::string& name, ReadAs as,
                                                  Cells cells = Cells::kRequired);

  // For a column whose cells are not of its role's usual type.
  void ReadInstead(Slot slot, ReadAs as) { requests_[slot].as = as; }
  // For a score, which may be an ordered categorical. `ranks_only` if nothing but the order of the
  // scores will count, which saves finding the number that each float32 prints as.
  void TakeGrades(Slot slot, bool ranks_only) {
    requests_[slot].takes_grades = true;
    requests_[slot].as_printed = !ranks_only;
  }
  void Spell(Slot slot, Spelling::Kind kind) { spellings_[slot].kind = kind; }
  void Warn(std::string warning) { warnings_.push_back(std::move(warning)); }

  // Features: those that are wanted, or else every named column that is neither bound nor ignored.
  absl::StatusOr<std::vector<Slot>> BindFeatures(const std::vector<WantedColumn>& wanted);
  absl::StatusOr<std::vector<Slot>> BindTheRest(const std::vector<std::string>& ignored);

  // As another binder has bound it.
  void BindAs(ColumnRequest request, Spelling spelling) {
    requests_.push_back(std::move(request));
    spellings_.push_back(std::move(spelling));
  }
  // For a column that is only looked at. No cell of it is required, and none is refused.
  Slot Watch(size_t index, ReadAs as);
  // Passes over the rows that lack one of these values, given by column.
  absl::Status KeepOnly(const std::vector<std::pair<std::string, std::string>>& values);

  // The column of a slot, as a place in the header.
  size_t IndexOf(Slot slot) const { return requests_[slot].index; }
  // The other columns with a usual name for a role that was guessed. They then draw no warning.
  std::vector<size_t> TakeRivals(Role role);

  const std::vector<ColumnRequest>& requests() const { return requests_; }
  const std::vector<Spelling>& spellings() const { return spellings_; }
  std::vector<std::string> Warnings() const;

 private:
  Slot Add(size_t index, ReadAs as, bool required);
  std::vector<size_t> RivalsFor(Role role) const;
  absl::Status CheckIsNotTheLabel(size_t index, const char* role) const;

  const Header& header_;
  std::vector<ColumnRequest> requests_;
  std::vector<Spelling> spellings_;
  std::vector<std::string> warnings_;
  std::vector<std::pair<Role, size_t>> guessed_;
  std::optional<size_t> label_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_TABLE_COLUMN_BINDER_H_
