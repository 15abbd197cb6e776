#include "table/files/tick_reader.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

/// Some thousand ticks of a small game, or eight of 10,000 entities. A file with a deeper rollback
/// is sorted.
constexpr std::size_t room_for_rollbacks = 10 * limits::mebibyte;

std::size_t room_to_sort(const TraceSource& source, Repeats repeats) {
    if (source.needs_sorting()) {
        return limits::held_row_bytes;
    }
    return repeats == Repeats::last ? room_for_rollbacks : 0;
}

}  // namespace

/// Makes the rows of a tick out of its records.
///
/// It sorts the records by entity, so that their order in the file means nothing. Where rows name
/// their own cells, records of one entity that share no column are parts of one row. Other records
/// of one entity are repeats.
class RowArranger {
public:
    /// Both must outlive the arranger.
    RowArranger(const TickScanner& scanner, const TableOptions& options)
        : scanner_(scanner), options_(options) {}

    /// Throws Error on a repeat that the options do not allow.
    void arrange(TickRows& tick);

    /// The line of a row that `Repeats::last` has dropped, for another of its tick directly after
    /// it.
    [[nodiscard]] std::optional<std::uint64_t> first_superseded_line() const {
        return first_superseded_line_;
    }

private:
    using Record = TickRows::Record;

    static void sort_records(TickRows& tick);
    void drop_superseded(TickRows& tick);
    static void drop_empty_holders(TickRows& tick);
    void make_rows(TickRows& tick);
    void start_entity();
    std::optional<std::uint32_t> take_record(const TickRows& tick, std::uint32_t index);
    [[nodiscard]] Error repeated(const TickRows& tick, const Record& record) const;

    /// What has filled a column last.
    struct Filling {
        std::uint64_t row = 0;
        std::uint32_t record = 0;
    };

    const TickScanner& scanner_;
    const TableOptions& options_;
    std::optional<std::uint64_t> first_superseded_line_;
    std::vector<Filling> fillings_;  ///< For each column.
    std::uint64_t row_ = 0;          ///< Counts up, so that the fillings need no clearing.
    std::optional<std::uint32_t> last_record_;  ///< In the present row.
};

void RowArranger::arrange(TickRows& tick) {
    // Most traces have one row a tick, which needs no arranging.
    if (tick.records_.size() == 1 && !scanner_.names_cells()) {
        tick.order_.push_back(0);
        tick.rows_.push_back({1, 0});
        return;
    }
    fillings_.resize(scanner_.columns().size());
    sort_records(tick);
    if (options_.repeats == Repeats::last) {
        drop_superseded(tick);
    }
    if (scanner_.names_cells()) {
        drop_empty_holders(tick);
    }
    make_rows(tick);
}

void RowArranger::sort_records(TickRows& tick) {
    tick.order_.resize(tick.records_.size());
    std::iota(tick.order_.begin(), tick.order_.end(), 0);
    const auto is_before = [&tick](std::uint32_t a, std::uint32_t b) {
        const std::strong_ordering order =
            tick.entity_of(tick.records_[a]) <=> tick.entity_of(tick.records_[b]);
        return std::is_eq(order) ? a < b : std::is_lt(order);
    };
    if (!std::is_sorted(tick.order_.begin(), tick.order_.end(), is_before)) {
        std::sort(tick.order_.begin(), tick.order_.end(), is_before);
    }
}

/// A tick that is logged twice in a row starts again with the first line that repeats something.
void RowArranger::drop_superseded(TickRows& tick) {
    const std::vector<Record>& records = tick.records_;
    std::vector<std::optional<std::uint32_t>> repeats(records.size());
    for (std::size_t place = 0; place < records.size(); ++place) {
        const std::uint32_t index = tick.order_[place];
        if (place == 0 ||
            tick.entity_of(records[index]) != tick.entity_of(records[tick.order_[place - 1]])) {
            start_entity();
        }
        repeats[index] = take_record(tick, index);
    }
    std::uint32_t start = 0;
    std::uint32_t start_of_line = 0;
    for (std::uint32_t index = 0; index < records.size(); ++index) {
        if (records[index].line != records[start_of_line].line) {
            start_of_line = index;
        }
        if (repeats[index] && *repeats[index] >= start) {
            start = start_of_line;
        }
    }
    if (start > 0 && !first_superseded_line_) {
        first_superseded_line_ = records.front().line;
    }
    std::erase_if(tick.order_, [start](std::uint32_t index) { return index < start; });
}

