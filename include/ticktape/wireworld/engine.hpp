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

    /// Takes the grid on by exactly that many generations.
    void advance(Grid& grid, std::uint64_t generations);

    /// What an engine implements: takes the cells on by at least one of the `generations`, which
    /// are not 0. It leaves `grid.generation` alone.
    virtual Stretch compute(Grid& grid, std::uint64_t generations) = 0;

private:
    friend std::unique_ptr<Engine> make_engine(const EngineOptions& options);

    std::function<void(const Stretch&)> on_progress_;
};

/// Throws Error if there is no engine of that name.
std::unique_ptr<Engine> make_engine(const EngineOptions& options);

std::vector<std::string_view> engine_names();

}  // namespace ticktape
