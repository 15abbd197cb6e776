#include "base/io/utf16.hpp"

#include <array>
#include <cstdint>

#include <ticktape/error.hpp>

namespace ticktape {
namespace {

void append_utf8(std::string& text, std::uint32_t code) {
    constexpr std::array<std::uint32_t, 4> lead = {0x00, 0xc0, 0xe0, 0xf0};
    std::size_t trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>(lead.at(trailing) | (code >> (6 * trailing)));
    while (trailing-- > 0) {
        text += static_cast<char>(0x80 | ((code >> (6 * trailing)) & 0x3f));
    }
}

class Utf16Source final : public Source {
public:
    Utf16Source(std::unique_ptr<Source> utf16, std::endian byte_order)
        : utf16_(std::move(utf16)), high_byte_(byte_order == std::endian::big ? 0 : 1) {}

    std::size_t read(std::span<char> buffer) override {
        while (decoded_.empty()) {
            const std::size_t count = utf16_->read(buffer);
            if (count == 0 && !raw_.empty()) {
                throw Error("the UTF-16 text ends inside a character", "save the file again");
            }
            if (count == 0) {
                return 0;
            }
            raw_.append(buffer.data(), count);
            decode();
        }
        const std::size_t count = decoded_.copy(buffer.data(), buffer.size());
        decoded_.erase(0, count);
        return count;
    }

private:
    [[nodiscard]] std::uint32_t unit_at(std::size_t offset) const {
        return static_cast<std::uint8_t>(raw_[offset + high_byte_]) * 256U +
               static_cast<std::uint8_t>(raw_[offset + 1 - high_byte_]);
    }

    /// Moves every complete character from `raw_` to `decoded_`.
    void decode() {
        std::size_t used = 0;
        while (used + 2 <= raw_.size()) {
            std::uint32_t code = unit_at(used);
            if ((code & 0xfc00) == 0xd800) {
                if (used + 4 > raw_.size()) {
                    break;
                }
                used += 2;
                code = 0x10000 + ((code & 0x3ff) << 10) + (unit_at(used) & 0x3ff);
            }
            used += 2;
            append_utf8(decoded_, code);
        }
        raw_.erase(0, used);
    }

    std::unique_ptr<Source> utf16_;
    std::size_t high_byte_;
    std::string raw_;
    std::string decoded_;
};

}  // namespace

std::unique_ptr<Source> utf16_to_utf8(std::unique_ptr<Source> utf16, std::endian byte_order) {
    return std::make_unique<Utf16Source>(std::move(utf16), byte_order);
}

}  // namespace ticktape
