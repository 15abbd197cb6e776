#include "scene/shapes/planes.hpp"

namespace ticktape {

Planes::Planes(std::vector<float>& heights) : heights_(heights) {
    for (float& height : heights) {
        height += 0.0F;  // Turns -0 into 0.
    }
    std::sort(heights.begin(), heights.end());
}

std::vector<Bounds> Planes::bounds() const {
    std::vector<Bounds> all;
    all.reserve(heights_.size());
    for (std::size_t piece = 0; piece < heights_.size(); ++piece) {
        all.push_back({Vec3d::Constant(-beyond_any_float),
                       {beyond_any_float, height_of(piece), beyond_any_float}});
    }
    return all;
}

Nearest Planes::nearest(std::uint32_t piece, const Vec3d& base, double /*height*/) const {
    const double level = height_of(piece);
    return {base.y() - level, {0, 1, 0}, {base.x(), level, base.z()}};
}

void Planes::digest(const DigestWords& words) const {
    words.add_numbers(heights_);
}

void Planes::draw(Drawing& drawing) const {
    if (!heights_.empty()) {
        drawing.plane(heights_.back());  // It hides the others.
    }
}

double Planes::height_of(std::size_t piece) const {
    return heights_[heights_.size() - 1 - piece];
}

}  // namespace ticktape
