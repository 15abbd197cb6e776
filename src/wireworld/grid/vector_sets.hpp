// The processor's instruction sets, under the names that people know them by.
#pragma once

#include <string_view>
#include <vector>

namespace ticktape {

/// The instruction set that the kernels use now, such as `avx2`.
std::string_view vector_set_in_use();

/// The instruction sets that both this build and this processor have, the best first.
std::vector<std::string_view> vector_sets();

/// The entry of `vector_sets()` with that name, in any letter case. Throws Error if there is none.
std::string_view vector_set_named(std::string_view name);

/// Keeps the kernels of the whole process to one of `vector_sets()` while this object lives. No
/// engine may be in use when it is made or destroyed.
class HeldVectors {
public:
    explicit HeldVectors(std::string_view name);
    HeldVectors(const HeldVectors&) = delete;
    HeldVectors& operator=(const HeldVectors&) = delete;
    ~HeldVectors();
};

}  // namespace ticktape
