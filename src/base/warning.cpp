#include "base/warning.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr auto doubt_table = std::to_array<DoubtInfo>({
    {Doubt::unread_input, "unread-input", true,
     "The model or game never reads some of the input, or the run ends before the input or a "
     "read-out does"},
    {Doubt::unread_parameter, "unread-parameter", false,
     "A parameter is set, and the game never reads it"},
    {Doubt::unused_flag, "unused-flag", true,
     "A flag has nothing to act on, or is given again with another value"},
    {Doubt::unseen_name, "unseen-name", true,
     "An expression names a word, action or axis that the run never has, so it may be misspelt"},
    {Doubt::unknown_model, "unknown-model", true,
     "A program is to match a model that ticktape does not have"},
    {Doubt::missing_column, "missing-column", false,
     "A program never prints a column that was asked for"},
    {Doubt::loose_probe, "loose-probe", false, "A probe or port is on an empty cell"},
    {Doubt::untried_value, "untried-value", false,
     "`fuzz` never tried a value of `--vary`, or never judged an expectation with it"},
    {Doubt::odd_start, "odd-start", false,
     "A search starts with the body in the void or in a wall, and so sees little of the level"},
    {Doubt::odd_goal, "odd-goal", false,
     "A goal is true at the start, or is met by another entity than the player, or by a body that "
     "walls do not stop"},
    {Doubt::wide_tolerance, "wide-tolerance", false,
     "A relative tolerance of 1 or more accepts any two numbers of one sign"},
    {Doubt::skipped_ticks, "skipped-ticks", false,
     "The ticks that a golden skips have changed, and its hash cannot tell whether a tolerance "
     "covers that. Once allowed, those ticks are not checked"},
    {Doubt::orphan_golden, "orphan-golden", false, "A golden has no replay"},
    {Doubt::misnamed_replay, "misnamed-replay", false,
     "A file in the suite looks like a replay, but is not named `NAME.replay.toml`"},
    {Doubt::other_rate, "other-rate", false, "A game is played at another rate than its own"},
    {Doubt::other_session, "other-session", false,
     "A kit's recording has no golden yet, and its replay does not trace what live play did"},
    {Doubt::game_warning, "game-warning", false,
     "A game or its kit prints a line with `ticktape: warning:`"},
    {Doubt::logged_error, "logged-error", false,
     "A game logs a well-known error line. Unless it is allowed, this fails the run with exit "
     "code 1"},
    {Doubt::cut_file, "cut-file", false, "A recording or pattern seems to have lost a part"},
    {Doubt::guessed_input, "guessed-input", false,
     "A recording leaves its take, its start or the pointer's first place open"},
    {Doubt::lost_input, "lost-input", false,
     "Reading, resampling or converting a recording loses some of its input"},
    {Doubt::unknown_colour, "unknown-colour", false,
     "An image has a colour that is not in its palette"},
    {Doubt::other_lines, "other-lines", true,
     "The text of a log that is in no column differs, or has nothing to be compared with"},
    {Doubt::replaced_rows, "replaced-rows", false,
     "`--repeats last` drops rows that do not look like a rollback"},
    {Doubt::between_rows, "between-rows", true,
     "Of two traces at different rates, the finer does something between the rows of the other"},
});

}  // namespace

std::span<const DoubtInfo> all_doubts() {
    return doubt_table;
}

const DoubtInfo& info_of(Doubt doubt) {
    return *std::ranges::find(doubt_table, doubt, &DoubtInfo::doubt);
}

void add_doubts(Doubts& doubts, std::string_view names) {
    for (const std::string_view name : split(names, ',')) {
        if (const DoubtInfo* const info = find_named(doubt_table, name)) {
            doubts.insert(info->doubt);
        } else if (!name.empty()) {
            throw Error("there is no doubt " + quote(name), suggest(name, names_of(doubt_table)));
        }
    }
}

std::string Warning::text() const {
    std::string located = located_message(where, message);
    if (!doubt) {
        return located;
    }
    return fmt::format("{}{} If this is intended: --allow {}", located,
                       located.ends_with('?') ? "" : ".", info_of(*doubt).name);
}

void Warn::operator()(const Warning& warning) const {
    if (listener_) {
        listener_(warning);
    }
}

Warn Warn::allowing(const Doubts& allowed) const {
    if (allowed.empty() || !listener_) {
        return *this;
    }
    return Warn([listener = listener_, allowed](const Warning& warning) {
        if (!warning.doubt || !allowed.contains(*warning.doubt)) {
            listener(warning);
        }
    });
}

Warn Warn::once_each() const {
    struct Given {
        std::mutex mutex;
        std::set<std::string> texts;
    };
    return Warn([warn = *this, given = std::make_shared<Given>()](const Warning& warning) {
        const std::scoped_lock lock(given->mutex);
        if (given->texts.insert(warning.text()).second) {
            warn(warning);
        }
    });
}

}  // namespace ticktape
