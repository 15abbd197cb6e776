// The two ends of a stream of bytes, files as such ends, and helpers for filling one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace ticktape {

class Source {
public:
    virtual ~Source() = default;

    /// Fills the start of `buffer` and returns how much; 0 means the end. Throws Error.
    virtual std::size_t read(std::span<char> buffer) = 0;
};

class Sink {
public:
    virtual ~Sink() = default;

    /// Throws Error, for instance when the disk is full.
    virtual void write(std::string_view bytes) = 0;

    /// Declares the output complete. Throws Error.
    virtual void finish() = 0;
};

/// Closes a C stream, unless it is one of the standard three.
struct FileCloser {
    void operator()(std::FILE* file) const;
};

using FileHandle = std::unique_ptr<std::FILE, FileCloser>;

/// Opens `path` in a binary fopen `mode`; `-` is stdin or stdout. Null, with errno set, on failure.
FileHandle open_file(const std::filesystem::path& path, const char* mode);

/// What errno says, in words. If a signal is why the call failed, this throws Interrupted instead.
std::string last_system_error();

/// Writes all of `source` to `sink`, and does not finish `sink`. Throws Error.
void copy_stream(Source& source, Sink& sink);

/// The bytes of `source`, which must outlive the result.
std::unique_ptr<Source> borrow(Source& source);

/// A sink that collects its bytes in `text`.
struct StringSink final : Sink {
    void write(std::string_view bytes) override { text += bytes; }
    void finish() override {}

    std::string text;
};

/// The bytes of `text`.
std::unique_ptr<Source> text_source(std::string text);

/// The bytes of a file; `-` is stdin. Throws Error.
std::unique_ptr<Source> file_source(const std::filesystem::path& path);

/// All of a small file, as it is on disk. Empty if it cannot be read.
std::string bytes_of_file(const std::filesystem::path& path);

/// The bytes of `first`, then of `rest`. This puts back what was read to identify a stream.
std::unique_ptr<Source> prepend(std::string first, std::unique_ptr<Source> rest);

/// Gathers small pieces of text into large writes.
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

/// Appends four bytes, the lowest first, whatever the processor's own order of bytes.
inline void append_little_endian(std::string& bytes, std::uint32_t word) {
    for (std::uint32_t shift = 0; shift < 32; shift += 8) {
        bytes += static_cast<char>(word >> shift);
    }
}

/// The unsigned number in `bytes`, a span or a string of at most eight with the lowest first.
template <typename Bytes>
std::uint64_t read_little_endian(const Bytes& bytes) {
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        number |= std::uint64_t{static_cast<std::uint8_t>(bytes[i])} << (8 * i);
    }
    return number;
}

}  // namespace ticktape
