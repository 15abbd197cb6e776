// A trace as a waveform: the value change dump of IEEE 1364.
#pragma once

#include <optional>

#include <ticktape/model/model.hpp>

#include "base/io/text_writer.hpp"

namespace ticktape {

/// A tick is one nanosecond. A probe is one bit, which is high while its cell is a head.
class VcdWriter {
public:
    /// Writes the header. The columns' present values give their types. Throws Error.
    VcdWriter(std::span<const Column> columns, Sink& sink);

    /// `values` has one entry for each column. Throws Error.
    void add_row(std::uint64_t tick, std::span<const Value> values);

    /// Does not finish the sink. Throws Error.
    void finish();

private:
    enum class Kind : std::uint8_t { probe, bit, vector, real };

    struct Signal {
        Kind kind;
        std::string code;  ///< By which its changes name it.
        std::string last_change{};
    };

    static std::string change(const Signal& signal, const Value& value);

    TextWriter out_;
    std::vector<Signal> signals_;
    std::optional<std::uint64_t> last_tick_;
};

}  // namespace ticktape
