// Tapes: the input that people write.
//
// Lines may come in any order, yet a long tape must not fill the memory. So the file is read twice.
// The first pass checks it and keeps only the lines that start earlier than a line above them. The
// second streams the rest, which are in order. A pipe cannot be read twice and is kept whole.

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "input/formats/session.hpp"
#include "input/formats/tape_line.hpp"
#include "input/recording.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

/// The buttons of plain `hold` lines. Their order means nothing, so any number of them cost the
/// same.
class Holds {
public:
    void add(const TapeLine& line) {
        for (const Channel& button : line.buttons) {
            std::uint64_t& last = last_ticks_[button];
            last = std::max(last, line.last);
        }
    }

    /// Holds the buttons of `tick`, and lowers `change` to the first tick without one of them.
    void apply(std::uint64_t tick, Input& input, std::uint64_t& change) {
        std::erase_if(last_ticks_, [tick](const auto& entry) { return entry.second < tick; });
        for (const auto& [button, last] : last_ticks_) {
            button.set(input, 1);
            change = std::min(change, last + 1);
        }
    }

private:
    std::map<Channel, std::uint64_t> last_ticks_;
};

class Tape final : public Recording {
public:
    Tape(InputFile file, RecordingOptions options)
        : name_(file.location().source), options_(std::move(options)), second_pass_(file.reopen()) {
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
            apply(line, input);
            change = std::min(change, (line.period == 1 ? line.last : tick_) + 1);
        }
        if (!options_.reads_frame_times()) {
            input.dt.reset();
        }
        retire_lines(change);
        return change - std::exchange(tick_, change);
    }

    /// A tape that speaks only in seconds has the rate at which it was read.
    [[nodiscard]] RecordingTraits traits() const override {
        return {has_ticks_ || !options_.rate ? rate_.get() : rate_of_seconds(), has_dt_};
    }

private:
    [[nodiscard]] double rate_of_seconds() const {
        if (options_.timing.value_or(Timing::resample) == Timing::resample) {
            return rate_.get().value_or(options_.assumed_rate);
        }
        return options_.rate.value_or(rate_.get().value_or(usual_rate));
    }

    /// Whether a span of seconds has more or fewer ticks than its motion was written for.
    [[nodiscard]] bool spreads_motion() const {
        return !options_.timing && !rate_.get() && options_.assumed_rate != options_.rate_of_motion;
    }

    [[nodiscard]] std::optional<TapeLine> read_line(std::string_view text,
                                                    std::uint64_t number) const {
        if (is_session_line(text)) {
            Session().read_line(text, {name_, number});  // This refuses a damaged line.
            if (options_.is_piped) {
                throw Error("a tape with parameters or digests has to be read twice",
                            "give a file and not a pipe");
            }
            return std::nullopt;
        }
        std::optional<TapeLine> line = read_tape_line(text, number, rate_of_seconds());
        if (line && line->in_seconds && line->period == 1 && spreads_motion()) {
            const TapeLine meant = *read_tape_line(text, number, options_.rate_of_motion);
            const double share = static_cast<double>(meant.last - meant.first + 1) /
                                 static_cast<double>(line->last - line->first + 1);
            Input& effect = line->effect;
            for (float* const motion : {&effect.mouse_dx, &effect.mouse_dy, &effect.wheel}) {
                *motion = static_cast<float>(*motion * share);
            }
        }
        return line;
    }

    void apply(const TapeLine& line, Input& input) const {
        try {
            line.apply(input);
        } catch (const Error& error) {
            throw error.at({name_, line.number});
        }
    }

    void read_rate_in(std::string_view text, const Location& where) {
        const std::pair before(rate_of_seconds(), spreads_motion());
        rate_.read(text, where);
        if (has_seconds_ && std::pair(rate_of_seconds(), spreads_motion()) != before) {
            throw Error("the rate comes after a line that has seconds", "state it at the top");
        }
    }

    void note_use_of_time(const TapeLine& line) {
        has_seconds_ = has_seconds_ || line.in_seconds;
        if (has_seconds_ && (has_dt_ || line.verb == TapeVerb::dt) &&
            options_.reads_frame_times()) {
            throw Error("the tape has both seconds and 'dt', which would move them",
                        "name ticks throughout");
        }
        has_ticks_ = has_ticks_ || !line.in_seconds;
        if (line.verb == TapeVerb::dt && options_.reads_frame_times()) {
            const bool follows = latest_dt_.last + 1 == line.first;
            const std::optional<float> before = follows ? latest_dt_.effect.dt : std::nullopt;
            const bool has_two = line.period == 1 && line.last > line.first;
            require_seconds(has_two ? line.effect.dt : before, line.effect.dt, rate_.get());
            latest_dt_ = line;
            has_dt_ = true;
        }
    }

    void survey(InputFile& file) {
        std::uint64_t latest_start = 0;
        std::optional<TapeLine> end;
        while (const std::optional<std::string_view> text = file.next_line()) {
            blame(file.location(), [&] {
                read_rate_in(*text, file.location());
                std::optional<TapeLine> line = read_line(*text, file.location().line);
                if (!line) {
                    return;
                }
                note_use_of_time(*line);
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
        if (!options_.rate) {
            rate_.require_clear();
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
            auto line = blame(where, [&] { return read_line(*text, where.line); });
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
    RecordingOptions options_;
    std::optional<InputFile> second_pass_;
    std::uint64_t streamed_start_ = 0;
    std::multimap<std::uint64_t, TapeLine> waiting_;  ///< By the next tick at which they apply.
    Holds holds_;
    /// The lines that apply now and are not in `holds_`, by their numbers.
    std::map<std::uint64_t, TapeLine> running_;
    std::uint64_t tick_ = 1;  ///< The next tick to be returned.
    std::uint64_t length_ = 0;
    StatedRate rate_;
    bool has_ticks_ = false;    ///< Whether some line is in ticks.
    bool has_seconds_ = false;  ///< Whether some line is in seconds.
    bool has_dt_ = false;       ///< Whether some line gives frame times that are played.
    TapeLine latest_dt_;        ///< The last such line so far.
};

}  // namespace

const RecordingFormat tape_format = {
    ".tape", looks_like_tape_line,
    [](InputFile file, const RecordingOptions& options) -> std::unique_ptr<Recording> {
        return std::make_unique<Tape>(std::move(file), options);
    },
    start_tape};

}  // namespace ticktape
