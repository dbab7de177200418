#include "server/app/monitor/intake/design_tally.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/sample/copied_scores.h"
#include "core/table/text.h"

namespace rankbound::server {

void DesignTally::Add(const MonitorRow& row) {
  const bool is_positive = row.label == MonitorRow::Label::kPositive;
  has_subjects_ |= row.subject != 0;
  has_weights_ |= row.has_weight();
  double& heaviest = is_positive ? heaviest_positive_ : heaviest_other_;
  heaviest = std::max<double>(heaviest, row.weight);
  // Without either, its weight may yet come with its label.
  if ((row.has_label() || row.has_weight()) && !overweight_ && !caps_.Check(row).ok()) {
    overweight_ = row;
  }
  if (row.has_label() && row.subject == 0 && !batch_.independent_rows) {
    scores_.push_back(row.scores[0]);
    labels_.push_back(is_positive);
  }
}

absl::Status DesignTally::RefuseOverweight() const {
  const std::string reason(caps_.Check(*overweight_).message());
  const auto id = std::find_if(batch_.ids.begin(), batch_.ids.end(), [&](const std::string& each) {
    return batch_.dialect.KeyOf(each) == overweight_->key;
  });
  if (id == batch_.ids.end()) return InvalidArgument("{}", reason);
  return InvalidArgument("the row with the id {}: {}", Quoted(*id), reason);
}

absl::Status DesignTally::Finish() {
  if (overweight_) return RefuseOverweight();
  if (!scores_.empty()) {
    const auto copies = CopiesAmongScores({&scores_, 1}, labels_);
    if (copies) batch_.warnings.push_back(WarningOf(*copies));
  }
  v1::Monitor& monitor = *state_.record.mutable_monitor();
  if (has_subjects_) monitor.set_has_subjects(true);
  if (!has_weights_ && !monitor.has_weights()) return absl::OkStatus();
  // The rows from before the first weight weigh 1.
  const double earlier = !monitor.has_weights() && !state_.windows.empty() ? 1 : 0;
  monitor.set_has_weights(true);
  stored::Book& book = state_.book();
  book.set_heaviest_positive(std::max({book.heaviest_positive(), heaviest_positive_, earlier}));
  book.set_heaviest_other(std::max({book.heaviest_other(), heaviest_other_, earlier}));
  return absl::OkStatus();
}

}  // namespace rankbound::server
