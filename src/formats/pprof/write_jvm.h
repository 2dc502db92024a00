#pragma once

#include <protozero/pbf_writer.hpp>

#include "src/formats/pprof/schema.h"

namespace candor::pprof {

inline void WriteJvm(const Jvm& jvm, protozero::pbf_writer& profile) {
  protozero::pbf_writer message(profile, ProfileField::kJvm);
  message.add_bytes(JvmField::kHost, jvm.host);
  message.add_int64(JvmField::kPid, jvm.pid);
  message.add_int64(JvmField::kStart, jvm.start_ns);
  message.add_bytes(JvmField::kMain, jvm.main);
  message.add_bytes(JvmField::kVersion, jvm.version);
  message.add_bytes(JvmField::kCollector, jvm.collector);
  for (const std::string& flag : jvm.flags) message.add_bytes(JvmField::kFlag, flag);
  message.add_int64(JvmField::kMillicores, jvm.cpu_limit_millicores);
  message.add_int64(JvmField::kMemory, jvm.memory_limit_bytes);
  for (const std::string& package : jvm.own_packages)
    message.add_bytes(JvmField::kOwnPackage, package);
}

}  // namespace candor::pprof
