#pragma once

#include <concurrentqueue/concurrentqueue.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <new>
#include <utility>

namespace candor {

// Messages for one consumer, which never waits for a producer. Not for signal handlers.
//
// All producers share one token: the queue would otherwise keep a sub-queue for every thread that
// ever posted, and no order between them.
template <typename Message>
class Mailbox {
 public:
  // For messages whose number is bounded in some other way.
  void Post(Message message) { Offer(std::move(message), 0, SIZE_MAX); }

  // Refuses a message if those that wait, with the `heap_size` that each points to, fill `room`.
  bool Offer(Message message, size_t heap_size, size_t room) {
    const std::lock_guard lock(producers_);
    if (used_ >= room) {
      ++refused_;
      return false;
    }
    const size_t size = sizeof(Letter) + heap_size;
    most_used_ = std::max<size_t>(most_used_, used_ += size);
    if (queue_.enqueue(token_, {std::move(message), size})) return true;
    used_ -= size;
    throw std::bad_alloc();
  }

  bool Take(Message& message) {
    Letter letter;
    if (!queue_.try_dequeue_from_producer(token_, letter)) return false;
    used_ -= letter.size;
    message = std::move(letter.message);
    return true;
  }

  size_t Used() const { return used_; }
  size_t Refused() const { return refused_; }

  // The queue keeps the blocks that it once needed.
  size_t MemorySize() const { return most_used_; }

 private:
  struct Letter {
    Message message{};
    size_t size = 0;
  };

  moodycamel::ConcurrentQueue<Letter> queue_;
  moodycamel::ProducerToken token_{queue_};
  std::mutex producers_;
  std::atomic<size_t> used_{0};
  std::atomic<size_t> most_used_{0};
  std::atomic<size_t> refused_{0};
};

}  // namespace candor
