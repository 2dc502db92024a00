#include "src/agent/agent.h"

#include <unistd.h>

#include <chrono>
#include <memory>
#include <stdexcept>

#include "src/agent/connection.h"
#include "src/base/refusal.h"
#include "src/jvm/exit_notice.h"
#include "src/options/text.h"
#include "src/output/files.h"
#include "src/server/listeners.h"
#include "src/server/token.h"

namespace candor {
namespace {

// Kubernetes kills a process 30 s after asking it to end.
constexpr std::chrono::seconds kLongestExitDelay(25);

constexpr std::chrono::minutes kLongestHeapDump(30);

// The JVM may have stopped at a safepoint for good, and then no profile can be written.
constexpr std::chrono::seconds kLongestAbruptExitDelay(3);

}  // namespace

Agent::Agent(JavaVM* vm, jvmtiEnv* jvmti, const Options& options,
             ThreadWatch::RenameFunction rename)
    : jvmti_(jvmti),
      options_(options),
      log_(ExpandPath(options.log, {getpid(), std::time(nullptr), 0}), options.log_level),
      recorder_(vm, jvmti, log_, rename),
      session_(options, recorder_, log_),
      token_(options.token_file.empty() ? "" : ReadToken(options.token_file)) {
  const std::string why_not = recorder_.SourceOf(options.events.front()).WhyNot(options);
  if (options.events.size() == 1 && !why_not.empty()) throw std::runtime_error(why_not);
  if (options.port) Listen(Origin::kNetwork, *options.port, "the controller");
  if (options.http_port) {
    Listen(Origin::kWeb, *options.http_port, "HTTP");
    endpoints_.emplace(session_, *server_, token_);
  }
}

void Agent::Listen(Origin origin, int port, const char* what) {
  Descriptor listener = ListenOnTcp(options_.host, port, !token_.empty());
  log_.Write(LogLevel::kInfo,
             what + (" listens on " + options_.host) + " port " + std::to_string(PortOf(listener)));
  if (!server_) server_.emplace(token_.empty());
  server_->Listen(origin, std::move(listener));
}

void Agent::OnVmInit(JNIEnv* jni) {
  is_broken_ = !log_.Guard([&] {
    recorder_.Prepare(jni, false);
    if (options_.start) log_.Guard([&] { session_.Start(); });
    StartControlThread(jni);
  });
}

void Agent::OnFirstAttach(JNIEnv* jni) {
  OnProgramLoads(jni);
  OnControlThread([this] {
    OpenLocalSocket();
    if (options_.start) session_.Start();
  });
}

void Agent::CheckNotBroken() const {
  if (is_broken_)
    throw std::runtime_error("Candor failed to start in this JVM, and cannot try again");
}

void Agent::OnAttachAgain(std::string_view text) {
  CheckNotBroken();
  Command command{Command::Verb::kStop, "", Origin::kOwner};
  bool only_connects = false;
  if (Lower(Trim(text)) != "stop") {
    only_connects = !ParseOptions(text, Scope::kLaunch).start;
    command.verb = Command::Verb::kStart;
    for (const std::string_view option : Split(text, ",")) {
      if (Lower(Cut(option, "=").first) != "start") command.argument.append(option).append(",");
    }
  }
  OnControlThread([this, command, only_connects] {
    OpenLocalSocket();
    if (!only_connects) session_.Execute(command);
  });
}

void Agent::OnProgramLoads(JNIEnv* jni) {
  is_broken_ = true;
  recorder_.Prepare(jni, true);
  StartControlThread(jni);
  is_broken_ = false;
}

std::string Agent::OnProgramAsks(std::string_view request) {
  if (!control_thread_ || exiting_) throw std::runtime_error("the JVM is starting or ending");
  Command command = ParseCommand(request, "");
  command.origin = Origin::kOwner;
  const auto reply = std::make_shared<std::string>();
  OnControlThread([this, command, reply] { *reply = session_.Execute(command); });
  return std::move(*reply);
}

void Agent::StartControlThread(JNIEnv* jni) {
  control_thread_.emplace(jvmti_, jni, "candor-control", [this](JNIEnv*) { RunControlThread(); });
  static Agent* const self = this;
  try {
    AskForExitNotice(jni, recorder_.Traits().Tables(), [](JNIEnv* own) { self->OnVmDeath(own); });
  } catch (const std::runtime_error& error) {
    log_.Write(LogLevel::kDebug, error.what());  // VMDeath still comes
  }
}

// An attach can come before the control thread has begun, and then waits for it.
void Agent::OnControlThread(std::function<void()> action) {
  const auto errand = std::make_shared<Errand>(std::move(action));
  errands_.Post(errand);
  Wake();
  errand->Await(kLongestExitDelay);
}

void Agent::Wake() {
  doorbell_.Ring();
  const std::lock_guard lock(server_mutex_);
  if (server_) server_->Interrupt();
}

// Again only if a cleaner of /tmp has removed it: clients may be waiting at the old one.
void Agent::OpenLocalSocket() {
  if (access(socket_path_.c_str(), F_OK) == 0) return;
  const std::string path = "/tmp/" + LocalSocketName(pid_);
  const std::lock_guard lock(server_mutex_);
  if (!server_) server_.emplace(token_.empty());
  server_->Listen(Origin::kOwner, ListenLocally(path));
  socket_path_ = path;
}

void Agent::OnDumpRequest() {
  is_dump_requested_ = true;
  Wake();
}

void Agent::OnVmDeath(JNIEnv* jni) {
  const std::lock_guard lock(death_mutex_);
  recorder_.OnVmDeath(jni);
  EndThreads(kLongestExitDelay);
}

// A forked child has none of our threads.
void Agent::OnProcessExit() {
  if (getpid() == pid_ && control_thread_) EndThreads(kLongestAbruptExitDelay);
}

// The JVM's exit would wait 300 ms for any thread that is still in native code.
void Agent::EndThreads(std::chrono::seconds patience) {
  recorder_.OnExit();
  if (exiting_.exchange(true)) return;
  Wake();
  if (!control_thread_) {
    log_.Guard([&] { session_.StopForExit(); });
  } else if (!control_thread_->AwaitEnd(patience) &&
             !(recorder_.IsDumpingHeap() && patience == kLongestExitDelay &&
               control_thread_->AwaitEnd(kLongestHeapDump))) {
    log_.Write(LogLevel::kError, "gave up waiting for the profile to be written");
  }
  recorder_.Shutdown();
}

void Agent::RunControlThread() {
  while (!exiting_) {
    for (std::shared_ptr<Errand> errand; errands_.Take(errand);) RunAsOwn([&] { errand->Run(); });
    if (is_dump_requested_.exchange(false)) RunAsOwn([&] { session_.WriteNow(); });
    const auto start = Session::Clock::now();
    Tick();
    if (!exiting_) RunAsOwn([&] { AwaitWork(Session::Clock::now() - start); });
  }
  if (!socket_path_.empty()) unlink(socket_path_.c_str());
  log_.Guard([&] { StopForExit(); });
}

void Agent::StopForExit() {
  constexpr std::chrono::seconds kLongestFarewell(2);
  session_.StopForExit();
  if (endpoints_) endpoints_->EndAll();
  if (server_) server_->FinishReplies(Server::Clock::now() + kLongestFarewell);
}

void Agent::Tick() {
  RunAsOwn([&] { session_.Tick(Session::Clock::now()); });
  if (endpoints_) RunAsOwn([&] { endpoints_->Tick(Session::Clock::now()); });
}

// On a starved machine the ticks can outlast their periods and follow one another. A request needs
// several rounds, so clients then get as long a turn as the tick had.
void Agent::AwaitWork(Session::Clock::duration turn) {
  const auto now = Session::Clock::now();
  auto until = session_.NextDue().value_or(now + std::chrono::hours(24));
  if (endpoints_) until = std::min(until, endpoints_->NextDue().value_or(until));
  until = std::max(now, until);
  if (server_) {
    const auto answer = [this](const Server::Request& request) { return Answer(request); };
    server_->Serve(until, answer);
    while (server_->IsInExchange() && Session::Clock::now() < now + turn && !exiting_)
      server_->Serve(now + turn, answer);
  } else {
    doorbell_.Wait(until - now);
  }
}

std::optional<std::string> Agent::Answer(const Server::Request& request) {
  if (request.is_from_stranger && !std::exchange(has_refused_stranger_, true)) {
    log_.Write(
        LogLevel::kWarning,
        "refused a client that is another user's, or that hung up before its user was known: " +
            std::string(kNotForStrangers));
  }
  if (request.origin == Origin::kWeb) return endpoints_->Answer(request);
  try {
    if (request.is_from_stranger) throw Refusal(ErrorCode::kDenied, std::string(kNotForStrangers));
    Command command = ParseCommand(request.text, request.origin == Origin::kOwner ? "" : token_);
    command.origin = request.origin;
    if (command.verb != Command::Verb::kRecord) return session_.Execute(command);
    session_.Subscribe(command, std::make_unique<Connection>(*server_, request.client));
    return std::nullopt;
  } catch (const std::exception& error) {
    log_.Write(LogLevel::kDebug, std::string("refused a request: ") + error.what());
    return RefusalReply(request.text, error);
  }
}

}  // namespace candor
