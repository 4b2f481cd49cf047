#pragma once

#include <csignal>

namespace graphkiln {

// The signals that ask for an orderly stop. They are kept blocked and looked for, not handled.
inline sigset_t StopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  return signals;
}

}  // namespace graphkiln
