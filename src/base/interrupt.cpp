#include "base/interrupt.hpp"

#include <array>
#include <csignal>

#ifndef _WIN32
#include <sys/time.h>
#include <unistd.h>
#endif

namespace ticktape {
namespace {

std::atomic<int> noted_signal{0};
std::atomic<bool> is_deferred{false};

/// Each thread has at most a few unfinished files. One that finds no room is only not removed.
std::array<std::atomic<const char*>, 1024> unfinished_files{};

#ifndef _WIN32
void end_now(int /*timer*/) {
    for (const std::atomic<const char*>& slot : unfinished_files) {
        if (const char* const path = slot.load()) {
            unlink(path);
        }
    }
    _exit(end_by({noted_signal.load()}));
}

void start_timer() {
    constexpr suseconds_t microseconds_of_grace = 600'000;
    static_cast<void>(std::signal(SIGALRM, end_now));
    const itimerval once{{0, 0}, {0, microseconds_of_grace}};
    setitimer(ITIMER_REAL, &once, nullptr);
}
#else
void start_timer() {}
#endif

void note(int signal) {
    if (noted_signal.exchange(signal) == 0) {
        start_timer();
    }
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
    if (const int signal = noted_signal.load(std::memory_order_relaxed);
        signal != 0 && !is_deferred) {
        throw Interrupted{signal};
    }
}

void defer_interrupt() {
    is_deferred = true;
}

int end_by(const Interrupted& interrupt) {
    static_cast<void>(std::signal(interrupt.signal, SIG_DFL));
    static_cast<void>(std::raise(interrupt.signal));
    return 128 + interrupt.signal;
}

RemovedOnInterrupt::RemovedOnInterrupt(const std::filesystem::path& path) : path_(path.string()) {
    for (std::atomic<const char*>& slot : unfinished_files) {
        if (const char* none = nullptr; slot.compare_exchange_strong(none, path_.c_str())) {
            slot_ = &slot;
            return;
        }
    }
}

RemovedOnInterrupt::~RemovedOnInterrupt() {
    if (slot_ != nullptr) {
        slot_->store(nullptr);
    }
}

}  // namespace ticktape
