#include "run/scenario.hpp"

#include <fmt/format.h>

#include <utility>

#include "io/archive.hpp"
#include "run/replay_file.hpp"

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

}  // namespace

bool Scenario::has_input() const {
    const auto feeds = [](const Port& port) { return port.number || !port.bits.empty(); };
    const auto waits = [](const Readout& readout) { return readout.clocked(); };
    return clip || recording || std::any_of(harness.ports.begin(), harness.ports.end(), feeds) ||
           std::any_of(harness.readouts.begin(), harness.readouts.end(), waits);
}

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

DiffOptions Scenario::comparison(DiffOptions flags) const {
    flags.column_tolerances.insert(flags.column_tolerances.begin(), tolerances.begin(),
                                   tolerances.end());
    if (exec) {
        flags.optional.insert(flags.optional.end(), {"hash", "chain"});
    }
    return flags;
}

void apply_overrides(Scenario& scenario, std::span<const Override> overrides) {
    for (const Override& given : overrides) {
        const Origin origin{{fmt::format("--{}", given.option->flag)}, {}};
        blame(origin.where, [&] { given.option->apply(scenario, given.text, origin); });
    }
}

Scenario read_scenario(const std::filesystem::path& path, InputFile file) {
    Scenario scenario;
    scenario.file = file.whole();
    if (!is_tar(file) && is_replay(file)) {
        read_replay(file, path.parent_path(), scenario);
    } else if (find_recording_format(file) != nullptr) {
        scenario.recording = already_open(path, std::move(file));
    } else if (is_pattern(file)) {
        scenario.grid = already_open(path, std::move(file));
    } else {
        throw Error(file.whole(),
                    file.peek(1).empty() ? "the file is empty" : "the format is unknown",
                    "give a replay, a recording (per-tick CSV, tape, .rae, libTAS or evemu) or a "
                    "Wireworld pattern");
    }
    return scenario;
}

Scenario load_scenario(const std::filesystem::path& path, std::span<const Override> overrides) {
    Scenario scenario = read_scenario(path, InputFile(path));
    apply_overrides(scenario, overrides);
    return scenario;
}

Scenario load_scenario_unthinned(const std::filesystem::path& path,
                                 std::span<const Override> overrides) {
    Scenario scenario = load_scenario(path, {});
    scenario.trace = {};
    apply_overrides(scenario, overrides);
    return scenario;
}

}  // namespace ticktape
