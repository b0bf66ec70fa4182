#include "games/chess/syzygy/tables.h"

#include <cctype>
#include <utility>

namespace pyengines::chess::syzygy {
namespace {

const char* extension_of(Metric metric) { return metric == Metric::kWdl ? ".rtbw" : ".rtbz"; }

std::string capitals(const std::filesystem::path& path) {
    std::string text;
    for (const char8_t letter : path.u8string()) text += static_cast<char>(std::toupper(letter));
    return text;
}

int sign(int number) { return int{number > 0} - int{number < 0}; }

/// Whether the move restarts the count of fifty moves.
bool is_zeroing(const Position& position, Move move) {
    return position.captured_type(move) != kNoType ||
           type_of(position.piece_on(origin(move))) == kPawn;
}

int dtz_of_zeroing(Wdl wdl) {
    return sign(wdl) * (wdl == kCursedWin || wdl == kBlessedLoss ? 1 + Position::kFiftyMoves : 1);
}

}  // namespace

Tables::Tables(const std::vector<std::filesystem::path>& files) {
    for (const std::filesystem::path& path : files) {
        const auto material = Material::named(capitals(path.stem()));
        for (const Metric metric : {Metric::kWdl, Metric::kDtz}) {
            if (!material || material->men() < 3 ||
                capitals(path.extension()) != capitals(extension_of(metric)))
                continue;
            File& file = files_[{material->key(), metric}];
            if (file.path.empty()) file.path = path;
            if (metric == Metric::kWdl) most_men_ = std::max(most_men_, material->men());
        }
    }
}

/// The result of `read_table(table)`, or nothing.
template <class Read>
auto Tables::read(const Position& position, Metric metric, Read read_table) const {
    std::optional<std::invoke_result_t<Read, const Table&>> result;
    const Material material(position);
    const auto found = files_.find({material.key(), metric});
    if (found == files_.end()) {
        const Key key = scramble(material.key()) + int{metric == Metric::kDtz};
        auto& known = known_missing_[key % known_missing_.size()];
        if (known.get() != key) {
            note(material, metric, "is missing");
            known.set(key);
        }
        return result;
    }
    File& file = found->second;
    const auto attempt = [&](auto action) {
        try {
            if (!file.is_unusable) action();
            return;
        } catch (const Damaged&) {
            note(material, metric, "is damaged");
        } catch (const std::system_error& error) {
            note(material, metric, "cannot be read (" + error.code().message() + ")");
        }
        file.is_unusable = true;
    };
    std::call_once(file.opened, attempt, [&] { file.table.emplace(file.path, material, metric); });
    attempt([&] { result.emplace(read_table(*file.table)); });
    return result;
}

void Tables::note(Material material, Metric metric, const std::string& problem) const {
    const std::scoped_lock lock(mutex_);
    if (!noted_.emplace(material.key(), metric).second) return;
    notes_.push_back("the Syzygy table " + material.name() + extension_of(metric) + " " + problem +
                     ", so the search does without it");
}

std::vector<std::string> Tables::take_notes() const {
    const std::scoped_lock lock(mutex_);
    return std::exchange(notes_, {});
}

/// A table leaves out what the captures show, and knows nothing of en passant. So they are played
/// first. A DTZ table also leaves out the positions that a pawn's move wins.
std::optional<Tables::Result> Tables::resolve(Position& position, bool with_pawn_moves) const {
    if (count(position.occupied()) == 2) return Result{kDraw, false};
    Position::MoveList moves;
    position.legal_moves(moves);
    Wdl best = kLoss;
    int tried = 0;
    for (const Move move : moves) {
        const bool captures = position.captured_type(move) != kNoType;
        if (!captures && !(with_pawn_moves && is_zeroing(position, move))) continue;
        const auto delta = position.make(move);
        const auto reply = resolve(position, false);
        position.undo(delta);
        if (!reply) return std::nullopt;
        best = std::max(best, opposite(reply->wdl));
        if (best == kWin || ++tried == moves.size()) return Result{best, true};
    }
    const auto stored =
        read(position, Metric::kWdl, [&](const Table& table) { return table.wdl(position); });
    if (!stored) return std::nullopt;
    return Result{std::max(best, *stored), best >= *stored && best > kDraw};
}

std::optional<Wdl> Tables::wdl(Position position) const {
    const auto result = resolve(position, false);
    return result ? std::optional(result->wdl) : std::nullopt;
}

std::optional<int> Tables::dtz(Position position) const {
    const auto result = resolve(position, true);
    if (!result) return std::nullopt;
    const Wdl wdl = result->wdl;
    if (wdl == kDraw || result->is_by_zeroing || !position.has_legal_move())
        return dtz_of_zeroing(wdl);
    const auto stored =
        read(position, Metric::kDtz, [&](const Table& table) { return table.dtz(position, wdl); });
    if (!stored) return std::nullopt;
    if (!*stored) return dtz_by_replies(position, wdl);
    return dtz_of_zeroing(wdl) + sign(wdl) * **stored;
}

/// For the side whose positions the table leaves out: its quickest win, or its slowest loss.
std::optional<int> Tables::dtz_by_replies(Position& position, Wdl wdl) const {
    Position::MoveList moves;
    position.legal_moves(moves);
    std::optional<int> best;
    for (const Move move : moves) {
        const auto distance = dtz_of_move(position, move);
        if (!distance) return std::nullopt;
        if (sign(*distance) == sign(wdl)) best = std::min(*distance, best.value_or(*distance));
    }
    return best;
}

std::optional<int> Tables::dtz_of_move(Position position, Move move) const {
    const bool zeroes = is_zeroing(position, move);
    position.make(move);
    if (position.in_check() && !position.has_legal_move()) return 1;
    if (zeroes) {
        const auto reply = wdl(position);
        return reply ? std::optional(dtz_of_zeroing(opposite(*reply))) : std::nullopt;
    }
    const auto reply = dtz(position);
    return reply ? std::optional(-*reply - sign(*reply)) : std::nullopt;
}

}  // namespace pyengines::chess::syzygy
