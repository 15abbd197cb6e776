#include "cli/output/console.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdio>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/io/output_file.hpp"
#include "base/platform/system.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

bool is_capable_terminal(std::FILE* file) {
    return is_terminal(file) && environment_variable("TERM") != "dumb";
}

/// Replaces the cursor's line.
void draw(std::string_view text) {
    static_cast<void>(std::fputs(fmt::format("\r{}\x1b[K", text).c_str(), stderr));
}

class ErasingSink final : public Sink {
public:
    ErasingSink(ProgressBar& bar, std::unique_ptr<Sink> sink) : bar_(bar), sink_(std::move(sink)) {}

    void write(std::string_view bytes) override {
        bar_.erase();
        sink_->write(bytes);
    }
    void finish() override { sink_->finish(); }

private:
    ProgressBar& bar_;
    std::unique_ptr<Sink> sink_;
};

}  // namespace

void print(std::string_view text) {
    write_file("-", text);
}

void print_to_stderr(const std::string& text) {
    // If stderr is broken too, there is nobody left to tell.
    static_cast<void>(std::fputs(text.c_str(), stderr));
}

void complain(std::string_view message) {
    // A message quotes a program's stderr on lines of their own. Any other line end is from a
    // user's text.
    constexpr std::string_view quoted_line = "\n  | ";
    std::string text = "ticktape: ";
    for (std::size_t end = message.find(quoted_line); end != std::string_view::npos;
         end = message.find(quoted_line)) {
        text.append(without_controls(message.substr(0, end))).append(quoted_line);
        message.remove_prefix(end + quoted_line.size());
    }
    print_to_stderr(text + without_controls(message) + '\n');
}

WarningLog::WarningLog(const Doubts& allowed, bool gives_verdict) {
    const Warn printer([this, gives_verdict](Warning warning) {
        if (warning.doubt && !gives_verdict && info_of(*warning.doubt).needs_verdict) {
            warning.doubt.reset();
        }
        complain((warning.doubt ? "doubt: " : "warning: ") + warning.text());
        if (warning.doubt) {
            doubts_.push_back(std::move(warning));
        }
    });
    warn_ = printer.once_each().allowing(allowed);
}

ProgressBar::ProgressBar() : enabled_(is_capable_terminal(stderr)) {}

RunHooks ProgressBar::hooks(const Warn& warn) {
    if (!enabled_) {
        return {warn};
    }
    return {Warn([this, warn](const Warning& warning) {
                erase();
                warn(warning);
            }),
            [this](std::uint64_t tick, std::optional<std::uint64_t> ticks) { show(tick, ticks); }};
}

std::unique_ptr<Sink> ProgressBar::sharing_the_terminal(std::unique_ptr<Sink> sink) {
    if (!enabled_ || !is_capable_terminal(stdout)) {
        return sink;
    }
    return std::make_unique<ErasingSink>(*this, std::move(sink));
}

void ProgressBar::erase() {
    if (visible_) {
        draw("");
        visible_ = false;
    }
}

void ProgressBar::show(std::uint64_t tick, std::optional<std::uint64_t> ticks) {
    const double seconds = stopwatch_.seconds();
    if (seconds < next_frame_) {
        return;
    }
    next_frame_ = seconds + 0.1;
    visible_ = true;
    const std::string status =
        fmt::format("tick {}, {:.3g} a second", tick, static_cast<double>(tick) / seconds);
    if (ticks.value_or(0) == 0) {
        draw(status);
        return;
    }
    constexpr std::size_t width = 20;
    const double share = std::min(1.0, static_cast<double>(tick) / static_cast<double>(*ticks));
    draw(fmt::format("[{:{}}] {:3.0f}%  {}",
                     std::string(static_cast<std::size_t>(share * width), '#'), width, 100 * share,
                     status));
}

}  // namespace ticktape
