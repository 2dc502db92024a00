#pragma once

#include <string>
#include <string_view>

#include "src/profile/event.h"

// Numbers as people read them.
namespace candor {

std::string Fixed(double value, int decimals);
std::string Count(double count);                           // 12,345
std::string Plural(std::string_view noun);                 // methods, classes
std::string Counted(double count, std::string_view noun);  // 1 method, 2 methods
std::string Percent(double fraction, int decimals = 1);    // 12.3%
std::string SignedPercent(double fraction);                // +12.3%
std::string Duration(double nanoseconds);                  // 1.23 s

// For a table: 1.23 s, 12.3 KiB or 12,345.
std::string Amount(Unit unit, double amount);

// For the ledger's totals, which have no smaller units than ms and MiB: 12 ms, 0.3 MiB or 12,345.
std::string CoarseAmount(Unit unit, double amount);

}  // namespace candor
