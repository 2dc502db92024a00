// JVMs of other users and in other namespaces. These tests need root.

#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>

#include "src/cli/attach/jvm_list.h"
#include "test/attach/idle_jvm.h"

namespace candor {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::Field;
using testing::HasSubstr;
using testing::Not;

constexpr uid_t kOtherUser = 23456;
constexpr const char* kAsOtherUser = "setpriv --reuid 23456 --regid 34567 --clear-groups";

// A container with a /tmp of its own, after `setup`. The JDK is mounted anew because its home may
// be closed to other users.
Words Container(int jdk, const std::string& setup, const std::string& become = kAsOtherUser) {
  // One that scripts/jdk unpacked from Debian's packages needs the whole of their tree.
  const std::string home = JdkHome(jdk);
  const size_t unpacked_at = home.find("/usr/lib/jvm/", 1);
  const std::string tree = home.substr(0, unpacked_at);
  const std::string java = "/mnt/jdk" + home.substr(tree.size()) + "/bin/java";
  return {"unshare",
          "--mount",
          "--pid",
          "--kill-child",
          "--mount-proc",
          "sh",
          "-ec",
          "mount -t tmpfs none /mnt; mkdir /mnt/jdk /mnt/app; cp * /mnt/app; cd /mnt/app;"
          "rm libcandor.so; mount --bind '" +
              tree +
              "' /mnt/jdk;"
              "for each in /tmp /var/tmp /dev/shm; do mount -t tmpfs none $each; done;" +
              setup + "; shift; exec env -u HOME -u TMPDIR " + become + " " + java + " \"$@\"",
          "sh"};
}

// With the agent where only root can read it.
class Isolated : public testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    Process probe({"unshare", "--mount", "--pid", "--kill-child", "--mount-proc", "sh", "-c",
                   std::string(kAsOtherUser) + " true"},
                  "/");
    if (probe.Wait() != 0) GTEST_SKIP() << "unshare or setpriv is not permitted";
    chmod(private_.Path().c_str(), 0700);
    WriteFile(library_, Built("libcounter.so"));
  }

  const Folder private_;
  const std::string library_ = private_ / "libcandor.so";
};
RUN_ON_EACH_JDK(Isolated);

std::string Maps(pid_t pid) { return ReadFile("/proc/" + std::to_string(pid) + "/maps"); }

TEST_P(Isolated, LoadsIntoAnotherUsersContainer) {
  IdleJvm jvm(GetParam(), {.wrapper = Container(GetParam(), "echo kept > /tmp/note")});
  const JvmProcess process(jvm.Pid());
  EXPECT_EQ(process.InnerPid(), 1);
  EXPECT_EQ(process.Uid(), kOtherUser);
  process.LoadAgent(library_, "a");
  process.LoadAgent(library_, "b");
  EXPECT_EQ(geteuid(), 0);
  EXPECT_THAT(NamesIn(process.Tmp()),
              Each(AllOf(Not(HasSubstr("candor")), Not(HasSubstr("attach_pid")))));
  EXPECT_THAT(ListJvms(),
              Contains(AllOf(Field(&JvmInfo::pid, jvm.Pid()), Field(&JvmInfo::main, "attach.Idle"),
                             Field(&JvmInfo::has_candor, true))));
  EXPECT_EQ(jvm.Finish(), "call 1: a\ncall 2: b\n");
  EXPECT_EQ(ReadFile(PathTo(process.Tmp()) + "/note"), "kept\n");
}

using Mounts = Isolated;

TEST_F(Mounts, CopiesTheLibraryElsewhereIfTmpIsNoexec) {
  IdleJvm jvm(kUsualJdk, {.wrapper = Container(kUsualJdk, "mount -o remount,noexec /tmp")});
  JvmProcess(jvm.Pid()).LoadAgent(library_, "a");
  EXPECT_THAT(Maps(jvm.Pid()), HasSubstr("/var/tmp/libcandor-"));
  EXPECT_EQ(jvm.Finish(), "call 1: a\n");
}

