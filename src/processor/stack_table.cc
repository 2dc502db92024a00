#include "src/processor/stack_table.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "src/analysis/methods/names.h"
#include "src/profile/locks.h"
#include "src/profile/markers.h"

namespace candor {
namespace {

KnownStacks::RawWords WordsOf(const RawFrame& frame) {
  return {frame.method,
          uint64_t{static_cast<uint32_t>(frame.bci)} << 8 | static_cast<uint8_t>(frame.kind)};
}

KnownStacks::RawWords WordsOf(const NativeFrame& frame) {
  constexpr uint8_t kNoRawKind = 0xff;
  return {frame.offset ^ uint64_t{frame.library} << 48, uint64_t{frame.size} << 8 | kNoRawKind};
}

FrameId IdOf(FrameTable& table, const RawFrame& frame) { return table.Java(frame); }
FrameId IdOf(FrameTable& table, const NativeFrame& frame) { return table.Native(frame); }

bool IsStub(const RawFrame& frame) { return frame.kind == RawKind::kStub; }
bool IsStub(const NativeFrame&) { return false; }

// Where a call pushes nothing, the walker knows only the slot of the return address, and the rest
// of that native frame can lie above it.
bool EndsAsInferred(const NativeUnwinder::End& end, const NativeHeader& copy,
                    std::span<const std::byte> stack) {
  if (end.sp == copy.expected_end) return true;
  if (arch::kBytesPushedByCall != 0 || end.sp < copy.expected_end || stack.size() < kWord)
    return false;
  uintptr_t return_address = 0;
  std::memcpy(&return_address, stack.last(kWord).data(), kWord);
  return arch::WithoutSignature(return_address) == end.pc;
}

}  // namespace

template <typename RawFrameType>
void StackTable::PushAll(Built& built, std::span<const RawFrameType> leaf_first) {
  const size_t size = leaf_first.size();
  const auto from_root = leaf_first.rbegin();
  hashes_.resize(size);
  uint64_t hash = KnownStacks::HashOf(built.stack);
  for (size_t i = 0; i < size; ++i)
    hashes_[i] = hash = KnownStacks::Extend(hash, WordsOf(from_root[i]));
  const size_t known = known_.FindLongest(hashes_, built.stack);

  // Apart from the pushes, so that these lookups need not wait for each other.
  new_frames_.clear();
  for (size_t i = known; i < size; ++i) new_frames_.push_back(IdOf(*frames_, from_root[i]));
  bool remembers = true;
  for (size_t i = known; i < size; ++i) {
    const bool is_unknown = new_frames_[i - known] == FrameTable::kUnknownMethod;
    if (is_unknown && built.reason == Reason::kNone) built.reason = Reason::kUnknownMethod;
    Push(built, new_frames_[i - known]);
    // The names of unknown methods and of stubs can change.
    remembers &= !is_unknown && !IsStub(from_root[i]);
    if (remembers) known_.Add(hashes_[i], built.stack);
  }
}

StackTable::StackTable(const Symbols& symbols)
    : symbols_(symbols), frames_(std::make_unique<FrameTable>(symbols)) {}

StackTable::Built StackTable::Build(Event event, const SampleView& sample) {
  const EventInfo& info = InfoOf(event);
  const auto copy = sample.ValueOf<NativeHeader>(Section::kNativeStack);
  const NativeEnd native = copy ? UnwindNative(sample, *copy) : NativeEnd::kNone;
  Built built;
  // Native frames that reach the outermost leave no room for Java ones.
  if (native == NativeEnd::kElsewhere) {
    Mark(built, Reason::kUnknownJava);
  } else if (native != NativeEnd::kOutermost) {
    PushJava(built, sample);
  }
  if (native == NativeEnd::kUnknown) Mark(built, Reason::kUnknownNative);
  if (sample.header.native_left_out) Mark(built, Reason::kNativeLeftOut);
  if (copy) {
    PushAll<NativeFrame>(built, native_frames_);
    if (copy->stub != 0) Push(built, frames_->Java({-1, RawKind::kStub, copy->stub}));
  }
  PushKernel(built, sample.Find(Section::kKernelStack));
  if (const std::string_view marker = sample.TextOf(Section::kMarker); !marker.empty())
    Push(built, frames_->Marker(marker));
  PushWaiter(built, sample.Find(Section::kWaiter));
  if (info.HasSubject()) {
    const FrameId subject = frames_->Subject(info.leaf, sample.TextOf(Section::kSubject));
    if (info.is_of_new_object) built.stack = Maker(built.stack, frames_->SubjectOf(subject));
    Push(built, subject);
  }
  if (built.stack == StackTree::kEmpty) {
    // Samples of a thread's state have no native frames, so none is missing.
    if (info.leaf != Leaf::kState) built.reason = Reason::kNoJavaFrames;
  } else if (sample.header.state != ThreadState::kRunning) {
    Push(built, sample.header.state == ThreadState::kBlocked ? FrameTable::kBlocked
                                                             : FrameTable::kWaiting);
  }
  return built;
}

void StackTable::PushJava(Built& built, const SampleView& sample) {
  const Outcome outcome = sample.header.outcome;
  if (outcome == Outcome::kFrozen) Push(built, frames_->VirtualThreadRoot());
  if (outcome != Outcome::kWhole && outcome != Outcome::kNoJavaFrames)
    Mark(built, ReasonFor(outcome));
  PushAll(built, sample.frames);
}

void StackTable::PushKernel(Built& built, std::span<const std::byte> leaf_first) {
  std::optional<FrameId> caller;
  for (size_t at = leaf_first.size(); at >= sizeof(uint64_t); at -= sizeof(uint64_t)) {
    uint64_t address = 0;
    std::memcpy(&address, &leaf_first[at - sizeof(address)], sizeof(address));
    // A call that never returns may be the last instruction of its function.
    const FrameId frame = frames_->Kernel(at == sizeof(address) ? address : address - 1);
    // Frames without names become one.
    if (std::exchange(caller, frame) != frame) Push(built, frame);
  }
}

void StackTable::PushWaiter(Built& built, std::span<const std::byte> leaf_first) {
  std::optional<FrameId> site;
  for (size_t at = 0; at + sizeof(RawFrame) <= leaf_first.size(); at += sizeof(RawFrame)) {
    RawFrame frame;
    std::memcpy(&frame, &leaf_first[at], sizeof(frame));
    const FrameId id = frames_->Java(frame);
    const std::string_view name = frames_->NameOf(id);
    if (!IsStandardLibrary(name)) {
      site = id;
      break;
    }
    if (!site && !IsParkMethod(name) && !name.starts_with("java/util/concurrent/locks/") &&
        name.find("VirtualThread") == std::string_view::npos) {
      site = id;
    }
  }
  if (!site) return;
  std::string text = std::string(kWaiterAt).append(frames_->NameOf(*site));
  if (const int line = frames_->LineOf(*site); line > 0) text += ":" + std::to_string(line);
  Push(built, frames_->Marker(text + "]"));
}

// The caller of the type's own constructors, if they are among the innermost frames.
StackId StackTable::Maker(StackId stack, std::string_view type) const {
  const auto is_its_constructor = [&](std::string_view method) {
    return method.size() == type.size() + std::string_view(".<init>").size() &&
           std::ranges::equal(type, method.substr(0, type.size()), [](char dotted, char letter) {
             return dotted == (letter == '/' ? '.' : letter);
           });
  };
  StackId maker = stack;
  bool has_met_own = false;
  for (StackId at = stack; at != StackTree::kEmpty; at = tree_.Caller(at)) {
    const std::string_view method = frames_->NameOf(tree_.Leaf(at));
    const bool is_constructor = method.ends_with(".<init>");
    const bool is_own = is_constructor && is_its_constructor(method);
    if (!is_own && (has_met_own || !(is_constructor || method.ends_with(".fillInStackTrace"))))
      break;
    has_met_own = is_own;
    if (is_own) maker = tree_.Caller(at);
  }
  return maker;
}

StackId StackTable::Under(std::string_view marker, StackId stack) {
  StackId moved = tree_.Push(StackTree::kEmpty, frames_->Marker(marker));
  for (const FrameId frame : tree_.Frames(stack)) moved = tree_.Push(moved, frame);
  return moved;
}

void StackTable::ForgetMethodIds() {
  frames_->ForgetIds();
  known_ = {};
}

StackTable::NativeEnd StackTable::UnwindNative(const SampleView& sample, const NativeHeader& copy) {
  using Why = NativeUnwinder::End::Why;
  const auto stack = sample.Find(Section::kNativeStack).subspan(sizeof(copy));
  native_frames_.clear();
  const NativeUnwinder::End end = symbols_.native.Unwind(
      {copy.registers, copy.stack_start, stack, sample.header.time_ns}, native_frames_);
  if (end.why == Why::kOutermost) return NativeEnd::kOutermost;
  const bool stops_at_code = end.why == Why::kLeftLibraries;
  // Unwind information outranks what the table walker inferred from the stack's contents.
  if (copy.is_end_inferred &&
      (stops_at_code ? !EndsAsInferred(end, copy, stack) : end.why == Why::kCopyEnded)) {
    return NativeEnd::kElsewhere;
  }
  // Libraries generate code too, and the JVM calls stubs that call it back.
  const bool is_foreign =
      copy.code_cache_end != 0 &&
      !AddressRange{copy.code_cache_begin, copy.code_cache_end}.Contains(end.pc);
  if (!stops_at_code || is_foreign || end.sp + arch::kMostBytesUnderAnchor < copy.expected_end)
    return NativeEnd::kUnknown;
  return sample.header.outcome == Outcome::kNoJavaFrames ? NativeEnd::kElsewhere
                                                         : NativeEnd::kAtJava;
}

void StackTable::Mark(Built& built, Reason reason) {
  Push(built, frames_->Marker(NameOf(reason)));
  if (built.reason == Reason::kNone) built.reason = reason;
}

StackTable::Built StackTable::Marked(Reason reason) {
  Built built;
  Mark(built, reason);
  return built;
}

bool StackTable::CanFold(StackId stack) const {
  const FrameId leaf = tree_.Leaf(stack);
  return leaf == FrameTable::kUnknownMethod || leaf > FrameTable::kDropped;
}

std::vector<StackTable::Built> StackTable::Prune(std::span<const double> worth, double threshold) {
  auto frames = std::make_unique<FrameTable>(symbols_);
  StackTree tree;
  std::vector<Built> moved(tree_.Size());
  for (StackId stack = 1; stack < moved.size(); ++stack) {
    if (worth[stack] <= 0) continue;
    Built& built = moved[stack] = moved[tree_.Caller(stack)];
    const FrameId leaf = tree_.Leaf(stack);
    const bool is_inside_fold = built.reason == Reason::kFolded;
    if (leaf == FrameTable::kFolded || (CanFold(stack) && worth[stack] <= threshold)) {
      if (!is_inside_fold) built = {tree.Push(built.stack, FrameTable::kFolded), Reason::kFolded};
    } else {
      built.stack = tree.Push(built.stack, frames->CopyFrom(*frames_, leaf));
    }
  }
  frames_ = std::move(frames);
  tree_ = std::move(tree);
  known_ = {};
  return moved;
}

}  // namespace candor
