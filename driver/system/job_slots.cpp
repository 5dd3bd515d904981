// The jobserver is a pipe with a byte in it for each free slot. MAKEFLAGS names it, by a path or by
// the descriptors of its two ends. See "Sharing Job Slots" in GNU make's manual.
#include "driver/system/job_slots.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "mir/support/split.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

/// 0 if the file is no pipe.
ino_t identityOfPipe(const std::string& path) {
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode) ? status.st_ino : 0;
}

/// make closes the descriptors for a command that is not marked with `+`, and names them even so.
/// By now their numbers may belong to other files.
std::string pathOfJobserver(std::string_view name) {
  constexpr std::string_view kNamed = "fifo:";
  std::vector<std::string> ends;
  for (std::string_view end : split(name, ',')) ends.push_back(concat("/proc/self/fd/", end));
  if (name.starts_with(kNamed)) ends.assign(2, std::string(name.substr(kNamed.size())));
  ino_t pipe = ends.size() == 2 ? identityOfPipe(ends[0]) : 0;
  return pipe && pipe == identityOfPipe(ends[1]) ? ends[0] : "";
}

}  // namespace

JobSlots::JobSlots(unsigned wanted) : count_(wanted) {
  constexpr std::string_view kServer = "--jobserver-auth=";
  const char* flags = std::getenv("MAKEFLAGS");
  if (!flags || wanted == 1) return;
  std::string_view server;
  for (std::string_view flag : split(flags, ' ')) {
    if (flag == "--") break;
    if (flag.starts_with(kServer)) server = flag.substr(kServer.size());
    if (flag.starts_with("-j") && flag != "-j1") count_ = 1;
  }
  if (server.empty()) return;
  // Opened anew, so that not waiting for it changes nothing for make.
  pipe_ = open(pathOfJobserver(server).c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  tokens_.resize(wanted - 1);
  tokens_.resize(std::max<ssize_t>(read(pipe_, tokens_.data(), tokens_.size()), 0));
  count_ = 1 + tokens_.size();
}

JobSlots::~JobSlots() {
  if (pipe_ < 0) return;
  [[maybe_unused]] ssize_t returned = write(pipe_, tokens_.data(), tokens_.size());
  close(pipe_);
}

}  // namespace minicc
