#include "run/scenario/scenario.hpp"

#include <utility>

#include <fmt/format.h>

#include "base/io/archive.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "run/scenario/replay_file.hpp"
#include "scene/scene_file.hpp"
#include "sim/snapshot/header.hpp"

namespace ticktape {
namespace {

/// Hands out `file` itself the first time, because a pipe cannot be opened twice.
InputRef already_open(const std::filesystem::path& path, InputFile file) {
    const Location where = file.whole();
    const auto unused = std::make_shared<std::optional<InputFile>>(std::move(file));
    return {path, where, [path, unused] {
                std::optional<InputFile> first = std::exchange(*unused, std::nullopt);
                return first ? std::move(*first) : InputFile(path);
            }};
}

const ScenarioOption& option_for_key(std::string_view key) {
    const auto options = scenario_options();
    return *std::find_if(options.begin(), options.end(),
                         [&](const ScenarioOption& option) { return option.replay_key == key; });
}

/// A bare snapshot names its own model, rate and parameters.
void adopt_snapshot(const std::filesystem::path& path, InputFile file, Scenario& scenario) {
    if (!file.regular_path()) {
        throw Error(file.whole(), "a snapshot alone has to be read twice",
                    "give a file and not a pipe");
    }
    BlockReader in(std::move(file));
    const RunIdentity identity = read_header(in).identity;
    apply_replay_key(scenario, "model", identity.model, in.name());
    apply_replay_key(scenario, "rate", spelled(identity.rate), in.name());
    for (const auto& [name, value] : identity.parameters) {
        apply_replay_key(scenario, "params", fmt::format("{}={}", name, value), in.name());
    }
    scenario.resume = {path, in.name(), [path] { return InputFile(path); }};
    scenario.knows_start = false;
}

}  // namespace

std::unique_ptr<Recording> Scenario::open_input(const Warn& warn) const {
    if (clip) {
        return play(clip);
    }
    if (!recording) {
        return nullptr;
    }
    return remapped(open_recording(recording.open(), {pointer, first_frame, rate,
                                                      second_recording.open, second_offset, warn}),
                    remap);
}

std::shared_ptr<const Scene> Scenario::open_scene() const {
    return loaded_scene || !scene ? loaded_scene : read_scene(scene.open());
}

void apply_option(Scenario& scenario, const ScenarioOption& option, std::string_view text,
                  const Origin& origin) {
    blame(origin.where, [&] { option.apply(scenario, text, origin); });
    scenario.applied.push_back({&option, std::string(text), origin.folder});
}

void apply_replay_key(Scenario& scenario, std::string_view key, std::string_view text,
                      const Location& where) {
    apply_option(scenario, option_for_key(key), text, {where, {}});
}

void apply_overrides(Scenario& scenario, std::span<const Override> overrides) {
    for (const Override& given : overrides) {
        const Origin origin{{fmt::format("--{}", given.option->flag)}, {}};
        if (given.option->flag != "expect") {
            apply_option(scenario, *given.option, given.text, origin);
            continue;
        }
        // One flag is one whole expectation, and gets the next number as a replay's would.
        const std::size_t number = scenario.expectations.size() + 1;
        const std::vector<std::string_view> entries = words(given.text);
        for (const std::string_view entry :
             entries.empty() ? std::vector<std::string_view>{""} : entries) {
            blame(origin.where, [&] {
                return read_pair(entry, '=',
                                 "KEY=VALUE with blanks between, as in 'column=body.pos.y max=2'");
            });
            apply_option(scenario, *given.option, fmt::format("{}.{}", number, entry), origin);
        }
    }
}

Scenario read_scenario(const std::filesystem::path& path, InputFile file, Scenario scenario) {
    scenario.file = file.whole();
    if (is_snapshot(file)) {
        adopt_snapshot(path, std::move(file), scenario);
    } else if (!is_tar(file) && is_replay(file)) {
        read_replay(file, path.parent_path(), scenario);
    } else if (find_recording_format(file) != nullptr) {
        scenario.recording = already_open(path, std::move(file));
    } else if (is_pattern(file)) {
        apply_replay_key(scenario, "grid", path.string(), scenario.file);
        scenario.grid = already_open(path, std::move(file));
    } else {
        throw Error(file.whole(),
                    file.peek(1).empty() ? "the file is empty" : "the format is unknown",
                    "give a replay, a recording (per-tick CSV, tape, .rae, libTAS or evemu), a "
                    "Wireworld pattern or a snapshot");
    }
    return scenario;
}

Scenario load_scenario(const std::filesystem::path& path, std::span<const Override> overrides) {
    Scenario scenario = read_scenario(path, InputFile(path));
    apply_overrides(scenario, overrides);
    return scenario;
}

Scenario unthinned(Scenario scenario, std::span<const Override> overrides) {
    scenario.trace = {};
    apply_overrides(scenario, overrides);
    return scenario;
}

}  // namespace ticktape
