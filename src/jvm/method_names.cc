#include "src/jvm/method_names.h"

#include <cstring>
#include <string_view>

#include "src/jvm/names.h"
#include "src/jvm/owners.h"

namespace candor {
namespace {

std::string_view TextOf(Ring::Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Each byte is a step of five bits in bytecodes and three in lines. 0 ends the table, and 255
// brings two larger steps, as zigzag numbers in Pack200's UNSIGNED5.
std::vector<LineEntry> UnpackLines(Ring::Bytes packed, uint32_t excluded_byte_values) {
  size_t at = 0;
  const auto next_byte = [&] {
    return at < packed.size() ? static_cast<uint32_t>(packed[at++]) : 0;
  };
  const auto next_step = [&] {
    uint32_t sum = 0;
    for (int shift = 0; shift <= 24; shift += 6) {
      const uint32_t byte = next_byte();
      sum += (byte - excluded_byte_values) << shift;
      if (byte < 192) break;
    }
    return (sum >> 1) ^ -(sum & 1);
  };
  std::vector<LineEntry> lines;
  uint32_t bci = 0;
  uint32_t line = 0;
  for (uint32_t byte = next_byte(); byte != 0; byte = next_byte()) {
    bci += byte == UINT8_MAX ? next_step() : byte >> 3;
    line += byte == UINT8_MAX ? next_step() : byte & 7;
    lines.push_back({static_cast<uint16_t>(bci), static_cast<uint16_t>(line)});
  }
  lines.shrink_to_fit();
  return lines;
}

std::vector<LineEntry> LinesOf(const NameFeed::Names& names) {
  using enum NameFeed::LineFormat;
  if (names.line_format != kEntries)
    return UnpackLines(names.lines, names.line_format == kPackedWithoutZeros ? 1 : 0);
  std::vector<LineEntry> lines(names.lines.size() / sizeof(LineEntry));
  if (!lines.empty()) std::memcpy(lines.data(), names.lines.data(), std::span(lines).size_bytes());
  return lines;
}

// Inside the JVM a hidden class ends in `+0x1f00`, where its signature has `.0x1f00`.
std::string HolderName(std::string_view spelled) {
  std::string name(spelled);
  const size_t plus = name.rfind("+0x");
  if (plus != std::string::npos &&
      name.find_first_not_of("0123456789abcdef", plus + 3) == std::string::npos) {
    name[plus] = '.';
  }
  return ClassName(name);
}

template <typename Visitor>
void WithNamesFromJvm(jvmtiEnv* jvmti, JNIEnv* jni, jmethodID method, Visitor visit) {
  const LocalFrame frame(jni);
  jclass type = nullptr;
  JvmtiString holder(jvmti);
  JvmtiString name(jvmti);
  JvmtiString signature(jvmti);
  if (jvmti->GetMethodDeclaringClass(method, &type) != JVMTI_ERROR_NONE ||
      jvmti->GetClassSignature(type, holder.Out(), nullptr) != JVMTI_ERROR_NONE ||
      jvmti->GetMethodName(method, name.Out(), signature.Out(), nullptr) != JVMTI_ERROR_NONE) {
    return;
  }
  std::vector<LineEntry> lines;
  JvmtiArray<jvmtiLineNumberEntry> table(jvmti);
  if (jvmti->GetLineNumberTable(method, table.CountOut(), table.Out()) == JVMTI_ERROR_NONE) {
    for (const jvmtiLineNumberEntry& entry : table.Items()) {
      lines.push_back(
          {static_cast<uint16_t>(entry.start_location), static_cast<uint16_t>(entry.line_number)});
    }
  }
  const auto bytes = [](const auto& items) { return std::as_bytes(std::span(items)); };
  visit(NameFeed::Names{bytes(holder.Text()), bytes(name.Text()), bytes(signature.Text()),
                        bytes(lines), NameFeed::LineFormat::kEntries});
}

}  // namespace

int LineAt(std::span<const LineEntry> lines, int bci) {
  const LineEntry* best = nullptr;
  for (const LineEntry& entry : lines) {
    if (entry.start_bci <= bci && (best == nullptr || entry.start_bci > best->start_bci)) {
      best = &entry;
    }
  }
  return best == nullptr ? 0 : best->line;
}

size_t MethodNames::MemorySize() const {
  constexpr size_t kAllocatorsShare = 48;
  return sizeof(*this) + name.capacity() + signature.capacity() +
         lines.capacity() * sizeof(LineEntry) + kAllocatorsShare;
}

MethodNames Spell(const NameFeed::Names& names) {
  return {HolderName(TextOf(names.holder)) + "." + FromModifiedUtf8(TextOf(names.name)),
          FromModifiedUtf8(TextOf(names.signature)), LinesOf(names)};
}

std::optional<MethodNames> DescribeMethod(jvmtiEnv* jvmti, JNIEnv* jni, jmethodID method) {
  std::optional<MethodNames> described;
  WithNamesFromJvm(jvmti, jni, method,
                   [&](const NameFeed::Names& names) { described = Spell(names); });
  return described;
}

void FeedNamesOf(jvmtiEnv* jvmti, JNIEnv* jni, jmethodID method) {
  const auto key = reinterpret_cast<uintptr_t>(method);
  if (key == 0 || TheNameFeed().Has(key)) return;
  WithNamesFromJvm(jvmti, jni, method,
                   [&](const NameFeed::Names& names) { TheNameFeed().Send(key, names); });
}

}  // namespace candor
