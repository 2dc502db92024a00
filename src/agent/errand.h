#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <stdexcept>
#include <utility>

namespace candor {

// Work that one thread asks of another. If the asker gives up before it has begun, it never runs.
class Errand {
 public:
  explicit Errand(std::function<void()> work) : task_(std::move(work)) {}

  void Run() {
    if (!is_taken_.exchange(true)) task_();
  }

  // Throws what the work threw, or that it was not done in time.
  void Await(std::chrono::nanoseconds patience) {
    if (done_.wait_for(patience) == std::future_status::ready) return done_.get();
    throw std::runtime_error(is_taken_.exchange(true)
                                 ? "the command has begun but takes long; it goes on"
                                 : "the control thread does not answer; nothing was done");
  }

 private:
  std::packaged_task<void()> task_;
  std::future<void> done_ = task_.get_future();
  std::atomic<bool> is_taken_{false};
};

}  // namespace candor
