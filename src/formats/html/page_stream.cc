#include "src/formats/html/page_stream.h"

#include <algorithm>

#include "src/formats/safe_text.h"

namespace candor {
namespace {

constexpr size_t kFlushBytes = 64 << 10;

}  // namespace

void PageStream::Raw(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= kFlushBytes) Flush();
}

void PageStream::String(std::string_view text) {
  buffer_ += '"';
  for (const char byte : SafeText(text)) {
    if (byte == '<') {
      buffer_ += "\\u003c";
      continue;
    }
    if (byte == '"' || byte == '\\') buffer_ += '\\';
    buffer_ += byte;
  }
  Raw("\"");
}

void PageStream::Packed(int64_t number) {
  int64_t rest = std::max<int64_t>(number, 0);
  for (; rest >= 32; rest >>= 5) buffer_ += static_cast<char>('_' + (rest & 31));
  buffer_ += static_cast<char>('?' + rest);
  if (buffer_.size() >= kFlushBytes) Flush();
}

void PageStream::Flush() {
  if (!buffer_.empty()) out_(buffer_);
  buffer_.clear();
}

}  // namespace candor
