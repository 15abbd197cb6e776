#include "table/formats/vcd.hpp"

#include <fmt/format.h>

#include "base/spell.hpp"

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
std::string signal_name(std::string name) {
    for (char& c : name) {
        const auto byte = static_cast<std::uint8_t>(c);
        c = byte <= ' ' || byte >= 0x7f || c == '$' || c == '[' || c == ']' || c == '\\' ? '_' : c;
    }
    return name;
}

}  // namespace

VcdWriter::VcdWriter(std::span<const Column> columns, Sink& sink) : out_(sink) {
    out_.write("$version ticktape $end\n$timescale 1ns $end\n$scope module trace $end\n");
    for (const Column& column : columns) {
        const Value value = column.read();
        // What is absent at first could be any number.
        const bool real = std::holds_alternative<Absent>(value) ||
                          std::holds_alternative<float>(value) ||
                          std::holds_alternative<double>(value);
        const Kind kind = column.name.starts_with("probe.")  ? Kind::probe
                          : column.name.starts_with("port.") ? Kind::bit
                          : real                             ? Kind::real
                                                             : Kind::vector;
        const auto* const bits = std::get_if<BitString>(&value);
        const std::uint32_t width = kind == Kind::probe || kind == Kind::bit ? 1
                                    : bits != nullptr                        ? bits->length
                                                                             : 64;
        signals_.push_back({kind, identifier_code(signals_.size())});
        out_.write(fmt::format("$var {} {} {} {} $end\n", real ? "real" : "wire", width,
                               signals_.back().code, signal_name(column.name)));
    }
    out_.write("$upscope $end\n$enddefinitions $end\n");
}

void VcdWriter::add_row(std::uint64_t tick, std::span<const Value> values) {
    bool stamped = false;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::string line = change(signals_[i], values[i]); line != signals_[i].last_change) {
            out_.write(stamped ? "" : fmt::format("#{}\n", tick));
            out_.write(line);
            stamped = true;
            signals_[i].last_change = std::move(line);
        }
    }
    last_tick_ = tick;
}

void VcdWriter::finish() {
    // A last time stamp gives the last tick its width.
    out_.write(fmt::format("#{}\n", last_tick_.value_or(0) + 1));
    out_.flush();
}

std::string VcdWriter::change(const Signal& signal, const Value& value) {
    if (std::holds_alternative<Absent>(value)) {
        return fmt::format("{} {}\n", signal.kind == Kind::real ? "rnan" : "bx", signal.code);
    }
    if (signal.kind == Kind::real) {
        return fmt::format("r{} {}\n", spelled(value), signal.code);
    }
    if (std::holds_alternative<BitString>(value)) {
        return fmt::format("b{} {}\n", spelled(value), signal.code);
    }
    const std::uint64_t word = canonical_bits(value);
    return signal.kind == Kind::vector ? fmt::format("b{:b} {}\n", word, signal.code)
                                       : (word == 1 ? '1' : '0') + signal.code + '\n';
}

}  // namespace ticktape
