#include "model/state_hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <ticktape/wireworld/grid.hpp>

namespace ticktape {
namespace {

char* put_little_endian(char* out, std::uint64_t word) {
    for (std::uint32_t shift = 0; shift < 64; shift += 8) {
        *out++ = static_cast<char>(word >> shift);
    }
    return out;
}

char* put_record(char* out, const std::string& name, std::span<const std::uint64_t> words) {
    out = std::copy_n(name.c_str(), name.size() + 1, out);
    for (const std::uint64_t word : words) {
        out = put_little_endian(out, word);
    }
    return out;
}

}  // namespace

StateHasher::StateHasher(Simulation& simulation) {
    const std::vector<Leaf> state = simulation.state();
    const std::vector<Leaf> blank = simulation.blank_state();
    std::size_t most_bytes = 1;
    for (std::size_t i = 0; i < state.size(); ++i) {
        const bool is_grid = state[i].kind == LeafKind::grid;
        entries_.push_back({state[i], is_grid ? 0 : canonical_bits(blank[i].read())});
        most_bytes += state[i].name.size() + 1 + sizeof(GridDigest);
    }
    std::sort(entries_.begin(), entries_.end(),
              [](const Entry& a, const Entry& b) { return a.leaf.name < b.leaf.name; });
    bytes_.resize(most_bytes);
}

Digest StateHasher::hash() {
    char* end = bytes_.data();
    for (const auto& [leaf, blank_bits] : entries_) {
        if (leaf.kind == LeafKind::grid) {
            const GridDigest digest = static_cast<const Grid*>(leaf.address)->digest();
            end = digest == GridDigest{} ? end : put_record(end, leaf.name, digest);
        } else if (const std::uint64_t bits = canonical_bits(leaf.read()); bits != blank_bits) {
            end = put_record(end, leaf.name, {&bits, 1});
        }
    }
    return Digest{XXH3_64bits(bytes_.data(), static_cast<std::size_t>(end - bytes_.data()))};
}

Digest extend_chain(Digest chain, Digest hash) {
    std::array<char, 16> bytes{};
    put_little_endian(bytes.data(), static_cast<std::uint64_t>(chain));
    put_little_endian(bytes.data() + 8, static_cast<std::uint64_t>(hash));
    return Digest{XXH3_64bits(bytes.data(), bytes.size())};
}

}  // namespace ticktape
