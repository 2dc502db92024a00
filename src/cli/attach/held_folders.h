#pragma once

#include <string>

#include "src/base/descriptor.h"

// A command holds a lock on each temporary folder that it uses, so that a later one can tell what a
// killed command has left. None of these follows a link.
namespace candor {

// Opens the folder, and holds it until the result is closed.
Descriptor HoldFolder(const Descriptor& parent, const std::string& name);

// Whether it is a folder of the acting user's that nobody holds, or is about to.
bool IsAbandoned(const Descriptor& parent, const std::string& name);

void RemoveWithFiles(const Descriptor& parent, const std::string& name);

}  // namespace candor
