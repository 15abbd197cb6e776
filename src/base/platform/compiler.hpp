// Hints that compilers spell in different ways. None changes a result.
#pragma once

#ifdef __GNUC__
#define TICKTAPE_OUT_OF_LINE [[gnu::noinline]]
#define TICKTAPE_RARELY_CALLED [[gnu::cold, gnu::noinline]]
/// Fetches `address` into the second level of the cache.
#define TICKTAPE_PREFETCH_FOR_LATER(address) __builtin_prefetch(address, 0, 2)
#else
#define TICKTAPE_OUT_OF_LINE __declspec(noinline)
#define TICKTAPE_RARELY_CALLED __declspec(noinline)
#define TICKTAPE_PREFETCH_FOR_LATER(address) static_cast<void>(address)
#endif
