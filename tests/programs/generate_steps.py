#!/usr/bin/env python3
"""Usage: generate_steps.py SEED COUNT

Prints a C++ program with COUNT steps such as a user's model might have: loops and Eigen
expressions that use only what docs/determinism.md allows. It prints a digest for each step.
The first steps are the canaries, each of which is known to need one of the library's flags. A COUNT
of 0 gives just those.
"""

import random
import sys

PREAMBLE = """
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <Eigen/Geometry>
#include <Eigen/LU>

template <class Real> struct State {
    struct Point { Real x, y; };
    std::array<Point, 64> points;
    std::array<Real, 67> a, b;
    std::array<Eigen::Vector2<Real>, 5> v2;
    std::array<Eigen::Vector3<Real>, 5> v3;
    std::array<Eigen::Vector4<Real>, 5> v4;
    std::array<Eigen::Matrix4<Real>, 5> m4;
    std::array<Eigen::Vector<Real, 19>, 5> v19;
    Real c, s;

    template <class Visit> void each(Visit visit) {
        for (Point& p : points) { visit(p.x); visit(p.y); }
        for (Real& x : a) { visit(x); }
        for (Real& x : b) { visit(x); }
        const auto each_of = [&](auto& all) {
            for (auto& v : all) { std::for_each(v.data(), v.data() + v.size(), visit); }
        };
        each_of(v2); each_of(v3); each_of(v4); each_of(m4); each_of(v19);
        visit(c); visit(s);
    }
};

template <class Real> void run(const char* name, void (*step)(State<Real>&)) {
    std::uint64_t digest = 0, seed = 1;
    for (int round = 0; round < 20; ++round) {
        State<Real> state;
        state.each([&](Real& x) {
            seed = seed * 6364136223846793005U + 1442695040888963407U;
            const auto bits = static_cast<std::int64_t>(seed);
            x = seed >> 60 == 0 ? Real(bits % 3) : Real(bits) * Real(0x1p-61);
        });
        step(state);
        state.each([&](Real& x) {
            const std::uint64_t bits = std::isnan(x) ? 1 : std::bit_cast<std::uint64_t>(double{x});
            digest = std::rotl(digest ^ bits, 29) * 0x9e3779b97f4a7c15U;
        });
    }
    std::printf("%s %016llx\\n", name, static_cast<unsigned long long>(digest));
}
"""

# The canaries go without this, since it does not compile when a flag is taken away.
OWN_MATH = """
#include <ticktape/math/vector.hpp>
namespace math = ticktape::math;
"""

CANARIES = {
    "fused": "for (auto& p : state.points) { p = {p.x * c - p.y * s, p.y * c + p.x * s}; }",
    "sum": "for (auto& m : state.m4) { m *= m.sum(); }",
    "product": "for (auto& m : state.m4) { m = m * m; }",
    "zero": "for (auto& m : state.m4) { m = -(m * 0); }",
}

