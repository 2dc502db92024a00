#pragma once

#include <zlib.h>

#include <string_view>

#include "src/formats/sink.h"

namespace candor {

// Compresses into a sink. The stream is whole only after Finish.
class GzipWriter {
 public:
  explicit GzipWriter(Sink out);
  ~GzipWriter();
  GzipWriter(const GzipWriter&) = delete;
  GzipWriter& operator=(const GzipWriter&) = delete;

  // Takes less than 4 GiB at a time.
  void Write(std::string_view bytes) { Deflate(bytes, Z_NO_FLUSH); }
  void Finish() { Deflate({}, Z_FINISH); }

 private:
  void Deflate(std::string_view bytes, int flush);

  Sink out_;
  z_stream stream_{};
};

}  // namespace candor
