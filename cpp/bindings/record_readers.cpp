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
            (labels.flags & Labels::kHeldOut ? found.held_out : found.training)
                .push_back(static_cast<std::uint32_t>(at));
            at += kFixedSize + labels.policy_size * sizeof(PolicyEntry);
            if (at > size) throw InputError("the last record is cut short");
        }
        return found;
    }

    void add(const std::uint8_t* record, std::uint32_t random_bits, Examples& out) const override {
        const int symmetry = static_cast<int>(random_bits % G::kSymmetries);
        const G stored = G::unpack(read_bytes<typename G::Packed>(record));
        const G position = stored.transformed(symmetry);
        const auto labels = read_bytes<Labels>(record);
        typename G::MoveList legal;
        list_candidates(position, legal);

        PerMove<G, float> policy;
        std::fill_n(policy.begin(), legal.size(), 0.0F);
        float total = 0;
        for (int i = 0; i < labels.policy_size; ++i) {
            const auto entry = read_bytes<PolicyEntry>(record);
            const Move* const found =
                std::ranges::find(legal, stored.transformed_move(entry.move, symmetry));
            if (found == legal.end()) throw InputError("a record's policy has an illegal move");
            total += policy[found - legal.begin()] = entry.probability;
        }
        if (total == 0) throw InputError("a record has no policy");

        out.batch.add(position, legal);
        for (int i = 0; i < legal.size(); ++i) out.policy.push_back(policy[i] / total);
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
