#include "server/app/evaluation/scorers.h"

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/figure/auc.h"
#include "core/figure/group_auc.h"
#include "server/app/evaluation/remarks.h"

namespace rankbound::server {
namespace {

class PooledScorers final : public Scorers {
 public:
  PooledScorers(std::vector<int> which, std::vector<ScorerEstimate> estimates, Work& work)
      : which_(std::move(which)), estimates_(std::move(estimates)) {
    for (const ScorerEstimate& estimate : estimates_)
      scorers_.push_back(std::make_unique<Scorer>(estimate, work));
  }

  absl::StatusOr<Figure> Measure(int scorer, const AskedFigure& asked) const override {
    RB_ASSIGN_OR_RETURN(Figure figure,
                        asked.kind->Measure(*scorers_[scorer], asked.TermsOf(which_[scorer])));
    if (!asked.name.empty()) figure.name = asked.name;
    return figure;
  }
  absl::StatusOr<Figure> Difference(int a, int b, const AskedFigure& asked,
                                    Delta delta) const override {
    return asked.kind->Difference(*scorers_[a], asked.TermsOf(which_[a]), *scorers_[b],
                                  asked.TermsOf(which_[b]), delta);
  }
  Scorer* pooled(int scorer) const override { return scorers_[scorer].get(); }

  void Remark(ScoredRows& rows) const override {
    NoteDesign(rows);
    for (size_t place = 0; place < which_.size(); ++place) {
      WarnOfScorer(rows.input.scores(which_[place]), estimates_[place], rows);
    }
  }

 private:
  std::vector<int> which_;
  std::vector<ScorerEstimate> estimates_;
  std::vector<std::unique_ptr<Scorer>> scorers_;
};

class GroupScorers final : public Scorers {
 public:
  GroupScorers(std::vector<int> which, std::vector<std::vector<double>> aucs, size_t group_count,
               std::optional<Obstacle> obstacle)
      : which_(std::move(which)),
        aucs_(std::move(aucs)),
        group_count_(group_count),
        obstacle_(std::move(obstacle)) {}

  absl::StatusOr<Figure> Measure(int scorer, const AskedFigure& asked) const override {
    RB_ASSIGN_OR_RETURN(const Figure auc,
                        MeanOf(asked, aucs_[scorer], {0, 1}, "auc", "AUC within groups"));
    return asked.is_auc() ? auc : GiniOf(auc);
  }
  absl::StatusOr<Figure> Difference(int a, int b, const AskedFigure& asked, Delta) const override {
    std::vector<double> leads = aucs_[a];
    for (size_t group = 0; group < leads.size(); ++group) leads[group] -= aucs_[b][group];
    RB_ASSIGN_OR_RETURN(const Figure lead,
                        MeanOf(asked, leads, {-1, 1}, "difference", "difference"));
    return asked.is_auc() ? lead : Rescaled(lead, lead.id, lead.name, 2, 0);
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
  absl::StatusOr<Figure> MeanOf(const AskedFigure& asked, std::span<const double> values,
                                Interval range, const char* id, const char* name) const {
    if (!asked.is_auc() && asked.kind->id != "gini")
      return InvalidArgument("with `group_column` there is an AUC and a Gini, but no {}",
                             asked.kind->name);
    Figure mean = MeanOverGroups(values, range);
    mean.id = id;
    mean.name = name;
    return Unless(obstacle_, std::move(mean));
  }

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
  if (rows.lacks_a_horizon()) return ScorersInTime(rows, which, nullptr, work);
  std::vector<ScorerEstimate> estimates;
  for (const int scorer : which) {
    RB_ASSIGN_OR_RETURN(ScorerEstimate estimate,
                        ScorerEstimate::Of(rows.scores[scorer], rows.design(), work,
                                           scorer == 0 ? rows.first_sorted : std::nullopt));
    estimates.push_back(std::move(estimate));
  }
  auto pooled = std::make_unique<PooledScorers>(which, std::move(estimates), work);
  if (rows.horizon) return ScorersInTime(rows, which, std::move(pooled), work);
  return pooled;
}

}  // namespace rankbound::server
