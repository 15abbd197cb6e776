// Making a scenario from a file and from flags.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "run/scenario/scenario.hpp"

namespace ticktape {

/// The builder gathers values, of which later ones win, and applies them in `build`. All of the
/// functions may throw Error.
class ScenarioBuilder {
public:
    /// All that it and its copies build share their scenes, through `scenes`.
    explicit ScenarioBuilder(std::shared_ptr<SceneCache> scenes = std::make_shared<SceneCache>())
        : scenes_(std::move(scenes)) {}

    /// Reads a replay, or takes a bare recording, pattern or snapshot. `file` is `path`, opened.
    void add_file(const std::filesystem::path& path, InputFile file);
    void add_file(const std::filesystem::path& path) { add_file(path, InputFile(path)); }

    /// Takes a random grid in place of a file.
    void add_random_grid(Point size);

    /// The defaults among `overrides` go before all else.
    void add_flags(std::span<const Override> overrides);

    /// As if a replay had `text` for that key.
    void add_key(std::string_view key, std::string text, const Location& where);

    /// Drops all that has been said in that group so far.
    void forget(OptionGroup group);
    void forget_all_but_flags(OptionGroup group);

    void forget_expectation(std::string_view name);

    [[nodiscard]] ScenarioDraft build() const;

private:
    void add_bare_file(const ScenarioOption& option, InputFile file);
    void add_bare_snapshot(InputFile file);
    [[nodiscard]] std::uint64_t next_table_of(const ScenarioOption& option) const;
    void add_numbered_table(const Override& given);

    std::shared_ptr<SceneCache> scenes_;
    ScenarioDraft draft_;          ///< With `values` that are not yet applied.
    bool needs_alphabet_ = false;  ///< Whether only an alphabet could make sense of the file.
};

/// The scenario of one file, with flags on top. Throws Error.
ScenarioDraft load_scenario(const std::filesystem::path& path, std::span<const Override> overrides);

/// The scenario for a picture or a waveform, in which a replay's `[trace]` would leave gaps.
ScenarioDraft load_without_trace_choice(const std::filesystem::path& path, InputFile file,
                                        std::span<const Override> overrides);

/// What the flags and the project file say without any other file. Throws Error.
ScenarioDraft scenario_of_flags(std::span<const Override> overrides);

}  // namespace ticktape
