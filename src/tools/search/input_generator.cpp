#include "tools/search/input_generator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "base/text.hpp"

// No expression here draws two random numbers, since compilers evaluate them in different orders.

namespace ticktape {
namespace {

/// A channel's value in each tick of a gesture.
using Shape = std::vector<float>;

template <class Item>
const Item& pick(const std::vector<Item>& items, Random& random) {
    return items[random.next() % items.size()];
}

std::int64_t either_sign(std::int64_t size, Random& random) {
    return random.one_in(2) ? size : -size;
}

/// A long hold, a short one, or a burst of taps.
Shape key_shape(Random& random) {
    if (!random.one_in(3)) {
        const std::int64_t longest = random.one_in(3) ? 240 : 40;
        Shape hold(static_cast<std::size_t>(random.between(4, longest)), 1.0F);
        return hold;
    }
    Shape shape;
    for (std::int64_t taps = random.between(1, 5); taps > 0; --taps) {
        shape.insert(shape.end(), static_cast<std::size_t>(random.between(1, 5)), 1.0F);
        shape.insert(shape.end(), static_cast<std::size_t>(random.between(1, 12)), 0.0F);
    }
    return shape;
}

/// A smooth turn or a flick, which speeds up and slows down, in whole pixels.
Shape pointer_shape(Random& random) {
    const bool flick = random.one_in(4);
    const std::int64_t ticks = flick ? random.between(2, 6) : random.between(10, 90);
    const std::int64_t speed = flick ? random.between(30, 150) : random.between(2, 25);
    const std::int64_t peak = either_sign(speed, random);
    Shape shape;
    for (std::int64_t tick = 1; tick <= ticks; ++tick) {
        const std::int64_t pixels =
            peak * 4 * tick * (ticks + 1 - tick) / ((ticks + 1) * (ticks + 1));
        shape.push_back(static_cast<float>(pixels));
    }
    return shape;
}

Shape wheel_shape(Random& random) {
    const std::int64_t direction = either_sign(1, random);
    Shape shape(static_cast<std::size_t>(random.between(1, 20)));
    for (float& notches : shape) {
        notches = static_cast<float>(direction * std::max<std::int64_t>(random.between(-2, 2), 0));
    }
    return shape;
}

/// The stick sweeps from one place to another and stays there for a while.
Shape stick_shape(Random& random) {
    constexpr std::int64_t steps = 64;
    const std::int64_t from = random.one_in(2) ? 0 : random.between(-steps, steps);
    const std::int64_t to =
        random.one_in(2) ? either_sign(steps, random) : random.between(-steps, steps);
    const std::int64_t sweep = random.between(1, 30);
    const std::int64_t ticks = sweep + random.between(0, 90);
    Shape shape;
    for (std::int64_t tick = 1; tick <= ticks; ++tick) {
        const std::int64_t place = from + (to - from) * std::min(tick, sweep) / sweep;
        shape.push_back(static_cast<float>(place) / steps);
    }
    return shape;
}

Shape usual_shape(const Channel& channel, Random& random) {
    switch (channel.kind()) {
        case Channel::Kind::key:
        case Channel::Kind::action: return key_shape(random);
        case Channel::Kind::wheel: return wheel_shape(random);
        case Channel::Kind::axis: return stick_shape(random);
        default: return pointer_shape(random);
    }
}

/// Where a stick at `place`, from -1 to 1, is in `range`.
float stretched(float place, ControlRange range) {
    if (range.least < 0 && range.most > 0) {
        return place * (place > 0 ? range.most : -range.least);
    }
    const float nearest = range.most > 0 ? range.least : range.most;
    const float farthest = range.most > 0 ? range.most : range.least;
    return nearest * (1 - std::abs(place)) + farthest * std::abs(place);
}

Shape shape_for(const Channel& channel, std::optional<ControlRange> range, Random& random) {
    Shape shape = usual_shape(channel, random);
    for (float& value : shape) {
        if (range && value != 0 && !channel.is_button()) {
            value = std::clamp(channel.is_motion() ? value : stretched(value, *range), range->least,
                               range->most);
        }
    }
    return shape;
}

TickRange random_range(std::uint64_t length, std::uint64_t longest, Random& random) {
    const std::uint64_t first = random.next() % length;
    return {first, std::min(length, first + 1 + random.next() % longest)};
}

Clip idle_clip(std::uint64_t ticks) {
    Clip clip;
    clip.append({}, ticks);
    return clip;
}

/// What follows the range comes sooner. The clip keeps its length.
Clip without_range(const Clip& clip, TickRange range) {
    return splice(splice(clip, {clip.length(), clip.length()}, idle_clip(range.size())), range, {});
}

/// What follows the range comes later. The clip keeps its length.
Clip with_range_twice(const Clip& clip, TickRange range) {
    return slice(splice(clip, {range.end, range.end}, slice(clip, range)), {0, clip.length()});
}

}  // namespace

void InputGenerator::learn(std::string_view inputs) {
    std::optional<Channel> button;
    for (const std::string_view name : words(inputs)) {
        const Channel channel = read_control(name);
        if (channel.kind() == Channel::Kind::mouse_x) {
            habits_.push_back({channel, button});
            habits_.push_back({Channel(Channel::Kind::mouse_y, channel.player()), button});
            continue;
        }
        habits_.push_back({channel});
        if (channel.is_button()) {
            button = channel;
        }
    }
}

void InputGenerator::learn(const Clip& clip) {
    for (const Channel& channel : channels_in(clip)) {
        if (channel.kind() != Channel::Kind::edits) {
            habits_.push_back({channel});
        }
    }
}

void InputGenerator::learn_ranges(const Clip& clip) {
    for (Habit& habit : habits_) {
        if (habit.channel.kind() != Channel::Kind::axis || habit.is_listed) {
            continue;
        }
        ControlRange range = habit.range.value_or(ControlRange{-1, 1});
        for (const Take& take : clip.takes) {
            const float value = habit.channel.get(take.input);
            range = {std::min(range.least, value), std::max(range.most, value)};
        }
        habit.range = range;
    }
}

void InputGenerator::learn(std::span<const ListedControl> listed) {
    const bool adds_all = !knows_anything();
    for (const ListedControl& control : listed) {
        if (adds_all) {
            habits_.push_back({control.channel});
        }
        for (Habit& habit : habits_) {
            if (habit.channel == control.channel) {
                habit.range = control.range;
                habit.is_listed = control.range.has_value();
            }
        }
    }
}

std::vector<std::string> InputGenerator::controls() const {
    std::vector<std::string> names;
    for (const Habit& habit : habits_) {
        if (const std::string name = habit.channel.control_name();
            std::ranges::count(names, name) == 0) {
            names.push_back(name);
        }
    }
    return names;
}

Clip InputGenerator::improvise(std::uint64_t ticks, Random& random) const {
    // It is made in parts, so that the time does not grow with the square of the length.
    constexpr std::uint64_t part_ticks = 600;
    Clip clip;
    for (std::uint64_t done = 0; done < ticks; done += part_ticks) {
        // Each part leaves some controls alone. Otherwise they would always undo each other's work.
        std::vector<Habit> habits;
        std::copy_if(habits_.begin(), habits_.end(), std::back_inserter(habits),
                     [&](const Habit&) { return !random.one_in(3); });
        const std::uint64_t ticks_per_gesture = 8 + random.next() % 40;

        const std::uint64_t length = std::min(part_ticks, ticks - done);
        Clip part = idle_clip(length);
        for (std::uint64_t gesture = 0; gesture <= length / ticks_per_gesture; ++gesture) {
            add_gesture(pick(habits.empty() ? habits_ : habits, random), part, {0, length}, random);
        }
        if (random.one_in(2)) {
            const TickRange rest = random_range(length, 120, random);
            part = splice(part, rest, idle_clip(rest.size()));
        }
        for (const Take& take : part.takes) {
            clip.append(take.input, take.ticks);
        }
    }
    return clip;
}

Clip InputGenerator::use_everything(std::uint64_t ticks, Random& random) const {
    constexpr std::int32_t rounds = 3;
    Clip clip = improvise(ticks, random);
    for (std::int32_t round = 0; round < rounds && ticks > 0; ++round) {
        for (const Habit& habit : habits_) {
            add_gesture(habit, clip, {0, ticks}, random);
        }
    }
    return clip;
}

Clip InputGenerator::wander(std::uint64_t ticks, std::uint64_t style, Random& random) const {
    constexpr std::uint64_t ticks_per_style = 128;
    // In eighths: how often a style has a control in use.
    constexpr auto likings = std::to_array<std::uint64_t>({0, 0, 0, 1, 2, 4, 7, 8});
    Clip clip;
    for (std::uint64_t done = 0; done < ticks;) {
        Random taste(style + done / ticks_per_style);
        const std::int64_t longest = taste.one_in(4) ? 8 : 35;
        Input input;
        for (const Habit& habit : habits_) {
            const std::uint64_t liking = likings[taste.next() % likings.size()];
            // A pointer that keeps moving only turns in circles, and a stick keeps to its side.
            const bool is_motion = habit.channel.is_motion();
            Random side(taste.next());
            const bool turns_first = is_motion && done == 0 && random.one_in(2);
            if (random.next() % (is_motion ? 16 : 8) >= liking && !turns_first) {
                continue;
            }
            if (habit.while_holding) {
                habit.while_holding->set(input, 1);
            }
            const Shape shape = habit.channel.is_button()
                                    ? Shape{1}
                                    : shape_for(habit.channel, habit.range,
                                                is_motion || random.one_in(4) ? random : side);
            habit.channel.set(input, is_motion ? pick(shape, random) : shape.back());
        }
        const auto hold = static_cast<std::uint64_t>(random.between(longest / 7, longest));
        clip.append(input, std::min(hold, ticks - done));
        done += hold;
    }
    return clip;
}

Clip InputGenerator::vary(Clip clip, Random& random) const {
    const std::uint64_t length = clip.length();
    for (std::int64_t changes = random.between(1, 8); changes > 0 && length > 0; --changes) {
        const TickRange range = random_range(length, random.one_in(2) ? 4 : 120, random);
        switch (random.between(0, habits_.empty() ? 2 : 5)) {
            case 0: clip = splice(clip, range, idle_clip(range.size())); break;
            case 1: clip = without_range(clip, range); break;
            case 2: clip = with_range_twice(clip, range); break;
            default: add_gesture(pick(habits_, random), clip, {0, length}, random);
        }
    }
    return clip;
}

Clip InputGenerator::nudge(Clip clip, std::uint64_t tick, Random& random) const {
    const std::uint64_t length = clip.length();
    for (std::int64_t changes = random.between(1, 2); changes > 0 && length > 0; --changes) {
        // What has just happened matters most, but the reach is as often short as long.
        const std::uint64_t end = std::min(tick, length);
        const std::uint64_t reach = std::uint64_t{8} << random.between(0, 6);
        const std::uint64_t first =
            std::min(end - std::min(end, random.next() % reach), length - 1);
        const TickRange range{first, std::min(length, first + 1 + random.next() % reach)};
        switch (random.between(0, habits_.empty() ? 2 : 7)) {
            case 0: clip = without_range(clip, range); break;
            case 1: clip = with_range_twice(clip, range); break;
            case 2: {
                const Input kept = slice(clip, range).takes.front().input;
                clip = splice(clip, range, {{{kept, range.size()}}, {}});
                break;
            }
            case 3:
            case 4: add_gesture(pick(habits_, random), clip, range, random); break;
            default: change_control(clip, range, random);
        }
    }
    return clip;
}

/// Throughout the range, a control is let go or has a value that a gesture could give it.
void InputGenerator::change_control(Clip& clip, TickRange range, Random& random) const {
    const Habit& habit = pick(habits_, random);
    const Shape shape = shape_for(habit.channel, habit.range, random);
    const float value = random.one_in(4) ? 0 : pick(shape, random);
    clip = splice(clip, range, transformed(slice(clip, range), [&](Input& input) {
                      if (habit.while_holding) {
                          habit.while_holding->set(input, 1);
                      }
                      habit.channel.set(input, value);
                  }));
}

Clip retimed(const Clip& clip, std::uint64_t attempt, std::uint64_t longest, Random& random) {
    constexpr std::int64_t whole = 1000;
    constexpr std::uint64_t even_attempts = 21;
    constexpr std::int64_t even_step = 20;
    const bool is_even = attempt <= even_attempts;
    const auto step = static_cast<std::int64_t>(attempt / 2);
    // A change of speed is the same for all holds, though it may not touch some of them.
    const std::int64_t change = is_even ? (attempt % 2 == 0 ? step : -step) * even_step
                                        : random.between(-whole / 4, whole / 4);
    const std::uint64_t few_takes = std::max<std::uint64_t>(clip.takes.size() / 2, 2);
    Clip result{{}, clip.rate};
    std::int64_t owed = whole / 2;  // Thousandths of a tick, so that many short holds add up.
    for (const Take& take : clip.takes) {
        auto ticks = static_cast<std::int64_t>(std::min(take.ticks, longest));
        // A turn is as wide at any speed, and an edit is made once.
        const bool is_rigid = !take.input.edits.empty() ||
                              std::ranges::any_of(channels_of(take.input), &Channel::is_motion);
        if (!is_rigid && (is_even || !random.one_in(4))) {
            owed += ticks * change;
            const std::int64_t paid = (owed >= 0 ? owed : owed - whole + 1) / whole;
            ticks += paid;
            owed -= paid * whole;
        }
        if (!is_rigid && !is_even && random.one_in(few_takes)) {
            ticks += random.between(-3, 3);
        }
        result.append(take.input, static_cast<std::uint64_t>(std::max<std::int64_t>(ticks, 1)));
    }
    Input last = is_even || random.one_in(2) ? clip.takes.back().input : Input{};
    last.edits.clear();
    constexpr std::uint64_t least_extra = 120;
    result.append(last, std::max(least_extra, result.length() / 4));
    return slice(result, {0, std::min(longest, result.length())});
}

void InputGenerator::add_gesture(const Habit& habit, Clip& clip, TickRange starts, Random& random) {
    const std::uint64_t length = clip.length();
    const Shape shape = shape_for(habit.channel, habit.range, random);
    const std::uint64_t first = starts.first + random.next() % starts.size();
    const TickRange range{first, std::min<std::uint64_t>(length, first + shape.size())};
    Clip part;
    auto value = shape.begin();
    for (Take take : slice(clip, range).takes) {
        if (habit.while_holding) {
            habit.while_holding->set(take.input, 1);
        }
        for (std::uint64_t tick = 0; tick < take.ticks; ++tick) {
            habit.channel.set(take.input, *value++);
            part.append(take.input, 1);
        }
    }
    clip = splice(clip, range, part);
}

}  // namespace ticktape
