// Gathers small pieces of text into large writes.
#pragma once

#include <string>

#include "base/io/stream.hpp"

namespace ticktape {

class TextWriter {
public:
    explicit TextWriter(Sink& sink) : sink_(sink) {}

    void write(std::string_view text) {
        buffer_ += text;
        if (buffer_.size() >= std::size_t{1} << 16) {
            flush();
        }
    }

    /// Hands what is left to the sink. The destructor does not, because writing can throw.
    void flush() {
        sink_.write(buffer_);
        buffer_.clear();
    }

private:
    Sink& sink_;
    std::string buffer_;
};

}  // namespace ticktape
