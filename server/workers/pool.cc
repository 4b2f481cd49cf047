#include "server/workers/pool.h"

#include <algorithm>
#include <utility>

namespace graphkiln {

Pool::Pool(int workers, Metrics& metrics, absl::Duration slice)
    : metrics_(metrics), slice_(absl::ToChronoNanoseconds(slice)) {
  for (int i = 0; i < workers; ++i) {
    threads_.emplace_back([this] {
      for (Batch batch; Exchange(batch);) RunSlice(batch);
    });
  }
}

Pool::~Pool() {
  absl::MutexLock lock(mutex_);
  stopping_ = true;
  work_.SignalAll();
}

void Pool::Submit(std::shared_ptr<Task> task) {
  task->submitted_ = Clock::now();
  {
    absl::MutexLock lock(mutex_);
    Queue& queue = task->has_run_ ? cycling_ : new_;
    queue.push_back(std::move(task));
    metrics_.SetQueueDepth(new_.size() + cycling_.size());
  }
  work_.Signal();
}

bool Pool::Exchange(Batch& batch) {
  absl::MutexLock lock(mutex_);
  for (std::shared_ptr<Task>& task : batch) cycling_.push_back(std::move(task));
  batch.clear();
  ++idle_workers_;
  while (new_.empty() && cycling_.empty() && !stopping_) work_.Wait(&mutex_);
  --idle_workers_;
  if (stopping_) return false;

  TakeBatch(batch);
  const size_t waiting = new_.size() + cycling_.size();
  metrics_.SetQueueDepth(waiting);
  if (waiting > 0) work_.Signal();
  return true;
}

void Pool::TakeBatch(Batch& batch) {
  const bool take_new = !new_.empty() && (cycling_.empty() || new_in_a_row_ < kMaxNewInARow);
  new_in_a_row_ = take_new && !cycling_.empty() ? new_in_a_row_ + 1 : 0;
  Queue& first = take_new ? new_ : cycling_;
  Queue& second = take_new ? cycling_ : new_;
  batch.push_back(std::move(first.front()));
  first.pop_front();

  const Task::Batching lead = batch.front()->batching_;
  if (lead.size >= lead.capacity) return;
  int total = lead.size;
  for (const Queue* queue : {&first, &second}) {
    for (const std::shared_ptr<Task>& task : *queue) {
      if (task->batching_.key == lead.key) total += task->batching_.size;
    }
  }
  // Idle workers are left their share.
  int room = std::min(lead.capacity, (total + idle_workers_) / (idle_workers_ + 1)) - lead.size;
  for (Queue* queue : {&first, &second}) {
    for (std::shared_ptr<Task>& task : *queue) {
      if (task->batching_.key != lead.key || task->batching_.size > room) continue;
      room -= task->batching_.size;
      batch.push_back(std::move(task));
    }
    std::erase(*queue, nullptr);
  }
}

void Pool::RunSlice(Batch& batch) {
  const Clock::time_point start = Clock::now();
  int size = 0;
  for (const std::shared_ptr<Task>& task : batch) {
    size += task->batching_.size;
    if (!std::exchange(task->has_run_, true)) {
      metrics_.ObserveQueueTime(absl::FromChrono(start - task->submitted_));
    }
  }
  metrics_.ObserveBatchSize(size);

  const auto prepare = [&] {
    std::erase_if(batch, [](const std::shared_ptr<Task>& task) { return !task->Prepare(); });
  };
  prepare();
  while (!batch.empty()) {
    batch.front()->Step(batch);
    prepare();
    if (Clock::now() - start >= slice_) break;
  }
  for (const std::shared_ptr<Task>& task : batch) task->EndSlice();
}

}  // namespace graphkiln
