#pragma once

#include <string_view>

#include "src/profile/profile.h"

namespace candor {

inline Event Named(std::string_view name) { return FindEvent(name)->event; }

// Two seconds of the events in tickets_row.inc and more_rows.inc, beside `alloc` and `live`:
//
//   tickets  Gate.open draws `at_gate` at `north gate`; Gate.pay 200 at `/var/a b;c` and 100 at
//            `db.example.Org:5432`; each is a sample
//   tiles    Gate.open lays 8,000 bytes in 80 tiles, of which `floor` has 2,000 in 20
//   naps     Gate.pay naps twice, for 300 ms in all, inside the JDK
//   alloc    Gate.open allocates 5,000 bytes in 50 objects, of which 1,000 in 10 are `live`
Profile MadeUp(int64_t at_gate = 1200);

}  // namespace candor
