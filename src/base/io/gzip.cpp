#include "base/io/gzip.hpp"

#define ZLIB_CONST
#include <algorithm>
#include <array>
#include <cstdio>
#include <new>
#include <span>
#include <string>

#include <fmt/format.h>
#include <zlib.h>

#include <ticktape/error.hpp>

#include "base/limits.hpp"
#include "base/platform/files.hpp"

namespace ticktape {
namespace {

constexpr std::size_t gzip_block = std::size_t{1} << 16;
constexpr int window_bits = MAX_WBITS + 16;  // Adding 16 selects the gzip wrapper.

class GunzipSource final : public Source {
public:
    // zlib closes the descriptor that it is given.
    explicit GunzipSource(std::FILE* file) : file_(gzdopen(duplicate_descriptor(file), "rb")) {
        if (file_ == nullptr) {
            throw Error("cannot read: " + last_system_error(), "name a readable file");
        }
        // zlib reads past its own buffer when it is asked for twice that much.
        gzbuffer(file_, gzip_block / 4);
    }
    GunzipSource(const GunzipSource&) = delete;
    GunzipSource& operator=(const GunzipSource&) = delete;
    ~GunzipSource() override { gzclose_r(file_); }

    std::size_t read(std::span<char> buffer) override {
        const std::size_t count = gzfread(buffer.data(), 1, buffer.size(), file_);
        int status = Z_OK;
        gzerror(file_, &status);
        switch (status) {
            case Z_OK: return count;
            case Z_MEM_ERROR: throw std::bad_alloc();
            case Z_ERRNO:
                throw Error("cannot read: " + last_system_error(), "name a readable file");
            case Z_BUF_ERROR:
                throw Error("the gzip data is cut short", "copy or compress the file again");
            default: throw Error("the gzip data is damaged", "copy or compress the file again");
        }
    }

private:
    gzFile file_;
};

class GzipSink final : public Sink {
public:
    explicit GzipSink(std::unique_ptr<Sink> packed) : packed_(std::move(packed)) {
        constexpr int memory_level = 8;
        if (deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, window_bits, memory_level,
                         Z_DEFAULT_STRATEGY) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    GzipSink(const GzipSink&) = delete;
    GzipSink& operator=(const GzipSink&) = delete;
    ~GzipSink() override { deflateEnd(&stream_); }

    void write(std::string_view bytes) override {
        for (std::size_t done = 0; done < bytes.size(); done += gzip_block) {
            compress(bytes.substr(done, gzip_block), Z_NO_FLUSH);
        }
    }

    void finish() override {
        compress({}, Z_FINISH);
        packed_->finish();
    }

private:
    void compress(std::string_view bytes, int flush) {
        stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
        stream_.avail_in = static_cast<uInt>(bytes.size());
        do {
            stream_.next_out = reinterpret_cast<Bytef*>(block_.data());
            stream_.avail_out = gzip_block;
            deflate(&stream_, flush);
            packed_->write({block_.data(), gzip_block - stream_.avail_out});
        } while (stream_.avail_out == 0);
    }

    std::unique_ptr<Sink> packed_;
    z_stream stream_{};
    std::array<char, gzip_block> block_{};
};

}  // namespace

std::unique_ptr<Source> gunzip(const FileHandle& file) {
    return std::make_unique<GunzipSource>(file.get());
}

std::unique_ptr<Source> gunzip(Source& packed) {
    const FileHandle copy(std::tmpfile());
    std::string block(gzip_block, '\0');
    std::size_t total = 0;
    while (const std::size_t count = packed.read(block)) {
        total += count;
        if (total > limits::whole_file_bytes) {
            throw Error(fmt::format("the gzip data is past the limit of {} MiB for a stream",
                                    limits::whole_file_bytes / limits::mebibyte),
                        "write it without compression");
        }
        if (!copy || std::fwrite(block.data(), 1, count, copy.get()) != count ||
            std::fflush(copy.get()) != 0) {
            throw Error("cannot write a temporary file: " + last_system_error(),
                        "make room for it");
        }
    }
    rewind_descriptor(copy.get());
    return gunzip(copy);
}

std::unique_ptr<Sink> gzip(std::unique_ptr<Sink> packed) {
    return std::make_unique<GzipSink>(std::move(packed));
}

std::uint64_t extend_crc(std::uint64_t crc, std::string_view bytes) {
    return bytes.empty() ? crc
                         : crc32_z(static_cast<uLong>(crc),
                                   reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace ticktape
