#pragma once

#include <doctest/doctest.h>

#include <thread>

#include "bindings/registry.h"
#include "search/player.h"
#include "training/record.h"

namespace pyengines {

template <Game G>
TreeBoard<G> board_from(std::string_view text = "", std::initializer_list<const char*> moves = {}) {
    std::vector<std::string> notes;
    TreeBoard<G> board(G::parse(text, "", notes));
    for (const char* move : moves) board.push(board.position().parse_move(move));
    return board;
}

/// Weights from -`largest` to `largest`.
template <Game G>
std::shared_ptr<nnue::Network> random_network(int hidden, int largest) {
    constexpr FeatureShape kShape = Features<G>::kShape;
    constexpr int kPolicyHidden = 32;
    const int shorts = (kShape.inputs() + 1 + 6 * kShape.buckets + 2 * kPolicyHidden) * hidden +
                       kShape.move_outputs() * kPolicyHidden +
                       2 * (3 * kShape.buckets + kPolicyHidden + kShape.move_features);
    std::vector<std::uint8_t> bytes(std::size_t{2} * shorts);
    auto network = std::make_shared<nnue::Network>(
        bytes, kShape, nnue::Widths{{"input", hidden}, {"policy", kPolicyHidden}});
    Random random(hidden);
    const auto fill = [&](nnue::AlignedVector& weights, int count) {
        for (int i = 0; i < count; ++i) {
            weights.data()[i] = static_cast<std::int16_t>(random.below(2 * largest + 1) - largest);
        }
    };
    fill(network->input_weights, kShape.inputs() * hidden);
    network->has_threat_inputs = true;
    fill(network->input_biases, hidden);
    fill(network->value_weights, 6 * kShape.buckets * hidden);
    fill(network->policy_weights, 2 * kPolicyHidden * hidden);
    fill(network->move_weights, kShape.move_outputs() * kPolicyHidden);
    return network;
}

template <Game G>
std::shared_ptr<nnue::CellNetwork> random_cell_network(int hidden, int largest, bool has_mixing) {
    constexpr FeatureShape kShape = Features<G>::kShape;
    constexpr int kUnits = 32;
    nnue::Widths widths{{"input", hidden}, {"first", kUnits}, {"second", kUnits}};
    if (has_mixing) widths["mixing"] = hidden;
    const int rows = kShape.inputs() + 2 * kUnits + (has_mixing ? nnue::kMixingRows + kUnits : 0);
    const int outputs = 2 * kUnits + 3 * kShape.buckets + hidden;
    std::vector<std::uint8_t> bytes;
    Random random(hidden);
    for (int shorts = rows * hidden + (kUnits + 3 * kShape.buckets) * kUnits +
                      2 * (outputs + kShape.move_features);
         shorts > 0; --shorts) {
        append_bytes(bytes, static_cast<std::int16_t>(random.below(2 * largest + 1) - largest));
    }
    auto network = std::make_shared<nnue::CellNetwork>(bytes, kShape, widths);
    // Its weights have a finer scale.
    for (std::int16_t& weight : std::span(network->mixing).first(has_mixing ? 3 * hidden : 0)) {
        weight = static_cast<std::int16_t>(31 * weight);
    }
    // Random biases would drown every input.
    for (auto* layer : {&network->first, &network->second, &network->value, &network->move}) {
        std::ranges::fill(layer->biases, 0);
    }
    std::ranges::fill(network->move_feature_biases, 0);
    return network;
}

template <Game G>
Player random_player(int hidden, int largest, bool has_mixing = true) {
    Player player;
    if constexpr (HasCells<G>) {
        player.cell_network = random_cell_network<G>(hidden, largest, has_mixing);
    } else {
        player.network = random_network<G>(hidden, largest);
    }
    return player;
}

/// A random walk up and down the game tree. Calls `check` after every step.
template <Game G, class Check>
void wander(int games, Check check) {
    Random random(7);
    for (int game = 0; game < games; ++game) {
        TreeBoard<G> board(G::training_start(random, ""));
        for (int step = 0; step < 400; ++step) {
            const auto legal = random.below(3) == 0 ? board.candidates() : board.legal_moves();
            if (legal.empty() || (board.ply() > 0 && random.below(6) == 0)) {
                for (int back = 1 + random.below(std::min(3, board.ply())); back > 0; --back)
                    board.pop();
            } else {
                board.push(legal[random.below(legal.size())]);
            }
            check(board, random);
        }
    }
}

/// Whether the side to move can force a win, or cannot escape a loss, within `plies`.
template <Game G>
bool is_forced(TreeBoard<G>& board, bool win, int plies) {
    const auto legal = board.legal_moves();
    if (legal.empty()) return board.position().outcome() == (win ? Outcome::kWin : Outcome::kLoss);
    if (plies == 0) return false;
    const auto works = [&](Move move) {
        board.push(move);
        const bool forced = is_forced(board, !win, plies - 1);
        board.pop();
        return forced;
    };
    return win ? std::ranges::any_of(legal, works) : std::ranges::all_of(legal, works);
}

/// Answers a queue with even values, as a SavedModel's server would.
class FakeServer {
public:
    FakeServer()
        : thread_([this] {
              for (Batch batch; queue->take(batch, 64);) {
                  largest_batch = std::max(largest_batch.load(), batch.size());
                  queue->answer(std::vector<float>(std::size_t{3} * batch.size()),
                                std::vector<float>(batch.move_count()));
              }
          }) {}
    ~FakeServer() {
        queue->close();
        thread_.join();
    }

    std::shared_ptr<EvalQueue> queue = std::make_shared<EvalQueue>();
    std::atomic<int> largest_batch = 0;

private:
    std::thread thread_;
};

}  // namespace pyengines
