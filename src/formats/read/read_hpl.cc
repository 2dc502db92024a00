#include "src/formats/read/read_hpl.h"

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "src/formats/read/bounded_builder.h"
#include "src/formats/read/limits.h"
#include "src/jvm/names.h"

// The log is a series of records, each a tag and then big-endian numbers and strings. A trace is
// followed by its frames, innermost first. A method is named after its first frame.
namespace candor {
namespace {

enum HplTag : uint8_t {
  kNotWritten = 0,        // the rest of a file that was still being written
  kTrace = 1,             // frames, or an error of AsyncGetCallTrace (4 bytes); thread (8)
  kFrame = 2,             // bytecode index (4); method (8)
  kMethod = 3,            // method (8); source file, class, name
  kThreadName = 4,        // thread (8); name
  kTimedTrace = 11,       // as kTrace, then seconds and nanoseconds since 1970 (8 each)
  kFrameWithLine = 21,    // bytecode index (4); line (4); method (8)
  kMethodWithTypes = 31,  // method (8); file, class, generic class, name, signature, generic one
};

// AsyncGetCallTrace's results, from zero down.
constexpr std::array kWalkFailures = {
    "no_Java_frames",        "no_class_load",  "GC_active",         "unknown_not_Java",
    "not_walkable_not_Java", "unknown_Java",   "not_walkable_Java", "unknown_state",
    "thread_exit",           "deoptimization", "safepoint"};

constexpr int64_t kLongestText = 1 << 16;  // the JVM's limit on a name

int64_t BigEndian(std::string_view bytes) {
  uint64_t number = (bytes[0] & 0x80) != 0 ? UINT64_MAX : 0;
  for (const unsigned char byte : bytes) number = number << 8 | byte;
  return static_cast<int64_t>(number);
}

struct HplCutShort : std::exception {};

class HplReader {
 public:
  explicit HplReader(Input& input) : input_(input) {}

  Profile Read() && {
    try {
      while (!input_.Peek(1).empty() && ReadRecord()) {
      }
    } catch (const HplCutShort&) {
      is_cut_short_ = true;
    }
    return std::move(*this).Finish();
  }

 private:
  // Until the end of the log, stacks hold these, by their numbers.
  using Call = std::pair<int64_t, int32_t>;  // method and line

  struct Row {
    auto operator<=>(const Row&) const = default;  // NOLINT(modernize-use-nullptr)

    int64_t thread;
    StackId stack;
    std::string_view failure;
  };

  [[noreturn]] void Refuse(const std::string& why) const {
    throw std::runtime_error("the honest-profiler log is damaged at byte " +
                             std::to_string(record_at_) + ": " + why);
  }

  // Valid until the next call.
  std::string_view Take(size_t size) {
    const std::string_view bytes = input_.Peek(size).substr(0, size);
    if (bytes.size() < size) throw HplCutShort();
    input_.Consume(size);
    position_ += size;
    return bytes;
  }

  int64_t Number(size_t size) { return BigEndian(Take(size)); }

  std::string Text() {
    const int64_t size = Number(4);
    if (size < 0 || size > kLongestText) Refuse("a name's length is out of range");
    kNameLimit.Check(name_bytes_ += size);
    return std::string(Take(size));
  }

  bool ReadRecord() {
    record_at_ = position_;
    switch (const auto tag = static_cast<uint8_t>(Number(1))) {
      case kNotWritten:
        SkipZeros();
        return false;
      case kTrace:
      case kTimedTrace:
        ReadTrace(tag == kTimedTrace);
        return true;
      case kFrame:
      case kFrameWithLine:
        ReadFrame(tag == kFrameWithLine);
        return true;
      case kMethod:
      case kMethodWithTypes:
        ReadMethod(tag == kMethodWithTypes);
        return true;
      case kThreadName: {
        const int64_t thread = Number(8);
        thread_names_[thread] = FromModifiedUtf8(Text());
        kTableLimit.Check(thread_names_.size());
        return true;
      }
      default:
        Refuse("there is no record of type " + std::to_string(tag));
    }
  }

  void SkipZeros() {
    for (std::string_view rest; !(rest = input_.Peek(1)).empty(); input_.Consume(rest.size())) {
      if (rest.find_first_not_of('\0') != std::string_view::npos) Refuse("it has a gap");
    }
  }

  void ReadTrace(bool has_time) {
    if (frames_wanted_ > 0) AddRow("truncated");
    const int64_t frames = Number(4);
    thread_ = Number(8);
    if (has_time) ReadTime();
    if (frames > 0) {
      kDepthLimit.Check(frames_wanted_ = frames);
    } else {
      AddRow(-frames < std::ssize(kWalkFailures) ? kWalkFailures.at(-frames) : "unknown_state");
    }
  }

  void ReadTime() {
    constexpr int64_t kNsPerSecond = 1'000'000'000;
    const int64_t seconds = Number(8);
    const int64_t fraction_ns = Number(8);
    if (seconds <= 0 || seconds >= kEndOfTimeNs / kNsPerSecond) return;
    const int64_t time_ns =
        seconds * kNsPerSecond + std::clamp<int64_t>(fraction_ns, 0, kNsPerSecond);
    first_ns_ = std::min(first_ns_, time_ns);
    last_ns_ = std::max(last_ns_, time_ns);
  }

