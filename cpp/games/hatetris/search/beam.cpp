#include "games/hatetris/search/beam.h"

#include <limits>
#include <mutex>
#include <utility>

#include "base/parallel.h"
#include "games/hatetris/search/quiescence.h"

namespace pyengines::hatetris {
namespace {

/// Fewer parents than this are not worth another thread.
constexpr std::size_t kParentsPerThread = 128;
constexpr std::size_t kParentsPerTask = 16;
constexpr Eval kNoEval = std::numeric_limits<Eval>::min();

template <class T>
void put(std::vector<std::uint8_t>& bytes, std::span<const T> items) {
    static_assert(std::has_unique_object_representations_v<T>);
    const auto* first = reinterpret_cast<const std::uint8_t*>(items.data());
    bytes.insert(bytes.end(), first, first + items.size_bytes());
}

template <class T>
std::vector<T> take(std::span<const std::uint8_t>& bytes, std::size_t count) {
    if (count == 0 || count > bytes.size() / sizeof(T)) throw InputError("it is cut short");
    std::vector<T> items(count);
    std::memcpy(static_cast<void*>(items.data()), bytes.data(), count * sizeof(T));
    bytes = bytes.subspan(count * sizeof(T));
    return items;
}

}  // namespace

Beam::Beam(const Geometry& geometry, BeamSettings settings)
    : geometry_(geometry), settings_(std::move(settings)), outputs_(settings_.threads) {
    if (const auto& net = settings_.evaluator.net; net && net->geometry().width != geometry.width) {
        throw InputError("the net is for a well of another width");
    }
}

void Beam::start(const Emulator& game) {
    back_pointers_ = BackPointers();
    BackPointers::Index last = BackPointers::kNone;
    for (const Well& well : game.earlier()) last = back_pointers_.add({well.key(), last, {}});
    for (const auto& turn : game.turns()) last = back_pointers_.add({turn.well.key(), last, {}});
    history_ = back_pointers_.steps().size();
    loops_ = game.prevents_loops() ? Loops::kPrevented : Loops::kReported;
    progress_ = {0, game.now().score, last};
    wells_.assign(1, {game.now().well, 0, game.now().score, last});
}

void Beam::start(const Well& well) {
    loops_ = Loops::kIgnored;
    progress_ = {};
    wells_.assign(1, {well, 0, 0, 0});
}

bool Beam::advance() {
    if (found_loop() || wells_.front().well.height() > geometry_.bar()) return false;
    gather();
    if (close_loop() || best_.empty()) return false;
    adopt();
    return true;
}

void Beam::gather() {
    best_.clear();
    offered_.clear();
    std::mutex best_mutex;
    // What a candidate needs once the beam is full. It bounds their memory and saves sorting them.
    std::atomic<Eval> least = kNoEval;
    const auto hand_in = [&](std::vector<Candidate>& candidates) {
        std::sort(candidates.begin(), candidates.end());
        const std::lock_guard lock(best_mutex);
        keep_best(candidates);
        if (std::ssize(best_) == settings_.width) least = best_.back().eval;
        if (settings_.lists_children) {
            offered_.insert(offered_.end(), candidates.begin(), candidates.end());
        }
        candidates.clear();
    };

    const std::size_t count = wells_.size();
    const std::size_t threads = std::min(outputs_.size(), 1 + count / kParentsPerThread);
    std::atomic<std::size_t> next = 0;
    on_threads(static_cast<int>(threads), [&](int thread) {
        ThreadOutput& output = outputs_[thread];
        for (std::size_t task; (task = next.fetch_add(kParentsPerTask)) < count;) {
            for (std::size_t i = task; i < std::min(task + kParentsPerTask, count); ++i) {
                expand(static_cast<std::uint32_t>(i), least, output);
                if (std::ssize(output.candidates) > settings_.width / 2) hand_in(output.candidates);
            }
        }
        hand_in(output.candidates);
    });
}

void Beam::evaluate_children(const Well& parent, Children& children) const {
    const Landings& landings = children.landings;
    for (int index = 0; index < landings.size(); ++index) {
        children.keys[index] = landings[index].well.key();
        if (loops_ != Loops::kIgnored) back_pointers_.prefetch(children.keys[index]);
    }
    if (!settings_.quiescence) {
        settings_.evaluator.evaluate_children(geometry_, parent, landings, children.evals.data());
        return;
    }
    for (int index = 0; index < landings.size(); ++index) {
        if (landings[index].lost) continue;
        children.evals[index] =
            quiescence_eval(settings_.evaluator, geometry_, landings[index].well);
    }
}

void Beam::generate_children(const Entry& parent, Children& children) const {
    // The mild choice nearly always stands. Rating it first gives the back_pointers time to arrive.
    const Surface surface(geometry_, parent.well);
    mild_deal(surface, children.landings);
    evaluate_children(parent.well, children);
    const auto visits = [&](Key key) { return back_pointers_.visits(parent.step, key); };
    if (loops_ == Loops::kPrevented &&
        std::ranges::any_of(std::span(children.keys).first(children.landings.size()), visits)) {
        const auto visits_to = [&](const Well& well) { return visits(well.key()); };
        deal_against_repeats(surface, visits_to, children.landings);
        evaluate_children(parent.well, children);
    }
}

void Beam::expand(std::uint32_t parent, Eval least, ThreadOutput& output) const {
    const Entry& entry = wells_[parent];
    Children children;
    generate_children(entry, children);

    Eval best_dropped = kNoEval;
    for (int index = 0; index < children.landings.size(); ++index) {
        if (children.landings[index].lost) continue;
        const Candidate child{children.keys[index], children.evals[index], parent,
                              children.landings[index].placement};
        if (loops_ == Loops::kReported && !output.loop &&
            back_pointers_.visits(entry.step, child.key) > 0) {
            output.loop = child;
        }
        if (child.eval >= least) {
            output.candidates.push_back(child);
        } else {
            best_dropped = std::max(best_dropped, child.eval);
        }
    }
    if (settings_.lists_children && best_dropped != kNoEval) {
        output.candidates.push_back({0, best_dropped, parent, {}});  // it cannot be kept
    }
}

void Beam::keep_best(std::vector<Candidate>& sorted) {
    merged_.clear();
    auto old = best_.begin();
    auto fresh = sorted.begin();
    while (std::ssize(merged_) < settings_.width && (old != best_.end() || fresh != sorted.end())) {
        const bool take_old = fresh == sorted.end() || (old != best_.end() && *old < *fresh);
        const Candidate& candidate = take_old ? *old++ : *fresh++;
        if (merged_.empty() || merged_.back().key != candidate.key) merged_.push_back(candidate);
    }
    best_.swap(merged_);
}

bool Beam::close_loop() {
    std::optional<Candidate> first;
    for (ThreadOutput& output : outputs_) {
        const auto loop = std::exchange(output.loop, std::nullopt);
        if (loop && (!first || loop->parent < first->parent)) first = loop;
    }
    if (!first) return false;
    progress_.best_step =
        back_pointers_.add({first->key, wells_[first->parent].step, first->placement});
    progress_.found_loop = 1;
    return true;
}

void Beam::adopt() {
    next_wells_.clear();
    for (const auto& [key, eval, parent, placement] : best_) {
        const Entry& from = wells_[parent];
        const Landing landing = lock(geometry_, from.well, placement);
        const auto step =
            loops_ == Loops::kIgnored ? 0 : back_pointers_.add({key, from.step, placement});
        const int score = from.score + landing.lines;
        next_wells_.push_back({landing.well, eval, score, step});
        if (score > progress_.best_score) {
            progress_.best_score = score;
            progress_.best_step = step;
        }
    }
    wells_.swap(next_wells_);
    ++progress_.depth;

    if (loops_ == Loops::kIgnored || !back_pointers_.is_overgrown()) return;
    std::vector<BackPointers::Index*> leaves{&progress_.best_step};
    for (Entry& entry : wells_) leaves.push_back(&entry.step);
    back_pointers_.prune(leaves);
}

std::vector<Beam::Child> Beam::children() const {
    std::vector<Child> found;
    found.reserve(offered_.size());
    for (Candidate copy : offered_) {
        found.push_back({copy.parent, std::nullopt, copy.eval});
        copy.parent = 0;
        const auto kept = std::lower_bound(best_.begin(), best_.end(), copy);
        if (kept != best_.end() && kept->key == copy.key) found.back().place = kept - best_.begin();
    }
    return found;
}

std::vector<Placement> Beam::line(BackPointers::Index step) const {
    std::vector<Placement> placements = back_pointers_.path(step);
    const auto known = static_cast<std::ptrdiff_t>(std::min(history_, placements.size()));
    placements.erase(placements.begin(), placements.begin() + known);
    return placements;
}

std::vector<std::uint8_t> Beam::save() const {
    const std::array<std::uint64_t, 2> counts{wells_.size(), back_pointers_.steps().size()};
    std::vector<std::uint8_t> bytes;
    bytes.reserve(64 + counts[0] * sizeof(Entry) + counts[1] * sizeof(BackPointers::Step));
    put<std::uint64_t>(bytes, counts);
    put<Progress>(bytes, {&progress_, 1});
    put<Entry>(bytes, wells_);
    put<BackPointers::Step>(bytes, back_pointers_.steps());
    return bytes;
}

void Beam::restore(std::span<const std::uint8_t> bytes) {
    const auto counts = take<std::uint64_t>(bytes, 2);
    const Progress progress = take<Progress>(bytes, 1).front();
    auto wells = take<Entry>(bytes, counts[0]);
    BackPointers back_pointers(take<BackPointers::Step>(bytes, counts[1]));
    const auto is_sound = [&](const Entry& entry) {
        const auto& rows = entry.well.rows;
        return entry.step < counts[1] && entry.well.height() <= geometry_.bar() &&
               (rows[0] | rows[1]) == 0 && std::ranges::max(rows) < geometry_.full_row();
    };
    if (progress.best_step >= counts[1] || !std::ranges::all_of(wells, is_sound)) {
        throw InputError("its wells are damaged");
    }
    progress_ = progress;
    wells_ = std::move(wells);
    back_pointers_ = std::move(back_pointers);
}

}  // namespace pyengines::hatetris
