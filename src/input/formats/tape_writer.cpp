// Writing tapes. Each thing that happens gets one line for as long as it lasts or regularly recurs.
// Lines come in the order of their first ticks, so that the reader can stream them.
#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/cell_text.hpp"
#include "base/io/stream.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "input/clip.hpp"
#include "input/formats/tape_line.hpp"
#include "input/recording.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

/// A line cannot be written until the lines before it have ended. With this many waiting, all of
/// them are ended and written.
constexpr std::size_t most_waiting_lines = 4096;

class TapeWriter final : public RecordingWriter {
public:
    TapeWriter(const RecordingOutline& outline, Sink& sink) : out_(sink) {
        out_.write(rate_comment(outline.rate));
    }

    void add(const Input& input, std::uint64_t ticks) override {
        Input motion = input;
        motion.edits.clear();
        for (const Channel& button : buttons_of(input)) {
            note("hold " + button.control_name(), ticks);
            button.set(motion, 0);
        }
        for (const std::string& action : tape_actions(motion)) {
            note(action, ticks);
        }
        // The order of a tick's edits matters, so they stay together.
        std::string edits;
        for (const CellEdit& edit : input.edits) {
            edits += fmt::format("set {}\n", edit_text(edit));
        }
        if (!edits.empty()) {
            note(edits, ticks);
        }
        length_ += ticks;
        if (lines_.size() >= most_waiting_lines) {
            write_lines();
        }
    }

    void flush() override { out_.flush(); }

    void finish() override {
        write_lines();
        if (last_named_ < length_) {
            out_.write(fmt::format("{:<12} end\n", length_));
        }
        flush();
    }

private:
    struct Line {
        std::uint64_t first;
        std::uint64_t last;
        std::uint64_t period;
        std::string actions;

        [[nodiscard]] std::string ticks() const {
            if (first == last) {
                return fmt::format("{}", first);
            }
            return period == 1 ? fmt::format("{}-{}", first, last)
                               : fmt::format("{}-{}/{}", first, last, period);
        }
    };

    void note(const std::string& actions, std::uint64_t ticks) {
        const std::uint64_t first = length_ + 1;
        if (const auto found = latest_.find(actions); found != latest_.end()) {
            Line& line = *found->second;
            const std::uint64_t gap = first - line.last;
            // A period is for pulses. It would make a player's scattered motion harder to read.
            const bool starts_period = line.first == line.last && actions.starts_with("set");
            if (gap == 1 ? line.period == 1 : ticks == 1 && (gap == line.period || starts_period)) {
                line.period = gap;
                line.last = length_ + ticks;
                return;
            }
        }
        latest_[actions] = &lines_.emplace_back(Line{first, length_ + ticks, 1, actions});
    }

    void write_lines() {
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            Line& line = lines_[i];
            // Buttons that are held over the same ticks share a line.
            for (std::size_t j = i + 1; j < lines_.size() && lines_[j].first == line.first; ++j) {
                if (line.actions.starts_with("hold") && lines_[j].actions.starts_with("hold") &&
                    lines_[j].last == line.last) {
                    line.actions += std::exchange(lines_[j].actions, "").substr(4);
                }
            }
            for (std::string_view rest = line.actions; !rest.empty();) {
                out_.write(fmt::format("{:<12} {}\n", line.ticks(), take_until(rest, '\n')));
            }
            last_named_ = std::max(last_named_, line.last);
        }
        lines_.clear();
        latest_.clear();
    }

    TextWriter out_;
    std::deque<Line> lines_;
    std::map<std::string, Line*> latest_;  ///< The latest line for each action.
    std::uint64_t length_ = 0;
    std::uint64_t last_named_ = 0;
};

}  // namespace

std::unique_ptr<RecordingWriter> start_tape(const RecordingOutline& outline, Sink& sink,
                                            const Location& /*name*/, const Warn& /*warn*/) {
    return std::make_unique<TapeWriter>(outline, sink);
}

namespace {

std::string describe_presses(const Input& before, const Input& after) {
    std::vector<Channel> changed;
    std::ranges::set_symmetric_difference(buttons_of(before), buttons_of(after),
                                          std::back_inserter(changed));
    std::vector<std::string> changes;
    changes.reserve(changed.size());
    for (const Channel& button : changed) {
        changes.push_back(fmt::format("{} {}", without_controls(button.control_name()),
                                      button.get(after) != 0 ? "pressed" : "released"));
    }
    return changes.empty() ? "" : fmt::format("# {}", fmt::join(changes, ", "));
}

std::string describe_actions(const Input& input) {
    constexpr std::size_t most_actions = 6;
    std::vector<std::string> actions = tape_actions(input);
    actions.resize(std::min(actions.size(), most_actions));
    return actions.empty() ? "nothing"
                           : without_controls(fmt::format("{}", fmt::join(actions, "; ")));
}

}  // namespace

std::string describe_input_around(Recording& recording, std::uint64_t tick) {
    const std::uint64_t first = std::max<std::uint64_t>(tick, 3) - 2;
    const std::uint64_t last = tick + 1;
    AlignedText table;
    Input input;
    Input before;
    std::uint64_t now = 1;
    for (std::uint64_t ticks = 0; now <= last && (ticks = recording.next(input)) > 0;
         now += ticks) {
        for (std::uint64_t row = std::max(now, first); row <= std::min(now + ticks - 1, last);
             ++row) {
            table.add({fmt::format("{} {}", row == tick ? '>' : ' ', row), describe_actions(input),
                       row == now ? describe_presses(before, input) : ""});
        }
        before = input;
    }
    if (now <= tick) {
        return fmt::format("The input ends at tick {}, before tick {}.\n", now - 1, tick);
    }
    return fmt::format("Input around tick {}:\n{}", tick, table.text());
}

std::string describe_input_between(Recording& recording, std::uint64_t first, std::uint64_t last) {
    constexpr std::size_t most_lines = 10;
    Clip part;
    Input input;
    std::uint64_t now = 1;
    for (std::uint64_t ticks = 0;
         now <= last && part.takes.size() <= most_lines && (ticks = recording.next(input)) > 0;
         now += ticks) {
        input.dt.reset();
        if (now + ticks > first) {
            part.append(input, std::min(now + ticks, last + 1) - std::max(now, first));
        }
    }
    AlignedText table;
    now = std::max<std::uint64_t>(first, 1);
    for (std::size_t line = 0; line < part.takes.size(); now += part.takes[line++].ticks) {
        const Take& take = part.takes[line];
        table.add({take.ticks == 1 ? spelled(now) : fmt::format("{}-{}", now, now + take.ticks - 1),
                   line < most_lines ? describe_actions(take.input) : "..."});
    }
    return part.takes.empty() ? "" : fmt::format("Input in those ticks:\n{}", table.text());
}

}  // namespace ticktape
