// What Ctrl-C, SIGTERM and SIGHUP do: remove unfinished files, stop any call, and end the process.
#pragma once

#include <stop_token>

namespace graphkiln {

// Call it before any thread starts.
void HandleInterrupts();

// Stopped by an interrupt. Once this has been asked for, an interrupt leaves the main thread a few
// seconds to clean up on the server and return.
std::stop_token InterruptToken();

// The signal that arrived, or 0.
int InterruptingSignal();

}  // namespace graphkiln
