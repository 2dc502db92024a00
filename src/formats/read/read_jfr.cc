#include "src/formats/read/read_jfr.h"

#include <stdexcept>
#include <string>
#include <utility>

#include "src/formats/read/jfr_chunk.h"
#include "src/formats/read/jfr_exact.h"
#include "src/formats/read/jfr_foreign.h"
#include "src/formats/read/jfr_jvms.h"
#include "src/formats/read/jfr_live_objects.h"
#include "src/formats/read/limits.h"
#include "src/formats/read/timeline_fault.h"
#include "src/profile/ledger_sum.h"

namespace candor {
namespace {

class RecordingReader {
 public:
  explicit RecordingReader(Input& input) : input_(input) {}

  Profile Read() && {
    size_t chunks = 0;
    while (ReadChunk()) ++chunks;
    if (chunks == 0) throw std::runtime_error("the JFR data is cut short in its first chunk");
    if (ledger_.Total().events.empty()) {
      throw std::runtime_error(
          "this recording has no samples of CPU or wall time, allocation or locks");
    }
    if (is_cut_short_) {
      ledger_.Warn(
          {"cut_short", "the file is cut short; what followed its last whole chunk is missing"});
    }
    live_.AddTo(builder_, ledger_);
    native_.AddTo(builder_, ledger_);
    Profile profile = std::move(builder_).Finish(ledger_.Total());
    if (const auto fault = FindTimelineFault(profile)) RefuseJfr(*fault);
    return profile;
  }

 private:
  // Empty if the input ends sooner.
  std::string_view Next(size_t size) {
    try {
      const std::string_view window = input_.Peek(size);
      if (window.size() >= size) return window.substr(0, size);
      is_cut_short_ = !window.empty();
    } catch (const GzipCutShort&) {
      is_cut_short_ = true;
    }
    return {};
  }

  // False if no whole chunk is left.
  bool ReadChunk() {
    const std::string_view head = Next(jfr::kHeaderSize);
    if (head.empty()) return false;
    // A JVM that dies leaves events after those that its header counts.
    is_cut_short_ = !BeginsAsJfr(head) || !JfrHeader(head).IsWritten();
    if (is_cut_short_) return false;
    const JfrHeader header(head);
    if (header.size <= jfr::kHeaderSize) RefuseJfr("a chunk is no larger than its header");
    kJfrChunkLimit.Check(header.size);
    const std::string_view bytes = Next(header.size);
    if (bytes.empty()) return false;

    const JfrChunk chunk(header, bytes);
    if (const JfrValue exact = chunk.FirstConstant(jfr::kExactType); !exact.IsNull()) {
      ExactChunk own =
          ReadExactProfile(exact.String().bytes, ReadOwnJvms(chunk, builder_), builder_);
      live_.TakeFrom(own);
      ledger_.Add(own.ledger, Relation::kNextPeriod);
    } else {
      settings_.Update(chunk);
      foreign_jvm_ = ReadForeignJvm(chunk, builder_).value_or(foreign_jvm_);
      ledger_.Add(ReadForeignChunk(chunk, settings_, foreign_jvm_, builder_, native_),
                  Relation::kNextPeriod);
    }
    kRemarkLimit.Check(ledger_.Remarks());
    input_.Consume(header.size);
    return true;
  }

  Input& input_;
  BoundedBuilder builder_;
  LedgerSum ledger_;
  JfrLiveObjects live_;
  JfrNativeBlocks native_;
  JfrSettings settings_;
  uint32_t foreign_jvm_ = 0;  // not every chunk says it again
  bool is_cut_short_ = false;
};

}  // namespace

bool BeginsAsJfr(std::string_view head) { return head.starts_with(jfr::kMagic); }

Profile ReadJfr(Input& input) { return RecordingReader(input).Read(); }

}  // namespace candor