/// A line that has nothing but its key and its entities is no row of its own.
void RowArranger::drop_empty_holders(TickRows& tick) {
    const auto is_empty = [&tick](std::uint32_t index) {
        const Record& record = tick.records_[index];
        return record.name_size == 0 && record.first_cell == record.end_cell;
    };
    if (!std::ranges::all_of(tick.order_, is_empty)) {
        std::erase_if(tick.order_, is_empty);
    }
}

void RowArranger::make_rows(TickRows& tick) {
    for (std::uint32_t place = 0; place < tick.order_.size(); ++place) {
        const std::uint32_t index = tick.order_[place];
        const Record& record = tick.records_[index];
        if (place == 0 ||
            tick.entity_of(record) != tick.entity_of(tick.records_[tick.order_[place - 1]])) {
            start_entity();
            tick.rows_.emplace_back();
        }
        if (take_record(tick, index)) {
            if (options_.repeats != Repeats::in_order) {
                throw repeated(tick, record);
            }
            start_entity();
            take_record(tick, index);
            tick.rows_.push_back({0, tick.rows_.back().repeat + 1});
        }
        tick.rows_.back().end = place + 1;
    }
}

void RowArranger::start_entity() {
    ++row_;
    last_record_.reset();
}

/// Returns the latest record since `start_entity` that this record cannot share a row with.
std::optional<std::uint32_t> RowArranger::take_record(const TickRows& tick, std::uint32_t index) {
    if (!scanner_.names_cells()) {
        return std::exchange(last_record_, index);
    }
    std::optional<std::uint32_t> rival;
    const Record& record = tick.records_[index];
    for (const TickRows::Cell& cell : tick.cells_of(record)) {
        const FileColumn& column = scanner_.columns()[cell.column];
        const Filling earlier = std::exchange(fillings_[cell.column], {row_, index});
        if (earlier.row == row_ && earlier.record == index) {
            throw named_twice(column, {scanner_.reader().location().source, record.line});
        }
        if (earlier.row == row_ && column.role != ColumnRole::entity) {
            rival = std::max(rival.value_or(0), earlier.record);
        }
    }
    return rival;
}

Error RowArranger::repeated(const TickRows& tick, const Record& record) const {
    const Location where{scanner_.reader().location().source, record.line};
    const std::string moment =
        fmt::format("{} {}", options_.key_name(), printable(tick.key_cell()));
    constexpr std::string_view repeats =
        "--repeats last if ticks are logged again after a rollback, or --repeats in-order";
    if (const std::string_view entity = tick.entity_of(record).name; !entity.empty()) {
        return {where, fmt::format("entity {} is repeated in {}", printable(entity), moment),
                fmt::format("give each its own id; or pass {}", repeats)};
    }
    const std::span<const FileColumn> columns = scanner_.columns().all();
    const FileColumn* const id = find_named(columns, "id");
    return {where, moment + " is repeated",
            fmt::format("pass --entity {} if that tells its rows apart, {}",
                        id != nullptr ? id->name : "COLUMN", repeats)};
}

TickReader::TickReader(TraceSource source, TableOptions options)
    : source_(std::move(source)),
      options_(std::move(options)),
      scanner_(source_.open(options_), options_),
      arranger_(std::make_unique<RowArranger>(scanner_, options_)),
      room_to_sort_(room_to_sort(source_, options_.repeats)) {}

