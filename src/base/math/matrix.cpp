#include <array>

#include <ticktape/math/matrix.hpp>

namespace ticktape::math {
namespace {

using Eigen::Index;

/// The three indices other than `index`, in rising order.
std::array<Index, 3> others(Index index) {
    return {index > 0 ? 0 : 1, index > 1 ? 1 : 2, index > 2 ? 2 : 3};
}

/// The cofactor that goes to (row, column) of the inverse.
float cofactor(const Mat4& m, Index row, Index column) {
    const std::array<Index, 3> r = others(column);
    const std::array<Index, 3> c = others(row);
    const auto minor_of = [&](Index p, Index q) {
        return m(p, c[1]) * m(q, c[2]) - m(p, c[2]) * m(q, c[1]);
    };
    const float value =
        (m(r[0], c[0]) * minor_of(r[1], r[2]) - m(r[1], c[0]) * minor_of(r[0], r[2])) +
        m(r[2], c[0]) * minor_of(r[0], r[1]);
    return (row + column) % 2 == 0 ? value : -value;
}

}  // namespace

Mat4 product(const Mat4& a, const Mat4& b) {
    Mat4 result;
    for (Index c = 0; c < 4; ++c) {
        result.col(c) =
            ((a.col(0) * b(0, c) + a.col(1) * b(1, c)) + a.col(2) * b(2, c)) + a.col(3) * b(3, c);
    }
    return result;
}

Mat4 inverse(const Mat4& m) {
    Mat4 cofactors;
    for (Index i = 0; i < 16; ++i) {
        cofactors(i / 4, i % 4) = cofactor(m, i / 4, i % 4);
    }
    const float determinant = (m(0, 0) * cofactors(0, 0) + m(1, 0) * cofactors(0, 1)) +
                              (m(2, 0) * cofactors(0, 2) + m(3, 0) * cofactors(0, 3));
    return cofactors * (1 / determinant);
}

}  // namespace ticktape::math
