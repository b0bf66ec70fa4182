#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "base/relaxed.h"
#include "games/chess/syzygy/table.h"

namespace pyengines::chess::syzygy {

/// Syzygy's tablebases. Any thread may probe them. A file is opened when it is first needed.
///
/// A probe gives nothing if it needs a table that is missing or damaged, and leaves a note of that.
class Tables {
public:
    /// Files that are not named as tables are passed over. Of two with one name, the first counts.
    explicit Tables(const std::vector<std::filesystem::path>& files);

    /// In the largest WDL table.
    int most_men() const { return most_men_; }

    /// As if the fifty moves began now. Nobody may have the right to castle.
    std::optional<Wdl> wdl(Position position) const;
    /// The plies to the next capture, pawn's move or mate, negative in a loss, and 0 in a draw.
    /// Past 100 the win is cursed. It may be one too few, but not where that would make a win
    /// cursed.
    std::optional<int> dtz(Position position) const;
    /// The same for a mover who has chosen that move.
    std::optional<int> dtz_of_move(Position position, Move move) const;

    /// Those since the last call. Each is given once.
    std::vector<std::string> take_notes() const;

private:
    struct File {
        std::filesystem::path path;
        std::once_flag opened;
        std::optional<Table> table;
        std::atomic<bool> is_unusable = false;
    };

    struct Result {
        Wdl wdl;
        bool is_by_zeroing;
    };

    std::optional<Result> resolve(Position& position, bool with_pawn_moves) const;
    std::optional<int> dtz_by_replies(Position& position, Wdl wdl) const;
    template <class Read>
    auto read(const Position& position, Metric metric, Read read_table) const;
    void note(Material material, Metric metric, const std::string& problem) const;

    using Name = std::pair<std::uint64_t, Metric>;

    mutable std::map<Name, File> files_;
    int most_men_ = 0;
    /// Some of the keys in `noted_`, so that a partial set does not make the threads wait.
    mutable std::array<Relaxed<std::uint64_t>, 1024> known_missing_;
    mutable std::mutex mutex_;  // guards what follows
    mutable std::set<Name> noted_;
    mutable std::vector<std::string> notes_;
};

}  // namespace pyengines::chess::syzygy
