#include "training/policy_loss.h"

#include "nnue/batch.h"
#include "training/bags.h"

namespace pyengines::nnue {
namespace {

void require(bool fits) {
    if (!fits) throw InputError("the batch's moves do not fit the net");
}

std::span<const std::int32_t, 3> features_of(const PolicyInputs& in, std::size_t move) {
    return in.moves.subspan(Batch::kMoveColumns * move).first<Batch::kMoveColumns>().last<3>();
}

int place_of(const PolicyInputs& in, std::size_t move) {
    return in.places.empty() ? static_cast<int>(move) : in.places[move];
}

}  // namespace

void move_logits(const PolicyInputs& in, std::span<float> logits) {
    const std::size_t count = in.owners.size();
    require(logits.size() == count && in.moves.size() == Batch::kMoveColumns * count);
    require(in.places.empty() || in.places.size() == count);
    for (std::size_t move = 0; move < count; ++move) {
        const int place = place_of(in, move);
        require(place < std::ssize(in.products));
        float logit = place < 0 ? 0 : in.products[place];
        for (const std::uint32_t feature : features_of(in, move)) {
            require(feature < in.biases.size());
            logit += in.biases[feature];
        }
        logits[move] = place < 0 ? kFarLogit : logit;
    }
}

void policy_gradients(const PolicyInputs& in, std::span<const float> targets, float weight,
                      std::span<float> product_gradients, std::span<float> bias_gradients) {
    require(targets.size() == in.owners.size());
    require(product_gradients.size() == in.products.size() &&
            bias_gradients.size() == in.biases.size());
    std::vector<float> priors(targets.size());
    move_logits(in, priors);
    const std::vector<int> starts = group_starts(in.owners, in.positions);
    for (int position = 0; position < in.positions; ++position) {
        const int count = starts[position + 1] - starts[position];
        if (count > 0) softmax(&priors[starts[position]], count);
    }

    std::ranges::fill(product_gradients, 0.0F);
    std::ranges::fill(bias_gradients, 0.0F);
    for (std::size_t move = 0; move < priors.size(); ++move) {
        const int place = place_of(in, move);
        if (place < 0) continue;
        // Products of very small gradients would be denormal, and slow.
        const float prior = priors[move] > 1e-9F ? priors[move] : 0;
        const float gradient = weight * (prior - targets[move]);
        product_gradients[place] += gradient;
        for (const std::int32_t feature : features_of(in, move))
            bias_gradients[feature] += gradient;
    }
}

}  // namespace pyengines::nnue
