#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace candor::classfile {

// Why a class or a method must stay as it is, in words that follow "it".
struct Unfit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void RequireSound(bool holds) {
  if (!holds) throw Unfit("is not valid bytecode");
}

// Big-endian numbers. Throws Unfit at the end of the bytes.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  std::string_view Take(size_t size) {
    RequireSound(size <= rest_.size());
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }
  uint8_t U1() { return static_cast<uint8_t>(Take(1)[0]); }
  uint16_t U2() {
    const uint8_t high = U1();
    return static_cast<uint16_t>(high << 8 | U1());
  }
  uint32_t U4() {
    const uint32_t high = U2();
    return high << 16 | U2();
  }

  std::string_view Rest() const { return rest_; }
  // What has been read since Rest gave `earlier`.
  std::string_view Since(std::string_view earlier) const {
    return earlier.substr(0, earlier.size() - rest_.size());
  }

 private:
  std::string_view rest_;
};

struct Writer {
  Writer& U1(uint64_t value) {
    bytes += static_cast<char>(value);
    return *this;
  }
  Writer& U2(uint64_t value) { return U1(value >> 8).U1(value); }
  Writer& U4(uint64_t value) { return U2(value >> 16).U2(value); }
  Writer& Raw(std::string_view more) {
    bytes += more;
    return *this;
  }
  Writer& Attribute(uint16_t name, std::string_view body) {
    return U2(name).U4(body.size()).Raw(body);
  }

  std::string bytes;
};

}  // namespace candor::classfile
