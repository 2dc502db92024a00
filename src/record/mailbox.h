#pragma once

#include <concurrentqueue/concurrentqueue.h>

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
  void Post(Message message) {
    const std::lock_guard lock(producers_);
    if (!queue_.enqueue(token_, std::move(message))) throw std::bad_alloc();
  }

  bool Take(Message& message) { return queue_.try_dequeue_from_producer(token_, message); }

 private:
  moodycamel::ConcurrentQueue<Message> queue_;
  moodycamel::ProducerToken token_{queue_};
  std::mutex producers_;
};

}  // namespace candor
