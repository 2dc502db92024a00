#pragma once

#include <unistd.h>

#include <utility>

namespace candor {

// Owns a file descriptor, or -1.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() {
    if (IsOpen()) close(fd_);
  }

  int Get() const { return fd_; }
  int Release() { return std::exchange(fd_, -1); }
  bool IsOpen() const { return fd_ >= 0; }

 private:
  int fd_;
};

}  // namespace candor
