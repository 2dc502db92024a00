// Programs that keep the dynamic loader busy.

#include <sys/syscall.h>

#include "test/support/java.h"

namespace candor {
namespace {

std::string LibraryFlag() { return "-Dlibrary=" + Runfile("test/programs/libloader_guest.so"); }

void ExpectNamedWhile(const std::string& use, const Confinement& confinement = {}) {
  Java java(
      kUsualJdk, {"Loading", use},
      {.agent = "interval=1ms", .flags = {"-Xmx32m", LibraryFlag()}, .confinement = confinement});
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

// Nobody can start a thread meanwhile, so the JVM must not try.
TEST(Loader, ADlopenThatNeverEndsDoesNotDelayTheProfile) {
  Java java(Jdks().back(), {"Loading", "jam"},
            {.agent = "event=cpu+wall+lock,interval=1ms,port=0",
             .flags = {LibraryFlag(), "-Xint", "-XX:+UseSerialGC"}});
  java.process.AwaitOutput("jammed");
  EXPECT_EQ(java.Ask("stop"), "");
  EXPECT_GT(java.Profile().Under("Loading.compute;Java_Loading_compute"), 0);
}

TEST(Loader, IsNeverLockedByCandorInAForkedChild) { ExpectNamedWhile("fork"); }

}  // namespace
}  // namespace candor