  void ReadFrame(bool has_line) {
    Take(4);
    const auto line = static_cast<int32_t>(has_line ? std::max<int64_t>(Number(4), 0) : 0);
    const Call call(Number(8), line);
    if (frames_wanted_ == 0) Refuse("a frame belongs to no trace");
    const auto [entry, is_new] = call_numbers_.try_emplace(call, calls_.size());
    if (is_new) calls_.push_back(call);
    kTableLimit.Check(calls_.size());
    trace_.push_back(entry->second);
    if (--frames_wanted_ == 0) AddRow("");
  }

  void ReadMethod(bool has_types) {
    const int64_t id = Number(8);
    Text();
    std::string holder = Text();
    if (has_types) Text();
    const std::string name = Text();
    const std::string signature = has_types ? Text() : "";
    if (has_types) Text();
    if (!holder.starts_with('L') || !holder.ends_with(';')) holder = 'L' + holder + ';';
    methods_[id] = {ClassName(holder) + '.' + FromModifiedUtf8(name), FromModifiedUtf8(signature)};
    kTableLimit.Check(methods_.size());
  }

  void AddRow(std::string_view failure) {
    StackId stack = StackTree::kEmpty;
    for (; !trace_.empty(); trace_.pop_back()) stack = stacks_.Push(stack, trace_.back());
    frames_wanted_ = 0;
    ++rows_[{thread_, stack, failure}];
    kTreeLimit.Check(stacks_.Size());
    kRowLimit.Check(rows_.size());
  }

  // A thread that the log has no id of the system's for is known by the address of its JNIEnv.
  Thread ThreadOf(int64_t id) const {
    const bool is_tid = id >= 0 && id <= INT32_MAX;
    const auto named = thread_names_.find(id);
    Thread thread{named != thread_names_.end() ? named->second : "",
                  is_tid ? static_cast<int32_t>(id) : 0};
    if (thread.name.empty() && !is_tid) thread.name = "thread " + std::to_string(id);
    return thread;
  }

  FrameId Marker(std::string_view word) {
    const uint32_t function = builder_.AddFunction({'[' + std::string(word) + ']'});
    return builder_.AddFrame({function, 0, FrameKind::kMarker});
  }

  Profile Finish() && {
    std::vector<FrameId> frames;  // by call
    frames.reserve(calls_.size());
    for (const auto& [id, line] : calls_) {
      const auto method = methods_.find(id);
      frames.push_back(
          method == methods_.end()
              ? Marker("unknown_method")
              : builder_.AddFrame({builder_.AddFunction(method->second), line, FrameKind::kJava}));
    }
    EventLedger entry{.engine = "honest-profiler", .interval = 1, .is_bare = true};
    for (const auto& [row, count] : rows_) {
      std::string_view reason = row.failure;
      StackId stack =
          reason.empty() ? StackTree::kEmpty : builder_.Push(StackTree::kEmpty, Marker(reason));
      for (const FrameId call : stacks_.Frames(row.stack)) {
        stack = builder_.Push(stack, frames[call]);
        if (reason.empty() && !methods_.contains(calls_[call].first)) reason = "unknown_method";
      }
      builder_.AddSample(
          {Event::kCpu, builder_.AddThread(ThreadOf(row.thread)), stack, count, count});
      (reason.empty() ? entry.whole : entry.incomplete[std::string(reason)]) += count;
      entry.sampled_total += count;
    }
    Ledger ledger;
    ledger.events = {entry};
    ledger.duration_ns = std::max<int64_t>(last_ns_ - first_ns_, 0);
    if (is_cut_short_ || frames_wanted_ > 0)
      ledger.warnings.emplace_back(
          "cut_short", "the log breaks off in its last sample; what came before was read");
    return std::move(builder_).Finish(std::move(ledger));
  }

  Input& input_;
  uint64_t position_ = 0;
  uint64_t record_at_ = 0;
  uint64_t name_bytes_ = 0;
  bool is_cut_short_ = false;
  int64_t first_ns_ = INT64_MAX;
  int64_t last_ns_ = 0;

  int64_t thread_ = 0;  // this and the next two are of the trace being read
  int64_t frames_wanted_ = 0;
  std::vector<FrameId> trace_;

  std::vector<Call> calls_;
  std::map<Call, FrameId> call_numbers_;
  StackTree stacks_;
  std::map<Row, int64_t> rows_;
  std::map<int64_t, Function> methods_;
  std::map<int64_t, std::string> thread_names_;
  BoundedBuilder builder_;
};

}  // namespace

// No protobuf message begins with one of these tags.
bool BeginsAsHpl(std::string_view head) {
  if (head.size() < 13) return false;
  if (head[0] == kThreadName) return head.substr(9, 2) == std::string_view("\0\0", 2);
  return (head[0] == kTrace || head[0] == kTimedTrace) &&
         std::abs(BigEndian(head.substr(1, 4))) < kLongestText;
}

Profile ReadHpl(Input& input) { return HplReader(input).Read(); }

}  // namespace candor