# {0} and {1} stand for smaller expressions.
SCALAR_FORMS = [
    "({0} + {1})", "({0} - {1})", "({0} * {1})", "({0} * c - {1} * s)", "({0} * s + {1} * c)",
    "({0} / 3)", "({0} / (std::abs({1}) + 1))", "std::sqrt(std::abs({0}))", "(-{0})",
    "std::min<Real>({0}, {1})", "std::max<Real>({0}, {1})", "({0} > c ? {1} : s)",
    "std::floor({0})", "std::fmod({0}, Real(0.7))", "Real(float(double({0}) * 1.1))",
    "Real(std::int32_t(std::min<Real>(std::abs({0}), 999)))",
]
VECTOR_FORMS = [
    "V({0} + {1})", "V({0} - {1})", "V({0} * c + {1} * s)", "V({0} * c - {1})", "V({0} / 3)",
    "V({0}.cwiseProduct({1}) + {1})", "V({0}.array() / ({1}.array().abs() + 1))", "V({0} * -1)",
    "V({0}.cwiseAbs().cwiseSqrt())", "V(({0}.array().abs() + 1).inverse())", "V({0}.cwiseAbs2())",
    "V({0}.unaryExpr([](Real x) {{ return std::floor(x); }}))", "V({0}.array().round())",
    "V({0}.cast<double>().cast<float>().cast<Real>())", "V(({0}.array() > c).select({0}, {1}))",
    "V(-{0})", "V({0}.array().floor())", "V({0}.array().ceil())", "V({0}.array().rint())",
    "V({0}.cwiseMin({1}))", "V({0}.cwiseMax({1}))", "V(({0} * 0).cwiseMax({1} * 0))",
    "V({1} * {0}.minCoeff())", "V({1} * ({0} * 0).maxCoeff())", "V({0}.array().abs().rsqrt())",
    "V({1} * {0}.sum())", "V({1} * {0}.mean())", "V({1} * {0}.prod())", "V({1} * {0}.norm())",
    "{0}.normalized()",
]
OWN_MATH_FORMS = [
    "math::normalized({0})", "V({1} * math::dot({0}, {1}))", "V({1} * math::length({0}))",
]
DOT_FORM = "V({1} * {0}.dot({1}))"
# What only some members of the state can do. Q is a quaternion.
FORMS_OF_MEMBER = {
    "v2": [DOT_FORM, *OWN_MATH_FORMS],
    "v3": [DOT_FORM, *OWN_MATH_FORMS, "{0}.cross({1})", "V(Q(state.v4[i]) * {0})",
           "V(Q(state.v4[i]).toRotationMatrix() * {0})"],
    "v4": [DOT_FORM, "V(state.m4[i] * {0})", "V((Q({0}) * Q({1})).coeffs())",
           "V(Q({0}).inverse().coeffs())"],
    "m4": ["V({0} * {1})", "V({0}.transpose() * {1})", "V({0}.inverse())",
           "V({1} * {0}.determinant())"],
    "v19": [DOT_FORM, "V(({0} * {1}.transpose()).eval() * {0})",
            "V({1} * Eigen::VectorX<Real>({0}).sum())"],
}


def expression(dice: random.Random, forms: list[str], leaves: list[str], depth: int) -> str:
    if depth == 0:
        return dice.choice(leaves)
    parts = [expression(dice, forms, leaves, dice.randrange(depth)) for _ in range(2)]
    return dice.choice(forms).format(*parts)


def point_loop(dice: random.Random) -> str:
    x, y = (expression(dice, SCALAR_FORMS, ["p.x", "p.y"], 2) for _ in range(2))
    return f"for (auto& p : state.points) {{ p = {{{x} * c - p.y * s, {y} * c + p.x * s}}; }}"


def array_loop(dice: random.Random) -> str:
    value = expression(dice, SCALAR_FORMS, ["state.a[i]", "state.b[i]", "state.b[i + 1]"], 4)
    target = dice.choice(["state.a[i] =", "state.a[i] +=", "state.s +=", "state.a[i + 1] -="])
    return f"for (int i = 0; i < {dice.choice([2, 4, 8, 64, 66])}; ++i) {{ {target} {value}; }}"


def vector_loop(dice: random.Random) -> str:
    name = dice.choice(list(FORMS_OF_MEMBER))
    # A member's own forms are few, so they are listed more often.
    forms = VECTOR_FORMS + 4 * FORMS_OF_MEMBER[name]
    value = expression(dice, forms, ["all[i]", "all[i + 1]"], 3)
    return (f"auto& all = state.{name}; using V = std::decay_t<decltype(all[0])>; "
            "using Q = Eigen::Quaternion<Real>; "
            f"for (int i = 0; i < 4; ++i) {{ all[i] = {value}; }}")


def program(seed: int, count: int) -> str:
    dice = random.Random(seed)
    steps = [(name, "float", body) for name, body in CANARIES.items()]
    while len(steps) < count:
        loop = dice.choice([point_loop, array_loop, vector_loop, vector_loop])
        steps.append((f"step_{len(steps)}", dice.choice(["float", "float", "double"]), loop(dice)))
    functions = [
        f"[[gnu::noinline]] void {name}(State<{real}>& state) {{ using Real = {real}; "
        f"const Real c = state.c, s = state.s; {body} }}" for name, real, body in steps]
    calls = [f'run("{name}", {name});' for name, _, _ in steps]
    own_math = OWN_MATH if len(steps) > len(CANARIES) else ""
    return "\n".join([PREAMBLE, own_math, *functions, "int main() {", *calls, "}"])


if __name__ == "__main__":
    print(program(int(sys.argv[1]), int(sys.argv[2])))
