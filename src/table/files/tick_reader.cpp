#include "table/files/tick_reader.hpp"

#include <utility>

#include <fmt/format.h>

namespace ticktape {

TickReader::TickReader(TraceSource source, TableOptions options)
    : source_(std::move(source)),
      options_(std::move(options)),
      scanner_(source_, options_),
      arranger_(scanner_, options_),
      sorter_(scanner_, options_),
      has_late_runs_(source_.quirks().is_out_of_order),
      sorts_(has_late_runs_ || options_.repeats == Repeats::last) {
    if (has_late_runs_) {
        sorter_.fetch_late_runs();
        scanner_.start_again();
    }
}

std::optional<MomentSpan> TickReader::span() const {
    return first_ ? std::optional(MomentSpan{*first_, *last_}) : std::nullopt;
}

std::vector<Warning> TickReader::warnings() const {
    std::vector<Warning> warnings;
    const std::optional<std::uint64_t> lost = arranger_.first_lost_line();
    const std::optional<std::uint64_t> line = lost ? lost : arranger_.first_superseded_line();
    if (line && (lost || !sorter_.has_gone_back())) {
        const std::string reason =
            lost ? "that has other columns"
                 : "the log never goes back to an earlier " + options_.key_name();
        warnings.push_back({Location{name().source, *line},
                            fmt::format("this row is dropped for a later one, but {}; if that is "
                                        "no rollback, pass --entity, --phase or --repeats in-order",
                                        reason),
                            Doubt::replaced_rows});
    }
    if (sorter_.has_dropped_predictions()) {
        warnings.push_back(
            {name(),
             fmt::format("it ends in a rollback, so what it had predicted after {} {} is left out",
                         options_.key_name(), last_->text())});
    }
    return warnings;
}

const Moment* TickReader::upcoming() const {
    const Moment* const next = scanner_.upcoming();
    return !sorts_ && next != nullptr && (!last_ || *next > *last_) ? next : nullptr;
}

void TickReader::resume_after(const Moment& last) {
    last_ = last;
    scanner_.resume();
}

bool TickReader::read(TickRows& tick) {
    if (sorts_ ? !sorter_.read(tick) : !scanner_.read(tick)) {
        return false;
    }
    arranger_.arrange(tick);
    if (!last_) {
        first_ = tick.moment();
    } else if (tick.moment() <= *last_) {
        refuse_order(tick);
    }
    last_ = tick.moment();
    return true;
}

void TickReader::refuse_order(const TickRows& tick) {
    const Location where{name().source, tick.line(0)};
    if (has_late_runs_) {
        throw repeated_row(where, tick, "", options_);
    }
    source_.quirks().is_out_of_order = true;
    throw ReadAgain(where,
                    fmt::format("{0} {1} follows {0} {2}", options_.key_name(),
                                tick.moment().text(), last_->text()),
                    "pass --repeats last if ticks are logged again after a rollback, or sort the "
                    "rows; only regular files can be compared in any order");
}

std::vector<Warning> all_that_is_left_out(const TickReader& reader) {
    std::vector<Warning> warnings = reader.warnings();
    if (const OtherTextLog* const log = reader.row_reader().other_text();
        log != nullptr && log->first_words()) {
        warnings.push_back(*log->first_words());
    }
    return warnings;
}

TraceOutline outline_of(TraceSource source, const TableOptions& options) {
    TraceOutline outline;
    read_in_any_order({&source, 1}, [&] {
        TickReader reader(source, options);
        outline = {};
        for (TickRows tick; reader.read(tick);) {
            outline.last_line = tick.line(0);
        }
        for (const FileColumn& column : reader.columns().all()) {
            outline.columns.push_back(column.name);
        }
        outline.span = reader.span();
        outline.warnings = all_that_is_left_out(reader);
    });
    return outline;
}

}  // namespace ticktape
