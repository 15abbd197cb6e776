// libTAS movies: a tar with the settings in config.ini, and a line for each frame in `inputs`.

#include <algorithm>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/io/archive.hpp"
#include "base/io/output_file.hpp"
#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "input/formats/ltm_frame.hpp"
#include "input/recording.hpp"
#include "input/sampler.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

struct MovieConfig {
    Fraction rate;
    std::optional<std::uint64_t> frames;
    MovieDevices devices;
};

MovieConfig read_config(InputFile file) {
    MovieConfig config;
    std::uint64_t old_rate = 0;
    bool general = true;
    while (const std::optional<std::string_view> text = file.next_line()) {
        std::string_view value = trim(*text);
        if (value.starts_with('[')) {
            general = equal_ignoring_case(value, "[General]");
        }
        const std::string key = general ? to_lower(trim(take_until(value, '='))) : "";
        value = trim(value);
        blame(file.location(), [&] {
            const auto count = [&] {
                return std::min<std::uint64_t>(read_count(value, key), UINT32_MAX);
            };
            if (key == "framerate_num") {
                config.rate.numerator = count();
            } else if (key == "framerate_den") {
                config.rate.denominator = count();
            } else if (key == "framerate") {
                old_rate = count();
            } else if (key == "frame_count") {
                config.frames = count();
            } else if (key == "keyboard_support") {
                config.devices.keyboard = read_flag(value, key);
            } else if (key == "mouse_support") {
                config.devices.mouse = read_flag(value, key);
            } else if (key == "nb_controllers") {
                config.devices.controllers = count();
            }
        });
    }
    if (config.rate.numerator == 0) {
        config.rate = {old_rate, 1};
    }
    if (config.rate.numerator == 0 || config.rate.denominator == 0) {
        throw Error(file.whole(), "the movie has no frame rate",
                    "set framerate_num and framerate_den");
    }
    blame(file.whole(),
          [&] { read_rate(fmt::format("{}/{}", config.rate.numerator, config.rate.denominator)); });
    return config;
}

InputFile take_member(std::vector<ArchiveMember>& members, std::string_view name,
                      const Location& movie) {
    ArchiveMember* const member = find_named(members, name);
    if (member == nullptr) {
        throw Error(movie, "the archive has no " + quote(name), "give a movie that libTAS saved");
    }
    return std::move(member->file);
}

/// Whether some frame has a rate of its own. This only peeks.
bool has_odd_frames(InputFile& inputs) {
    return inputs.peek(limits::whole_file_bytes).find("|T") != std::string_view::npos;
}

class Movie final : public SampledRecording {
public:
    Movie(const Location& name, std::vector<ArchiveMember> members, const RecordingOptions& options)
        : SampledRecording(name, options.warn),
          name_(name),
          warn_(options.warn),
          config_(read_config(take_member(members, "config.ini", name))),
          inputs_(take_member(members, "inputs", name)),
          timing_(options.timing.value_or(
              !options.rate && has_odd_frames(inputs_) ? Timing::recorded : Timing::fixed)),
          rate_(config_.rate.value()),
          origin_(options.pointer) {
        if (options.rate && timing_ == Timing::fixed) {
            rate_ = *options.rate;
            clock_.emplace(*options.rate);
        }
    }

    [[nodiscard]] RecordingTraits traits() const override {
        return {rate_, timing_ != Timing::fixed, true};
    }

private:
    bool read_change(Change& change) override {
        while (const std::optional<std::string_view> line = inputs_.next_line()) {
            if (line->starts_with('|')) {
                blame(inputs_.location(), [&] {
                    take(read_movie_frame(trim(*line), config_.devices, losses_), change);
                });
                return true;
            }
        }
        if (frames_ == 0) {
            throw Error(name_, "the movie has no frames", "record it again");
        }
        if (config_.frames > frames_) {
            warn_.doubt(Doubt::cut_file, name_,
                        fmt::format("the movie announces {} but has {}",
                                    count_of(*config_.frames, "frame"), frames_));
        }
        losses_.report(name_, warn_);
        return false;
    }

    [[nodiscard]] std::uint64_t length() const override {
        return clock_ ? clock_->ticks_begun() : frames_;
    }

