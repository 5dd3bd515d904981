// Other programs, and the signals that end this one.
#pragma once

#include <csignal>
#include <cstdint>
#include <span>
#include <string>

namespace minicc {

/// While one lives, Ctrl-C and its kin wait. Whoever holds a temporary or half-written file holds
/// one of these too, so destructors clean up and no signal handler is needed.
class SignalDelay {
 public:
  SignalDelay();
  SignalDelay(const SignalDelay&) = delete;
  SignalDelay& operator=(const SignalDelay&) = delete;
  ~SignalDelay();

 private:
  sigset_t previousMask_;
};

/// A program's standard input, output and error: minicc's own, or /dev/null.
enum class Streams : uint8_t { Inherited, Discarded };

/// Runs a program from PATH, with no shell, and passes on to it a signal that would end this one.
/// Throws a CompileError unless it succeeds.
void runProgram(std::span<const std::string> command, Streams streams = Streams::Inherited);

/// Becomes the program that is open as `descriptor`.
[[noreturn]] void replaceProcess(int descriptor, std::span<const std::string> command);

}  // namespace minicc
