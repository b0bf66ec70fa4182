#pragma once

#include <atomic>

#include "training/adjudicator.h"
#include "training/alpha_beta_mover.h"
#include "training/mcts_movers.h"
#include "training/openings.h"
#include "training/record.h"

namespace pyengines {

struct SelfPlaySettings {
    GumbelSettings search;
    /// The share of games that alpha-beta plays, and its nodes a move.
    float alpha_beta_share = 0;
    int nodes = 500;
    /// The shares of games from generated endings and from starts at odds, if the game has them.
    float ending_share = 0;
    float odds_share = 0;
    /// Each game starts with up to this many random moves.
    int random_plies = 8;
    /// Of this many such openings, the one that looks most even is played.
    int opening_tries = 1;
    std::string variant;
    /// Moves are sampled from the improved policy for this many plies; then the noise is lower.
    int noisy_plies = 16;
    float late_noise = 0.3F;
    /// The share of games played to the end, so that the net also learns to finish them.
    float played_out_share = 0.15F;
    float held_out_share = 0.02F;
    /// The weight that each later search keeps in a position's outlook.
    float outlook_decay = 0.85F;
};

struct PlayedGames {
    std::vector<std::uint8_t> records;
    int positions = 0;
    std::uint64_t playouts = 0;
    /// For each game: a hash of its moves, and its result for the first player.
    std::vector<Key> hashes;
    std::vector<int> results;
};

/// Plays games against itself on the calling thread.
template <Game G>
class SelfPlay {
public:
    SelfPlay(const Player& player, const SelfPlaySettings& settings, std::uint64_t seed)
        : gumbel_(teacher(player), settings.search), settings_(settings), random_(seed) {
        if (settings.alpha_beta_share > 0) {
            alpha_beta_ = make_alpha_beta_mover<G>(teacher(player), settings.nodes);
        }
    }

    /// Whole games, until they hold `positions` or `cancel` is set.
    PlayedGames play(int positions, const std::atomic<bool>& cancel) {
        PlayedGames games;
        while (games.positions < positions && !cancel) play_move(games);
        return games;
    }

    /// For watching: up to that many moves of one game. The result holds it if it has ended.
    PlayedGames advance(int moves, const std::atomic<bool>& cancel) {
        PlayedGames games;
        while (moves-- > 0 && games.positions == 0 && !cancel) play_move(games);
        return games;
    }

    /// That of the game under way, or of the one that has just ended.
    std::optional<TreeBoard<G>> board() const {
        return game_ ? std::optional(game_->board) : std::nullopt;
    }

private:
    static constexpr float kLeastStoredProbability = 0.002F;

    struct Turn {
        typename G::Packed position;
        std::vector<PolicyEntry> policy;
        Value searched;
        bool quiet;
    };

    struct OpenGame {
        TreeBoard<G> board;
        Mover<G>* mover;
        bool adjudicate;
        Key hash = board.search_key();
        Adjudicator adjudicator{};
        std::vector<Turn> turns{};
        std::optional<Outcome> result{};  // for the side to move
    };

    /// Searches this short have no time to learn. The root's priors go into the policy's target, so
    /// they are softened, or each generation would sharpen the last one's policy further.
    static Player teacher(Player player) {
        player.parameters.correction_rate = player.parameters.history_rate = 0;
        player.parameters.root_temperature = 1.6F;
        return player;
    }

    TreeBoard<G> opening() {
        const int plies = random_.below(settings_.random_plies + 1);
        if constexpr (HasRareStarts<G>) {
            const float luck = random_.unit() - settings_.ending_share;
            if (luck < 0) return random_opening<G>(0, random_, G::generated_ending);
            if (luck < settings_.odds_share) {
                return random_opening<G>(plies, random_, G::start_at_odds);
            }
        }
        TreeBoard<G> fairest = random_opening<G>(plies, settings_.variant, random_);
        const auto imbalance = [&](TreeBoard<G>& board) {
            return std::abs(gumbel_.evaluator().value(board).score);
        };
        for (int tries = 1; tries < settings_.opening_tries; ++tries) {
            TreeBoard<G> other = random_opening<G>(plies, settings_.variant, random_);
            if (imbalance(other) < imbalance(fairest)) fairest = std::move(other);
        }
        return fairest;
    }

    void play_move(PlayedGames& games) {
        if (!game_ || game_->result) {
            const bool uses_alpha_beta = alpha_beta_ && random_.unit() < settings_.alpha_beta_share;
            game_ = OpenGame{opening(), uses_alpha_beta ? alpha_beta_.get() : &gumbel_,
                             random_.unit() >= settings_.played_out_share};
            game_->mover->clear();
        }
        auto& [board, mover, adjudicate, hash, adjudicator, turns, result] = *game_;
        const bool early = static_cast<int>(turns.size()) < settings_.noisy_plies;
        const Choice choice = mover->choose(board, early ? 1 : settings_.late_noise, random_);
        turns.push_back(turn_of(board.position(), choice));
        games.playouts += choice.nodes;
        hash = scramble(hash + choice.move);
        board.push(choice.move);
        board.mark_root();
        result = board.result();
        const auto verdict = adjudicator.update(turns.back().searched);
        if (!result && adjudicate && verdict) result = opposite(*verdict);
        if (!result && board.ply() >= Adjudicator::kLongestGame) result = Outcome::kDraw;
        if (!result) return;

        games.hashes.push_back(hash);
        games.results.push_back(
            static_cast<int>(board.position().side() == 0 ? *result : opposite(*result)));
        store(turns, *result, games);
    }

    static Turn turn_of(const G& position, const Choice& choice) {
        Turn turn{position.pack(),
                  {},
                  choice.value.bounded(),
                  Tactics<G>::is_quiet(position, choice.best)};
        for (std::size_t i = 0; i < choice.moves.size(); ++i) {
            if (choice.policy[i] < kLeastStoredProbability) continue;
            turn.policy.push_back(
                {choice.moves[i], static_cast<std::uint16_t>(choice.policy[i] * UINT16_MAX)});
        }
        return turn;
    }

    void store(const std::vector<Turn>& turns, Outcome result, PlayedGames& games) {
        const std::uint8_t held_out =
            random_.unit() < settings_.held_out_share ? Labels::kHeldOut : 0;
        const float decay = settings_.outlook_decay;
        Value outlook{static_cast<float>(result), result == Outcome::kDraw ? 1.0F : 0.0F};
        std::uint16_t plies_left = 0;
        for (auto turn = turns.rbegin(); turn != turns.rend(); ++turn) {
            result = opposite(result);
            outlook = {(1 - decay) * turn->searched.score - decay * outlook.score,
                       (1 - decay) * turn->searched.draw + decay * outlook.draw};
            append_bytes(games.records, turn->position);
            append_bytes(
                games.records,
                Labels{StoredValue::from(turn->searched), StoredValue::from(outlook), ++plies_left,
                       static_cast<std::uint16_t>(turn->policy.size()), result,
                       static_cast<std::uint8_t>(held_out | (turn->quiet ? Labels::kQuiet : 0))});
            for (const PolicyEntry& entry : turn->policy) append_bytes(games.records, entry);
        }
        games.positions += static_cast<int>(turns.size());
    }

    GumbelMover<G> gumbel_;
    std::unique_ptr<Mover<G>> alpha_beta_;
    SelfPlaySettings settings_;
    Random random_;
    std::optional<OpenGame> game_;
};

}  // namespace pyengines
