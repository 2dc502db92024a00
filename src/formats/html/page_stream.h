#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "src/formats/sink.h"

namespace candor {

// Buffers a page on its way to a sink. Only Raw can write `<`, so no data can end the script
// element that holds it, or open a comment there.
class PageStream {
 public:
  explicit PageStream(const Sink& out) : out_(out) {}

  void Raw(std::string_view text);

  // A JSON string of the text, made safe.
  void String(std::string_view text);

  // A JSON array, whose elements `write` writes.
  template <typename Range, typename Writer>
  void Array(const Range& items, Writer write) {
    Raw("[");
    std::string_view separator;
    for (const auto& item : items) {
      Raw(separator);
      write(item);
      separator = ",";
    }
    Raw("]");
  }

  // Five bits a character, lowest first: `_` to `~` if more follow, else `?` to `^`. A negative
  // number is written as zero.
  void Packed(int64_t number);

  void Flush();

 private:
  const Sink& out_;
  std::string buffer_;
};

}  // namespace candor
