#include "games/chess/syzygy/table.h"

namespace pyengines::chess::syzygy {
namespace {

constexpr std::uint32_t kWdlMagic = 0x5d23e871;
constexpr std::uint32_t kDtzMagic = 0xa50c66d7;
constexpr std::size_t kChecksumBytes = 16;

enum DtzFlag : std::uint8_t {
    kBlackToMove = 1,
    kHasMaps = 2,
    kWinsInPlies = 4,
    kLossesInPlies = 8,
    kWideMaps = 16
};

int map_entry_size(int flags) { return flags & kWideMaps ? 2 : 1; }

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
    if (metric == Metric::kDtz) read_dtz_maps(reader);
    for (Part& part : parts_) part.values.read_index(reader);
    for (Part& part : parts_) part.values.read_block_sizes(reader);
    for (Part& part : parts_) part.values.read_blocks(reader);
    reader.align(64);
    require(reader.left() == kChecksumBytes);
}

void Table::read_dtz_maps(ByteReader& reader) {
    for (Part& part : parts_) {
        if (!(part.values.flags() & kHasMaps)) continue;
        const int size = map_entry_size(part.values.flags());
        reader.align(size);
        for (Bytes& map : part.dtz_maps) {
            map = reader.take(std::uint64_t{reader.number(size)} * size);
        }
    }
    reader.align(2);
}

/// Where both sides have the same men, only White's turns are stored.
Perspective Table::perspective_of(const Position& position) const {
    if (material_ == material_.flipped()) return {position, position.side() == kBlack};
    return {position, Material(position) != material_};
}

const Table::Part& Table::part_of(Perspective perspective) const {
    return parts_[parts_.front().index.leading_file(perspective) * sides_ +
                  perspective.side() % sides_];
}

Wdl Table::wdl(const Position& position) const {
    const Perspective perspective = perspective_of(position);
    const Part& part = part_of(perspective);
    const int wdl = kLoss + part.values.at(part.index.of(perspective));
    require(wdl <= kWin);
    return static_cast<Wdl>(wdl);
}

std::optional<int> Table::dtz(const Position& position, Wdl wdl) const {
    const Perspective perspective = perspective_of(position);
    const Part& part = part_of(perspective);
    const int flags = part.values.flags();
    if (material_ != material_.flipped() && (flags & kBlackToMove) != perspective.side())
        return std::nullopt;

    int dtz = part.values.is_constant() ? 0 : part.values.at(part.index.of(perspective));
    const bool is_cursed = wdl == kCursedWin || wdl == kBlessedLoss;
    if (flags & kHasMaps) {
        const int size = map_entry_size(flags);
        const Bytes map = part.dtz_maps[2 * int{is_cursed} + int{wdl < kDraw}];
        dtz = static_cast<int>(number_at(map, std::uint64_t{1} * dtz * size, size));
    }
    const bool is_in_plies = !is_cursed && (flags & (wdl == kWin ? kWinsInPlies : kLossesInPlies));
    return is_in_plies ? dtz : 2 * dtz;
}

}  // namespace pyengines::chess::syzygy
