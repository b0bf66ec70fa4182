// A beam as bytes: its counts, progress, wells and paths, and then its history if it has one.
#include "games/hatetris/search/beam.h"

namespace pyengines::hatetris {
namespace {

template <class T>
void put(std::vector<std::uint8_t>& bytes, std::span<const T> items) {
    static_assert(std::has_unique_object_representations_v<T>);
    bytes.resize(bytes.size() + items.size_bytes());
    std::memcpy(std::span(bytes).last(items.size_bytes()).data(), items.data(), items.size_bytes());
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

std::vector<std::uint8_t> Beam::save() const {
    const std::array<std::uint64_t, 2> counts{wells_.size(), back_pointers_.steps().size()};
    std::vector<std::uint8_t> bytes;
    bytes.reserve(64 + history_.terms().size_bytes() + counts[0] * sizeof(BeamEntry) +
                  counts[1] * sizeof(BackPointers::Step));
    put<std::uint64_t>(bytes, counts);
    put<Progress>(bytes, {&progress_, 1});
    put<BeamEntry>(bytes, wells_);
    put<BackPointers::Step>(bytes, back_pointers_.steps());
    if (history_.is_ready()) put(bytes, history_.terms());
    return bytes;
}

void Beam::restore(std::span<const std::uint8_t> bytes) {
    const auto counts = take<std::uint64_t>(bytes, 2);
    const Progress progress = take<Progress>(bytes, 1).front();
    auto wells = take<BeamEntry>(bytes, counts[0]);
    BackPointers back_pointers(take<BackPointers::Step>(bytes, counts[1]));
    History history;
    if (!bytes.empty())
        history = History(take<History::Term>(bytes, bytes.size() / sizeof(History::Term)));
    const auto is_sound = [&](const BeamEntry& entry) {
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
    history_ = std::move(history);
}

}  // namespace pyengines::hatetris
