#include "games/hatetris/search/quiescence.h"

namespace pyengines::hatetris {
namespace {

/// Only a deep shaft has more, since its chains branch at every row.
constexpr int kMostWells = 256;

class Chains {
public:
    Chains(const Evaluator& evaluator, const Geometry& geometry)
        : evaluator_(evaluator), geometry_(geometry) {}

    Eval best_from(const Well& well) {
        const Surface surface(geometry_, well);
        Eval best = evaluator_(geometry_, well);
        follow<kS>(surface, best);
        follow<kZ>(surface, best);
        return best;
    }

private:
    template <Piece kPiece>
    void follow(const Surface& surface, Eval& best) {
        surface.drop<kPiece>([&](int bottom, Wave wave) {
            wave = surface.filling<kPiece>(bottom, wave);
            for_each_placement(kPiece, bottom, wave, [&](Placement placement) {
                const Landing landing = lock(geometry_, surface.well(), placement);
                if (landing.lost) return;
                const Key key = landing.well.key();
                if (seen_.size() == kMostWells || seen_.contains(key)) return;
                seen_.push_back(key);
                best = std::max(best, best_from(landing.well));
            });
            return true;
        });
    }

    const Evaluator& evaluator_;
    const Geometry& geometry_;
    SmallList<Key, kMostWells> seen_;
};

}  // namespace

Eval quiescence_eval(const Evaluator& evaluator, const Geometry& geometry, const Well& well) {
    return Chains(evaluator, geometry).best_from(well);
}

}  // namespace pyengines::hatetris
