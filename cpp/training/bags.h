#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "nnue/training_kernels.h"

namespace pyengines::nnue {

/// A batch's sparse inputs. A bag is a list of rows of a table, as in an embedding bag: one side's
/// view of a board, a Gomoku cell, a HATETRIS well, or a move's outputs. Bags come in groups, and
/// a group's activations are pooled.
///
/// It points into `rows`. Owners are group numbers, in order; otherwise it throws InputError.
class Bags {
public:
    using Numbers = std::span<const std::int32_t>;

    /// One bag in each group. Each of `rows` has an owner.
    static Bags one_each(Numbers rows, Numbers owners, int groups);
    /// Each bag has an owner, and the first `size` of its `stride` numbers in `rows`.
    static Bags of_size(Numbers rows, int size, int stride, Numbers owners, int groups);

    int size() const { return static_cast<int>(bags_.size()); }
    int groups() const { return static_cast<int>(firsts_.size()) - 1; }
    /// The number of the group's first bag.
    int first(int group) const { return firsts_[group]; }
    BagList of(int group) const {
        return {bags_.data() + first(group), first(group + 1) - first(group)};
    }
    /// For each row up to the last that a bag has, whether one has it.
    std::span<const std::uint8_t> used_rows() const { return used_rows_; }

private:
    Bags(std::vector<Bag> bags, std::vector<int> firsts);

    std::vector<Bag> bags_;
    std::vector<int> firsts_;
    std::vector<std::uint8_t> used_rows_;
};

/// Where each group starts among `owners`, and where the last one ends.
std::vector<int> group_starts(std::span<const std::int32_t> owners, int groups);

}  // namespace pyengines::nnue
