#pragma once

#include "base/mapped_file.h"
#include "games/chess/syzygy/compressed_values.h"
#include "games/chess/syzygy/position_index.h"

namespace pyengines::chess::syzygy {

/// Win, draw or loss (WDL) for the side to move. A cursed win and a blessed loss are drawn by the
/// fifty-move rule.
enum Wdl : std::int8_t { kLoss = -2, kBlessedLoss, kDraw, kCursedWin, kWin };

constexpr Wdl opposite(Wdl wdl) { return static_cast<Wdl>(-wdl); }

enum class Metric : std::uint8_t { kWdl, kDtz };

/// One file. What it holds for a position is right only if no capture is as good: those entries
/// are whatever compresses best. All its functions throw Damaged.
class Table {
public:
    Table(const std::filesystem::path& path, Material material, Metric metric);

    Wdl wdl(const Position& position) const;
    /// The distance to zeroing (DTZ): the plies to a capture, a pawn's move or mate, less one.
    /// Nothing if the table has only the positions with the other side to move.
    std::optional<int> dtz(const Position& position, Wdl wdl) const;

private:
    /// The positions with one side to move, and the leading pawn on one file.
    struct Part {
        PositionIndex index;
        CompressedValues values;
        /// What DTZ's values stand for: in a win, a loss, a cursed win and a blessed loss.
        std::array<Bytes, 4> dtz_maps;
    };

    void read_dtz_maps(ByteReader& reader);
    Perspective perspective_of(const Position& position) const;
    const Part& part_of(Perspective perspective) const;

    MappedFile file_;
    /// By file, and then by side to move.
    std::vector<Part> parts_;
    int sides_;
    Material material_;
};

}  // namespace pyengines::chess::syzygy
