#include "input/clip.hpp"

namespace ticktape {
namespace {

class Playback final : public Recording {
public:
    explicit Playback(const Clip& clip) : clip_(clip) {}

    std::uint64_t next(Input& input) override {
        if (next_ == clip_.takes.size()) {
            return 0;
        }
        const Take& take = clip_.takes[next_++];
        input = take.input;
        return take.ticks;
    }

    [[nodiscard]] RecordingTraits traits() const override {
        return {clip_.rate, clip_.has_frame_times(), clip_.is_from_devices};
    }

private:
    const Clip& clip_;
    std::size_t next_ = 0;
};

}  // namespace

void Clip::append(const Input& input, std::uint64_t ticks) {
    if (!takes.empty() && takes.back().input == input) {
        takes.back().ticks += ticks;
    } else if (ticks > 0) {
        takes.push_back({input, ticks});
    }
}

std::uint64_t Clip::length() const {
    std::uint64_t ticks = 0;
    for (const Take& take : takes) {
        ticks += take.ticks;
    }
    return ticks;
}

std::unique_ptr<Recording> play(const Clip& clip) {
    return std::make_unique<Playback>(clip);
}

}  // namespace ticktape
