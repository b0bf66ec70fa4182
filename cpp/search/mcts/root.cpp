#include "search/mcts/root.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "search/tactics.h"

namespace pyengines {
namespace {

/// The lead in score that makes up for each factor of e in visits.
constexpr float kScorePerLogVisits = 0.0154F;
/// A move with less than this part of the favourite's visits is too little known to overtake it.
constexpr std::uint32_t kFewestVisitsDivisor = 64;

constexpr float kEqualScore = 0.005F;

struct Rank {
    Proof proof;
    std::uint32_t visits = 0;
    float score = 0;

    auto operator<=>(const Rank&) const = default;
};

/// The best unproven move. One that overtakes the most visited is credited with as many visits.
Rank find_favourite(std::vector<Rank>& ranks, bool scores_overtake) {
    Rank most_visited;
    for (const Rank& rank : ranks) {
        if (!rank.proof && rank.visits > most_visited.visits) most_visited = rank;
    }
    if (!scores_overtake) return most_visited;

    Rank* overtaker = nullptr;
    float best = most_visited.score;
    for (Rank& rank : ranks) {
        if (rank.proof || rank.visits <= most_visited.visits / kFewestVisitsDivisor) continue;
        const float ratio =
            static_cast<float>(most_visited.visits) / static_cast<float>(rank.visits);
        const float worth = rank.score - kScorePerLogVisits * portable_log(ratio);
        if (worth > best) std::tie(overtaker, best) = std::pair(&rank, worth);
    }
    if (overtaker == nullptr) return most_visited;
    overtaker->visits = most_visited.visits;
    return *overtaker;
}

}  // namespace

Root::Root(Value value, std::vector<Candidate> candidates)
    : node_(0, value, {}),
      candidates_(std::move(candidates)),
      edges_(candidates_.size() + Expansion::kHeadEdges),
      children_{candidates_.data(), edges_.data(), edges_.data() + Expansion::kHeadEdges,
                static_cast<int>(candidates_.size()), static_cast<int>(candidates_.size())} {}

int Root::index_of(Move move) const {
    const auto found = std::ranges::find(candidates_, move, &Candidate::move);
    return found == candidates_.end() ? kNoChild : static_cast<int>(found - candidates_.begin());
}

void Root::set_proof(int index, Proof proof) {
    edge(index).proof.set(proof);
    edge(index).set_value(proof.value());
    if (proof.is_win()) node_.proof.set(std::max(node_.proof.get(), proof));
}

Proof Root::best_win() const {
    Proof best;
    for (int i = 0; i < size(); ++i) best = std::max(best, edge(i).proof.get());
    return best.is_win() ? best : Proof();
}

Value Root::value(int index) const {
    if (const Proof proof = edge(index).proof.get()) return proof.value();
    if (edge(index).visits.get() > 0) return edge(index).value();
    return {std::min(node_.corrected_score, node_.score.get()), unpack_draw(node_.raw_draw)};
}

int Root::select(const SearchParameters& parameters, int lines) const {
    if (lines > 1) return select_among_lines(parameters, lines);
    return node_.proof.get() ? kNoChild : select_child(node_, children_, parameters);
}

int Root::select_among_lines(const SearchParameters& parameters, int lines) const {
    std::uint32_t open_visits = 0;
    int open_moves = 0;
    int wins = 0;
    int least_visited = kNoChild;
    for (int i = 0; i < size(); ++i) {
        wins += int{edge(i).proof.get().is_win()};
        if (edge(i).proof.get()) continue;
        ++open_moves;
        open_visits += edge(i).visits.get();
        if (least_visited == kNoChild || edge(i).visits.get() < edge(least_visited).visits.get()) {
            least_visited = i;
        }
    }
    if (wins >= lines || open_moves == 0) return kNoChild;
    if (edge(least_visited).visits.get() == 0) return least_visited;

    const int wanted = std::min(lines - wins, open_moves);
    const std::uint32_t fair_share = open_visits / (2 * wanted);
    int served = 0;
    for (int i = 0; i < size(); ++i) {
        served += int{!edge(i).proof.get() && edge(i).visits.get() >= fair_share};
    }

    const int chosen =
        select_child(node_, children_, parameters, served < wanted ? fair_share : UINT32_MAX);
    return chosen == kNoChild ? least_visited : chosen;
}

std::vector<int> Root::ranking() const {
    // A snapshot, since other threads may change the edges during the sort.
    std::vector<Rank> ranks;
    ranks.reserve(size());
    for (int i = 0; i < size(); ++i) {
        ranks.push_back({edge(i).proof.get(), edge(i).visits.get(), value(i).score});
    }
    const Rank favourite = find_favourite(ranks, scores_overtake_);
    for (auto& [proof, visits, score] : ranks) {
        if (!proof.is_draw()) continue;
        // A certain draw outranks the unproven moves only if the best of them is losing.
        proof = favourite.score < 0 ? Proof::draw(0) : Proof();
        if (favourite.score > 0) visits = std::min(visits, favourite.visits);
    }
    std::vector<int> order(size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](int a, int b) { return ranks[a] > ranks[b]; });
    return order;
}

std::vector<Move> Root::tied_moves() const {
    const std::vector<int> order = ranking();
    const Edge& best = edge(order.front());
    const Proof result = best.proof.get();
    std::vector<Move> moves;
    for (const int index : std::span(order).first(std::min(size(), kMostTied))) {
        const Edge& other = edge(index);
        const Proof proof = other.proof.get();
        const bool as_slow = result.is_loss() && proof.plies() + kTiedPlies >= result.plies();
        const bool as_good = !result && !proof && 2 * other.visits.get() >= best.visits.get() &&
                             other.score.get() + kEqualScore >= best.score.get();
        if (&other == &best || as_slow || as_good) moves.push_back(move(index));
    }
    return moves;
}

double Root::time_scale() const {
    if (size() == 1) return 0;

    int leader = 0;
    for (int i = 1; i < size(); ++i) {
        if (edge(i).visits.get() > edge(leader).visits.get()) leader = i;
    }
    const std::uint32_t lead_visits = edge(leader).visits.get();
    const double share = std::min(1.0, lead_visits / static_cast<double>(node().visits.get()));
    bool challenged = false;
    for (int i = 0; i < size(); ++i) {
        challenged |= edge(i).visits.get() > lead_visits / 16 &&
                      value(i).score > value(leader).score + 0.005F;
    }
    return challenged ? 2.5 : 1.6 - 1.1 * share;
}

int Root::sample(float temperature, float prior_visits, Random& random) const {
    const int best = ranking().front();
    if (temperature <= 0 || edge(best).proof.get()) return best;

    std::vector<int> choices;
    std::vector<float> chances;
    for (int i = 0; i < size(); ++i) {
        const float visits = static_cast<float>(edge(i).visits.get()) + prior_visits * prior(i);
        if (edge(i).proof.get().is_loss() || visits <= 0) continue;
        choices.push_back(i);
        chances.push_back(portable_log(visits));
    }
    if (choices.empty()) return best;
    softmax(chances.data(), static_cast<int>(chances.size()), temperature);
    return choices[random.pick(chances)];
}

}  // namespace pyengines
