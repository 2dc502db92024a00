#pragma once

#include <random>
#include <string>
#include <utility>
#include <vector>

#include "src/profile/profile.h"

namespace candor {

// `root;leaf` and a number.
using Stacks = std::vector<std::pair<std::string, double>>;

inline constexpr int64_t kMillisecond = 1'000'000;

// The numbers are counts of samples, each of weight `interval`. An allocation's leaf is its class.
Profile ProfileOf(const Stacks& stacks, int64_t interval = kMillisecond, Event event = Event::kCpu);

// As if read from collapsed stacks with these numbers.
Profile BareProfileOf(const Stacks& stacks, Event event);

// Poisson counts with these shares, `samples` in all on average.
Stacks Sampled(Stacks costs, double samples, std::mt19937& random);

double Sum(const Stacks& stacks);

}  // namespace candor
