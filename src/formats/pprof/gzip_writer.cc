#include "src/formats/pprof/gzip_writer.h"

#include <array>
#include <stdexcept>
#include <utility>

namespace candor {

GzipWriter::GzipWriter(Sink out) : out_(std::move(out)) {
  constexpr int kLevel = 3;  // the last of zlib's fast ones: the profiled process pays for this
  constexpr int kGzipWindow = 16 + MAX_WBITS;
  if (deflateInit2(&stream_, kLevel, Z_DEFLATED, kGzipWindow, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::runtime_error("no memory to compress the profile");
  }
}

GzipWriter::~GzipWriter() { deflateEnd(&stream_); }

void GzipWriter::Deflate(std::string_view bytes, int flush) {
  stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream_.avail_in = bytes.size();
  std::array<char, 16 << 10> buffer;
  do {
    stream_.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream_.avail_out = buffer.size();
    deflate(&stream_, flush);
    const size_t size = buffer.size() - stream_.avail_out;
    if (size > 0) out_({buffer.data(), size});
  } while (stream_.avail_out == 0);
}

}  // namespace candor
