// Each flag is found by trying it on the logs. Names only say what to try first.

#include "table/files/flag_advice.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "base/text.hpp"
#include "table/files/tick_reader.hpp"

namespace ticktape {
namespace {

constexpr auto key_stems =
    std::to_array<std::string_view>({"tick", "frame", "turn", "step", "cycle", "time"});

constexpr auto phase_words =
    std::to_array<std::string_view>({"phase", "system", "sys", "stage", "pass", "step", "caller",
                                     "site", "func", "function", "fn"});

/// What the first ticks of a trace look like under some options.
struct Trial {
    bool has_numbers_as_keys = false;
    std::size_t ticks = 0;
    std::size_t ticks_with_repeats = 0;
    std::size_t repeats = 0;
    std::size_t new_entities = 0;  ///< The rows whose entity the tick before lacks.
    std::size_t known_entities = 0;
    std::vector<std::string> columns;  ///< Those that have no role yet.
};

Trial try_options(TraceSource source, TableOptions options) {
    constexpr std::size_t most_ticks = 200;
    constexpr std::size_t most_rows = 20'000;
    options.repeats = Repeats::in_order;
    options.requires_entity = false;
    Trial trial;
    try {
        TickScanner scanner(source, options);
        RowArranger arranger(scanner, options);
        trial.has_numbers_as_keys = scanner.upcoming() != nullptr && scanner.upcoming()->position();
        std::set<std::string> before;
        std::size_t rows = 0;
        for (TickRows tick; trial.ticks < most_ticks && rows < most_rows && scanner.read(tick);
             ++trial.ticks) {
            arranger.arrange(tick);
            const std::size_t repeats = trial.repeats;
            std::set<std::string> entities;
            for (std::size_t row = 0; row < tick.size(); ++row, ++rows) {
                trial.repeats += tick.repeat(row) > 0 ? 1U : 0U;
                const std::string& entity = *entities.emplace(tick.entity(row).name).first;
                ++(trial.ticks == 0 || before.contains(entity) ? trial.known_entities
                                                               : trial.new_entities);
            }
            trial.ticks_with_repeats += trial.repeats > repeats ? 1U : 0U;
            before = std::move(entities);
            for (const FileColumn& column : scanner.columns().all().subspan(trial.columns.size())) {
                trial.columns.push_back(column.role == ColumnRole::value ? column.name : "");
            }
        }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): what came before it still counts.
    }
    return trial;
}

bool names_a_phase(std::string_view name) {
    return std::ranges::count(phase_words, to_lower(name)) > 0;
}

class Advisor {
public:
    Advisor(std::span<const TraceSource> sources, TableOptions options)
        : sources_(sources), options_(std::move(options)) {}

    /// Empty if nothing helps.
    std::string flags(bool offers_overlap) {
        if (!find_key()) {
            return "";
        }
        for (const TraceSource& source : sources_) {
            find_phase_and_entity(source);
        }
        const bool have_one_span = read_all();
        return flags_ + (!flags_.empty() && offers_overlap && !have_one_span ? " --overlap" : "");
    }

private:
    void add(std::string_view flag, std::string_view value) {
        const bool is_plain = std::ranges::all_of(value, [](char c) {
            return is_letter(c) || is_digit(c) || c == '_' || c == '.' || c == '-';
        });
        flags_ += fmt::format(" {} {}", flag, is_plain ? std::string(value) : "COLUMN");
    }

    [[nodiscard]] bool all_have_key(const TableOptions& options) const {
        return std::ranges::all_of(sources_, [&](const TraceSource& source) {
            return try_options(source, options).has_numbers_as_keys;
        });
    }

