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
    /// The reader's own, with room for every move's code.
    std::vector<std::uint16_t> places = std::vector<std::uint16_t>(kNoMove + 1);

    void clear() {
        batch.clear();
        for (auto* list : {&searched, &outlook, &result, &quiet, &policy}) list->clear();
    }
};

/// The calling thread's own, whose memory serves one batch after another.
inline Examples* scratch_examples() {
    thread_local Examples examples;
    return &examples;
}

struct RecordIndex {
    /// Where each record starts, and where the last one ends.
    std::vector<std::uint32_t> starts;
    /// For each record, 1 if it is held out.
    std::vector<std::uint8_t> held_out;
};

/// Reads one game's records. Damaged records throw InputError.
class RecordReader {
public:
    static std::unique_ptr<RecordReader> for_game(const std::string& name);
    virtual ~RecordReader() = default;

    virtual RecordIndex index(const std::uint8_t* records, std::size_t size) const = 0;
    /// Replaces `out` with records that `index` found, each under a symmetry that `seed` picks.
    virtual void read(const std::vector<const std::uint8_t*>& records, std::uint64_t seed,
                      Examples& out) const = 0;
};

}  // namespace pyengines
