#pragma once

#include <compare>
#include <string>

#include "src/native/byte_source.h"

namespace candor {

// Tells one version of a file from another. The inode would not do alone: it survives rewriting,
// and is reused after deletion.
struct FileStamp {
  uint64_t device;
  uint64_t inode;
  uint64_t size;
  int64_t modified_ns;
  auto operator<=>(const FileStamp&) const = default;  // NOLINT(modernize-use-nullptr)

  // Of a regular file.
  static std::optional<FileStamp> Of(const std::string& path);
};

// An open regular file. It is never mapped, since truncating it would then raise SIGBUS.
class InputFile final : public ByteSource {
 public:
  // If the file cannot be opened, every read fails.
  explicit InputFile(const std::string& path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  bool IsOpen() const { return fd_ >= 0; }
  const FileStamp& Stamp() const { return stamp_; }
  bool Read(uint64_t at, void* into, size_t size) const override;

 private:
  int fd_ = -1;
  FileStamp stamp_{};
};

}  // namespace candor
