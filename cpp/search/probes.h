// A player's evaluator on its own, without a search.
#pragma once

#include <utility>

#include "search/player.h"

namespace pyengines {

/// The value of the board's position, and a logit for each legal move.
template <Game G>
std::pair<Value, std::vector<float>> evaluate_once(const Player& player, TreeBoard<G>& board) {
    const auto evaluator = player.make_evaluator<G>();
    const auto legal = board.legal_moves();
    std::vector<float> logits(legal.size());
    evaluator->policy(board, legal, logits.data());
    return {evaluator->value(board), logits};
}

/// The same for many boards, whose logits follow one another. A queue gets them as one request.
template <Game G>
EvalQueue::Request evaluate_all(const Player& player, std::span<TreeBoard<G>* const> boards,
                                bool with_policy) {
    EvalQueue::Request all;
    if (player.queue && player.value_queue<G>() == player.queue.get()) {
        player.queue->begin(all);
        for (TreeBoard<G>* board : boards) all.batch.add(board->position(), board->legal_moves());
        player.queue->evaluate(all);
        return all;
    }
    const auto evaluator = player.make_evaluator<G>();
    for (TreeBoard<G>* board : boards) {
        all.values.push_back(evaluator->value(*board));
        if (!with_policy) continue;
        const auto legal = board->legal_moves();
        all.logits.resize(all.logits.size() + legal.size());
        evaluator->policy(*board, legal, std::span(all.logits).last(legal.size()).data());
    }
    return all;
}

/// Plays a fixed random game, and at each turn evaluates the position after every legal move,
/// until it has evaluated `positions`. Returns a hash of all the values.
template <Game G>
Key exercise_evaluator(const Player& player, TreeBoard<G> board, int positions) {
    const auto evaluator = player.make_evaluator<G>();
    Random random(0);
    Key hash = 0;
    board.mark_root();
    while (positions > 0 && !board.result()) {
        const auto legal = board.candidates();
        evaluator->value(board);
        for (const Move move : legal) {
            board.push(move);
            hash = scramble(hash + std::bit_cast<std::uint32_t>(evaluator->value(board).score));
            board.pop();
        }
        positions -= legal.size() + 1;
        board.push(legal[random.below(legal.size())]);
        if (board.depth() >= 60 || board.result()) board.pop_to_root();
    }
    return hash;
}

/// The kernels' share of the same work, `positions` times: for each perspective one row added, one
/// removed and the activation; then the value head. Returns a hash of the outputs.
inline Key exercise_kernels(const Player& player, const FeatureShape& shape, int positions) {
    const nnue::Network& network = *player.network;
    const nnue::Kernels& kernels = *player.kernels;
    const int width = network.hidden;
    nnue::AlignedVector sums(width);
    nnue::AlignedVector activations(std::size_t{2} * width);
    const std::array<std::uint16_t, 4> heads{0, 1, 2, 0};
    std::array<std::int32_t, 4> outputs{};
    Random random(0);
    Key hash = 0;
    for (; positions > 0; --positions) {
        for (const int start : {0, width}) {
            const auto added = static_cast<std::uint16_t>(random.below(shape.inputs()));
            const auto removed = static_cast<std::uint16_t>(random.below(shape.inputs()));
            kernels.accumulate(sums.data(), network.input_biases.data(),
                               network.input_weights.data(), width, {&added, 1}, {&removed, 1});
            kernels.activate(activations.data() + start, sums.data(), width);
        }
        kernels.dot(outputs.data(), activations.data(), network.value_weights.data(), 2 * width,
                    {heads.data(), 4});
        hash += outputs[0];
    }
    return hash;
}

}  // namespace pyengines
