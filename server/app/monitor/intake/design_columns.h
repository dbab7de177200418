#ifndef RANKBOUND_SERVER_APP_MONITOR_INTAKE_DESIGN_COLUMNS_H_
#define RANKBOUND_SERVER_APP_MONITOR_INTAKE_DESIGN_COLUMNS_H_

#include <optional>
#include <string>
#include <vector>

#include "core/monitor/stream_hints.h"
#include "server/app/monitor/intake/batch_builder.h"
#include "server/app/table/design_watch.h"

namespace rankbound::server {

// The columns of a batch that hold its subjects, weights and versions: those that the request
// names, or else those that their own names show.
class DesignColumns {
 public:
  DesignColumns(const v1::AppendRequest& request, BatchBuilder& builder, bool joins_spellings)
      : request_(request), builder_(builder), joins_spellings_(joins_spellings) {}

  // Call it once every other column is bound. `has_scores` is about the champion's.
  absl::Status Bind(std::optional<Slot> id, bool has_scores, ColumnBinder& binder);
  // Settles which of them to use, and tells the builder what it took unasked.
  absl::Status Inspect(const RoleTable& table, std::optional<Slot> label, Work& work);
  void Fill(const RoleTable& table, size_t row, IncomingRow& incoming) const;

 private:
  struct Watched {
    Hint hint;
    Slot slot;
  };

  absl::Status BindNamed(ColumnBinder& binder);
  void WatchSubjects(std::optional<size_t> id, const std::vector<bool>& is_taken,
                     ColumnBinder& binder);
  void ChooseSubject(const RoleTable& table);
  absl::Status WarnOfRepeatedIds(const RoleTable& table, Work& work);
  absl::Status ChooseWeight(const RoleTable& table);
  void SayWhatWasTaken(const Column& column, std::string_view as, std::string_view option);

  const v1::AppendRequest& request_;
  BatchBuilder& builder_;
  const bool joins_spellings_;
  bool has_scores_ = false;
  std::optional<Slot> subject_, weight_, version_;
  // Of a subject column that is read as text.
  std::vector<uint64_t> subjects_by_code_;

  std::vector<Watched> possible_subjects_;  // The likeliest first.
  std::vector<Watched> other_ids_;
  std::vector<Watched> possible_weights_;
  std::optional<Slot> possible_version_;
  DesignWatch watch_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_INTAKE_DESIGN_COLUMNS_H_
