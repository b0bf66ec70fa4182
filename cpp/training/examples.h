// Turns stored records into a trainer's inputs and targets.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "nnue/batch.h"

namespace pyengines {

struct Examples {
    Batch batch;
    /// Win, draw and loss chances: three numbers for each position.
    std::vector<float> searched;
    std::vector<float> outlook;
    std::vector<float> result;
    /// 1 where the net should learn the position's value, else 0.
    std::vector<float> quiet;
    /// One probability for each move of the batch.
    std::vector<float> policy;
};

struct RecordIndex {
    std::vector<std::uint32_t> training;
    std::vector<std::uint32_t> held_out;
};

/// Reads one game's records. Damaged records throw InputError.
class RecordReader {
public:
    static std::unique_ptr<RecordReader> for_game(const std::string& name);
    virtual ~RecordReader() = default;

    /// Where each record starts.
    virtual RecordIndex index(const std::uint8_t* records, std::size_t size) const = 0;
    /// Adds a record that `index` found, under the symmetry that `random_bits` picks.
    virtual void add(const std::uint8_t* record, std::uint32_t random_bits,
                     Examples& out) const = 0;
};

}  // namespace pyengines
