// Writing per-tick CSV.

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/cell_text.hpp"
#include "base/interrupt.hpp"
#include "base/io/csv.hpp"
#include "base/io/stream.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "input/recording.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

/// A column of one axis or action.
struct NamedColumn {
    std::string header;
    Channel channel;
};

/// The columns of a player's keys, pointer and wheel, if `player` is not 0, and then the named
/// columns and perhaps the edits.
struct ColumnGroup {
    std::uint32_t player = 0;
    std::vector<NamedColumn> named;
    bool has_edits = false;
};

NamedColumn column_of_channel(const Channel& channel) {
    const std::string_view prefix = channel.is_button() ? action_prefix : axis_prefix;
    return {fmt::format("{}{}{}", player_prefix(channel.player()), prefix, channel.name()),
            channel};
}

/// The first player's devices, axes and edits; that player's actions; and a group for each further
/// player.
std::vector<ColumnGroup> lay_out_columns(const RecordingOutline& outline) {
    std::vector<ColumnGroup> groups = {{1, {}}, {}};
    for (const Channel& channel : outline.channels) {
        if (channel.player() > std::max(groups.back().player, 1U)) {
            groups.push_back({channel.player(), {}});
        }
        if (channel.kind() == Channel::Kind::edits) {
            groups.front().has_edits = true;
        } else if (channel.kind() == Channel::Kind::axis && channel.player() == 1) {
            groups.front().named.push_back(column_of_channel(channel));
        } else if (!channel.name().empty()) {
            groups.back().named.push_back(column_of_channel(channel));
        }
    }
    return groups;
}

/// The kits take `p1.axis.x` for `axis.x`, so an axis that was recorded as `p1.x` gets that column
/// too.
void add_bare_names_of_axes(const RecordingOutline& outline, std::vector<ColumnGroup>& groups) {
    for (const Channel& channel : outline.channels) {
        if (channel.kind() != Channel::Kind::axis || channel.player() > 1) {
            continue;
        }
        const Channel bare(channel.kind(), 1, without_first_player(channel.name()));
        if (!outline.channels.contains(bare)) {
            groups[1].named.push_back(column_of_channel(bare));
        }
    }
}

std::string cells_of_devices(const Input& own) {
    constexpr std::string_view button_prefix = "mouse_";
    std::array<std::string, 2> keys_and_buttons;
    const std::string held = key_names(own.keys);
    for (std::string_view name : words(held)) {
        const bool is_button = name.starts_with(button_prefix);
        name.remove_prefix(is_button ? button_prefix.size() : 0);
        std::string& cell = keys_and_buttons[is_button ? 1 : 0];
        cell.append(cell.empty() ? 0 : 1, ' ').append(name);
    }
    return fmt::format(",{},{},{},{},{}", keys_and_buttons[0], keys_and_buttons[1],
                       spelled(own.mouse_dx), spelled(own.mouse_dy), spelled(own.wheel));
}

class InputCsvWriter final : public RecordingWriter {
public:
    /// A program gets its edits as they are, without the apostrophe that a spreadsheet needs.
    InputCsvWriter(const RecordingOutline& outline, std::vector<ColumnGroup> groups, Sink& sink,
                   bool is_for_program)
        : groups_(std::move(groups)),
          usual_dt_(outline.usual_dt),
          is_for_program_(is_for_program),
          out_(sink) {
        out_.write(rate_comment(outline.rate) + "tick");
        for (const ColumnGroup& group : groups_) {
            if (group.player > 0) {
                out_.write(fmt::format(",{0}keys,{0}buttons,{0}mouse_dx,{0}mouse_dy,{0}wheel",
                                       player_prefix(group.player)));
            }
            for (const NamedColumn& column : group.named) {
                out_.write(',' + csv_cell(column.header));
            }
            out_.write(group.has_edits ? ",edits" : "");
        }
        out_.write(usual_dt_ ? ",dt\n" : "\n");
    }

    void add(const Input& input, std::uint64_t ticks) override {
        const std::string cells = cells_of(input);
        for (; ticks > 0; --ticks) {
            stop_if_interrupted();
            out_.write(spelled(++tick_));
            out_.write(cells);
        }
    }

    void flush() override { out_.flush(); }
    void finish() override { flush(); }

private:
    [[nodiscard]] std::string cells_of(const Input& input) const {
        std::string cells;
        for (const ColumnGroup& group : groups_) {
            if (group.player > 0) {
                cells += cells_of_devices(input.player(group.player));
            }
            for (const NamedColumn& column : group.named) {
                cells.append(",").append(spelled(column.channel.get(input)));
            }
            if (group.has_edits) {
                std::string edits;
                for (const CellEdit& edit : input.edits) {
                    edits.append(edits.empty() ? "" : " ").append(edit_text(edit));
                }
                cells.append(",").append(is_for_program_ ? edits : csv_cell(edits));
            }
        }
        if (usual_dt_) {
            cells.append(",").append(spelled(input.dt.value_or(*usual_dt_)));
        }
        return cells + '\n';
    }

    std::vector<ColumnGroup> groups_;
    std::optional<float> usual_dt_;
    bool is_for_program_;
    TextWriter out_;
    std::uint64_t tick_ = 0;
};

}  // namespace

std::unique_ptr<RecordingWriter> start_input_csv(const RecordingOutline& outline, Sink& sink,
                                                 const Location& /*name*/, const Warn& /*warn*/) {
    return std::make_unique<InputCsvWriter>(outline, lay_out_columns(outline), sink, false);
}

std::unique_ptr<RecordingWriter> start_program_input(const RecordingOutline& outline, Sink& sink,
                                                     const Location& /*name*/,
                                                     const Warn& /*warn*/) {
    std::vector<ColumnGroup> groups = lay_out_columns(outline);
    add_bare_names_of_axes(outline, groups);
    return std::make_unique<InputCsvWriter>(outline, std::move(groups), sink, true);
}

}  // namespace ticktape
