// Interchangeable ways to apply Wireworld's rule.
//
// A head becomes a tail, a tail becomes a conductor, and a conductor becomes a head if one or two
// of its eight neighbours are heads. Empty cells stay empty.
#pragma once

#include <memory>
#include <string_view>
#include <ticktape/wireworld/engine_options.hpp>
#include <ticktape/wireworld/grid.hpp>
#include <vector>

namespace ticktape {

/// An engine holds only caches. The grid may be edited or replaced between calls.
class Engine {
public:
    virtual ~Engine() = default;

    void advance(Grid& grid, std::uint64_t generations) {
        if (generations > 0) {
            compute(grid, generations);
            grid.generation += generations;
        }
    }

private:
    virtual void compute(Grid& grid, std::uint64_t generations) = 0;
};

/// Throws Error if there is no engine of that name.
std::unique_ptr<Engine> make_engine(const EngineOptions& options);

std::vector<std::string_view> engine_names();

}  // namespace ticktape
