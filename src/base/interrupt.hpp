// Ending cleanly on Ctrl-C. The handler only notes the signal. Long loops look for the note and
// throw, so that destructors remove half-written files. If the process is still there a moment
// later, because it is in a library or a user's model, a timer removes those files and ends it.
#pragma once

#include <atomic>
#include <filesystem>
#include <string>

namespace ticktape {

/// Not a std::exception, so that nothing mistakes it for bad input.
struct Interrupted {
    int signal;
};

/// Starts noting SIGINT, SIGTERM, SIGHUP and SIGPIPE. A second Ctrl-C ends the process at once.
void catch_interrupts();

/// Throws Interrupted if `catch_interrupts` has noted a signal.
void stop_if_interrupted();

/// Lets the process do a last piece of work, such as saving, before it throws the interrupt again.
/// The timer that ends the process keeps running.
void defer_interrupt();

/// Ends the process as the signal would have, so that a shell sees why. If the process survives
/// the signal, this returns the exit code that stands for it.
int end_by(const Interrupted& interrupt);

/// While this object lasts, the timer that ends an interrupted process first removes `path`.
class RemovedOnInterrupt {
public:
    explicit RemovedOnInterrupt(const std::filesystem::path& path);
    RemovedOnInterrupt(const RemovedOnInterrupt&) = delete;
    RemovedOnInterrupt& operator=(const RemovedOnInterrupt&) = delete;
    ~RemovedOnInterrupt();

private:
    std::string path_;
    std::atomic<const char*>* slot_ = nullptr;
};

}  // namespace ticktape
