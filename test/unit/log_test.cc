#include "src/agent/log.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/descriptor.h"
#include "test/support/folder.h"

namespace candor {
namespace {

TEST(Log, GivesUpOnAFullPipeAndResumesOnceItIsRead) {
  const Folder folder;
  const std::string path = folder / "pipe";
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const Descriptor pipe(open(path.c_str(), O_RDWR | O_NONBLOCK));
  const Log log(path, LogLevel::kInfo);
  std::string text(fcntl(pipe.Get(), F_GETPIPE_SZ), 'x');
  ASSERT_EQ(write(pipe.Get(), text.data(), text.size()), std::ssize(text));

  // A second for each would outlast the test's time limit.
  for (int i = 0; i < 1000; ++i) log.Write(LogLevel::kInfo, "lost");

  ASSERT_EQ(read(pipe.Get(), text.data(), text.size()), std::ssize(text));
  log.Write(LogLevel::kInfo, "kept");
  const ssize_t size = read(pipe.Get(), text.data(), text.size());
  ASSERT_GT(size, 0);
  EXPECT_THAT(text.substr(0, size), testing::EndsWith("info: kept\n"));
}

}  // namespace
}  // namespace candor
