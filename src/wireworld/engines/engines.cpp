#include "wireworld/engines/engines.hpp"

#include <algorithm>
#include <utility>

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

namespace {

/// `dense` does not notice tiles falling asleep. Looking costs about half a generation.
constexpr std::uint64_t generations_between_looks = 256;

/// The tiles that each thread of `dense` steps in a generation.
std::size_t dense_load(const EngineOptions& options, const TileStore& tiles) {
    return tiles.all().size() / dense_threads(options, tiles.all().size());
}

/// Checking whether a tile sleeps costs `sparse` nearly as much as stepping the tile.
std::size_t sparse_load(const TileStore& tiles) {
    return 7 * tiles.awake().size() / 4;
}

/// Chooses between `dense` and `sparse` by how much of the grid is awake. Both work on the grid in
/// place, so a change of mind costs nothing.
class SteppingEngine final : public StretchEngine {
public:
    explicit SteppingEngine(const EngineOptions& options)
        : options_(options),
          dense_(make_dense_engine(options)),
          sparse_(make_sparse_engine(options)) {}

    Stretch compute(Grid& grid, std::uint64_t generations) override {
        TileStore& tiles = tiles_of(grid);
        if (dense_generations_ >= generations_between_looks) {
            tiles.review_awake();
            dense_generations_ = 0;
        }
        const Work price = stepping_price(options_, tiles, generations);
        const bool is_sparse = sparse_load(tiles) <= dense_load(options_, tiles);
        const Stretch stretch = (is_sparse ? sparse_ : dense_)->compute(grid, generations);
        dense_generations_ += is_sparse ? 0 : stretch.generations;
        work_ += price * stretch.generations;
        return stretch;
    }

    Work take_work() override { return std::exchange(work_, 0); }

private:
    EngineOptions options_;
    std::unique_ptr<StretchEngine> dense_;
    std::unique_ptr<StretchEngine> sparse_;
    std::uint64_t dense_generations_ = 0;
    Work work_ = 0;
};

}  // namespace

Work stepping_price(const EngineOptions& options, const TileStore& tiles,
                    std::uint64_t generations) {
    const Work load = std::min(dense_load(options, tiles), sparse_load(tiles));
    const Work price = cost::generation + load * cost::tile_step / words_in_a_vector();
    // Single generations cannot stay in the cache, and each is counted for a row.
    return generations == 1 ? price + price / 2 : price;
}

std::unique_ptr<StretchEngine> make_stepping_engine(const EngineOptions& options) {
    return std::make_unique<SteppingEngine>(options);
}

}  // namespace ticktape
