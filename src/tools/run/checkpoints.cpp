#include "tools/run/checkpoints.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/io/output_file.hpp"
#include "base/text.hpp"
#include "sim/model/state_hash.hpp"
#include "table/formats/csv_table.hpp"

namespace ticktape {
namespace {

class Checkpointer final : public Watcher {
public:
    Checkpointer(Runner& runner, const SnapshotPlan& plan, Sink& sink, PartialTrace* journal)
        : runner_(runner),
          plan_(plan),
          sink_(sink),
          journal_(journal),
          writer_(names_of(runner.columns())) {
        if (journal != nullptr && journal->continues()) {
            writer_.clear();
        }
    }

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const override {
        const auto named = plan_.ticks.upper_bound(tick);
        return std::min(named != plan_.ticks.end() ? *named : forever,
                        plan_.every ? tick - tick % *plan_.every + *plan_.every : forever);
    }

    void see(std::uint64_t tick) override {
        if (plan_.ticks.contains(tick) || (plan_.every && tick % *plan_.every == 0)) {
            save(true);
        }
    }

    void run() {
        if (!plan_.ticks.empty() && *plan_.ticks.rbegin() < runner_.tick()) {
            throw Error({"--snapshot-at"},
                        fmt::format("the run resumes at tick {}, after tick {}", runner_.tick(),
                                    *plan_.ticks.rbegin()),
                        "name a later tick");
        }
        runner_.watch(*this);
        while (runner_.next_row()) {
            writer_.add_row(runner_.tick(), runner_.values());
            if (writer_.is_full()) {
                writer_.drain(sink_);
            }
        }
        writer_.drain(sink_);
        if (!plan_.ticks.empty() && *plan_.ticks.rbegin() > runner_.tick()) {
            throw Error({"--snapshot-at"},
                        fmt::format("the run ends at tick {}, before tick {}", runner_.tick(),
                                    *plan_.ticks.rbegin()),
                        "name an earlier tick, or pass --ticks");
        }
        if (!plan_.path.empty() && plan_.ticks.empty() && !plan_.every) {
            save(false);
        }
    }

private:
    /// `before_row` says that the trace has no row for this tick yet, so that it could be
    /// continued.
    void save(bool before_row) {
        writer_.drain(sink_);
        const TraceProgress progress =
            journal_ != nullptr && before_row ? journal_->secure() : TraceProgress{};
        std::string path = plan_.path;
        constexpr std::string_view placeholder = "{tick}";
        if (const std::size_t at = path.find(placeholder); at != std::string::npos) {
            path.replace(at, placeholder.size(), std::to_string(runner_.tick()));
        }
        const std::unique_ptr<Sink> file = open_output(path, Durability::synced);
        runner_.save(*file, progress);
        file->finish();
    }

    Runner& runner_;
    const SnapshotPlan& plan_;
    Sink& sink_;
    PartialTrace* journal_;
    TraceWriter writer_;
};

}  // namespace

Digest shape_of_trace(const Runner& runner, const TraceShape& shape) {
    return digest_of(fmt::format("{} {} {}", shape.from, shape.every,
                                 fmt::join(names_of(runner.columns()), ",")));
}

void write_trace_with_snapshots(Runner& runner, const SnapshotPlan& plan, Sink& sink,
                                PartialTrace* journal) {
    if (!plan.path.empty()) {
        runner.expect_snapshots();
    }
    Checkpointer(runner, plan, sink, journal).run();
}

}  // namespace ticktape
