// The smallest whole game, as docs/adding-a-game.md explains it: take one, two or three stones from
// a heap, and win by taking the last.
#pragma once

#include "nnue/features.h"
#include "search/alphabeta/plain_pvs.h"
#include "search/tactics.h"

namespace pyengines {

class Nim {
public:
    static constexpr std::string_view kName = "nim";
    static constexpr int kSymmetries = 1;
    static constexpr int kFullHeap = 21;

    using MoveList = SmallList<Move, 3>;
    using Packed = std::array<std::uint8_t, 2>;
    using Delta = Move;

    static Nim parse(std::string_view text, std::string_view /*variant*/,
                     std::vector<std::string>& /*notes*/) {
        if (text.empty()) return {kFullHeap, 0};
        for (int heap = 0; heap <= kFullHeap; ++heap) {
            for (const Nim position : {Nim(heap, 0), Nim(heap, 1)}) {
                if (position.text() == text) return position;
            }
        }
        throw InputError(quote(text) + " is not a heap and a side, such as '21 a'");
    }
    static Nim training_start(Random& /*random*/, std::string_view /*variant*/) {
        return {kFullHeap, 0};
    }
    static Nim unpack(const Packed& packed) {
        if (packed[0] > kFullHeap || packed[1] > 1) throw InputError("a stored heap is damaged");
        return {packed[0], packed[1]};
    }

    std::string text() const { return std::to_string(heap_) + (side_ == 0 ? " a" : " b"); }
    Packed pack() const {
        return {static_cast<std::uint8_t>(heap_), static_cast<std::uint8_t>(side_)};
    }
    static std::string format_move(Move move) { return std::to_string(move); }
    Move parse_move(std::string_view text) const {
        MoveList moves;
        legal_moves(moves);
        for (const Move move : moves) {
            if (format_move(move) == text) return move;
        }
        throw InputError("cannot take " + quote(text));
    }
    Nim transformed(int /*symmetry*/) const { return *this; }
    static Move transformed_move(Move move, int /*symmetry*/) { return move; }

    Delta make(Move taken) {
        *this = {heap_ - taken, side_ ^ 1};
        return taken;
    }
    void undo(Delta taken) { *this = {heap_ + taken, side_ ^ 1}; }
    void legal_moves(MoveList& moves) const {
        moves.clear();
        for (Move taken = 1; taken <= 3 && taken <= heap_; ++taken) moves.push_back(taken);
    }

    static Outcome outcome() { return Outcome::kLoss; }
    static bool is_dead_draw() { return false; }
    static bool is_drawn_by_move_count() { return false; }
    static int reversible_plies() { return 0; }
    Key key() const { return scramble(1 + 2 * heap_ + side_); }
    Key search_key() const { return key(); }
    int side() const { return side_; }
    int heap() const { return heap_; }

    bool operator==(const Nim&) const = default;

private:
    Nim(int heap, int side) : heap_(heap), side_(side) {}

    int heap_;
    int side_;
};

template <>
struct Features<Nim> {
    static constexpr FeatureShape kShape{.version = 1,
                                         .height = 1,
                                         .width = Nim::kFullHeap + 1,
                                         .input_planes = 2,
                                         .move_planes = 2,
                                         .move_features = 1,
                                         .buckets = 1};

    /// The heap's size, in one plane for the mover's perspective and another for the opponent's.
    static void active(const Nim& position, int side, FeatureList& out) {
        out.push_back(index(side ^ position.side(), position.heap()));
    }
    static int bucket(const Nim& /*position*/) { return 0; }

    /// A move is known by what it takes and by what it leaves.
    static void describe(const Nim& position, const Nim::MoveList& moves, PolicyIndices* out) {
        for (const Move taken : moves) {
            *out++ = {{index(0, taken), index(1, position.heap() - taken)}, {}};
        }
    }

    static Value builtin_value(const Nim& /*position*/) { return {}; }
    static float builtin_logit(const PolicyIndices& /*move*/) { return 0; }

private:
    static std::uint16_t index(int plane, int cell) {
        return static_cast<std::uint16_t>(plane * kShape.width + cell);
    }
};

template <>
struct Tactics<Nim> {
    using Pvs = alphabeta::PlainPvs<Nim>;

    static Proof prove(TreeBoard<Nim>& board, const Nim::MoveList& /*legal*/) {
        return board.position().heap() <= 3 ? Proof::win(1) : Proof();
    }
    static Value value(TreeBoard<Nim>& board, const Nim::MoveList& /*legal*/,
                       Evaluator<Nim>& evaluator) {
        return evaluator.value(board);
    }
    static bool is_quiet(const Nim& /*position*/, Move /*best*/) { return true; }
    static std::array<Key, 1> structures(const Nim& position) { return {position.key()}; }
};

}  // namespace pyengines
