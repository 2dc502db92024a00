#include "src/sources/live/live_source.h"

namespace candor {

template <>
std::unique_ptr<EventSource> MakeSource<LiveSource>(SourceHost& host) {
  return std::make_unique<LiveSource>(host);
}

LiveSource::LiveSource(SourceHost& host)
    : EventSource(Event::kLive, host),
      objects_({.forgotten = [&host](ForgottenObjects notice) { host.Post(std::move(notice)); },
                .heap_has_room = [&host] { return host.Traits().TheHeap().HasRoom(); },
                .examined_at_ns = [&host] { return host.HeapExaminedAtNs(); }}) {}

std::string LiveSource::WhyNot(const SamplingOptions& options) const {
  if (Host().Traits().Jdk() < 11) return "'live' needs JDK 11 or later";
  if (options.IsForced(Event::kLive) || !Host().Traits().TheHeap().KeepsWeaklyReachable())
    return "";
  return "'live' would make generational ZGC keep garbage until a major collection, which can "
         "stall the program; live=force accepts that";
}

std::vector<Warning> LiveSource::Caveats(const SamplingOptions&, bool) const {
  if (!Host().Traits().TheHeap().KeepsWeaklyReachable()) return {};
  return {{"major_collections_only",
           "under generational ZGC, 'live' shows only what has outlived a major collection"}};
}

}  // namespace candor