    bool find_key() {
        if (try_options(sources_.front(), options_).ticks > 0) {
            return true;
        }
        TableOptions trying = options_;
        trying.by_row = true;
        const std::vector<std::string> columns = try_options(sources_.front(), trying).columns;
        trying.by_row = false;
        for (const std::string_view stem : key_stems) {
            std::vector<std::string> names = {std::string(stem)};
            std::ranges::copy_if(columns, std::back_inserter(names),
                                 [stem](const std::string& name) {
                                     return to_lower(name).find(stem) != std::string::npos ||
                                            name == stem.substr(0, 1);
                                 });
            for (const std::string& name :
                 std::span(names).first(std::min(names.size(), most_tried))) {
                if (trying.key.front() = name; all_have_key(trying)) {
                    options_ = trying;
                    add("--key", name);
                    return true;
                }
            }
        }
        return false;
    }

    void find_phase_and_entity(const TraceSource& source) {
        Trial now = try_options(source, options_);
        std::vector<std::string> columns = now.columns;
        std::erase(columns, "");
        std::ranges::stable_partition(columns, names_an_id);
        const auto take_if_better = [&](std::string TableOptions::*flag,
                                        const std::string& column) {
            TableOptions trying = options_;
            trying.*flag = column;
            const Trial trial = try_options(source, trying);
            // A column of any name will do for an id if it explains the repeats, and its values
            // last.
            const bool is_named = flag == &TableOptions::phase || names_an_id(column);
            if (trial.repeats < now.repeats &&
                (is_named || (trial.new_entities <= trial.known_entities / 2 &&
                              2 * trial.ticks_with_repeats <= trial.ticks))) {
                options_ = trying;
                now = trial;
                add(flag == &TableOptions::phase ? "--phase" : "--entity", column);
            }
        };
        for (const std::string& column : columns) {
            const std::string_view listed = name_in_list(column);
            if (options_.phase.empty() && names_a_phase(listed)) {
                add("--phase", options_.phase = listed);
            } else if (options_.phase.empty() && names_a_phase(column)) {
                take_if_better(&TableOptions::phase, column);
            }
        }
        for (std::size_t index = 0; index < columns.size() && options_.entity.empty(); ++index) {
            const std::string& column = columns[index];
            const bool is_usual = 2 * now.ticks_with_repeats > now.ticks;
            if (const std::string_view listed = name_in_list(column); names_an_id(listed)) {
                add("--entity", options_.entity = listed);
            } else if (index < most_tried && !options_.is_phase(column) &&
                       (names_an_id(column) || is_usual)) {
                take_if_better(&TableOptions::entity, column);
            }
        }
        if (2 * now.ticks_with_repeats > now.ticks && options_.phase.empty() &&
            options_.repeats == Repeats::refused) {
            options_.repeats = Repeats::in_order;
            add("--repeats", "in-order");
        }
    }

    /// Finds rollbacks. Returns whether the traces start and end together.
    bool read_all() {
        std::vector<MomentSpan> spans;
        for (std::size_t index = 0; index < sources_.size();) {
            try {
                if (const std::optional<MomentSpan> span =
                        outline_of(sources_[index], options_).span) {
                    spans.push_back(*span);
                }
                ++index;
            } catch (const NeedsFlags&) {
                if (options_.repeats != Repeats::refused ||
                    !try_options(sources_[index], options_).has_numbers_as_keys) {
                    return true;
                }
                options_.repeats = Repeats::last;
                add("--repeats", "last");
            } catch (const Error&) {
                ++index;
            }
        }
        return std::ranges::all_of(spans, [&](const MomentSpan& span) {
            return span.first == spans.front().first && span.last == spans.front().last;
        });
    }

    static constexpr std::size_t most_tried = 8;

    std::span<const TraceSource> sources_;
    TableOptions options_;
    std::string flags_;
};

}  // namespace

Error with_all_flags(const NeedsFlags& refusal, std::span<const TraceSource> sources,
                     const TableOptions& options, bool offers_overlap) {
    const bool can_look = std::ranges::all_of(sources, &TraceSource::can_reopen) &&
                          options.has_header && !options.by_row;
    const std::string flags = can_look ? Advisor(sources, options).flags(offers_overlap) : "";
    return {refusal.where, refusal.cause,
            flags.empty() ? refusal.remedy
                          : fmt::format("to read {}, pass{}",
                                        sources.size() > 1 ? "these logs" : "it", flags)};
}

}  // namespace ticktape
