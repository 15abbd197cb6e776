// libFuzzer's way in. The variable FUZZ_TARGET chooses the parser; without it, they are listed.

#include <cstdlib>
#include <iostream>

#include <ticktape/error.hpp>

#include "base/platform/system.hpp"
#include "base/text.hpp"
#include "fuzzers/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    using namespace ticktape;
    static const auto targets = testing::fuzz_targets();
    static const testing::FuzzTarget* const target =
        find_named(targets, environment_variable("FUZZ_TARGET"));
    if (target == nullptr) {
        for (const std::string_view name : names_of(targets)) {
            std::cout << name << '\n';
        }
        std::cout.flush();
        std::_Exit(0);
    }
    try {
        target->parse({bytes, size});
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
        // Refusing bad input is what a parser should do.
    }
    return 0;
}
