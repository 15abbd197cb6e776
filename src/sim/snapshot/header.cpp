#include "sim/snapshot/header.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "base/spell.hpp"
#include "base/text.hpp"

namespace ticktape {

void write_header(const SnapshotHeader& header, BlockWriter& out) {
    const auto digest = [&out](Digest value) { out.word(static_cast<std::uint64_t>(value)); };
    out.text(header.identity.model);
    out.word(std::bit_cast<std::uint64_t>(header.identity.rate));
    out.word(header.identity.parameters.size());
    for (const auto& [name, value] : header.identity.parameters) {
        out.text(name);
        out.text(value);
    }
    digest(header.identity.scene);
    digest(header.identity.start);
    out.word(header.tick);
    out.word(header.chain ? 1 : 0);
    digest(header.chain.value_or(Digest{}));
    out.word(header.readouts.size());
    for (const auto& [name, bits] : header.readouts) {
        out.text(name);
        out.word(bits);
    }
    out.word(header.trace.bytes);
    out.word(header.trace.crc);
    digest(header.trace.shape);
    out.word(header.input ? 1 : 0);
    digest(header.input.value_or(InputHistory{}).changes);
    digest(header.input.value_or(InputHistory{}).latest);
    out.word(header.seconds ? 1 : 0);
    out.word(std::bit_cast<std::uint64_t>(header.seconds.value_or(0)));
}

SnapshotHeader read_header(BlockReader& in) {
    SnapshotHeader header;
    header.identity.model = in.text();
    header.identity.rate = std::bit_cast<double>(in.word());
    for (std::uint64_t left = in.word(); left > 0; --left) {
        std::string name = in.text();
        header.identity.parameters.emplace_back(std::move(name), in.text());
    }
    header.identity.scene = Digest{in.word()};
    header.identity.start = Digest{in.word()};
    header.tick = in.word();
    in.require(header.tick <= INT64_MAX);
    const bool chained = in.word() != 0;
    const Digest chain{in.word()};
    header.chain = chained ? std::optional(chain) : std::nullopt;
    for (std::uint64_t left = in.word(); left > 0; --left) {
        std::string name = in.text();
        header.readouts.emplace_back(std::move(name), in.word());
    }
    header.trace = {in.word(), in.word(), Digest{in.word()}};
    if (in.format() >= 2) {
        const bool knows_input = in.word() != 0;
        const InputHistory input{Digest{in.word()}, Digest{in.word()}};
        header.input = knows_input ? std::optional(input) : std::nullopt;
    }
    if (in.format() >= 3) {
        const bool is_uneven = in.word() != 0;
        const auto seconds = std::bit_cast<double>(in.word());
        in.require(seconds >= 0);
        header.seconds = is_uneven ? std::optional(seconds) : std::nullopt;
    }
    return header;
}

void require_same_run(const RunIdentity& saved, const RunIdentity& now, const Location& where) {
    constexpr std::string_view remedy = "resume it with the file and flags that it was saved with";
    const auto require_equal = [&](std::string_view what, std::string_view then,
                                   std::string_view here) {
        if (then != here) {
            throw Error(
                where,
                fmt::format("the snapshot has {} {}, and this run {}", what, printable(then), here),
                remedy);
        }
    };
    require_equal("the model", saved.model, now.model);
    require_equal("the rate", spelled(saved.rate), spelled(now.rate));
    for (const auto& parameter : saved.parameters) {
        const auto own =
            std::find_if(now.parameters.begin(), now.parameters.end(),
                         [&](const auto& other) { return other.first == parameter.first; });
        require_equal(printable(parameter.first), parameter.second,
                      own != now.parameters.end() ? own->second : "no such parameter");
    }
    for (const auto& [name, value] : now.changed_parameters) {
        if (std::ranges::count(saved.parameters, name, &NamedTexts::value_type::first) == 0) {
            require_equal(name, "at its default", value);
        }
    }
    if (saved.scene != now.scene) {
        throw Error(where,
                    saved.scene == Digest{} ? "the snapshot was saved without a scene"
                                            : "the snapshot was saved in another scene",
                    remedy);
    }
    if (saved.start != now.start) {
        throw Error(where, "the snapshot's run started from another state or pattern", remedy);
    }
}

}  // namespace ticktape
