#include "server/app/evaluation/scorers.h"

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/figure/group_auc.h"
#include "server/app/evaluation/auc_figures.h"
#include "server/app/evaluation/remarks.h"

namespace rankbound::server {
namespace {

class PooledScorers final : public Scorers {
 public:
  PooledScorers(std::vector<int> which, std::vector<ScorerEstimate> estimates, Work& work)
      : which_(std::move(which)), estimates_(std::move(estimates)), work_(work) {}

  Figure Auc(int scorer) const override { return AucFigure(estimates_[scorer]); }
  absl::StatusOr<Figure> Difference(int a, int b, Delta delta) const override {
    return AucDifferenceFigure(estimates_[a], estimates_[b], delta, work_);
  }
  const ScorerEstimate* pooled(int scorer) const override { return &estimates_[scorer]; }

  void Remark(ScoredRows& rows) const override {
    NoteDesign(rows);
    for (size_t place = 0; place < which_.size(); ++place) {
      WarnOfScorer(rows.input.scores(which_[place]), estimates_[place], rows);
    }
  }

 private:
  std::vector<int> which_;
  std::vector<ScorerEstimate> estimates_;
  Work& work_;
};

class GroupScorers final : public Scorers {
 public:
  GroupScorers(std::vector<int> which, std::vector<std::vector<double>> aucs, size_t group_count,
               std::optional<Obstacle> obstacle)
      : which_(std::move(which)),
        aucs_(std::move(aucs)),
        group_count_(group_count),
        obstacle_(std::move(obstacle)) {}

  Figure Auc(int scorer) const override {
    return Unless(obstacle_,
                  FigureOf("auc", "AUC within groups", MeanOverGroups(aucs_[scorer], {0, 1})));
  }

  absl::StatusOr<Figure> Difference(int a, int b, Delta) const override {
    std::vector<double> leads = aucs_[a];
    for (size_t group = 0; group < leads.size(); ++group) leads[group] -= aucs_[b][group];
    return Unless(obstacle_, FigureOf("difference", "difference", MeanOverGroups(leads, {-1, 1})));
  }

  void Remark(ScoredRows& rows) const override {
    NoteDesign(rows);
    const size_t used = aucs_.front().size();
    rows.input.set_group_count(static_cast<int64_t>(used));
    rows.input.set_one_class_group_count(static_cast<int64_t>(group_count_ - used));
    rows.notes.push_back(
        fmt::format("The AUC is the mean over the groups that have both classes, of which there "
                    "are {}. A group with only one class has no AUC, which leaves out {}.",
                    WithCommas(used), WithCommas(group_count_ - used)));
    for (int place = 0; place < std::ssize(which_); ++place) {
      WarnOfDirection(rows.input.scores(which_[place]), Auc(place).value, rows);
    }
  }

 private:
  std::vector<int> which_;
  std::vector<std::vector<double>> aucs_;  // By scorer, and then by group.
  size_t group_count_;
  std::optional<Obstacle> obstacle_;
};

absl::StatusOr<std::unique_ptr<Scorers>> ScorersByGroup(const ScoredRows& rows,
                                                        const std::vector<int>& which, Work& work) {
  RB_ASSIGN_OR_RETURN(const Subjects groups, Subjects::Group(rows.groups, rows.labels, work));
  if (groups.mixed_count() == 0) {
    return absl::FailedPreconditionError(
        "no group has rows of both classes, so none has an AUC; check `group_column`");
  }
  RB_RETURN_IF_ERROR(
      work.Reserve(sizeof(double) * (which.size() + 1) * groups.mixed_count(), "the groups"));
  std::vector<std::vector<double>> aucs;
  for (const int scorer : which) {
    RB_ASSIGN_OR_RETURN(aucs.emplace_back(), AucsWithinGroups(rows.scores[scorer], rows.labels,
                                                              rows.counts, groups, work));
  }
  if (aucs.front().empty())
    return absl::FailedPreconditionError("no group has counts above 0 in both classes");
  return std::make_unique<GroupScorers>(which, std::move(aucs), groups.all().size(), rows.obstacle);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Scorers>> Scorers::Of(const ScoredRows& rows,
                                                     const std::vector<int>& which,
                                                     const Limits& limits, Work& work) {
  if (!rows.folds.empty()) return ScorersByFold(rows, which, limits, work);
  if (!rows.groups.empty()) return ScorersByGroup(rows, which, work);
  std::vector<ScorerEstimate> estimates;
  for (const int scorer : which) {
    RB_ASSIGN_OR_RETURN(ScorerEstimate estimate,
                        ScorerEstimate::Of(rows.scores[scorer], rows.design(), work));
    estimates.push_back(std::move(estimate));
  }
  return std::make_unique<PooledScorers>(which, std::move(estimates), work);
}

}  // namespace rankbound::server
