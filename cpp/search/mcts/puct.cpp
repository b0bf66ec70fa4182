#include "search/mcts/puct.h"

#include <cmath>
#include <limits>

namespace pyengines {
namespace {

constexpr std::uint32_t kMostVisits = 1U << 30;

float as_float(std::uint32_t visits) {
    return static_cast<float>(static_cast<std::int32_t>(visits));
}

float cpuct(const Node& node, const SearchParameters& parameters) {
    const float visits = as_float(node.visits.get());
    const Value value = node.value();
    const float variance = std::max(0.0F, 1 - value.draw - value.score * value.score);
    const float growth =
        visits < 64 ? 0 : parameters.cpuct_growth * portable_log(1 + visits / 1024);
    const float surprise = std::min(0.5F, std::abs(value.score - node.corrected_score));
    return (parameters.cpuct + growth) * std::sqrt(visits) *
           (1 + parameters.cpuct_surprise * surprise) *
           (parameters.cpuct_floor + (1 - parameters.cpuct_floor) * variance);
}

float refuted_discount(const Node& node, const SearchParameters& parameters) {
    const float newness = 32 / (32 + as_float(node.visits.get()));
    return parameters.late_refuted_discount +
           (parameters.refuted_discount - parameters.late_refuted_discount) * newness;
}

}  // namespace

int select_child(const Node& node, const Children& children, const SearchParameters& parameters,
                 std::uint32_t visit_cap) {
    const float explore = cpuct(node, parameters);
    int best = kNoChild;
    int untried = kNoChild;
    float best_urgency = -std::numeric_limits<float>::infinity();
    float tried_prior = 0;
    for (int i = 0; i < children.tried; ++i) {
        const Edge& edge = children.edge(i);
        const std::uint32_t visits = edge.visits.get();
        const int in_flight = edge.in_flight.get();
        if (edge.proof.get()) {  // a playout could learn nothing there
            tried_prior += children.candidates[i].prior();
            continue;
        }
        if (visits + in_flight == 0) {
            if (untried == kNoChild) untried = i;
            continue;
        }
        const float prior = children.candidates[i].prior();
        const float count = as_float(visits + in_flight);
        float score = edge.score.get();
        if (in_flight > 0) {
            if (visits == 0) score = node.score.get();
            score -= static_cast<float>(in_flight) / (1 + count);
        }
        tried_prior += prior;
        const float urgency = score + explore * prior / (1 + count);
        if (urgency > best_urgency && visits < visit_cap) {
            best_urgency = urgency;
            best = i;
        }
    }

    if (untried == kNoChild && children.tried < children.count) untried = children.tried;
    if (untried == kNoChild) return best;
    if (children.candidates[untried].is_pruned() && best != kNoChild) return best;
    const float first_play = node.score.get() - parameters.fpu_reduction * std::sqrt(tried_prior);
    return first_play + explore * children.candidates[untried].prior() > best_urgency ? untried
                                                                                      : best;
}

void update_edge(Edge& edge, const Node& child, int playouts) {
    if (const Proof proof = child.proof.get()) edge.proof.replace({}, proof.for_parent());

    const std::uint32_t visits = edge.visits.get() + playouts;
    Value value = -child.value();
    if (const Proof proof = edge.proof.get()) {
        value = proof.value();
    } else if (child.visits.get() < visits / 2) {
        // The child was recycled and has started afresh, so the edge still knows more than it does.
        const float share = static_cast<float>(playouts) / as_float(visits);
        const Value old = edge.value();
        value = {old.score + (value.score - old.score) * share,
                 old.draw + (value.draw - old.draw) * share};
    }
    edge.set_value(value);
}

void update_node(Node& node, const Children& children, const SearchParameters& parameters) {
    const float earlier_score = node.score.get();
    std::uint32_t visits = 1;
    const float discount = refuted_discount(node, parameters);
    float weights = parameters.own_weight;
    float score = weights * node.corrected_score;
    float draw = weights * static_cast<float>(node.raw_draw);
    Proof best_proof = Proof::loss(children.left_out.loss_plies);
    int proven = 0;
    for (int i = 0; i < children.tried; ++i) {
        const Edge& edge = children.edge(i);
        const std::uint32_t edge_visits = edge.visits.get();
        visits += edge_visits;
        if (const Proof proof = edge.proof.get()) {
            best_proof = std::max(best_proof, proof);
            ++proven;
            if (!proof.is_draw()) continue;
        }
        // A plain mean would blame the node for bad moves that were only tried to be refuted.
        const float edge_score = edge.score.get();
        const float shortfall = std::max(0.0F, earlier_score - edge_score);
        const float weight = as_float(edge_visits) / (1 + discount * shortfall);
        weights += weight;
        score += weight * edge_score;
        draw += weight * static_cast<float>(edge.draw.get());
    }

    Value value{score / weights, draw / (255 * weights)};
    if (best_proof.is_win() || (proven == children.count && !children.left_out.may_be_better)) {
        node.proof.replace({}, best_proof);
        value = best_proof.value();
    } else if (proven == children.count) {
        value = best_proof.value().bounded();
    } else if (best_proof.is_draw() && value.score < 0) {
        value = kDrawn;
    }
    node.score.set(value.score);
    node.draw.set(pack_draw(value.draw));
    node.visits.set(visits);

    if (visits > kMostVisits) {
        for (int i = 0; i < children.tried; ++i) {
            children.edge(i).visits.set(children.edge(i).visits.get() / 2);
        }
    }
}

}  // namespace pyengines
