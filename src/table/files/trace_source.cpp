#include "table/files/trace_source.hpp"

#include <algorithm>
#include <cassert>
#include <filesystem>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "base/io/output_file.hpp"
#include "base/io/scratch_file.hpp"
#include "base/limits.hpp"

namespace ticktape {
namespace {

/// Two logs count alike, even if only one gets as far as a letter, or has one by damage. The
/// exception is a trace that starts at the same tick in decimal. True if `other` has changed.
bool share_base(const TraceSource& source, const TraceSource& other) {
    const TraceQuirks& own = source.quirks();
    TraceQuirks& others = other.quirks();
    const bool is_decimal = own.first_key != others.first_key &&
                            Moment::of_hexadecimal(own.first_key) == Moment::of(others.first_key);
    return own.has_hexadecimal_keys && !is_decimal &&
           !std::exchange(others.has_hexadecimal_keys, true);
}

}  // namespace

struct TraceSource::Trace {
    Location name;
    Table* table = nullptr;
    std::optional<std::filesystem::path> path;  ///< Of a regular file, or of a pipe's copy.
    std::optional<ScratchFile> copy;
    std::optional<InputFile> unread;
    TraceQuirks quirks;
};

TraceSource::TraceSource(InputFile file) : trace_(std::make_shared<Trace>()) {
    trace_->name = file.whole();
    trace_->path = file.regular_path();
    trace_->unread = std::move(file);
}

TraceSource::TraceSource(Table& table, std::string name) : trace_(std::make_shared<Trace>()) {
    trace_->name = {std::move(name)};
    trace_->table = &table;
}

const Location& TraceSource::name() const {
    return trace_->name;
}

bool TraceSource::can_reopen() const {
    return trace_->path.has_value();
}

TraceQuirks& TraceSource::quirks() const {
    return trace_->quirks;
}

void TraceSource::keep() {
    if (can_reopen() || trace_->table != nullptr) {
        return;
    }
    InputFile pipe = take_file();
    const ScratchFile& copy = trace_->copy.emplace(".trace");
    const std::unique_ptr<Sink> sink = open_log(copy.path(), 0);
    std::uint64_t size = 0;
    for (std::string_view bytes = pipe.peek(1); !bytes.empty(); bytes = pipe.peek(1)) {
        size += bytes.size();
        if (size > limits::spooled_bytes) {
            throw Error(
                name(),
                fmt::format("this has to be read twice, and is past the limit of {} MiB for a pipe",
                            limits::spooled_bytes / limits::mebibyte),
                "write it to a file first");
        }
        sink->write(bytes);
        pipe.skip(bytes.size(), 0);
    }
    sink->finish();
    trace_->path = copy.path();
}

Layout TraceSource::layout(const TableOptions& options) {
    return find_layout(unread(), options);
}

std::unique_ptr<RowReader> TraceSource::open(const TableOptions& options) {
    return trace_->table != nullptr ? rows_of_table(*trace_->table, name())
                                    : rows_of_file(take_file(), options);
}

InputFile& TraceSource::unread() {
    if (!trace_->unread) {
        assert(can_reopen());
        const std::filesystem::path& path = *trace_->path;
        trace_->unread = trace_->copy ? InputFile(name(), file_source(path)) : InputFile(path);
    }
    return *trace_->unread;
}

InputFile TraceSource::take_file() {
    InputFile file = std::move(unread());
    trace_->unread.reset();
    return file;
}

void read_in_any_order(std::span<TraceSource> sources, const std::function<void()>& read) {
    const bool can_repeat = std::ranges::all_of(sources, &TraceSource::can_reopen);
    const auto shares_base = [&] {
        return can_repeat && sources.size() == 2 &&
               (share_base(sources[0], sources[1]) || share_base(sources[1], sources[0]));
    };
    for (bool is_done = false; !is_done;) {
        try {
            read();
            is_done = !shares_base();
        } catch (const ReadAgain&) {
            if (!shares_base() && !can_repeat) {
                throw;
            }
        } catch (const Error&) {
            if (!shares_base()) {
                throw;
            }
        }
    }
}

}  // namespace ticktape
