// Ending cleanly on Ctrl-C. The handler only notes the signal. Long loops look for the note and
// throw, so that destructors remove half-written files.
#pragma once

namespace ticktape {

/// Not a std::exception, so that nothing mistakes it for bad input.
struct Interrupted {
    int signal;
};

/// Starts noting SIGINT, SIGTERM, SIGHUP and SIGPIPE. A second Ctrl-C ends the process at once.
void catch_interrupts();

/// Throws Interrupted if one of those has come.
void stop_if_interrupted();

/// Ends the process as the signal would have, so that a shell sees why. Returns the exit code that
/// stands for it, in case that does not work.
int end_by(const Interrupted& interrupt);

}  // namespace ticktape
