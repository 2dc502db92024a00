#pragma once

namespace candor {

// From now on the first SIGINT, SIGTERM or SIGHUP only asks the command to finish, and a closed
// pipe is an error like any other.
void CatchInterrupts();
bool WasInterrupted();

}  // namespace candor
