#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "src/formats/jfr/bytes.h"
#include "src/formats/jfr/keys.h"
#include "src/formats/jfr/metadata.h"
#include "src/profile/profile.h"

namespace candor::jfr {

// The constant pools of one chunk. They hold only what has been asked for, and that once.
class Constants {
 public:
  Constants(const Profile& profile, const ChunkKeys& before);

  Key ThreadKey(uint32_t thread);
  Key StackKey(StackId stack);
  Key ClassKey(std::string_view type_name);
  Key SymbolKey(std::string_view text) { return Intern(Type::kSymbol, Bytes().Put(text)); }
  Key StateKey(std::string_view state) { return Intern(Type::kThreadState, Bytes().Put(state)); }
  Key OldObjectKey(uint64_t address, Key type);

  // The record with every pool, and `exact` as the constant of kExactType. Call it last.
  Bytes Record(int64_t time_ns, const Bytes& exact);

  // For the next chunk.
  ChunkKeys Keys() && { return std::move(keys_); }

 private:
  Key Intern(Type type, const Bytes& value);
  Key InternalClassKey(std::string_view name);
  Bytes EncodeFrame(const Function& function, int32_t line, FrameKind kind);
  const Bytes& FrameBytes(FrameId id);

  const Profile& profile_;
  const ChunkKeys& before_;
  const PoolKeys no_keys_{};
  ChunkKeys keys_;
  std::map<Type, Bytes> entries_;
  std::vector<Key> thread_keys_;
  std::vector<Key> stack_keys_;
  std::vector<Bytes> frames_;
};

// The name of the stack's leaf if that is of this kind, else nothing.
std::string_view LeafName(const Profile& profile, StackId stack, FrameKind kind);

}  // namespace candor::jfr
