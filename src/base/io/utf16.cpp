#include "base/io/utf16.hpp"

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include <utf8.h>

#include <ticktape/error.hpp>

namespace ticktape {
namespace {

/// Whether the unit is the first of two that make one character.
bool starts_pair(char16_t unit) {
    return unit >= 0xd800 && unit < 0xdc00;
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
            decode_whole_characters();
        }
        const std::size_t count = decoded_.copy(buffer.data(), buffer.size());
        decoded_.erase(0, count);
        return count;
    }

private:
    void decode_whole_characters() {
        std::u16string units;
        for (std::size_t at = 0; at + 1 < raw_.size(); at += 2) {
            units += static_cast<char16_t>(static_cast<std::uint8_t>(raw_[at + high_byte_]) << 8 |
                                           static_cast<std::uint8_t>(raw_[at + 1 - high_byte_]));
        }
        if (!units.empty() && starts_pair(units.back())) {
            units.pop_back();
        }
        raw_.erase(0, 2 * units.size());
        try {
            decoded_ = utf8::utf16to8(units);
        } catch (const utf8::exception&) {
            throw Error("the UTF-16 text has half of a character", "save the file again");
        }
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
