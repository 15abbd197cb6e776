#include "run/loop/trace_source.hpp"

#include "base/text.hpp"
#include "table/formats/csv_table.hpp"
#include "table/formats/vcd.hpp"

namespace ticktape {
namespace {

constexpr std::uint64_t most_ticks_in_block = 1 << 16;

class TraceSource final : public Source {
public:
    explicit TraceSource(Runner& runner) : runner_(runner), writer_(names_of(runner.columns())) {}

    /// Some more whole rows, valid until the next call; empty at the end.
    std::string_view next_block() {
        if (started_) {
            writer_.clear();
        }
        started_ = true;
        // A block also ends before a long way to the next row, so that rows appear as they are
        // made.
        const std::uint64_t first_tick = runner_.tick();
        while (!writer_.is_full() && runner_.next_row()) {
            writer_.add_row(runner_.tick(), runner_.values());
            if (runner_.next_row_tick() - first_tick > most_ticks_in_block) {
                break;
            }
        }
        return writer_.text();
    }

    std::size_t read(std::span<char> buffer) override {
        if (unread_.empty()) {
            unread_ = next_block();
        }
        const std::size_t count = unread_.copy(buffer.data(), buffer.size());
        unread_.remove_prefix(count);
        return count;
    }

private:
    Runner& runner_;
    TraceWriter writer_;
    bool started_ = false;
    std::string_view unread_;
};

}  // namespace

std::unique_ptr<Source> trace_source(Runner& runner) {
    return std::make_unique<TraceSource>(runner);
}

void write_trace(Runner& runner, Sink& sink) {
    TraceSource source(runner);
    for (auto block = source.next_block(); !block.empty(); block = source.next_block()) {
        sink.write(block);
    }
}

void write_waveform(Runner& runner, Sink& sink) {
    VcdWriter writer(runner.columns(), sink);
    while (runner.next_row()) {
        writer.add_row(runner.tick(), runner.values());
    }
    writer.finish();
}

}  // namespace ticktape
