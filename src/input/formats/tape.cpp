// Tapes: the input that people write.
//
// Lines may come in any order, yet a long tape must not fill the memory. So the file is read twice.
// The first pass checks it and keeps only the lines that start earlier than a line above them. The
// second streams the rest, which are in order. A pipe cannot be read twice and is kept whole.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "input/formats/tape_line.hpp"
#include "input/recording.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

/// The keys of plain `hold` lines. Their order means nothing, so any number of them cost the same.
class Holds {
public:
    void add(const TapeLine& line) {
        for (std::size_t index = 0; index < Key::names.size(); ++index) {
            if (line.effect.keys.contains(Key::at(index))) {
                last_ticks_[index] = std::max(last_ticks_[index], line.last);
            }
        }
    }

    /// Holds the keys of `tick`, and lowers `change` to the first tick without one of them.
    void apply(std::uint64_t tick, Input& input, std::uint64_t& change) {
        std::erase_if(last_ticks_, [tick](const auto& entry) { return entry.second < tick; });
        for (const auto& [index, last] : last_ticks_) {
            input.keys.set(Key::at(index));
            change = std::min(change, last + 1);
        }
    }

private:
    std::map<std::size_t, std::uint64_t> last_ticks_;  ///< By `Key::index`.
};

class Tape final : public Recording {
public:
    explicit Tape(InputFile file) : name_(file.location().source), second_pass_(file.reopen()) {
        survey(file);
    }

    std::uint64_t next(Input& input) override {
        if (tick_ > length_) {
            return 0;
        }
        stream_lines_up_to(tick_);
        while (!waiting_.empty() && waiting_.begin()->first == tick_) {
            TapeLine line = std::move(waiting_.extract(waiting_.begin()).mapped());
            if (line.verb == TapeVerb::hold && line.period == 1) {
                holds_.add(line);
            } else {
                running_.emplace(line.number, std::move(line));
            }
        }

        // The input stays the same until a line starts or stops.
        std::uint64_t change = waiting_.empty() ? length_ + 1 : waiting_.begin()->first;
        input.clear();
        holds_.apply(tick_, input, change);
        for (const auto& [number, line] : running_) {
            line.apply(input);
            change = std::min(change, (line.period == 1 ? line.last : tick_) + 1);
            if (!std::isfinite(input.mouse_dx) || !std::isfinite(input.mouse_dy) ||
                !std::isfinite(input.wheel)) {
                throw Error({name_, number}, "the motion adds up to infinity",
                            "use smaller numbers");
            }
        }
        retire_lines(change);
        return change - std::exchange(tick_, change);
    }

    [[nodiscard]] std::optional<double> rate() const override { return rate_; }

private:
    void survey(InputFile& file) {
        std::uint64_t latest_start = 0;
        std::optional<TapeLine> end;
        while (const std::optional<std::string_view> text = file.next_line()) {
            blame(file.location(), [&] {
                if (const std::optional<double> rate = read_rate_comment(*text)) {
                    rate_ = rate;
                }
                std::optional<TapeLine> line = read_tape_line(*text, file.location().line);
                if (!line) {
                    return;
                }
                if (line->verb == TapeVerb::end && std::exchange(end, line)) {
                    throw Error("the tape has a second 'end'", "remove one");
                }
                length_ = std::max(length_, line->last);
                if (line->first < latest_start || !second_pass_) {
                    waiting_.emplace(line->first, *line);
                }
                latest_start = std::max(latest_start, line->first);
            });
        }
        if (end && end->last < length_) {
            throw Error(
                {name_, end->number},
                fmt::format("the tape ends at tick {} but names tick {}", end->last, length_),
                "move the end, or stop the run early with --ticks");
        }
        if (length_ == 0) {
            throw Error(file.whole(), "the tape is empty", "write at least a line like '60 end'");
        }
    }

    /// Reads on until a line starts after `tick`, so that `waiting_` knows the next change.
    void stream_lines_up_to(std::uint64_t tick) {
        while (second_pass_ && streamed_start_ <= tick) {
            const std::optional<std::string_view> text = second_pass_->next_line();
            if (!text) {
                second_pass_.reset();
                return;
            }
            const Location& where = second_pass_->location();
            auto line = blame(where, [&] { return read_tape_line(*text, where.line); });
            if (line && line->first >= streamed_start_) {
                streamed_start_ = line->first;
                waiting_.emplace(streamed_start_, std::move(*line));
            }
        }
    }

    /// Drops the lines that are over by `tick`, and sends periodic ones back to wait.
    void retire_lines(std::uint64_t tick) {
        for (auto entry = running_.begin(); entry != running_.end();) {
            TapeLine& line = entry->second;
            if (line.period == 1 && line.last >= tick) {
                ++entry;
                continue;
            }
            if (line.period > 1 && line.last - tick_ >= line.period) {
                waiting_.emplace(tick_ + line.period, std::move(line));
            }
            entry = running_.erase(entry);
        }
    }

    std::string name_;
    std::optional<InputFile> second_pass_;
    std::uint64_t streamed_start_ = 0;
    std::multimap<std::uint64_t, TapeLine> waiting_;  ///< By the next tick at which they apply.
    Holds holds_;
    std::map<std::uint64_t, TapeLine> running_;  ///< The other lines, by their numbers.
    std::uint64_t tick_ = 1;                     ///< The next to be returned.
    std::uint64_t length_ = 0;
    std::optional<double> rate_;
};

}  // namespace

const RecordingFormat tape_format = {
    ".tape", looks_like_tape_line,
    [](InputFile file, const RecordingOptions&) -> std::unique_ptr<Recording> {
        return std::make_unique<Tape>(std::move(file));
    },
    start_tape};

}  // namespace ticktape
