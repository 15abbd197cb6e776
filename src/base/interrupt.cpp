#include "base/interrupt.hpp"

#include <array>
#include <csignal>
#include <cstdlib>

#include "base/platform/system.hpp"

namespace ticktape {
namespace {

std::atomic<int> noted_signal{0};
std::atomic<bool> is_deferred{false};

/// Each thread has at most a few unfinished files. A file that finds no free slot is left
/// behind by the timer, and that is all.
std::array<std::atomic<const char*>, 1024> unfinished_files{};

void end_now(int /*timer*/) {
    for (const std::atomic<const char*>& slot : unfinished_files) {
        if (const char* const path = slot.load()) {
            remove_file_at_once(path);
        }
    }
    std::_Exit(end_by({noted_signal.load()}));
}

void note(int signal) {
    if (noted_signal.exchange(signal) == 0) {
        start_grace_timer(end_now);
    }
    if (signal == SIGINT) {
        static_cast<void>(std::signal(SIGINT, SIG_DFL));
    }
}

}  // namespace

void catch_interrupts() {
    handle_ending_signals(note);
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
