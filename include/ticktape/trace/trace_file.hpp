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
#include <vector>

#include <ticktape/detail/leaves.hpp>
#include <ticktape/error.hpp>
#include <ticktape/model/fields.hpp>
#include <ticktape/table/column.hpp>

namespace ticktape {

/// A trace as CSV. The file appears whole, at `finish`, or not at all. All of the functions throw
/// Error if it cannot be written, and the constructors also if `check_float_environment` does.
class TraceFile {
public:
    /// `-` is stdout, and a name that ends in `.gz` is compressed. The trace has `tick`, and then
    /// `columns`.
    TraceFile(const std::filesystem::path& path, std::vector<Column> columns);

    /// With the columns that `ticktape run` gives `state` by default. `state` must outlive the
    /// trace. Throws Error if a vector `by_id` names no integer field.
    template <class State>
        requires requires { State::fields(); }
    TraceFile(const std::filesystem::path& path, State& state)
        : TraceFile(path, {}, detail::leaves_of(state)) {}

    TraceFile(TraceFile&& other) noexcept;
    TraceFile& operator=(TraceFile&& other) noexcept;
    ~TraceFile();

    /// Reads each column. A state with a vector `by_id` gets a row for each element too, and
    /// Error is thrown if two of those have one id.
    void add_row(std::uint64_t tick);

    /// Call it once, after the last row.
    void finish();

private:
    struct Parts;

    TraceFile(const std::filesystem::path& path, std::vector<Column> columns,
              const std::vector<detail::Leaf>& state);

    std::unique_ptr<Parts> parts_;
};

}  // namespace ticktape
