// ticktape's command line inside a program that has changed its own process first, as games do.
// The first argument says how: `locale`, `flush` or `upward`.

#include <cfenv>
#include <locale>

#include <ticktape/cli.hpp>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

namespace {

void flush_subnormals() {
#if defined(__SSE2__)
    _mm_setcsr(_mm_getcsr() | 0x8040);
#else
    std::fenv_t environment;
    std::fegetenv(&environment);
    environment.__fpcr |= 1U << 24;  // On aarch64.
    std::fesetenv(&environment);
#endif
}

}  // namespace

int main(int argc, char** argv) {
    const std::vector<ticktape::ModelType> models = ticktape::builtin_models();
    const std::string_view change = argc > 1 ? argv[1] : "";
    if (change == "locale") {
        // This call sets the C library's locale too. If that has no decimal comma, the test proves
        // nothing.
        std::locale::global(std::locale(""));
        if (std::to_string(0.5) != "0,500000") {
            return 3;
        }
    } else if (change == "flush") {
        flush_subnormals();
    } else {
        std::fesetround(FE_UPWARD);
    }
    return ticktape::run_command_line(argc - 1, argv + 1, models);
}
