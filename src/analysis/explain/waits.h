#pragma once

#include "src/analysis/explain/case.h"

namespace candor {

// What the diagnoses of waiting share.

// Of the time that the waiting threads were at work.
double ShareOfWork(const Case& of, const Load& waits);

// A wait matters from that share of its threads' work on, and so many threads on average.
struct WaitBar {
  double share, threads;
};
bool Clears(const Case& of, const Load& waits, WaitBar bar);

// "6 threads lost 41 s (±3%), 68% of their working time,"
std::string LossText(const Case& of, const Load& waits);
std::map<std::string, double> WaitFigures(const Case& of, const Load& waits);

}  // namespace candor
