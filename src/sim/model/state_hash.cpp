#include "sim/model/state_hash.hpp"

#define XXH_INLINE_ALL
#include <algorithm>

#include <xxhash.h>

#include <ticktape/wireworld/grid.hpp>

#include "base/value.hpp"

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

StateHasher::StateHasher(std::span<const Leaf> state, std::span<const Leaf> blank) {
    std::size_t most_bytes = 1;
    for (std::size_t i = 0; i < state.size(); ++i) {
        Entry& entry = entries_.emplace_back();
        entry.leaf = state[i];
        if (const ListType* list = entry.leaf.list) {
            entry.elements.push_back({list->element_leaves, list->element_leaves});
        }
        entry.blank = words_of(entry, blank[i].address);
        most_bytes += state[i].name.size() + 1 + sizeof(Words);
    }
    std::sort(entries_.begin(), entries_.end(),
              [](const Entry& a, const Entry& b) { return a.leaf.name < b.leaf.name; });
    bytes_.resize(most_bytes);
}

template <class Locate>
Digest StateHasher::hash_at(Locate locate) {
    char* end = bytes_.data();
    for (Entry& entry : entries_) {
        const Leaf& leaf = entry.leaf;
        if (leaf.is_number()) {
            const std::uint64_t bits = canonical_bits(leaf.read_at(locate(leaf)));
            if (bits != entry.blank[0]) {
                end = put_record(end, leaf.name, {&bits, 1});
            }
        } else if (const Words words = words_of(entry, locate(leaf)); words != entry.blank) {
            end = put_record(end, leaf.name,
                             std::span(words).first(leaf.kind == LeafKind::grid ? 3 : 2));
        }
    }
    return digest_of({bytes_.data(), end});
}

Digest StateHasher::hash() {
    return hash_at([](const Leaf& leaf) { return leaf.address; });
}

StateHasher::Words StateHasher::words_of(Entry& entry, void* address) {
    if (entry.leaf.is_number()) {
        return {canonical_bits(entry.leaf.read_at(address))};
    }
    if (entry.leaf.list == nullptr) {
        return static_cast<const Grid*>(address)->digest();
    }
    const ListType& list = *entry.leaf.list;
    Digest chain{};
    for (std::size_t i = 0; i < list.size(address); ++i) {
        chain = extend_chain(chain, entry.elements.front().hash_at([&](const Leaf& leaf) {
            return list.locate(address, i, leaf);
        }));
    }
    return {list.size(address), static_cast<std::uint64_t>(chain)};
}

Digest extend_chain(Digest chain, Digest hash) {
    std::array<char, 16> bytes{};
    put_little_endian(bytes.data(), static_cast<std::uint64_t>(chain));
    put_little_endian(bytes.data() + 8, static_cast<std::uint64_t>(hash));
    return digest_of({bytes.data(), bytes.size()});
}

Digest digest_of(std::string_view bytes, Digest seed) {
    return Digest{
        XXH3_64bits_withSeed(bytes.data(), bytes.size(), static_cast<std::uint64_t>(seed))};
}

}  // namespace ticktape
