#include "base/io/gzip.hpp"

#define ZLIB_CONST
#include <algorithm>
#include <array>
#include <new>

#include <zlib.h>

#include <ticktape/error.hpp>

#include "base/io/archive.hpp"

namespace ticktape {
namespace {

constexpr std::size_t gzip_block = std::size_t{1} << 16;
constexpr int window_bits = MAX_WBITS + 16;  // Adding 16 selects the gzip wrapper.

class GunzipSource final : public Source {
public:
    explicit GunzipSource(std::unique_ptr<Source> packed) : packed_(std::move(packed)) {
        if (inflateInit2(&stream_, window_bits) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    GunzipSource(const GunzipSource&) = delete;
    GunzipSource& operator=(const GunzipSource&) = delete;
    ~GunzipSource() override { inflateEnd(&stream_); }

    std::size_t read(std::span<char> buffer) override {
        const auto room = static_cast<uInt>(std::min(buffer.size(), gzip_block));
        stream_.next_out = reinterpret_cast<Bytef*>(buffer.data());
        stream_.avail_out = room;
        while (stream_.avail_out == room && (inside_member_ || !is_tar_header(start_)) &&
               refill()) {
            const int status = inflate(&stream_, Z_NO_FLUSH);
            if (status == Z_MEM_ERROR) {
                throw std::bad_alloc();
            }
            if (status != Z_OK && status != Z_STREAM_END) {
                throw Error("the gzip data is damaged", "copy or compress the file again");
            }
            // Concatenated gzip files are one valid gzip file.
            inside_member_ = status != Z_STREAM_END;
            if (!inside_member_) {
                inflateReset(&stream_);
            }
        }
        const std::size_t count = room - stream_.avail_out;
        start_.append(buffer.data(), std::min(count, tar_block - start_.size()));
        return count;
    }

private:
    bool refill() {
        if (stream_.avail_in == 0) {
            stream_.avail_in = static_cast<uInt>(packed_->read(block_));
            stream_.next_in = reinterpret_cast<const Bytef*>(block_.data());
        }
        if (stream_.avail_in == 0 && inside_member_) {
            throw Error("the gzip data is cut short", "copy or compress the file again");
        }
        return stream_.avail_in != 0;
    }

    std::unique_ptr<Source> packed_;
    z_stream stream_{};
    std::array<char, gzip_block> block_{};
    bool inside_member_ = true;

    /// The first bytes. A tar marks its own end, and old libTAS movies have junk after their gzip.
    std::string start_;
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

std::unique_ptr<Source> gunzip(std::unique_ptr<Source> packed) {
    return std::make_unique<GunzipSource>(std::move(packed));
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
