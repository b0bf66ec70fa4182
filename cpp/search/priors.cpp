#include "search/priors.h"

namespace pyengines {

void rank_candidates(std::span<const Move> moves, float* logits, float temperature,
                     Candidate* out) {
    constexpr int kMostMoves = 512;
    const int count = static_cast<int>(moves.size());
    softmax(logits, count, temperature);

    // Each move's place is the number of greater keys: no branches, and it vectorises.
    std::array<std::int32_t, kMostMoves + 8> keys;
    for (int i = 0; i < count; ++i) {
        keys[i] =
            Candidate::with_prior(moves[i], logits[i]).packed_prior * kMostMoves + (count - 1 - i);
    }
    std::fill_n(keys.begin() + count, 8, 0);
    const int padded = (count + 7) & ~7;
    for (int i = 0; i < count; ++i) {
        int place = 0;
        for (int other = 0; other < padded; ++other) place += int{keys[other] > keys[i]};
        out[place] = {moves[i], static_cast<std::uint16_t>(keys[i] / kMostMoves)};
    }
}

}  // namespace pyengines
