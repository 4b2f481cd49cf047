#include "client/cli/interrupts.h"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "absl/base/no_destructor.h"
#include "absl/time/clock.h"
#include "client/formats/output_file.h"

namespace graphkiln {
namespace {

constexpr absl::Duration kGrace = absl::Seconds(3);

std::atomic<bool> wants_grace = false;
std::atomic<int> received = 0;

std::stop_source& StopSource() {
  static absl::NoDestructor<std::stop_source> source;
  return *source;
}

void AwaitInterrupt(sigset_t signals) {
  int signal = 0;
  sigwait(&signals, &signal);
  received = signal;
  OutputFile::AbandonAll();
  StopSource().request_stop();
  if (wants_grace) absl::SleepFor(kGrace);
  std::_Exit(128 + signal);
}

}  // namespace

void HandleInterrupts() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  struct sigaction hangup{};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);  // As it is under nohup.
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(AwaitInterrupt, signals).detach();
}

std::stop_token InterruptToken() {
  wants_grace = true;
  return StopSource().get_token();
}

int InterruptingSignal() { return received; }

}  // namespace graphkiln
