// The processor's instruction sets, under the names that people know them by.
#pragma once

#include <string_view>
#include <vector>

namespace ticktape {

/// The one that the kernels use now, such as `avx2`.
std::string_view vector_set_in_use();

/// Those that both this build and this processor have, the best first.
std::vector<std::string_view> vector_sets();

/// One of those, from its name in any letter case. Throws Error.
std::string_view vector_set_named(std::string_view name);

/// Keeps the kernels of the whole process to one of those while it lives. No engine may be in use
/// as it comes or goes.
class HeldVectors {
public:
    explicit HeldVectors(std::string_view name);
    HeldVectors(const HeldVectors&) = delete;
    HeldVectors& operator=(const HeldVectors&) = delete;
    ~HeldVectors();
};

}  // namespace ticktape