    void take(MovieFrame frame, Change& change) {
        ++frames_;
        change.tick = clock_ ? clock_->tick() : frames_;
        const bool has_own_rate = frame.rate.numerator > 0 && frame.rate.denominator > 0;
        take_rate(has_own_rate ? frame.rate : config_.rate, change);

        // A frame is a whole state, so a tap within it lasts that frame.
        for (const Channel& button : buttons_of(frame.tapped)) {
            button.set(frame.input, 1);
        }
        for (const Channel& button : held_) {
            change.buttons.emplace_back(button, button.get(frame.input) != 0);
        }
        held_ = buttons_of(frame.input);
        for (const Channel& button : held_) {
            change.buttons.emplace_back(button, true);
        }
        change.axes = axes_of_all(frame.input);
        change.wheel = frame.input.wheel;
        const Point motion = motion_in(frame);
        change.mouse_dx = static_cast<double>(motion.x);
        change.mouse_dy = static_cast<double>(motion.y);
    }

    void take_rate(Fraction rate, Change& change) {
        const Fraction seconds{rate.denominator, rate.numerator};
        const bool is_odd = rate.value() != config_.rate.value();
        if (clock_) {
            clock_->advance(seconds);
        } else if (timing_ == Timing::recorded || (timing_ == Timing::resample && is_odd)) {
            change.dt = read_frame_time(spelled(seconds.value()));
        }
    }

    Point motion_in(const MovieFrame& frame) {
        // Until the pointer first appears, libTAS's (0, 0) is no place that it has been.
        has_pointer_ = has_pointer_ || frame.pointer;
        const Point here = frame.pointer.value_or(Point{});
        if (frame.relative) {
            origin_.reset();
        }
        if (frame.relative || !has_pointer_) {
            return here;
        }
        const Point from = std::exchange(origin_, here).value_or(here);
        return {here.x - from.x, here.y - from.y};
    }

    Location name_;
    Warn warn_;
    MovieConfig config_;
    InputFile inputs_;
    Timing timing_;
    double rate_;
    std::optional<TickClock> clock_;  ///< Set if ticks follow time, and not frames.
    std::optional<Point> origin_;     ///< Where the next absolute frame's motion starts.
    bool has_pointer_ = false;
    std::vector<Channel> held_;
    std::uint64_t frames_ = 0;
    Losses losses_;
};

bool is_movie_part(std::string_view name) {
    return name == "inputs" || name == "config.ini";
}

/// TASVideos hands out a movie in a zip.
bool is_movie_or_part(std::string_view name) {
    return is_movie_part(name) || (!name.starts_with('.') && format_extension(name) == ".ltm");
}

bool is_unpacked_movie(InputFile& file) {
    return !companion_of_recording(file.location().source).empty() && file.peek(1).starts_with('|');
}

std::vector<ArchiveMember> parts_of_movie(InputFile file) {
    std::vector<ArchiveMember> parts;
    if (is_unpacked_movie(file)) {
        parts.push_back({"config.ini", InputFile(companion_of_recording(file.location().source))});
        parts.push_back({"inputs", std::move(file)});
        return parts;
    }
    parts = read_archive(file, is_movie_or_part);
    if (parts.empty() || std::ranges::any_of(parts, is_movie_part, &ArchiveMember::name)) {
        return parts;
    }
    if (parts.size() > 1) {
        throw Error(file.whole(), fmt::format("the archive holds {} movies", parts.size()),
                    "unpack it, and name one");
    }
    return read_archive(parts.front().file, is_movie_part);
}

std::unique_ptr<Recording> open_movie(InputFile file, const RecordingOptions& options) {
    const Location name = file.whole();
    return std::make_unique<Movie>(name, parts_of_movie(std::move(file)), options);
}

}  // namespace

bool is_movie(InputFile& file) {
    const auto shows_movie = [](std::string_view name) {
        return is_movie_or_part(name) && name != "config.ini";
    };
    return is_tar(file) || is_unpacked_movie(file) ||
           (is_zip(file) && !read_archive(file, shows_movie).empty());
}

std::filesystem::path companion_of_recording(const std::filesystem::path& path) {
    return path.filename() == "inputs" ? path.parent_path() / "config.ini" : "";
}

const RecordingFormat ltm_format = {.extension = ".ltm",
                                    .recognises = nullptr,
                                    .open = open_movie,
                                    .start_writer = nullptr,
                                    .takes_pointer = true};

}  // namespace ticktape
