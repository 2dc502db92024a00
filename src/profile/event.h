#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace candor {

enum class Event : uint8_t { kCpu, kAlloc, kWall, kLock, kLive };

struct EventInfo {
  bool CountsBytes() const { return unit == "bytes"; }

  Event event;
  std::string_view name;
  std::string_view title;
  std::string_view unit;   // of a sample's weight
  std::string_view meter;  // what the sampled total is set beside, if anything
  bool has_class_leaf;
  std::string_view pprof_count, pprof_weight;  // Go's sample types
};

inline constexpr std::array kEvents = {
    EventInfo{Event::kCpu, "cpu", "CPU time", "nanoseconds", "the process's CPU time", false,
              "samples", "cpu"},
    EventInfo{Event::kAlloc, "alloc", "Allocation", "bytes", "the bytes that the JVM counted", true,
              "alloc_objects", "alloc_space"},
    EventInfo{Event::kWall, "wall", "Wall time", "nanoseconds", "", false, "samples", "wall"},
    EventInfo{Event::kLock, "lock", "Waiting for locks", "nanoseconds", "", true, "contentions",
              "delay"},
    EventInfo{Event::kLive, "live", "Live objects", "bytes", "", true, "inuse_objects",
              "inuse_space"},
};

constexpr const EventInfo& InfoOf(Event event) { return kEvents.at(static_cast<size_t>(event)); }

}  // namespace candor
