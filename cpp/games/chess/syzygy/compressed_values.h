#pragma once

#include <vector>

#include "games/chess/syzygy/byte_reader.h"

namespace pyengines::chess::syzygy {

/// A long list of small numbers, any of which can be read without the others.
///
/// A symbol stands for one value, or for a pair of other symbols. The list is cut into blocks of
/// equal bytes, each a run of symbols in a canonical Huffman code. A sparse index says in which
/// block, and where in it, every so-manieth value lies.
class CompressedValues {
public:
    // A file has the headers of all its lists, then all their indices, and so on.
    void read_header(ByteReader& reader, std::uint64_t count);
    void read_index(ByteReader& reader) { index_ = reader.take(kIndexEntry * index_entries_); }
    void read_block_sizes(ByteReader& reader) { block_sizes_ = reader.take(2 * sized_blocks_); }
    void read_blocks(ByteReader& reader) {
        reader.align(64);
        blocks_ = reader.take(block_count_ << block_bits_);
    }

    int flags() const { return flags_; }
    bool is_constant() const { return (flags_ & 0x80) != 0; }

    /// Throws Damaged.
    int at(std::uint64_t index) const;

private:
    static constexpr int kIndexEntry = 6;

    /// The codes of one length. They number the symbols from `first_symbol` on.
    struct CodeLength {
        int bits;
        std::uint32_t first_symbol;
        /// In the highest bits. A longer code is a lower number.
        std::uint64_t lowest_code;
    };

    /// In a symbol of one value, `left` is that value.
    struct Symbol {
        std::uint16_t left;
        std::uint16_t right;
        std::int32_t values;
    };

    void read_code_lengths(ByteReader& reader);
    void read_symbols(ByteReader& reader);
    int count_values(std::size_t symbol, int depth);
    std::int64_t values_in(std::uint64_t block) const;
    int decode(std::uint64_t block, std::int64_t place) const;

    int flags_ = 0;
    int constant_ = 0;
    std::uint64_t count_ = 0;
    int block_bits_ = 0;
    int span_bits_ = 0;
    std::uint64_t index_entries_ = 0;
    std::uint64_t block_count_ = 0;
    /// A few more, so that the index's last entry has one to point at.
    std::uint64_t sized_blocks_ = 0;
    std::vector<CodeLength> lengths_;
    std::vector<Symbol> symbols_;
    Bytes index_;
    Bytes block_sizes_;
    Bytes blocks_;
};

}  // namespace pyengines::chess::syzygy
