// Tables as waveforms: the value change dump of IEEE 1364.
//
// A tick is one nanosecond. A cell is one bit, which is high while it is a head.

#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "base/io/stream.hpp"
#include "base/spell.hpp"
#include "base/value.hpp"
#include "table/table_writer.hpp"

namespace ticktape {
namespace {

/// Short and unique, from the letters alone.
std::string identifier_code(std::size_t index) {
    std::string code;
    for (++index; index > 0; index /= 26) {
        code += static_cast<char>('a' + index % 26);
    }
    return code;
}

/// The format has no quoting: a blank ends a name, `$` starts a keyword and `[` a range.
std::string signal_name(std::string_view name) {
    std::string plain;
    for (const char c : name) {
        const auto byte = static_cast<std::uint8_t>(c);
        if (byte < ' ' || byte >= 0x7f) {
            plain += fmt::format("_{:02x}", byte);
        } else {
            plain += std::string_view(" $[]\\").find(c) == std::string_view::npos ? c : '_';
        }
    }
    return plain;
}

struct Signal {
    enum class Type : std::uint8_t { bit, vector, real };

    Type type = Type::vector;
    std::uint32_t width = 64;  ///< Bits.
    std::string code{};        ///< By which its changes name it.
    std::string last_change{};
};

/// The column's present value gives its type.
Signal signal_for(const Column& column) {
    if (column.kind == ColumnKind::cell || column.kind == ColumnKind::pulse) {
        return {Signal::Type::bit, 1};
    }
    const Value value = column.read();
    if (const auto* const bits = std::get_if<BitString>(&value)) {
        return {Signal::Type::vector, bits->length};
    }
    // What is absent at first could be any number.
    const bool real = std::holds_alternative<Absent>(value) ||
                      std::holds_alternative<float>(value) || std::holds_alternative<double>(value);
    return {real ? Signal::Type::real : Signal::Type::vector};
}

std::string change_of(const Signal& signal, const Value& value) {
    if (std::holds_alternative<Absent>(value)) {
        return fmt::format("{} {}\n", signal.type == Signal::Type::real ? "rnan" : "bx",
                           signal.code);
    }
    if (signal.type == Signal::Type::real) {
        return fmt::format("r{} {}\n", spelled(value), signal.code);
    }
    if (std::holds_alternative<BitString>(value)) {
        return fmt::format("b{} {}\n", spelled(value), signal.code);
    }
    if (signal.type == Signal::Type::vector) {
        return fmt::format("b{:b} {}\n", canonical_bits(value), signal.code);
    }
    return fmt::format("{:d}{}\n", canonical_bits(value) == 1, signal.code);
}

class VcdWriter final : public RowWriter {
public:
    VcdWriter(std::span<const Column> columns, Sink& sink)
        : time_(columns.front()), columns_(columns.subspan(1)), out_(sink) {
        out_.write("$version ticktape $end\n$timescale 1ns $end\n$scope module trace $end\n");
        std::set<std::string> names;
        for (const Column& column : columns_) {
            Signal& signal = signals_.emplace_back(signal_for(column));
            signal.code = identifier_code(signals_.size() - 1);
            std::string name = signal_name(column.name);
            while (!names.insert(name).second) {
                name += '_' + signal.code;
            }
            out_.write(fmt::format("$var {} {} {} {} $end\n",
                                   signal.type == Signal::Type::real ? "real" : "wire",
                                   signal.width, signal.code, name));
        }
        out_.write("$upscope $end\n$enddefinitions $end\n");
    }

    void add_row() override {
        tick_ = canonical_bits(time_.read());
        bool stamped = false;
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            std::string change = change_of(signals_[i], columns_[i].read());
            if (change == signals_[i].last_change) {
                continue;
            }
            if (!std::exchange(stamped, true)) {
                out_.write(fmt::format("#{}\n", tick_));
            }
            out_.write(change);
            signals_[i].last_change = std::move(change);
        }
    }

    void flush() override { out_.flush(); }

    void finish() override {
        // A last time stamp gives the last tick its width.
        out_.write(fmt::format("#{}\n", tick_ + 1));
        out_.flush();
    }

private:
    const Column& time_;
    std::span<const Column> columns_;
    TextWriter out_;
    std::vector<Signal> signals_;
    std::uint64_t tick_ = 0;
};

}  // namespace

const TableFormat vcd_format{
    ".vcd",
    [](std::span<const Column> columns, Sink& sink, FileStart) -> std::unique_ptr<RowWriter> {
        return std::make_unique<VcdWriter>(columns, sink);
    },
    true};

}  // namespace ticktape
