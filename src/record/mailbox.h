#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace candor {

// Messages from any threads for one consumer, in the order of their posting. Nobody waits for
// anybody. Not for signal handlers.
//
// Producers push onto a stack, and the consumer takes the whole of it and turns it over. It never
// pops a single letter, so an address that is used again does no harm.
template <typename Message>
class Mailbox {
 public:
  Mailbox() = default;
  ~Mailbox() {
    while (Next() != nullptr) {
    }
  }
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;

  // For messages whose number is bounded in some other way.
  void Post(Message message) { Offer(std::move(message), 0, SIZE_MAX); }

  // Refuses a message if those that wait, with the `heap_size` that each points to, fill `room`.
  bool Offer(Message message, size_t heap_size, size_t room) {
    if (used_ >= room) {
      ++refused_;
      return false;
    }
    auto* const letter = new Letter{std::move(message), sizeof(Letter) + heap_size, posted_};
    used_ += letter->size;
    while (!posted_.compare_exchange_weak(letter->next, letter)) {
    }
    return true;
  }

  bool Take(Message& message) {
    const std::unique_ptr<Letter> letter = Next();
    if (letter != nullptr) message = std::move(letter->message);
    return letter != nullptr;
  }

  size_t MemorySize() const { return used_; }
  size_t Refused() const { return refused_; }

 private:
  struct Letter {
    Message message;
    size_t size;
    Letter* next;
  };

  std::unique_ptr<Letter> Next() {
    if (sorted_ == nullptr) {
      for (Letter* letter = posted_.exchange(nullptr); letter != nullptr;) {
        Letter* const earlier = std::exchange(letter->next, sorted_);
        sorted_ = std::exchange(letter, earlier);
      }
    }
    if (sorted_ == nullptr) return nullptr;
    used_ -= sorted_->size;
    return std::unique_ptr<Letter>(std::exchange(sorted_, sorted_->next));
  }

  std::atomic<Letter*> posted_{nullptr};  // the latest first
  Letter* sorted_ = nullptr;              // the consumer's; the earliest first
  std::atomic<size_t> used_{0};
  std::atomic<size_t> refused_{0};
};

}  // namespace candor
