#include "wireworld/engines/engines.hpp"

#include <ticktape/error.hpp>

#include "base/text.hpp"
#include "wireworld/grid/tile_store.hpp"

namespace ticktape {
namespace {

struct EngineType {
    std::string_view name;
    std::unique_ptr<StretchEngine> (*make)(const EngineOptions&);
};

constexpr auto engines = std::to_array<EngineType>({
    {"auto", make_auto_engine},
    {"plain", make_plain_engine},
    {"dense", make_dense_engine},
    {"sparse", make_sparse_engine},
    {"leap", make_leap_engine},
    {"stream", make_stream_engine},
});

}  // namespace

void StretchEngine::advance(Grid& grid, std::uint64_t generations) {
    while (generations > 0) {
        const Stretch stretch = compute(grid, generations);
        grid.generation += stretch.generations;
        generations -= stretch.generations;
        if (on_progress) {
            on_progress(stretch);
        }
    }
}

Stretch compute_all(StretchEngine& engine, Grid& grid, std::uint64_t generations) {
    Stretch all;
    while (all.generations < generations) {
        const Stretch more = engine.compute(grid, generations - all.generations);
        all = {more.engine, all.generations + more.generations,
               all.cell_updates + more.cell_updates, more.threads};
    }
    return all;
}

std::unique_ptr<Engine> make_engine(const EngineOptions& options) {
    if (const EngineType* type = find_named(engines, options.name)) {
        std::unique_ptr<StretchEngine> engine = type->make(options);
        engine->on_progress = options.on_progress;
        return engine;
    }
    throw Error("unknown engine " + quote(options.name), suggest(options.name, engine_names()));
}

std::vector<std::string_view> engine_names() {
    return names_of(engines);
}

}  // namespace ticktape
