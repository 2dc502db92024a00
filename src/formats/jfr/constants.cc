#include "src/formats/jfr/constants.h"

#include "src/formats/jfr/java_names.h"
#include "src/formats/safe_text.h"

namespace candor::jfr {
namespace {

constexpr int kNoModifiers = 0;
constexpr uint32_t kUnknownInt = UINT32_MAX;  // -1

// The JDK's keys and words, then async-profiler's. Some readers go by the keys alone.
enum class FrameType : uint8_t { kInterpreted, kCompiled, kInlined, kNative, kCpp, kUnknown = 6 };
constexpr std::pair<FrameType, std::string_view> kFrameTypes[] = {
    {FrameType::kInterpreted, "Interpreted"},
    {FrameType::kCompiled, "JIT compiled"},
    {FrameType::kInlined, "Inlined"},
    {FrameType::kNative, "Native"},
    {FrameType::kCpp, "C++"},
    {FrameType::kUnknown, "Unknown"}};

FrameType FrameTypeOf(FrameKind kind) {
  switch (kind) {
    case FrameKind::kJava:
      return FrameType::kUnknown;
    case FrameKind::kInterpreted:
      return FrameType::kInterpreted;
    case FrameKind::kC1:
    case FrameKind::kC2:
      return FrameType::kCompiled;
    case FrameKind::kInlined:
      return FrameType::kInlined;
    case FrameKind::kJvm:
      return FrameType::kCpp;
    default:
      return FrameType::kNative;
  }
}

}  // namespace

std::string_view LeafName(const Profile& profile, StackId stack, FrameKind kind) {
  if (stack == StackTree::kEmpty) return {};
  const Frame& leaf = profile.frames[profile.stacks.Leaf(stack)];
  if (leaf.kind != kind) return {};
  return profile.functions[leaf.function].name;
}

Constants::Constants(const Profile& profile, const ChunkKeys& before)
    : profile_(profile),
      before_(before),
      thread_keys_(profile.threads.size()),
      stack_keys_(profile.stacks.Size()),
      frames_(profile.frames.size()) {}

Key Constants::Intern(Type type, const Bytes& value) {
  PoolKeys& pool = keys_.pools[type];
  const auto before = before_.pools.find(type);
  const size_t known = pool.Size();
  const Key key =
      pool.KeyOf(value.View(), before == before_.pools.end() ? no_keys_ : before->second);
  if (pool.Size() > known) entries_[type].Put(key, value);
  return key;
}

Key Constants::ThreadKey(uint32_t thread) {
  Key& key = thread_keys_[thread];
  if (key != kNull) return key;
  const std::string name = SafeText(profile_.threads[thread].name);
  // Tools tell threads apart by either id, and a profile has only the system's.
  const int32_t tid = profile_.threads[thread].tid;
  return key = Intern(Type::kThread, Bytes().Put(name, tid, name, tid));
}

Key Constants::InternalClassKey(std::string_view name) {
  const size_t slash = name.starts_with('[') ? std::string_view::npos : name.rfind('/');
  const Key package = slash == std::string_view::npos
                          ? kNull
                          : Intern(Type::kPackage, Bytes().Put(SymbolKey(name.substr(0, slash))));
  return Intern(Type::kClass, Bytes().Put(kNull, SymbolKey(name), package, kNoModifiers));
}

Key Constants::ClassKey(std::string_view type_name) {
  return InternalClassKey(type_name.empty() ? "unknown" : InternalName(type_name));
}

Key Constants::OldObjectKey(uint64_t address, Key type) {
  return Intern(Type::kOldObject, Bytes().Put(address, type, Encoding::kNull, kNull));
}

Bytes Constants::EncodeFrame(const Function& function, int32_t line, FrameKind kind) {
  const JavaMethod java = MethodOf(function, kind);
  constexpr bool kIsHidden = false;
  Bytes method;
  method.Put(InternalClassKey(java.holder)).Put(SymbolKey(java.name));
  method.Put(SymbolKey(java.descriptor), kNoModifiers, kIsHidden);
  // The bytecode index is not known, and zero is shorter than -1.
  return Bytes().Put(Intern(Type::kMethod, method), line > 0 ? line : kUnknownInt, 0,
                     FrameTypeOf(kind));
}

const Bytes& Constants::FrameBytes(FrameId id) {
  const Frame& frame = profile_.frames[id];
  if (frames_[id].Size() == 0) {
    frames_[id] = EncodeFrame(profile_.functions[frame.function], frame.line, frame.kind);
  }
  return frames_[id];
}

Key Constants::StackKey(StackId stack) {
  Key& key = stack_keys_[stack];
  if (key != kNull) return key;
  Bytes frames;
  uint32_t depth = 0;
  bool is_truncated = false;
  for (StackId at = stack; at != StackTree::kEmpty; at = profile_.stacks.Caller(at)) {
    if (profile_.frames[profile_.stacks.Leaf(at)].reason == Reason::kTruncated) {
      is_truncated = true;
    } else {
      frames.Put(FrameBytes(profile_.stacks.Leaf(at)));
      ++depth;
    }
  }
  // Tools leave a sample without frames out of their totals.
  if (depth == 0) {
    frames = EncodeFrame({MarkerName(NameOf(Reason::kNoJavaFrames))}, 0, FrameKind::kMarker);
    depth = 1;
  }
  return key = Intern(Type::kStackTrace, Bytes().Put(is_truncated, depth, frames));
}

Bytes Constants::Record(int64_t time_ns, const Bytes& exact) {
  Intern(Type::kExactProfile, Bytes().Put(Raw{exact.View()}));
  constexpr int kDuration = 0, kDistanceToEarlierPools = 0, kFlags = 0;
  Bytes pools;
  pools.Put(entries_.size() + 1, Type::kFrameType, std::size(kFrameTypes));
  for (const auto& [key, words] : kFrameTypes) pools.Put(key, words);
  for (const auto& [type, entries] : std::exchange(entries_, {})) {
    pools.Put(type, keys_.pools[type].Size(), entries);
  }
  Bytes record;
  record.PutRecord(kPoolsRecord, time_ns, kDuration, kDistanceToEarlierPools, kFlags, pools);
  return record;
}

}  // namespace candor::jfr
