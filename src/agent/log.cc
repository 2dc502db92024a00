#include "src/agent/log.h"

#include <poll.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <system_error>

#include "src/formats/safe_text.h"
#include "src/options/text.h"

namespace candor {
namespace {

spdlog::level::level_enum SpdlogLevel(LogLevel level) {
  constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                  spdlog::level::err, spdlog::level::off};
  return kLevels.at(static_cast<size_t>(level));
}

}  // namespace

Log::Log(const std::string& path, LogLevel level) : path_(path) {
  // Opened here to be close-on-exec.
  FILE* const file = path.empty() ? stderr : std::fopen(path.c_str(), "ae");
  if (file == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot write the log " + Quoted(path));
  }
  if (file != stderr) own_file_.reset(file);
  descriptor_ = fileno(file);
  using StreamSink = spdlog::sinks::stdout_sink_base<spdlog::details::console_mutex>;
  logger_ = std::make_unique<spdlog::logger>("candor", std::make_shared<StreamSink>(file));
  logger_->set_pattern(path.empty() ? "[candor] %l: %v" : "%Y-%m-%dT%T.%e%z [candor] %l: %v");
  logger_->set_level(SpdlogLevel(level));
}

Log::~Log() = default;

// A write to a pipe that nobody reads would hold up the profile, and the JVM's exit, for ever.
bool Log::AwaitRoom() const {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(stalled_ ? 0 : 1);
  pollfd watched{descriptor_, POLLOUT, 0};
  int ready = 0;
  do {
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    ready = poll(&watched, 1, static_cast<int>(std::max<int64_t>(wait.count(), 0)));
  } while (ready < 0 && errno == EINTR);
  stalled_ = ready == 0;
  return ready != 0;
}

void Log::Write(LogLevel level, std::string_view message) const noexcept {
  if (!logger_->should_log(SpdlogLevel(level)) || !AwaitRoom()) return;
  try {
    logger_->log(SpdlogLevel(level), spdlog::string_view_t(SafeText(message)));
  } catch (const std::exception&) {
    // Out of memory, with nowhere left to say so.
  }
}

}  // namespace candor