TEST_F(Mounts, SaysWhyNoFolderWillDo) {
  const std::string setup =
      "for each in /tmp /var/tmp; do mount -o remount,noexec $each; done;"
      "chmod 777 /dev/shm";
  IdleJvm jvm(kUsualJdk, {.wrapper = Container(kUsualJdk, setup)});
  EXPECT_THAT(ErrorOf([&] { JvmProcess(jvm.Pid()).LoadAgent(library_, ""); }),
              AllOf(HasSubstr("'/tmp': noexec"), HasSubstr("open to other users"),
                    HasSubstr("'/mnt/app': Permission denied")));
  EXPECT_EQ(jvm.Finish(), "");
}

TEST_F(Mounts, ExplainsAReadOnlyTmp) {
  IdleJvm jvm(kUsualJdk, {.wrapper = Container(kUsualJdk, "mount -o remount,ro /tmp")});
  EXPECT_THAT(ErrorOf([&] { JvmProcess(jvm.Pid()).LoadAgent(library_, ""); }),
              HasSubstr("give it a writable /tmp"));
  EXPECT_EQ(jvm.Finish(), "");
}

TEST_F(Mounts, FollowsLinksInsideTheJvmsRoot) {
  const std::string setup =
      "echo inner > /tmp/note; ln -s /tmp /mnt/absolute;"
      "ln -s ../../../../tmp /mnt/relative; ln -s loop /mnt/loop;"
      "echo secret > /tmp/closed; chmod 600 /tmp/closed; mkfifo /tmp/pipe";
  const IdleJvm jvm(kUsualJdk, {.wrapper = Container(kUsualJdk, setup)});
  const RootFolder root{ProcEntry(jvm.Pid())};
  EXPECT_EQ(root.Read("/mnt/absolute/note"), "inner\n");
  EXPECT_EQ(root.Read("../relative/note"), "inner\n");
  for (const char* const path : {"/mnt/loop", "/tmp/closed", "/tmp/pipe"}) {
    EXPECT_EQ(root.Read(path), std::nullopt) << path;
  }
}

TEST_F(Mounts, DoesNotWriteThroughALinkAtTheTriggersName) {
  IdleJvm jvm(kUsualJdk, {.wrapper = Container(kUsualJdk, "ln -s made /tmp/.attach_pid1")});
  const JvmProcess process(jvm.Pid());
  EXPECT_THAT(ErrorOf([&] { process.LoadAgent(library_, ""); }), HasSubstr("is in the way"));
  EXPECT_THAT(NamesIn(process.Tmp()), Not(Contains("made")));
  EXPECT_EQ(jvm.Finish(), "");
}

TEST_F(Mounts, FindsItsWayIntoAChroot) {
  const std::string setup =
      "mkdir /mnt/jail; mount --rbind / /mnt/jail;"
      "mount -t tmpfs none /mnt/jail/tmp";
  IdleJvm jvm(kUsualJdk,
              {.wrapper = Container(kUsualJdk, setup, "chroot /mnt/jail env -C /mnt/app")});
  const JvmProcess process(jvm.Pid());
  process.LoadAgent(library_, "a");
  process.LoadAgent(library_, "b");
  EXPECT_EQ(jvm.Finish(), "call 1: a\ncall 2: b\n");
}

using Users = Isolated;

TEST_F(Users, SeeAnothersJvmButAreToldToUseSudo) {
  const IdleJvm jvm(kUsualJdk);
  const pid_t pid = jvm.Pid();
  const ActingAs other({kOtherUser, kOtherUser, {}});
  EXPECT_THAT(ListJvms(), Contains(AllOf(Field(&JvmInfo::pid, pid), Field(&JvmInfo::user, "root"),
                                         Field(&JvmInfo::main, "attach.Idle"))));
  EXPECT_THAT(ErrorOf([&] { JvmProcess{pid}; }), HasSubstr("belongs to user root"));
}

TEST_F(Users, NeedNoPrivilegesForTheirOwnJvm) {
  IdleJvm jvm(kUsualJdk, {.wrapper = Container(kUsualJdk, "true")});
  const Descriptor library(open(library_.c_str(), O_RDONLY | O_CLOEXEC));
  const pid_t pid = jvm.Pid();
  {
    const ActingAs owner({kOtherUser, 34567, {}});
    JvmProcess(pid).LoadAgent(PathTo(library), "a");
  }
  EXPECT_EQ(jvm.Finish(), "call 1: a\n");
}

}  // namespace
}  // namespace candor
