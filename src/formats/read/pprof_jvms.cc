#include "src/formats/read/pprof_jvms.h"

#include <algorithm>

#include "src/formats/pprof/schema.h"

namespace candor {
namespace {

Jvm ParseJvmMessage(std::string_view message, uint64_t& flags) {
  using pprof::JvmField;
  const auto amount = [&](uint32_t tag) { return std::max<int64_t>(NumberIn(message, tag), 0); };
  Jvm jvm{.pid = amount(JvmField::kPid),
          .start_ns = amount(JvmField::kStart),
          .cpu_limit_millicores = amount(JvmField::kMillicores),
          .memory_limit_bytes = amount(JvmField::kMemory)};
  for (ProtoFields fields(message); fields.Next();) {
    switch (fields.Tag()) {
      case JvmField::kHost:
        jvm.host = fields.Bytes();
        break;
      case JvmField::kMain:
        jvm.main = fields.Bytes();
        break;
      case JvmField::kVersion:
        jvm.version = fields.Bytes();
        break;
      case JvmField::kCollector:
        jvm.collector = fields.Bytes();
        break;
      case JvmField::kFlag:
        kTableLimit.Check(++flags);
        jvm.flags.emplace_back(fields.Bytes());
        break;
      case JvmField::kOwnPackage:
        kTableLimit.Check(++flags);
        jvm.own_packages.emplace(fields.Bytes());
        break;
      default:
        fields.Skip();
    }
  }
  return jvm;
}

}  // namespace

std::vector<uint32_t> ReadPprofJvms(const PprofTables& tables, ProfileBuilder& builder) {
  std::vector<uint32_t> ids = {0};
  if (tables.version == 0) return ids;
  kJvmLimit.Check(tables.jvms.size());
  uint64_t flags = 0;
  for (const std::string_view message : tables.jvms)
    ids.push_back(builder.AddJvm(ParseJvmMessage(message, flags)));
  return ids;
}

}  // namespace candor
