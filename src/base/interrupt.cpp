#include "base/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace ticktape {
namespace {

std::atomic<int> noted_signal{0};

void note(int signal) {
    noted_signal.store(signal, std::memory_order_relaxed);
    if (signal == SIGINT) {
        static_cast<void>(std::signal(SIGINT, SIG_DFL));
    }
}

}  // namespace

void catch_interrupts() {
#ifdef _WIN32
    std::signal(SIGINT, note);
#else
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
        // Unlike std::signal, this lets a signal end a blocked read. What nohup ignores stays
        // ignored.
        struct sigaction action {};
        sigaction(signal, nullptr, &action);
        if (action.sa_handler != SIG_IGN || signal == SIGPIPE) {
            action = {};
            action.sa_handler = note;
            sigaction(signal, &action, nullptr);
        }
    }
    // A file that outgrows `ulimit -f` is then an error like a full disk.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
#endif
}

void stop_if_interrupted() {
    if (const int signal = noted_signal.load(std::memory_order_relaxed); signal != 0) {
        throw Interrupted{signal};
    }
}

int end_by(const Interrupted& interrupt) {
    static_cast<void>(std::signal(interrupt.signal, SIG_DFL));
    static_cast<void>(std::raise(interrupt.signal));
    return 128 + interrupt.signal;
}

}  // namespace ticktape
