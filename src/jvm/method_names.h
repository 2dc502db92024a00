#pragma once

#include <jvmti.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "src/jvm/name_feed.h"

namespace candor {

struct LineEntry {
  uint16_t start_bci;
  uint16_t line;
};

// Zero if the table does not tell. The table may be in any order.
int LineAt(std::span<const LineEntry> lines, int bci);

struct MethodNames {
  size_t MemorySize() const;

  std::string name;  // with its class: java/util/HashMap.put
  std::string signature;
  std::vector<LineEntry> lines;
};

// The names in the profile's spelling. Whatever the bytes are, it reads none outside them.
MethodNames Spell(const NameFeed::Names& names);

// An earlier one can crash on the id of a method whose class has unloaded (JDK-8339725).
inline constexpr int kFirstJdkToTakeStaleIds = 24;

// Both ask the JVM. The second does nothing if the NameFeed has the names.
std::optional<MethodNames> DescribeMethod(jvmtiEnv* jvmti, JNIEnv* jni, jmethodID method);
void FeedNamesOf(jvmtiEnv* jvmti, JNIEnv* jni, jmethodID method);

}  // namespace candor
