#include "tools/synctest/model_rollback.hpp"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>

#include <fmt/format.h>

#include <ticktape/wireworld/grid.hpp>

#include "base/spell.hpp"
#include "base/value.hpp"
#include "run/loop/model_subject.hpp"
#include "run/loop/run.hpp"
#include "sim/model/model_columns.hpp"
#include "sim/snapshot/state_codec.hpp"

namespace ticktape {
namespace {

using Found = std::optional<Desync>;

Found compare_values(const std::string& field, const Value& a, const Value& b) {
    return a.index() == b.index() && canonical_bits(a) == canonical_bits(b)
               ? Found()
               : Desync{0, 0, field, spelled(a), spelled(b)};
}

Found compare_grids(const std::string& field, const Grid& a, const Grid& b) {
    Found found;
    const auto look = [&](Point position, Cell /*cell*/) {
        if (!found && a.at(position) != b.at(position)) {
            found = compare_values(fmt::format("{} at ({}, {})", field, position.x, position.y),
                                   static_cast<std::uint64_t>(a.at(position)),
                                   static_cast<std::uint64_t>(b.at(position)));
        }
    };
    if (a.digest() != b.digest()) {
        a.for_each_cell(look);
        b.for_each_cell(look);
    }
    return found;
}

/// `a` and `b` are where two states have the leaf.
Found compare_leaf(const Leaf& leaf, const std::string& field, void* a, void* b) {
    if (leaf.is_number()) {
        return compare_values(field, leaf.read_at(a), leaf.read_at(b));
    }
    if (leaf.kind == LeafKind::grid) {
        return compare_grids(field, *static_cast<const Grid*>(a), *static_cast<const Grid*>(b));
    }
    const ListType& list = *leaf.list;
    if (Found found = compare_values(field + ".count", std::uint64_t{list.size(a)},
                                     std::uint64_t{list.size(b)})) {
        return found;
    }
    for (std::size_t i = 0; i < list.size(a); ++i) {
        for (const Leaf& part : list.element_leaves) {
            const std::string name = detail::join_path(fmt::format("{}.{}", field, i), part.name);
            if (Found found =
                    compare_leaf(part, name, list.locate(a, i, part), list.locate(b, i, part))) {
                return found;
            }
        }
    }
    return std::nullopt;
}

class RollbackTest {
public:
    explicit RollbackTest(ModelSubject& model)
        : model_(model),
          state_(model.simulation().state()),
          computed_(model.simulation().computed_columns()) {}

    /// Takes in the tick that the model has just reached, and keeps `depth` before it.
    void remember(std::uint64_t depth) {
        StringSink sink;
        BlockWriter out(sink);
        write_state(model_.simulation(), out);
        out.finish();
        history_.push_back({std::move(sink.text), model_.last_input()});
        if (history_.size() > depth + 1) {
            history_.pop_front();
        }
    }

    [[nodiscard]] std::uint64_t reach() const { return history_.size() - 1; }

    [[nodiscard]] Found roll_back(std::uint64_t ticks) const {
        const std::unique_ptr<Simulation> again = model_.setup().create();
        const std::vector<Leaf> state = again->state();
        BlockReader in(InputFile({"a snapshot"}, text_source(history_[reach() - ticks].state)));
        read_state(*again, model_.setup().grid_memory(), in);
        for (std::size_t i = history_.size() - ticks; i < history_.size(); ++i) {
            for (const CellEdit& edit : history_[i].input.edits) {
                find_grid(*again)->set(edit.position, edit.cell);
            }
            again->step(history_[i].input, 1);
        }

        Found found;
        for (std::size_t i = 0; i < state.size() && !found; ++i) {
            found = compare_leaf(state[i], state[i].name, state_[i].address, state[i].address);
        }
        const std::vector<Column> computed = again->computed_columns();
        for (std::size_t i = 0; i < computed.size() && !found; ++i) {
            found = compare_values(computed[i].name, computed_[i].read(), computed[i].read());
        }
        return found;
    }

private:
    struct Moment {
        std::string state;
        Input input;  ///< The input that led to the state.
    };

    ModelSubject& model_;
    std::vector<Leaf> state_;
    std::vector<Column> computed_;
    std::deque<Moment> history_;
};

}  // namespace

SyncResult roll_back_model(const Scenario& scenario, std::span<const ModelType> models,
                           std::uint64_t depth, const RunHooks& hooks) {
    RunPlan plan = scenario.plan;
    plan.rows = {};
    plan.columns = ColumnChoice::none();
    ModelSubject model(scenario, plan, models, hooks);
    Run run(model, plan);
    RollbackTest test(model);
    SyncResult result;
    while (!result.desync && run.next_row()) {
        test.remember(depth);
        result.ticks = model.tick();
        for (std::uint64_t ticks = 1; ticks <= test.reach() && !result.desync; ++ticks) {
            ++result.rollbacks;
            result.desync = test.roll_back(ticks);
            if (result.desync) {
                result.desync->tick = model.tick();
                result.desync->rolled_back = ticks;
            }
        }
    }
    return result;
}

}  // namespace ticktape
