#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace candor {

enum class Event : uint8_t { kCpu, kAlloc };

struct EventInfo {
  Event event;
  std::string_view name;
  std::string_view unit;   // of a sample's weight
  std::string_view meter;  // what the sampled total is set beside
};

inline constexpr std::array kEvents = {
    EventInfo{Event::kCpu, "cpu", "nanoseconds", "the process's CPU time"},
    EventInfo{Event::kAlloc, "alloc", "bytes", "the bytes that the JVM counted"},
};

constexpr const EventInfo& InfoOf(Event event) { return kEvents.at(static_cast<size_t>(event)); }

}  // namespace candor
