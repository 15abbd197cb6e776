// Exits with 1 if the compiler has dropped a rounding, or fused two, in the shapes of code where
// gcc 12's straight-line vectoriser does. It is built with the library's flags, and without them.

#include <array>

namespace {

[[gnu::noinline]] void round_both(std::array<double, 2>& pair) {
    pair[0] = static_cast<float>(pair[0]);
    pair[1] = static_cast<float>(pair[1]);
}

[[gnu::noinline]] void add_and_subtract(std::array<double, 2>& out, const std::array<double, 2>& a,
                                        const std::array<double, 2>& b) {
    const std::array<double, 2> result = {a[0] * a[0] - b[0], a[1] * a[1] + b[1]};
    out = result;
}

}  // namespace

int main(int argc, char** /*argv*/) {
    const double near_one = argc + 0x1p-30;
    std::array<double, 2> pair = {near_one, near_one};
    round_both(pair);
    // The square is 1 + 2^-29 + 2^-60, and rounding takes off the last term.
    std::array<double, 2> rest{};
    add_and_subtract(rest, {near_one, near_one}, {argc + 0x1p-29, -argc - 0x1p-29});
    return pair[0] == 1 && pair[1] == 1 && rest[0] == 0 && rest[1] == 0 ? 0 : 1;
}
