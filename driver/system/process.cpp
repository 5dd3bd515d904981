#include "driver/system/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <vector>

#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

/// In a program with other threads, one of those may take the SIGCHLD; so look this often anyway.
constexpr timespec kPollInterval = {0, 20'000'000};

sigset_t delayedSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ, SIGCHLD}) {
    sigaddset(&signals, signal);
  }
  return signals;
}

std::vector<char*> argumentVector(std::span<const std::string> command) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  return arguments;
}

[[noreturn]] void cannotRun(const std::string& program, int error) {
  throw CompileError{{}, concat("cannot run '", program, "': ", std::strerror(error))};
}

pid_t spawn(std::span<const std::string> command, Streams streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (streams == Streams::Discarded) {
    for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    }
  }
  sigset_t noSignals;
  sigemptyset(&noSignals);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &noSignals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  int error = posix_spawnp(&child, command[0].c_str(), &actions, &attributes,
                           argumentVector(command).data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) cannotRun(command[0], error);
  return child;
}

}  // namespace

SignalDelay::SignalDelay() {
  sigset_t signals = delayedSignals();
  pthread_sigmask(SIG_BLOCK, &signals, &previousMask_);
}

SignalDelay::~SignalDelay() { pthread_sigmask(SIG_SETMASK, &previousMask_, nullptr); }

void runProgram(std::span<const std::string> command, Streams streams) {
  SignalDelay delay;
  sigset_t signals = delayedSignals();
  pid_t child = spawn(command, streams);
  int status = 0;
  int interruption = 0;
  for (pid_t ended; (ended = waitpid(child, &status, WNOHANG)) != child;) {
    if (ended < 0) cannotRun(command[0], errno);
    int signal = sigtimedwait(&signals, nullptr, &kPollInterval);
    if (signal > 0 && signal != SIGCHLD) kill(child, interruption = signal);
  }
  if (interruption != 0) raise(interruption);  // It arrives when the last delay ends.

  if (WIFSIGNALED(status)) {
    throw CompileError{{}, concat("'", command[0], "' was ended: ", strsignal(WTERMSIG(status)))};
  }
  if (status != 0) {
    throw CompileError{{}, concat("'", command[0], "' failed with status ", WEXITSTATUS(status))};
  }
}

void replaceProcess(int descriptor, std::span<const std::string> command) {
  fexecve(descriptor, argumentVector(command).data(), environ);
  cannotRun(command[0], errno);
}

}  // namespace minicc
