#include "run/exec/rollback_rows.hpp"

#include <deque>
#include <string>
#include <utility>

#include "base/text.hpp"

namespace ticktape {
namespace {

class RollbackRows final : public Sink {
public:
    RollbackRows(Sink& sink, std::uint64_t depth) : sink_(sink), depth_(depth) {}

    void write(std::string_view bytes) override {
        while (bytes.find('\n') != std::string_view::npos) {
            add_line(std::exchange(unfinished_, {}).append(take_until(bytes, '\n')));
        }
        unfinished_ += bytes;
    }

    void finish() override {
        while (!rows_.empty()) {
            write_first_tick();
        }
        sink_.finish();
    }

private:
    void add_line(std::string line) {
        if (!std::exchange(has_header_, true)) {
            sink_.write(line + ",sync\n");
            return;
        }
        rows_.push_back(std::move(line));
        if (rows_.size() == depth_) {
            write_first_tick();
        }
    }

    void write_first_tick() {
        std::string text;
        for (const std::string& row : rows_) {
            text += row + (text.empty() ? ",save\n" : ",ahead\n");
        }
        sink_.write(text + rows_.front() + ",load\n");
        rows_.pop_front();
    }

    Sink& sink_;
    std::uint64_t depth_;
    bool has_header_ = false;
    std::string unfinished_;
    std::deque<std::string> rows_;
};

}  // namespace

std::unique_ptr<Sink> with_rollbacks(Sink& sink, std::uint64_t depth) {
    return std::make_unique<RollbackRows>(sink, depth);
}

}  // namespace ticktape
