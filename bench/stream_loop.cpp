#include "stream_loop.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stream_loop.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ticktape::bench::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void stream_planes(const std::uint64_t* first, const std::uint64_t* second,
                   std::span<std::uint64_t> target) {
    const hn::ScalableTag<std::uint64_t> words;
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < target.size(); i += hn::Lanes(words)) {
        hn::Store(hn::Xor3(hn::Load(words, first + i), hn::Load(words, second + i),
                           hn::Load(words, &target[i])),
                  words, &target[i]);
    }
}

}  // namespace
}  // namespace ticktape::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ticktape::bench {

HWY_EXPORT(stream_planes);

void stream_planes(const std::uint64_t* first, const std::uint64_t* second,
                   std::span<std::uint64_t> target) {
    HWY_DYNAMIC_DISPATCH(stream_planes)(first, second, target);
}

}  // namespace ticktape::bench
#endif
