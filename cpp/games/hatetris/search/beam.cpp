#include "games/hatetris/search/beam.h"

#include <numeric>
#include <utility>

#include "games/hatetris/search/quiescence.h"

namespace pyengines::hatetris {
namespace {

constexpr int kCellsPerPiece = 4;
constexpr std::size_t kParentsPerBatch = 32;
constexpr std::size_t kUsualChildren = 40;
/// Futility pruning evaluates this many times the width. A well has about 27 children.
constexpr std::size_t kEvalsPerWidth = 7;
constexpr std::size_t kWellsPerLeader = 32;

}  // namespace

Beam::Beam(const Geometry& geometry, BeamSettings settings)
    : geometry_(geometry), settings_(std::move(settings)), parallel_(settings_.threads) {
    if (const auto& net = settings_.evaluator.net; net && net->geometry().width != geometry.width) {
        throw InputError("the net is for a well of another width");
    }
}

void Beam::start(const Emulator& game) {
    std::vector<BackPointers::Step> steps;
    BackPointers::Index last = BackPointers::kNone;
    for (const Well& well : game.earlier()) steps.push_back({well.key(), last++, {}});
    for (const auto& turn : game.turns()) steps.push_back({turn.well.key(), last++, {}});
    given_steps_ = steps.size();
    back_pointers_ = BackPointers(std::move(steps));
    loops_ = game.prevents_loops() ? Loops::kPrevented : Loops::kReported;
    progress_ = {0, game.now().score, last};
    history_ = History();
    wells_.assign(1, {game.now().well, 0, game.now().score, last});
}

void Beam::start(const Well& well) {
    loops_ = Loops::kIgnored;
    progress_ = {};
    history_ = History();
    wells_.assign(1, {well, 0, 0, 0});
}

bool Beam::advance() {
    if (found_loop() || wells_.front().well.height() > geometry_.bar()) return false;
    if (loops_ != Loops::kIgnored) index_paths();
    const auto chosen = best_children();
    if (close_loop() || chosen.empty()) return false;
    adopt(chosen);
    if (loops_ != Loops::kIgnored) tidy_back_pointers();
    ++progress_.depth;
    return true;
}

void Beam::index_paths() {
    // A well comes back only after pieces whose cells make whole rows.
    const int shortest_loop = geometry_.width / std::gcd(geometry_.width, kCellsPerPiece);
    const std::size_t end = back_pointers_.end_of_repeatable(wells_.front().step, shortest_loop);
    back_pointers_.update_index(std::max(given_steps_, end), parallel_);
}

std::span<const Selection::Chosen> Beam::best_children() {
    const bool prunes = settings_.width >= settings_.pruned_from;
    children_.clear();
    children_.resize((wells_.size() + kParentsPerBatch - 1) / kParentsPerBatch);
    const Futility futility = prunes && history_.is_ready() ? sample_futility() : Futility();
    parallel_(children_.size(), [&](std::size_t batch) { expand_batch(batch, futility); });
    if (prunes) history_.learn(geometry_, wells_, children_);
    return selection_.choose(geometry_, wells_, children_, settings_.width, parallel_);
}

/// From each batch's first parent.
Beam::Futility Beam::sample_futility() {
    ChildBatches sample(children_.size());
    std::vector<Eval> parents(children_.size());
    parallel_(children_.size(), [&](std::size_t batch) {
        const auto place = static_cast<std::uint32_t>(batch * kParentsPerBatch);
        const History::Parent parent(geometry_, wells_[place]);
        parents[batch] = parent.entry.eval;
        Landings landings;
        mild_deal(Surface(geometry_, parent.entry.well), landings);
        sample[batch].reserve(landings.size());
        for (const auto& [well, placement, lines, lost] : landings) {
            if (!lost)
                sample[batch].push_back({history_.estimate(parent, placement), place, placement});
        }
    });
    const std::size_t wanted = kEvalsPerWidth * settings_.width;
    return {selection_.estimate_cutoff(sample, wanted * sample.size() / wells_.size()),
            eval_at(parents, parents.size() / kWellsPerLeader)};
}

void Beam::expand_batch(std::size_t batch, Futility futility) {
    std::vector<Child> children;
    children.reserve(kParentsPerBatch * kUsualChildren);
    const std::size_t end = std::min(wells_.size(), (batch + 1) * kParentsPerBatch);
    for (std::size_t parent = batch * kParentsPerBatch; parent < end; ++parent)
        expand(static_cast<std::uint32_t>(parent), futility, children);
    children_[batch] = children;  // a copy takes only the memory that it needs
}

void Beam::expand(std::uint32_t parent, Futility futility, std::vector<Child>& children) {
    const BeamEntry& entry = wells_[parent];
    Expansion expansion;
    const auto& [landings, keys, unpruned, evals] = expansion;
    // The mild deal nearly always stands. Evaluating it first gives the visits time to arrive.
    const Surface surface(geometry_, entry.well);
    mild_deal(surface, expansion.landings);
    evaluate(entry, futility, expansion);

    const auto visits = [&](Key key) { return back_pointers_.visits(entry.step, key); };
    const Key* const end = keys.data() + (loops_ == Loops::kIgnored ? 0 : landings.size());
    if (const Key* const repeat = std::find_if(keys.data(), end, visits); repeat != end) {
        if (loops_ == Loops::kReported) {
            const Landing& landing = landings[static_cast<int>(repeat - keys.data())];
            note_loop(entry, {*repeat, entry.step, landing.placement});
        } else {
            const auto visits_to = [&](const Well& well) { return visits(well.key()); };
            deal_against_repeats(surface, visits_to, expansion.landings);
            evaluate(entry, futility, expansion);
        }
    }
    for (int index = 0; index < unpruned.size(); ++index)
        children.push_back({evals[index], parent, unpruned[index]->placement});
}

void Beam::evaluate(const BeamEntry& parent, Futility futility, Expansion& expansion) const {
    auto& [landings, keys, unpruned, evals] = expansion;
    for (int index = 0; loops_ != Loops::kIgnored && index < landings.size(); ++index) {
        keys[index] = landings[index].well.key();
        back_pointers_.prefetch(keys[index]);
    }
    unpruned.clear();
    if (parent.eval >= futility.leading) {
        for (const Landing& landing : landings) unpruned.push_back_if(&landing, !landing.lost);
    } else {
        const History::Parent context(geometry_, parent);
        for (const Landing& landing : landings) {
            unpruned.push_back_if(
                &landing,
                !landing.lost && history_.estimate(context, landing.placement) >= futility.bound);
        }
    }
    if (!settings_.quiescence) {
        settings_.evaluator.evaluate_children(geometry_, parent.well, unpruned, evals.data());
        return;
    }
    for (int index = 0; index < unpruned.size(); ++index)
        evals[index] = quiescence_eval(settings_.evaluator, geometry_, unpruned[index]->well);
}

void Beam::note_loop(const BeamEntry& parent, BackPointers::Step step) {
    const std::scoped_lock lock(loop_mutex_);
    if (!loop_ || ranks_before(parent, loop_->first)) loop_.emplace(parent, step);
}

bool Beam::close_loop() {
    const auto loop = std::exchange(loop_, std::nullopt);
    if (!loop) return false;
    progress_.best_step = static_cast<BackPointers::Index>(back_pointers_.steps().size());
    back_pointers_.extend(1).front() = loop->second;
    progress_.found_loop = 1;
    return true;
}

void Beam::adopt(std::span<const Selection::Chosen> chosen) {
    const std::size_t first_step = back_pointers_.steps().size();
    const auto steps = back_pointers_.extend(loops_ == Loops::kIgnored ? 0 : chosen.size());
    next_wells_.resize(chosen.size());
    std::mutex best_mutex;
    const BeamEntry* best = nullptr;
    const auto scores_more = [](const BeamEntry& one, const BeamEntry& other) {
        return one.score != other.score ? one.score > other.score : ranks_before(one, other);
    };
    parallel_.in_blocks(chosen.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index) {
            const auto& [child, key] = chosen[index];
            const BeamEntry& from = wells_[child.parent];
            const Landing landing = lock(geometry_, from.well, child.placement);
            if (!steps.empty()) steps[index] = {key, from.step, child.placement};
            next_wells_[index] = {landing.well, child.eval, from.score + landing.lines,
                                  static_cast<BackPointers::Index>(first_step + index)};
        }
        const auto* own =
            std::min_element(&next_wells_[first], next_wells_.data() + end, scores_more);
        const std::scoped_lock lock(best_mutex);
        if (best == nullptr || scores_more(*own, *best)) best = own;
    });
    if (best != nullptr && best->score > progress_.best_score) {
        progress_.best_score = best->score;
        progress_.best_step = best->step;
    }
    wells_.swap(next_wells_);
}

void Beam::tidy_back_pointers() {
    const std::size_t before = back_pointers_.steps().size();
    back_pointers_.prune(wells_.size(), progress_.best_step);
    const auto dropped = static_cast<BackPointers::Index>(before - back_pointers_.steps().size());
    parallel_.in_blocks(dropped > 0 ? wells_.size() : 0, [&](std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index) wells_[index].step -= dropped;
    });
}

std::vector<Placement> Beam::line(BackPointers::Index step) const {
    std::vector<Placement> placements = back_pointers_.path(step);
    const auto known = static_cast<std::ptrdiff_t>(std::min(given_steps_, placements.size()));
    placements.erase(placements.begin(), placements.begin() + known);
    return placements;
}

}  // namespace pyengines::hatetris
