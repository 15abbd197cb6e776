#include "run/trace_source.hpp"

#include "base/text.hpp"
#include "trace/trace_writer.hpp"

namespace ticktape {
namespace {

class TraceSource final : public Source {
public:
    explicit TraceSource(Runner& runner) : runner_(runner), writer_(names_of(runner.columns())) {}

    /// Some more whole rows, valid until the next call; empty at the end.
    std::string_view next_block() {
        if (started_) {
            writer_.clear();
        }
        started_ = true;
        while (writer_.text().size() < std::size_t{1} << 16 && runner_.next_row()) {
            writer_.add_row(runner_.tick(), runner_.values());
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

}  // namespace ticktape
