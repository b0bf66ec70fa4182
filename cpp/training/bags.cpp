#include "training/bags.h"

#include <algorithm>
#include <numeric>

#include "base/errors.h"

namespace pyengines::nnue {
namespace {

/// No net has more, since the engine numbers its inputs in 16 bits.
constexpr std::uint32_t kMostRows = 1 << 16;

void require(bool fits) {
    if (!fits) throw InputError("the batch's rows and their owners do not fit together");
}

}  // namespace

std::vector<int> group_starts(std::span<const std::int32_t> owners, int groups) {
    // No early exit, so that it vectorises.
    int falls = 0;
    for (std::size_t i = 1; i < owners.size(); ++i) falls |= int{owners[i] < owners[i - 1]};
    require(groups >= 0 && falls == 0);
    require(owners.empty() || (owners.front() >= 0 && owners.back() < groups));

    std::vector<int> starts(groups + 1);
    for (std::size_t i = 0; i < owners.size(); ++i) starts[owners[i] + 1] = static_cast<int>(i + 1);
    for (int group = 0; group < groups; ++group) {
        starts[group + 1] = std::max(starts[group], starts[group + 1]);
    }
    return starts;
}

Bags Bags::one_each(Numbers rows, Numbers owners, int groups) {
    require(rows.size() == owners.size());
    std::vector<int> starts = group_starts(owners, groups);
    std::vector<Bag> bags(groups);
    for (int i = 0; i < groups; ++i) bags[i] = {rows.data() + starts[i], starts[i + 1] - starts[i]};
    std::iota(starts.begin(), starts.end(), 0);
    return {std::move(bags), std::move(starts)};
}

Bags Bags::of_size(Numbers rows, int size, int stride, Numbers owners, int groups) {
    require(0 <= size && size <= stride && rows.size() == stride * owners.size());
    std::vector<Bag> bags(owners.size());
    for (std::size_t i = 0; i < bags.size(); ++i) bags[i] = {rows.data() + i * stride, size};
    return {std::move(bags), group_starts(owners, groups)};
}

Bags::Bags(std::vector<Bag> bags, std::vector<int> firsts)
    : bags_(std::move(bags)), firsts_(std::move(firsts)), used_rows_(kMostRows) {
    std::uint8_t* const used = used_rows_.data();
    std::uint32_t last = 0;
    for (const auto [rows, count] : bags_) {
        for (const std::uint32_t row : std::span(rows, count)) {
            last = std::max(last, row);
            used[row % kMostRows] = 1;
        }
    }
    require(last < kMostRows);
    used_rows_.resize(last + 1);
}

}  // namespace pyengines::nnue
