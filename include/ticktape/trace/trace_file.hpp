// Writing a trace from a game's own loop, for `ticktape diff`.
//
//     TraceFile trace("run.csv", state);    // anything with fields()
//     trace.add_row(0);
//     for (std::uint64_t tick = 1; tick <= ticks; ++tick) {
//         step(state);
//         trace.add_row(tick);
//     }
//     trace.finish();
#pragma once

#include <filesystem>
#include <memory>

#include <ticktape/error.hpp>
#include <ticktape/model/column.hpp>

namespace ticktape {

/// The file appears whole, at `finish`, or not at all. All of the functions throw Error.
class TraceFile {
public:
    /// `-` is stdout, and a name that ends in `.gz` is compressed. `tick` is not among `columns`.
    TraceFile(const std::filesystem::path& path, std::vector<Column> columns);

    /// With the columns that `ticktape run` gives `state` by default. It must outlive the trace.
    template <class State>
        requires requires { State::fields(); }
    TraceFile(const std::filesystem::path& path, State& state)
        : TraceFile(path, {}, leaves_of(state)) {}

    TraceFile(TraceFile&& other) noexcept;
    TraceFile& operator=(TraceFile&& other) noexcept;
    ~TraceFile();

    /// Reads each column. A state with a vector `by_id` gets a row for each element too.
    void add_row(std::uint64_t tick);

    void finish();

private:
    struct Parts;

    TraceFile(const std::filesystem::path& path, std::vector<Column> columns,
              const std::vector<Leaf>& state);

    std::unique_ptr<Parts> parts_;
};

}  // namespace ticktape
