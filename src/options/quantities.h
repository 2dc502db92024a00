#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

// Option values as people type them. Each parser throws std::invalid_argument, saying what it
// wants.
namespace candor {

// `10ms`, `0.5 ms`, `500us`. Profilers disagree on a bare number: below 10,000 it is milliseconds,
// from 100,000 nanoseconds, and in between it is refused.
std::chrono::nanoseconds ParseInterval(std::string_view text);

// `10us`, `1ms` or `0`.
std::chrono::nanoseconds ParseThreshold(std::string_view text);

// `30s`, `1.5h`, `1m30s`. A bare number is seconds.
std::chrono::nanoseconds ParseDuration(std::string_view text);

// The same, but it may be zero.
std::chrono::nanoseconds ParseOffset(std::string_view text);

// `512k`, `1M`, `1mb`, `1 MiB`, all in powers of 1,024. A bare number is bytes.
int64_t ParseSize(std::string_view text, int64_t most);

// `0.01` or `1%`.
double ParseShare(std::string_view text);

int ParseInteger(std::string_view text, int least, int most);

// `y`, `no`, `1`, `false`, `on`. An empty value is yes.
bool ParseSwitch(std::string_view text);

// `10`, `0.5`.
std::string Milliseconds(std::chrono::nanoseconds time);

}  // namespace candor
