#include "wireworld/grid/vector_sets.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwy/targets.h>

#include <ticktape/error.hpp>

#include "base/text.hpp"
#include "wireworld/grid/kernels.hpp"

namespace ticktape {
namespace {

struct VectorSet {
    std::string_view name;
    std::string_view prefix;  ///< How Highway's names for the set and its variants start.
};

constexpr auto known_vector_sets = std::to_array<VectorSet>({{"avx512", "AVX3"},
                                                             {"avx2", "AVX2"},
                                                             {"sse4", "SSE4"},
                                                             {"ssse3", "SSSE3"},
                                                             {"sse2", "SSE2"},
                                                             {"neon", "NEON"},
                                                             {"scalar", "SCALAR"},
                                                             {"scalar", "EMU128"}});

#ifdef HWY_COMPILE_ONLY_STATIC
// Highway's headers without its library, as in a cross build: one target, and nothing to choose.
std::vector<std::int64_t> usable_targets() {
    return {HWY_STATIC_TARGET};
}
void disable_targets(std::int64_t /*targets*/) {}
#else
std::vector<std::int64_t> usable_targets() {
    return hwy::SupportedAndGeneratedTargets();
}
void disable_targets(std::int64_t targets) {
    hwy::DisableTargets(targets);
}
#endif

std::string_view everyday_name(std::string_view target) {
    const auto found = std::ranges::find_if(known_vector_sets, [&](const VectorSet& set) {
        return starts_with_ignoring_case(target, set.prefix);
    });
    return found != known_vector_sets.end() ? found->name : target;
}

}  // namespace

std::string_view vector_set_in_use() {
    return everyday_name(vector_target());
}

std::vector<std::string_view> vector_sets() {
    std::vector<std::string_view> names;
    for (const std::int64_t target : usable_targets()) {
        names.push_back(everyday_name(hwy::TargetName(target)));
    }
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

std::string_view vector_set_named(std::string_view name) {
    std::string plain(name);
    std::erase(plain, '-');  // As in AVX-512.
    const std::vector<std::string_view> names = vector_sets();
    const auto found = std::ranges::find_if(
        names, [&](std::string_view known) { return equal_ignoring_case(known, plain); });
    if (found == names.end()) {
        throw Error(quote(name) + " is not one of this processor's instruction sets",
                    fmt::format("list some of {}, or pass `all` alone", fmt::join(names, ", ")));
    }
    return *found;
}

HeldVectors::HeldVectors(std::string_view name) {
    std::int64_t others = 0;
    for (const std::int64_t target : usable_targets()) {
        others |= everyday_name(hwy::TargetName(target)) != name ? target : 0;
    }
    disable_targets(others);
    assert(vector_set_in_use() == name);
}

HeldVectors::~HeldVectors() {
    disable_targets(0);
}

}  // namespace ticktape
