// Writing per-tick CSV.

#include <fmt/format.h>

#include "base/cell_text.hpp"
#include "base/interrupt.hpp"
#include "base/io/csv.hpp"
#include "base/io/text_writer.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "input/recording.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

class InputCsvWriter final : public RecordingWriter {
public:
    InputCsvWriter(const RecordingOutline& outline, Sink& sink) : outline_(outline), out_(sink) {
        out_.write(rate_comment(outline.rate) + "tick,keys,buttons,mouse_dx,mouse_dy,wheel");
        for (const std::string& axis : outline.axes) {
            out_.write(',' + csv_cell("axis." + axis));
        }
        out_.write(outline.has_edits ? ",edits\n" : "\n");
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
        constexpr std::string_view button_prefix = "mouse_";
        std::array<std::string, 2> keys_and_buttons;
        const std::string held = key_names(input.keys);
        for (std::string_view name : words(held)) {
            const bool is_button = name.starts_with(button_prefix);
            name.remove_prefix(is_button ? button_prefix.size() : 0);
            std::string& cell = keys_and_buttons[is_button ? 1 : 0];
            cell.append(cell.empty() ? 0 : 1, ' ').append(name);
        }
        std::string cells =
            fmt::format(",{},{},{},{},{}", keys_and_buttons[0], keys_and_buttons[1],
                        spelled(input.mouse_dx), spelled(input.mouse_dy), spelled(input.wheel));
        for (const std::string& axis : outline_.axes) {
            cells.append(",").append(spelled(input.axis(axis)));
        }
        cells += outline_.has_edits ? "," : "";
        for (const CellEdit& edit : input.edits) {
            cells.append(cells.ends_with(',') ? "" : " ").append(edit_text(edit));
        }
        return cells + '\n';
    }

    RecordingOutline outline_;
    TextWriter out_;
    std::uint64_t tick_ = 0;
};

}  // namespace

std::unique_ptr<RecordingWriter> start_input_csv(const RecordingOutline& outline, Sink& sink,
                                                 const Location& /*name*/, const Warn& /*warn*/) {
    return std::make_unique<InputCsvWriter>(outline, sink);
}

}  // namespace ticktape
