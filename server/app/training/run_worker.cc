#include "server/app/training/run_worker.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <stop_token>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/base/status.h"
#include "proto/text/notice_text.h"
#include "server/app/common/conversions.h"
#include "server/app/common/exceptions.h"
#include "server/app/common/log.h"
#include "server/app/training/training_job.h"
#include "server/jobs/job_runner.h"
#include "server/report/notices.h"
#include "server/store/store.h"

namespace rankbound::server {
namespace {

using ChangeKind = ResourceChange::Kind;

std::string OrderNameOf(const std::string& run) { return fmt::format("orders/{}", IdOf(run)); }

}  // namespace

void RunWorker::Recover() {
  const bool is_shared = backend_.store.is_shared();
  // One by one, so that a damaged record hides no other.
  for (const std::string& name : backend_.resources.Names().value_or(std::vector<std::string>())) {
    if (!name.starts_with("runs/")) continue;
    // The order goes in the commit that ends its run, so it is looked for first.
    const bool has_order = !absl::IsNotFound(orders_.Get(IdOf(name)).status());
    const auto run = runs_.Get(name);
    if (!run.ok() || run->done() || (is_shared && has_order)) continue;
    const v1::Run ended =
        Ended(*run, absl::AbortedError("the server stopped before the run ended; start it again"));
    if ((has_order ? StoreEnd(ended)
                   : backend_.resources.Commit({runs_.Change(ChangeKind::kUpdate, ended)}))
            .ok())
      continue;
    const MutexLock lock(mutex_);
    held_[name].unstored_end = ended;
  }
  if (!is_shared) return;
  threads_.emplace_back(std::chrono::seconds(0), [this](const std::stop_token&) {
    ShareProgress();
    return std::chrono::milliseconds(250);
  });
  threads_.emplace_back(std::chrono::seconds(0), [this](const std::stop_token&) {
    if (backend_.jobs.HasFreeThread()) TakeOverOrphans();
    return std::chrono::milliseconds(500);
  });
}

absl::Status RunWorker::Start(const v1::CreateRunRequest& request, const v1::Run& run) {
  stored::RunOrder order;
  order.set_name(OrderNameOf(run.name()));
  *order.mutable_request() = request;
  order.mutable_standing()->set_name(run.name());
  order.mutable_standing()->set_state(v1::RUN_STATE_QUEUED);
  {
    const MutexLock lock(mutex_);
    held_[run.name()].order = order;
  }
  // If the claim is not granted, whoever takes the run over races with this one, and one wins.
  absl::Status status = backend_.store.leases().Claim(run.name()).status();
  if (status.ok()) {
    status =
        backend_.resources.Commit({runs_.Change(ChangeKind::kCreate, run, request.request_id()),
                                   orders_.Change(ChangeKind::kCreate, order)});
  }
  if (status.ok()) {
    status = Queue(order, run);
    if (status.ok()) return status;
    backend_.resources
        .Commit({{ChangeKind::kRemove, order.name()}, {ChangeKind::kRemove, run.name()}})
        .IgnoreError();
  }
  LetGo(run.name());
  return status;
}

absl::Status RunWorker::Queue(const stored::RunOrder& order, const v1::Run& run) {
  {
    const MutexLock lock(mutex_);
    held_[run.name()] = {.order = order, .is_queued = true, .has_news = true};
  }
  return backend_.jobs.Submit(run.name(), [this, request = order.request(), run](Work& work) {
    Execute(request, run, work);
  });
}

void RunWorker::Execute(const v1::CreateRunRequest& request, const v1::Run& queued, Work& work) {
  const std::string& name = queued.name();
  Report(name, "", 0);
  v1::Run run = queued;
  absl::Status status = CatchExceptions([&] {
    return TrainAndPublish(request, std::bind_front(&RunWorker::Report, this, name), backend_, work,
                           run, [&](std::vector<ResourceChange> models) {
                             return StoreEnd(Ended(run, absl::OkStatus()), std::move(models));
                           });
  });
  // Whoever cancels a run may delete its data set at once.
  if (absl::IsNotFound(status) && absl::IsCancelled(work.Check())) status = work.Check();
  Log(LogLevel::kInfo, "run_ended", {{"run", name}, {"status", status.ToString()}});

  // This replica is stopping, or has lost the database, which is no fault of the run's.
  if (backend_.store.is_shared() && (absl::IsAborted(status) || absl::IsUnavailable(status))) {
    if (auto order = orders_.Get(IdOf(name)); order.ok() && absl::IsAborted(status)) {
      order->mutable_standing()->set_state(v1::RUN_STATE_QUEUED);
      backend_.resources.Commit({orders_.Change(ChangeKind::kUpdate, *order)}).IgnoreError();
    }
  } else if (!status.ok()) {
    const v1::Run ended = Ended(queued, status);
    if (const absl::Status stored = StoreEnd(ended); !stored.ok() && !absl::IsNotFound(stored)) {
      const MutexLock lock(mutex_);
      held_[name].unstored_end = ended;
      return;
    }
  }
  LetGo(name);
}

void RunWorker::Report(const std::string& name, std::string_view stage, double done) {
  const MutexLock lock(mutex_);
  if (!held_.contains(name)) return;  // It was cancelled and deleted.
  Held& held = held_[name];
  v1::Run& standing = *held.order.mutable_standing();
  standing.set_state(v1::RUN_STATE_RUNNING);
  standing.set_stage(std::string(stage));
  standing.set_progress(std::max(standing.progress(), std::floor(100 * done) / 100));
  held.has_news = true;
}

absl::Status RunWorker::StoreEnd(const v1::Run& ended, std::vector<ResourceChange> more) {
  more.insert(more.begin(), {{ChangeKind::kRemove, OrderNameOf(ended.name())},
                             runs_.Change(ChangeKind::kUpdate, ended)});
  return backend_.resources.Commit(more);
}

v1::Run RunWorker::Ended(v1::Run run, const absl::Status& status) const {
  run.set_done(true);
  DetailWarnings(run);
  *run.mutable_end_time() = ToProto(backend_.now());
  if (status.ok()) {
    run.set_state(v1::RUN_STATE_SUCCEEDED);
    run.set_progress(1);
    return run;
  }
  run.set_state(absl::IsCancelled(status) ? v1::RUN_STATE_CANCELLED : v1::RUN_STATE_FAILED);
  v1::RunError& error = *run.mutable_error();
  error.set_code(static_cast<int>(status.code()));
  *error.mutable_detail() = NoticeOf(std::string(status.message()));
  error.set_message(PlainText(error.detail()));
  return run;
}

void RunWorker::LetGo(const std::string& name) {
  backend_.store.leases().Release(name).IgnoreError();
  const MutexLock lock(mutex_);
  held_.erase(name);
}

void RunWorker::Forget(const std::string& name) {
  orders_.Delete(IdOf(name)).IgnoreError();
  LetGo(name);
}

absl::Status RunWorker::Cancel(const v1::Run& run) {
  if (run.done()) return absl::OkStatus();
  if (backend_.store.is_shared()) {
    // The replica that has it sees that its order is gone.
    const absl::Status status = StoreEnd(Ended(run, absl::CancelledError("the run was cancelled")));
    if (!absl::IsNotFound(status)) RB_RETURN_IF_ERROR(status);
  }
  backend_.jobs.Cancel(run.name());
  return absl::OkStatus();
}

absl::StatusOr<v1::Run> RunWorker::AsItStands(v1::Run run) {
  if (run.done()) return run;
  if (const MutexLock lock(mutex_); held_.contains(run.name())) {
    const Held& held = held_[run.name()];
    run.MergeFrom(held.order.standing());
    return held.unstored_end.value_or(run);
  }
  const auto order = orders_.Get(IdOf(run.name()));
  if (absl::IsNotFound(order.status())) return runs_.Get(run.name());  // It has just ended.
  if (!order.ok()) return order.status();
  run.MergeFrom(order->standing());
  return run;
}

void RunWorker::ShareProgress() {
  std::map<std::string, Held> held;
  {
    const MutexLock lock(mutex_);
    held = held_;
    for (auto& [name, each] : held_) each.has_news = false;
  }
  for (const auto& [name, each] : held) {
    if (each.unstored_end.has_value()) {
      const absl::Status status = StoreEnd(*each.unstored_end);
      if (status.ok() || absl::IsNotFound(status)) LetGo(name);
    } else if (each.is_queued) {
      const absl::Status status =
          each.has_news
              ? backend_.resources.Commit({orders_.Change(ChangeKind::kUpdate, each.order)})
              : orders_.Get(each.order.name()).status();
      if (absl::IsNotFound(status)) backend_.jobs.Cancel(name);
    }
  }
}

void RunWorker::TakeOverOrphans() {
  const absl::Status listed = orders_.ForEach([&](const stored::RunOrder& order) {
    TakeOverIfOrphaned(order.name()).IgnoreError();
    return absl::OkStatus();
  });
  if (!absl::IsDataLoss(listed)) return;
  // The slow way, on which a damaged order hides no other.
  for (const std::string& name : backend_.resources.Names().value_or(std::vector<std::string>())) {
    if (name.starts_with("orders/")) TakeOverIfOrphaned(name).IgnoreError();
  }
}

absl::Status RunWorker::TakeOverIfOrphaned(const std::string& order_name) {
  // A run that kills its replica, as by using too much memory, must not kill one after another.
  constexpr int kMostInterruptions = 3;
  const std::string name = fmt::format("runs/{}", IdOf(order_name));
  if (const MutexLock lock(mutex_); held_.contains(name)) return absl::OkStatus();
  if (!backend_.jobs.HasFreeThread()) return absl::OkStatus();
  RB_ASSIGN_OR_RETURN(const bool is_granted, backend_.store.leases().Claim(name));
  if (!is_granted) return absl::OkStatus();

  absl::Cleanup let_go = [&] { LetGo(name); };
  RB_ASSIGN_OR_RETURN(stored::RunOrder order, orders_.Get(order_name));
  RB_ASSIGN_OR_RETURN(const v1::Run run, runs_.Get(name));
  if (order.standing().state() == v1::RUN_STATE_RUNNING)
    order.set_interruptions(order.interruptions() + 1);
  if (order.interruptions() >= kMostInterruptions) {
    return StoreEnd(Ended(run, Error(absl::StatusCode::kAborted,
                                     "the run was cut short {} times, by the loss of its replica "
                                     "or of the database; start it again",
                                     kMostInterruptions)));
  }
  RB_RETURN_IF_ERROR(backend_.resources.Commit({orders_.Change(ChangeKind::kUpdate, order)}));
  RB_RETURN_IF_ERROR(Queue(order, run));
  std::move(let_go).Cancel();
  Log(LogLevel::kInfo, "run taken over", {{"run", name}});
  return absl::OkStatus();
}

}  // namespace rankbound::server
