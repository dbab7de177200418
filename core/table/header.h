#ifndef RANKBOUND_CORE_TABLE_HEADER_H_
#define RANKBOUND_CORE_TABLE_HEADER_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"

namespace rankbound {

// What a column is for. Each role has usual names, and a request field for any other.
enum class Role { kLabel, kScore, kId, kTime };
// That field, such as "label".
std::string_view WordOf(Role role);

// The names of a table's columns. An unnamed index column is not among them.
class Header {
 public:
  enum class Kind {
    kNamed,
    // The file has no header line. Columns answer to their positions: "1", "2", ...
    kPositional,
    // LIBSVM: the label, then features by number. A number that no row has is a column of zeros,
    // so Find may return an index of size() or more.
    kSparse,
  };

  Header() = default;
  explicit Header(std::vector<std::string> names, Kind kind = Kind::kNamed);

  Kind kind() const { return kind_; }
  size_t size() const { return names_.size(); }
  const std::vector<std::string>& names() const { return names_; }
  std::string name(size_t index) const;

  // By exact name, or else ignoring case, spaces, underscores and hyphens. An unknown name is
  // refused with the list of columns, and so is one that fits two columns of different names. Of
  // columns that have the very same name, it finds the first.
  absl::StatusOr<size_t> Find(std::string_view name) const;
  bool Has(std::string_view name) const;
  // The later columns that have the very same name as this one.
  std::vector<size_t> TwinsOf(size_t index) const;
  // Its name must be one that the header does not have.
  void AddColumn(std::string name);
  // Lets a column answer to one more name, in place of any other that has it.
  void AddAlias(std::string_view name, size_t index);

  // The column called `name` or, if that is empty, the one with a usual name for the role.
  absl::StatusOr<size_t> Find(Role role, std::string_view name = {}) const;
  // For a role that a table need not fill: nothing, unless one column clearly fills it.
  std::optional<size_t> Guess(Role role) const;
  // Every column that has a usual name for the role, the likeliest first.
  std::vector<size_t> AllCandidates(Role role) const;

 private:
  std::vector<size_t> Matches(std::string_view name) const;
  std::vector<size_t> Candidates(Role role) const;
  std::string Listing() const;

  std::vector<std::string> names_;
  Kind kind_ = Kind::kNamed;
  absl::flat_hash_map<std::string, std::vector<size_t>> by_folded_name_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_HEADER_H_
