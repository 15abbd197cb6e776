// Interchangeable ways to apply Wireworld's rule.
//
// A head becomes a tail, a tail becomes a conductor, and a conductor becomes a head if one or two
// of its eight neighbours are heads. Empty cells stay empty.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include <ticktape/wireworld/engine_options.hpp>
#include <ticktape/wireworld/grid.hpp>

namespace ticktape {

/// An engine holds only caches. The grid may be edited or replaced between calls.
class Engine {
public:
    virtual ~Engine() = default;

    /// Takes the grid on by exactly that many generations. Throws Error if the grid outgrows its
    /// memory, and passes on what `EngineOptions::on_progress` throws.
    virtual void advance(Grid& grid, std::uint64_t generations) = 0;
};

/// Throws Error if there is no engine of the name in `options`.
std::unique_ptr<Engine> make_engine(const EngineOptions& options);

/// The names that `make_engine` and `--engine` take.
std::vector<std::string_view> engine_names();

}  // namespace ticktape
