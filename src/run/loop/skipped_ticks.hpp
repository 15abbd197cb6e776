// The column `skipped_hash`. Goldens store it, so its definition must never change.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "run/loop/subject.hpp"

namespace ticktape {

/// Hashes the cells that a trace would have had in the ticks between two of its rows, for each
/// entity. Like a comparison, it goes by names and values: the order of columns and entities does
/// not matter, nor whether a program prints `1` or `1.0`.
///
/// A grid could not leap if each tick were seen. So after its first ticks, a row's hash is of the
/// whole state and the input so far, from which all ticks up to the next row follow.
class SkippedTicks final : public Watcher {
public:
    /// `subject` must outlive this object, and be at its start.
    SkippedTicks(Subject& subject, const RunPlan& plan, std::span<const Column> columns);

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const override;
    void see(std::uint64_t tick) override;

    /// Call it when the tick that was last seen gets rows.
    void end_span();

    /// The cell in the row of `entity`; empty if no tick was skipped.
    [[nodiscard]] Value cell_of(std::string_view entity) const;

private:
    struct Hashed {
        Column column;
        Digest name;
    };

    struct Chain {
        std::uint64_t tick = forever;  ///< The last that had the entity.
        Digest before{};               ///< Of the span up to the tick before that.
        Digest now{};
    };

    void add_rows();
    [[nodiscard]] std::uint64_t hash_of_row() const;
    [[nodiscard]] Chain& first_present();
    void add(std::string_view entity, std::uint64_t hash);
    [[nodiscard]] Digest hash_of_state() const;

    Subject& subject_;
    bool sets_pace_;  ///< False for a program, which chooses the ticks that it prints.
    bool has_entities_;
    std::vector<Hashed> hashed_;
    std::uint64_t last_hashed_tick_ = forever;
    std::uint64_t tick_ = 0;
    bool has_ended_span_ = false;
    std::map<std::string, Chain, std::less<>> chains_;  ///< By entity.
};

}  // namespace ticktape
