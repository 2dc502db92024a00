#pragma once

namespace candor {

// Tells the C++ runtime where Candor's own unwind tables are. One that was built for a glibc before
// 2.35 would otherwise take the loader's lock for every exception. Calling it again does nothing.
void KeepExceptionsFromLoader();

}  // namespace candor