TickReader::~TickReader() = default;

std::optional<Warning> TickReader::doubt() const {
    const std::optional<std::uint64_t> line = arranger_->first_superseded_line();
    if (!line || has_gone_back_) {
        return row_reader().doubt();
    }
    return Warning{
        {name().source, *line},
        fmt::format(
            "this row is dropped for a later one, but the log never goes back to an earlier {}; "
            "if that is no rollback, pass --entity or --repeats in-order",
            options_.key_name()),
        Doubt::replaced_rows};
}

const Moment* TickReader::upcoming() const {
    const Moment* const next = scanner_.upcoming();
    return room_to_sort_ == 0 && next != nullptr && (!last_ || *next > *last_) ? next : nullptr;
}

void TickReader::resume_after(const Moment& last) {
    last_ = last;
    scanner_.resume();
}

bool TickReader::read(TickRows& tick) {
    if (room_to_sort_ > 0 ? !read_sorted(tick) : !scanner_.read(tick)) {
        return false;
    }
    arranger_->arrange(tick);
    require_rising(tick.moment(), tick.line(0));
    last_ = tick.moment();
    return true;
}

bool TickReader::read_sorted(TickRows& tick) {
    while ((held_.empty() || held_bytes_ <= room_to_sort_) && scanner_.read(tick)) {
        hold(tick);
    }
    if (held_.empty()) {
        return false;
    }
    tick = std::move(held_.extract(held_.begin()).mapped());
    held_bytes_ -= tick.bytes();
    return true;
}

void TickReader::hold(TickRows& run) {
    auto known = held_.lower_bound(run.moment());
    const auto is_same_tick = [&](auto entry) {
        return entry != held_.end() && entry->first.is_near(run.moment(), options_.key_tolerance);
    };
    if (!is_same_tick(known) && known != held_.begin()) {
        --known;
    }
    if (!is_same_tick(known)) {
        // A copy takes no more memory than it needs, and leaves the run's to be used again.
        held_bytes_ += held_.emplace(run.moment(), run).first->second.bytes();
        return;
    }
    has_gone_back_ = true;
    TickRows& tick = known->second;
    held_bytes_ -= tick.bytes();
    if (options_.repeats == Repeats::last) {
        tick = run;
    } else {
        tick.append(run);
    }
    held_bytes_ += tick.bytes();
}

void TickReader::require_rising(const Moment& moment, std::uint64_t line) const {
    if (!last_ || moment > *last_) {
        return;
    }
    const Location where{name().source, line};
    const std::string cause =
        fmt::format("{0} {1} follows {0} {2}", options_.key_name(), moment.text(), last_->text());
    if (moment == *last_ && room_to_sort_ == 0) {
        throw OutOfOrder(where,
                         fmt::format("{} {} is repeated", options_.key_name(), moment.text()),
                         "pass --entity COLUMN if that tells its rows apart, or --repeats");
    }
    if (room_to_sort_ == limits::held_row_bytes) {
        throw Error(where,
                    fmt::format("{}, and the rows are past the limit of {} MiB for sorting", cause,
                                limits::held_row_bytes / limits::mebibyte),
                    "sort them by their key first");
    }
    throw OutOfOrder(where, cause,
                     "pass --repeats last if ticks are logged again after a rollback, or sort the "
                     "rows; only regular files can be compared in any order");
}

TraceOutline outline_of(TraceSource source, const TableOptions& options) {
    TraceOutline outline;
    read_in_any_order({&source, 1}, [&] {
        TickReader reader(source, options);
        outline = {};
        for (TickRows tick; reader.read(tick);) {
            outline.span = {outline.span ? outline.span->first : tick.moment(), tick.moment()};
            outline.last_line = tick.line(0);
        }
        for (const FileColumn& column : reader.columns().all()) {
            outline.columns.push_back(column.name);
        }
        outline.doubt = reader.doubt();
    });
    return outline;
}

}  // namespace ticktape
