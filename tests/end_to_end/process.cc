#include "tests/end_to_end/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "absl/log/check.h"

namespace graphkiln {

Process::Process(std::vector<std::string> arguments) {
  std::array<int, 2> out{};
  std::array<int, 2> err{};
  PCHECK(pipe2(out.data(), O_CLOEXEC) == 0 && pipe2(err.data(), O_CLOEXEC) == 0);
  pipes_ = {out[0], err[0]};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err[1], STDERR_FILENO);
  std::vector<char*> argv(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
  CHECK_EQ(posix_spawnp(&pid_, arguments[0].c_str(), &actions, nullptr, argv.data(), environ), 0)
      << "can't run " << arguments[0];
  posix_spawn_file_actions_destroy(&actions);
  close(out[1]);
  close(err[1]);
}

Process::~Process() {
  if (pid_ == 0) return;
  Signal(SIGKILL);
  Finish();
}

bool Process::AwaitError(std::string_view text) {
  while (outcome_.err.find(text) == std::string::npos) {
    if (!Read()) return false;
  }
  return true;
}

void Process::Signal(int signal) const {
  CHECK_NE(pid_, 0) << "it has finished";
  kill(pid_, signal);
}

Outcome Process::Finish() {
  while (Read()) continue;
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  if (WIFEXITED(status)) outcome_.exit_code = WEXITSTATUS(status);
  return outcome_;
}

bool Process::Read() {
  if (pipes_[0] < 0 && pipes_[1] < 0) return false;
  std::array<pollfd, 2> waits = {{{pipes_[0], POLLIN}, {pipes_[1], POLLIN}}};
  poll(waits.data(), waits.size(), /*timeout=*/-1);
  for (int i = 0; i < 2; ++i) {
    if (waits[i].revents == 0) continue;
    std::array<char, 1 << 16> block;
    const ssize_t size = read(pipes_[i], block.data(), block.size());
    if (size > 0) {
      (i == 0 ? outcome_.out : outcome_.err).append(block.data(), size);
    } else {
      close(std::exchange(pipes_[i], -1));
    }
  }
  return true;
}

}  // namespace graphkiln
