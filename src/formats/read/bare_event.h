#pragma once

#include "src/profile/profile.h"

// Collapsed stacks do not say what their numbers measure. These take a bare profile of one event.
namespace candor {

// Whether the stacks end in classes, as those of allocations and locks do.
bool EndsInClasses(const Profile& profile);

// Makes it a profile of `event`, whose leaves are subjects if that event's are. Unless `is_known`,
// the event is only where the numbers are filed.
void FileUnder(Profile& profile, Event event, bool is_known);

}  // namespace candor
