#pragma once

#include <vector>

#include "src/signal/thread_slots.h"

// Sending the sampling signal to one thread, and what can stand in its way. Not for the handler.
namespace candor {

// False if a seccomp filter would punish QueueSignal.
bool MayQueueSignals();
bool QueueSignal(pid_t tid, int signal, void* cookie);

bool BlocksSignal(pid_t tid, int signal);

// The same, but not for the moment in which it handles the signal or starts a thread. It takes two
// calls to tell.
bool BlocksSignalForGood(ThreadSlot& slot, int signal);

// Until each of those threads has run or gone to sleep, but at most a tenth of a second. Linux
// can discard a signal under way, but an emulator may hold one back until its thread next runs.
void AwaitTurnOfEach(const std::vector<pid_t>& tids);

// Before any timer is armed.
void ShieldForkFromSignals();

}  // namespace candor
