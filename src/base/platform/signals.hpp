// The signals that end a program.
#pragma once

namespace ticktape {

using SignalHandler = void (*)(int signal);

/// Calls `handler` on Ctrl-C and, where the system has them, on termination, hang-up and a closed
/// pipe. These signals also end a read that is blocked.
void handle_ending_signals(SignalHandler handler);

/// Calls `handler` after a moment; on Windows, never. A signal handler may call this.
void start_grace_timer(SignalHandler handler);

/// Removes a file in a way that is safe in a signal handler.
void remove_file_at_once(const char* path);

}  // namespace ticktape
