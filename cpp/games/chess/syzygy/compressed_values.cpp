#include "games/chess/syzygy/compressed_values.h"

namespace pyengines::chess::syzygy {
namespace {

constexpr std::uint16_t kNoSymbol = 0xfff;
constexpr int kLongestCode = 32;
constexpr int kMostValuesPerSymbol = 256;

/// A block's bits, the highest of each byte first.
class BitReader {
public:
    explicit BitReader(Bytes bytes) : bytes_(bytes) {}

    /// At least kLongestCode of them, in the highest bits.
    std::uint64_t peek() {
        for (; held_ < kLongestCode; held_ += 8, ++offset_) {
            if (offset_ < bytes_.size()) bits_ |= std::uint64_t{bytes_[offset_]} << (56 - held_);
        }
        return bits_;
    }

    void skip(int bits) {
        bits_ <<= bits;
        held_ -= bits;
        require(left() >= 0);
    }

    std::int64_t left() const {
        return 8 * (std::ssize(bytes_) - static_cast<std::int64_t>(offset_)) + held_;
    }

private:
    Bytes bytes_;
    std::size_t offset_ = 0;
    std::uint64_t bits_ = 0;
    int held_ = 0;
};

}  // namespace

void CompressedValues::read_header(ByteReader& reader, std::uint64_t count) {
    const auto byte = [&] { return static_cast<int>(reader.number(1)); };
    count_ = count;
    flags_ = byte();
    if (is_constant()) {
        constant_ = byte();
        return;
    }
    block_bits_ = byte();
    span_bits_ = byte();
    require(block_bits_ <= 16 && span_bits_ >= 1 && span_bits_ <= 32);
    index_entries_ = ((count - 1) >> span_bits_) + 1;
    const int spare_blocks = byte();
    block_count_ = reader.number(4);
    sized_blocks_ = block_count_ + spare_blocks;
    read_code_lengths(reader);
    read_symbols(reader);
}

void CompressedValues::read_code_lengths(ByteReader& reader) {
    const auto longest = static_cast<int>(reader.number(1));
    const auto shortest = static_cast<int>(reader.number(1));
    require(1 <= shortest && shortest <= longest && longest <= kLongestCode);
    for (int bits = shortest; bits <= longest; ++bits)
        lengths_.push_back({bits, reader.number(2), 0});

    std::uint64_t code = 0;
    for (int i = longest - shortest - 1; i >= 0; --i) {
        code = (code + lengths_[i].first_symbol - lengths_[i + 1].first_symbol) / 2;
        lengths_[i].lowest_code = code << (64 - lengths_[i].bits);
    }
}

void CompressedValues::read_symbols(ByteReader& reader) {
    symbols_.resize(reader.number(2));
    for (Symbol& symbol : symbols_) {
        const std::uint32_t halves = reader.number(3);
        symbol = {static_cast<std::uint16_t>(halves & 0xfff),
                  static_cast<std::uint16_t>(halves >> 12), 0};
    }
    reader.take(symbols_.size() % 2);
    for (std::size_t symbol = 0; symbol < symbols_.size(); ++symbol) count_values(symbol, 0);
}

int CompressedValues::count_values(std::size_t symbol, int depth) {
    require(symbol < symbols_.size() && depth <= kMostValuesPerSymbol);
    auto& [left, right, values] = symbols_[symbol];
    if (values == 0) {
        values =
            right == kNoSymbol ? 1 : count_values(left, depth + 1) + count_values(right, depth + 1);
    }
    require(values <= kMostValuesPerSymbol);
    return values;
}

std::int64_t CompressedValues::values_in(std::uint64_t block) const {
    require(block < sized_blocks_);
    return number_at(block_sizes_, 2 * block, 2) + 1;
}

int CompressedValues::at(std::uint64_t index) const {
    require(index < count_);
    if (is_constant()) return constant_;
    // An entry of the index is about the value in the middle of its span.
    const std::uint64_t span = std::uint64_t{1} << span_bits_;
    const std::uint64_t entry = kIndexEntry * (index >> span_bits_);
    std::uint64_t block = number_at(index_, entry, 4);
    auto place = static_cast<std::int64_t>(number_at(index_, entry + 4, 2) + (index & (span - 1)) -
                                           span / 2);
    while (place < 0) place += values_in(--block);
    while (place >= values_in(block)) place -= values_in(block++);
    return decode(block, place);
}

/// It reads the block to its end, since a damaged one seldom has the right number of values. The
/// file's own checksum is of no use in a search: it covers gigabytes.
int CompressedValues::decode(std::uint64_t block, std::int64_t place) const {
    require(block < block_count_);
    BitReader bits(blocks_.subspan(block << block_bits_, std::size_t{1} << block_bits_));
    const std::int64_t wanted = place;
    const std::int64_t values = values_in(block);
    Symbol holder{};
    for (std::int64_t passed = 0; passed < values;) {
        const std::uint64_t code = bits.peek();
        const CodeLength* length = lengths_.data();
        while (code < length->lowest_code) ++length;
        // Where the last symbol's code does not fit, one that begins with its values stands in.
        const bool may_overrun = bits.left() < lengths_.back().bits;
        bits.skip(length->bits);
        const std::uint64_t symbol =
            length->first_symbol + ((code - length->lowest_code) >> (64 - length->bits));
        require(symbol < symbols_.size() &&
                (may_overrun || passed + symbols_[symbol].values <= values));
        if (passed <= wanted) {
            holder = symbols_[symbol];
            place = wanted - passed;
        }
        passed += symbols_[symbol].values;
    }
    require(bits.left() == 0 || bits.peek() == 0);

    while (holder.right != kNoSymbol) {
        const Symbol left = symbols_[holder.left];
        holder = place < left.values ? left : symbols_[holder.right];
        if (place >= left.values) place -= left.values;
    }
    return holder.left;
}

}  // namespace pyengines::chess::syzygy
