#pragma once

#include "src/profile/profile.h"

namespace candor {

// Removes the wall samples of the JDK's pool threads waiting for a task, and says so in the ledger.
void LeaveOutIdleWorkers(Profile& profile);

}  // namespace candor
