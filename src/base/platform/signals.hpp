// The signals that end a program.
#pragma once

namespace ticktape {

using SignalHandler = void (*)(int signal);

/// Ctrl-C and, where the system has them, termination, hang-up and a closed pipe. They also end a
/// read that is blocked.
void handle_ending_signals(SignalHandler handler);

// A handler may call these.

/// Calls `handler` after a moment. On Windows it does nothing.
void start_grace_timer(SignalHandler handler);

void remove_file_at_once(const char* path);

}  // namespace ticktape
