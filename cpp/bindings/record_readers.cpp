#include "base/memory.h"
#include "bindings/registry.h"
#include "training/examples.h"
#include "training/record.h"

namespace pyengines {
namespace {

void append_chances(std::vector<float>& out, Value value) {
    out.insert(out.end(), {value.win(), value.draw, value.loss()});
}

template <Game G>
class GameRecordReader final : public RecordReader {
public:
    RecordIndex index(const std::uint8_t* records, std::size_t size) const override {
        constexpr std::size_t kFixedSize = sizeof(typename G::Packed) + sizeof(Labels);
        if (size > UINT32_MAX) throw InputError("the records take more than 4 GiB");
        RecordIndex found;
        for (std::size_t at = 0; at < size;) {
            if (size - at < kFixedSize) throw InputError("the last record is cut short");
            const std::uint8_t* cursor = records + at + sizeof(typename G::Packed);
            const auto labels = read_bytes<Labels>(cursor);
            found.starts.push_back(static_cast<std::uint32_t>(at));
            found.held_out.push_back((labels.flags & Labels::kHeldOut) != 0);
            at += kFixedSize + labels.policy_size * sizeof(PolicyEntry);
            if (at > size) throw InputError("the last record is cut short");
        }
        found.starts.push_back(static_cast<std::uint32_t>(size));
        return found;
    }

    void read(const std::vector<const std::uint8_t*>& records, std::uint64_t seed,
              Examples& out) const override {
        out.clear();
        Random random(seed);
        for (std::size_t i = 0; i < records.size(); ++i) {
            if (i % kFetchedTogether == 0) {
                for (std::size_t k = i; k < std::min(i + kFetchedTogether, records.size()); ++k) {
                    for (const int line : {0, 1, 2}) prefetch(records[k] + line * kCacheLine);
                }
            }
            const std::uint8_t* record = records[i];
            const G position = G::unpack(read_bytes<typename G::Packed>(record));
            const int symmetry =
                Features<G>::kShape.is_symmetric ? 0 : random.below(G::kSymmetries);
            symmetry == 0 ? add(position, position, 0, record, out)
                          : add(position, position.transformed(symmetry), symmetry, record, out);
        }
    }

private:
    /// Records lie far apart, and the processor can wait for many at once.
    static constexpr std::size_t kFetchedTogether = 64;

    /// `record` points past the position.
    static void add(const G& stored, const G& position, int symmetry, const std::uint8_t* record,
                    Examples& out) {
        const auto labels = read_bytes<Labels>(record);
        typename G::MoveList legal;
        list_candidates(position, legal);

        // By move. Earlier positions leave entries behind, so each is checked.
        std::vector<std::uint16_t>& places = out.places;
        for (int i = 0; i < legal.size(); ++i) places[legal[i]] = static_cast<std::uint16_t>(i);
        PerMove<G, float> policy;
        std::fill_n(policy.begin(), legal.size(), 0.0F);
        float total = 0;
        for (int i = 0; i < labels.policy_size; ++i) {
            const auto entry = read_bytes<PolicyEntry>(record);
            const Move move = stored.transformed_move(entry.move, symmetry);
            const int place = places[move];
            if (place >= legal.size() || legal[place] != move) {
                throw InputError("a record's policy has an illegal move");
            }
            total += policy[place] = entry.probability;
        }
        if (total == 0) throw InputError("a record has no policy");

        out.batch.add(position, legal);
        for (int i = 0; i < legal.size(); ++i) policy[i] /= total;
        out.policy.insert(out.policy.end(), policy.begin(), policy.begin() + legal.size());
        append_chances(out.searched, labels.searched.value());
        append_chances(out.outlook, labels.outlook.value());
        append_chances(out.result, Proof::of(labels.result).value().bounded());
        out.quiet.push_back(labels.flags & Labels::kQuiet ? 1.0F : 0.0F);
    }
};

}  // namespace

std::unique_ptr<RecordReader> RecordReader::for_game(const std::string& name) {
    std::unique_ptr<RecordReader> reader;
    for_each_game([&]<class G>(std::type_identity<G>) {
        if (name == G::kName) reader = std::make_unique<GameRecordReader<G>>();
    });
    if (!reader) throw InputError("there is no game " + quote(name));
    return reader;
}

}  // namespace pyengines
