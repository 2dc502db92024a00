// Programs that keep the dynamic loader busy.

#include <sys/syscall.h>

#include "test/support/java.h"

namespace candor {
namespace {

void ExpectNamedWhile(const std::string& use, const Confinement& confinement = {}) {
  Java java(kUsualJdk, {"Loading", use},
            {.agent = "interval=1ms",
             .flags = {"-Xmx32m", "-Dlibrary=" + Runfile("test/programs/libloader_guest.so")},
             .confinement = confinement});
  const Stacks stacks = java.Finish().Profile();
  EXPECT_GT(stacks.Under("Loading.compute;Java_Loading_compute"),
            0.95 * stacks.Under("Loading.compute"));
}

TEST(Loader, ALibraryThatStaysKeepsItsNamesWhileAnotherComesAndGoes) { ExpectNamedWhile("reload"); }

TEST(Loader, LibrariesAreReadUnderASeccompFilterToo) {
  ExpectNamedWhile("reload", {.denied_system_calls = {SYS_process_vm_readv}});
}

TEST(Loader, AThreadThatHoldsItsLockForGoodDelaysNeitherTheProfileNorTheExit) {
  ExpectNamedWhile("hold");
}

TEST(Loader, IsNeverLockedByCandorInAForkedChild) { ExpectNamedWhile("fork"); }

}  // namespace
}  // namespace candor
