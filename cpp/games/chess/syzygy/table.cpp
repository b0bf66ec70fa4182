#include "games/chess/syzygy/table.h"

namespace pyengines::chess::syzygy {
namespace {

constexpr std::uint32_t kWdlMagic = 0x5d23e871;
constexpr std::uint32_t kDtzMagic = 0xa50c66d7;
constexpr std::size_t kChecksumBytes = 16;

enum DtzFlag : std::uint8_t {
    kBlackToMove = 1,
    kHasMeanings = 2,
    kWinsInPlies = 4,
    kLossesInPlies = 8,
    kWideMeanings = 16
};

int bytes_per_meaning(int flags) { return flags & kWideMeanings ? 2 : 1; }

}  // namespace

Table::Table(const std::filesystem::path& path, Material material, Metric metric)
    : file_(path), sides_(metric == Metric::kWdl && material != material.flipped() ? 2 : 1) {
    ByteReader reader(file_.bytes());
    require(reader.number(4) == (metric == Metric::kWdl ? kWdlMagic : kDtzMagic));
    reader.take(1);  // whether it has pawns and two sides, which the material says too
    for (int file = 0; file < (material.has_pawns() ? 4 : 1); ++file) {
        const Bytes header = reader.take(PositionIndex::header_size(material));
        for (int side = 0; side < sides_; ++side) {
            parts_.push_back({{header, side, material, file}, {}, {}});
            require(parts_.back().index.material() == parts_.front().index.material());
        }
    }
    material_ = parts_.front().index.material();
    reader.align(2);

    for (Part& part : parts_) part.values.read_header(reader, part.index.size());
    if (metric == Metric::kDtz) read_meanings(reader);
    for (Part& part : parts_) part.values.read_index(reader);
    for (Part& part : parts_) part.values.read_block_sizes(reader);
    for (Part& part : parts_) part.values.read_blocks(reader);
    reader.align(64);
    require(reader.left() == kChecksumBytes);
}

void Table::read_meanings(ByteReader& reader) {
    for (Part& part : parts_) {
        if (!(part.values.flags() & kHasMeanings)) continue;
        const int size = bytes_per_meaning(part.values.flags());
        reader.align(size);
        for (Bytes& meanings : part.meanings) {
            meanings = reader.take(std::uint64_t{reader.number(size)} * size);
        }
    }
    reader.align(2);
}

/// Where both sides have the same men, only White's turns are stored.
View Table::view_of(const Position& position) const {
    if (material_ == material_.flipped()) return {position, position.side() == kBlack};
    return {position, Material(position) != material_};
}

const Table::Part& Table::part_of(View view) const {
    return parts_[parts_.front().index.leading_file(view) * sides_ + view.side() % sides_];
}

Wdl Table::wdl(const Position& position) const {
    const View view = view_of(position);
    const Part& part = part_of(view);
    const int wdl = kLoss + part.values.at(part.index.of(view));
    require(wdl <= kWin);
    return static_cast<Wdl>(wdl);
}

std::optional<int> Table::dtz(const Position& position, Wdl wdl) const {
    const View view = view_of(position);
    const Part& part = part_of(view);
    const int flags = part.values.flags();
    if (material_ != material_.flipped() && (flags & kBlackToMove) != view.side())
        return std::nullopt;

    int dtz = part.values.is_constant() ? 0 : part.values.at(part.index.of(view));
    const bool is_cursed = wdl == kCursedWin || wdl == kBlessedLoss;
    if (flags & kHasMeanings) {
        const int size = bytes_per_meaning(flags);
        const Bytes meanings = part.meanings[2 * int{is_cursed} + int{wdl < kDraw}];
        dtz = static_cast<int>(number_at(meanings, std::uint64_t{1} * dtz * size, size));
    }
    const bool is_in_plies = !is_cursed && (flags & (wdl == kWin ? kWinsInPlies : kLossesInPlies));
    return is_in_plies ? dtz : 2 * dtz;
}

}  // namespace pyengines::chess::syzygy
