#pragma once

#include <string_view>

namespace candor {

// A client that stays connected to get a recording of its own. Its connection ends with this.
class Subscriber {
 public:
  virtual ~Subscriber() = default;

  virtual void Send(std::string_view text) = 0;

  // It has yet to read what it was sent.
  virtual bool IsBehind() const = 0;
  virtual bool WantsToStop() const = 0;
  virtual bool HasLeft() const = 0;
};

}  // namespace candor
