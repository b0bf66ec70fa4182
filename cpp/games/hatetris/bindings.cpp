#include "base/python.h"
#include "games/hatetris/game.h"
#include "games/hatetris/training/backups.h"
#include "games/hatetris/training/buried_rows.h"
#include "games/hatetris/training/funnel.h"
#include "games/hatetris/training/labels.h"

namespace pyengines::hatetris {
namespace {

using Rows = std::vector<std::int64_t>;
/// One well on each line, its rows from the top.
using WellArray = Array<Row>;

std::span<const std::uint8_t> as_bytes(const py::buffer_info& buffer) {
    return {static_cast<const std::uint8_t*>(buffer.ptr), static_cast<std::size_t>(buffer.size)};
}

std::vector<Well> read_wells(const Geometry& geometry, const WellArray& array) {
    const auto table = array.unchecked<2>();
    std::vector<Well> wells;
    Rows rows(table.shape(1));
    for (py::ssize_t index = 0; index < table.shape(0); ++index) {
        std::copy_n(table.data(index, 0), rows.size(), rows.begin());
        wells.push_back(Well::from_rows(geometry, rows));
    }
    return wells;
}

/// `well_of` finds the well in each item.
template <class Items, class WellOf = std::identity>
WellArray write_wells(const Geometry& geometry, const Items& items, WellOf well_of = {}) {
    WellArray array({std::ssize(items), py::ssize_t{geometry.height}});
    Row* out = array.mutable_data();
    for (const auto& item : items) {
        const Row* rows = &std::invoke(well_of, item).rows[Well::kFloor];
        out = std::reverse_copy(rows, rows + geometry.height, out);
    }
    return array;
}

Piece read_piece(std::string_view letter) {
    const std::size_t index = letter.size() == 1 ? kPieceLetters.find(letter) : letter.npos;
    if (index == letter.npos) throw InputError("the pieces are S, Z, O, I, L, J and T");
    return static_cast<Piece>(index);
}

void bind_rules(py::module_& module) {
    module.attr("SPAWN_ROWS") = Geometry::kSpawnRows;
    module.attr("WIDTH_LIMITS") = std::pair(Geometry::kNarrowest, Geometry::kWidest);
    module.attr("HEIGHT_LIMITS") = std::pair(Geometry::kLowest, Geometry::kTallest);

    py::class_<Geometry>(module, "Geometry")
        .def(py::init<int, int>())
        .def_readonly("width", &Geometry::width)
        .def_readonly("height", &Geometry::height);

    py::class_<Placement>(module, "Placement")
        .def_property_readonly("piece", [](Placement place) { return kPieceLetters[place.piece]; })
        .def("rows", [](Placement place, const Geometry& geometry) {
            Well well{};
            const Shape cells = place.cells();
            std::memcpy(&well.rows[place.bottom], &cells, sizeof cells);
            return well.to_rows(geometry);
        });

    py::class_<Emulator>(module, "Emulator")
        .def(py::init([](const Geometry& geometry, bool prevents_loops,
                         const std::optional<Rows>& start, const std::vector<Rows>& earlier) {
            std::vector<Well> wells(earlier.size());
            std::ranges::transform(earlier, wells.begin(), [&](const Rows& rows) {
                return Well::from_rows(geometry, rows);
            });
            const Well first = start ? Well::from_rows(geometry, *start) : Well{};
            return Emulator(geometry, prevents_loops, first, std::move(wells));
        }))
        .def("copy", [](const Emulator& game) { return game; })
        .def("press", &Emulator::press)
        .def("keys_for", &Emulator::keys_for)
        .def("rewind", &Emulator::rewind)
        .def_property_readonly("prevents_loops", &Emulator::prevents_loops)
        .def_property_readonly("keys", &Emulator::keys)
        .def_property_readonly("placed",
                               [](const Emulator& game) { return game.turns().size() - 1; })
        .def("turn",
             [](const Emulator& game, std::size_t index) {
                 const auto& [well, score, piece, first_key] = game.turns().at(index);
                 return std::tuple(well.to_rows(game.geometry()), score, piece, first_key);
             })
        .def("landings", [](const Emulator& game, std::string_view letter) {
            const Piece piece = read_piece(letter);
            Landings landings;
            if (game.now().piece)
                find_landings({game.geometry(), game.now().well}, piece, landings);
            std::vector<std::tuple<Placement, std::vector<int>, int, bool>> found;
            for (const auto& [well, placement, lines, lost] : landings) {
                found.emplace_back(placement, well.to_rows(game.geometry()), lines, lost);
            }
            return found;
        });

    // For measuring: deals a piece for each well and finds its landings. Returns their number.
    module.def("expand_wells", [](const Geometry& geometry, const WellArray& array, int rounds) {
        const std::vector<Well> wells = read_wells(geometry, array);
        Landings landings;
        std::int64_t count = 0;
        for (int round = 0; round < rounds; ++round) {
            for (const Well& well : wells) {
                if (well.height() > geometry.bar()) continue;
                mild_deal(Surface(geometry, well), landings);
                count += landings.size();
            }
        }
        return count;
    });
}

/// A net's inputs for those wells. Each has an owner, or for windows each bag has.
template <class Kind>
py::dict describe(const Kind& features, const WellArray& array) {
    constexpr int kOwned = std::is_same_v<Kind, Windows> ? nnue::kInputsPerBag : 1;
    const Geometry& geometry = features.geometry();
    const std::vector<Well> wells = read_wells(geometry, array);
    std::vector<std::int32_t> all, owners, buried, open;
    {
        const py::gil_scoped_release released;
        InputList list;
        for (const Well& well : wells) {
            const Stack stack(geometry, well);
            list.set(features, well, stack, geometry.bar());
            all.insert(all.end(), list.inputs.begin(), list.inputs.begin() + list.count);
            owners.insert(owners.end(), list.count / kOwned,
                          static_cast<std::int32_t>(open.size()));
            buried.push_back(stack.buried);
            open.push_back(stack.open());
        }
    }
    using namespace py::literals;
    py::array inputs = as_array(all);
    if (kOwned > 1) inputs = inputs.reshape({std::ssize(owners), py::ssize_t{kOwned}});
    return py::dict("inputs"_a = inputs, "input_owners"_a = as_array(owners),
                    "buried"_a = as_array(buried), "open"_a = as_array(open));
}

template <class Kind>
py::class_<Kind> bind_features(py::module_& module, const char* name) {
    return py::class_<Kind>(module, name)
        .def_property_readonly("inputs", [](const Kind& features) { return features.inputs(); })
        .def("describe", describe<Kind>)
        .def("net", [](const Kind& features, const py::buffer& weights, int hidden) {
            return std::make_shared<WellNet>(as_bytes(weights.request()), features, hidden);
        });
}

void bind_nets(py::module_& module) {
    module.attr("UNITS") = WellNet::kUnits;
    module.attr("UNIT_CEILING") = WellNet::kUnitCeiling;
    module.attr("ROW_COST") = kRowCost;
    module.attr("FEATURES") = kFeaturesVersion;
    module.attr("INPUTS_PER_BAG") = nnue::kInputsPerBag;

    bind_features<Windows>(module, "Windows").def(py::init<Geometry>());
    bind_features<Patches>(module, "Patches")
        .def(py::init([](const Geometry& geometry, const std::vector<std::array<int, 4>>& sizes) {
            std::vector<Rectangle> rectangles(sizes.size());
            std::ranges::transform(sizes, rectangles.begin(), [](const auto& size) {
                return Rectangle{size[0], size[1], size[2], size[3]};
            });
            return Patches(geometry, rectangles);
        }));

    py::class_<WellNet, std::shared_ptr<WellNet>>(module, "WellNet")
        .def("values", [](const WellNet& net, const WellArray& array, std::string_view kernel) {
            std::vector<float> values;
            for (const Well& well : read_wells(net.geometry(), array)) {
                const Eval eval = net.evaluate(net.geometry(), well, nnue::find_kernels(kernel));
                values.push_back(value_of(eval));
            }
            return values;
        });
}

void bind_search(py::module_& module) {
    py::class_<BeamSettings>(module, "BeamSettings")
        .def(py::init([](std::shared_ptr<WellNet> net, int width, int threads, bool quiescence) {
            return BeamSettings{width, threads, quiescence, {std::move(net)}};
        }));

    py::class_<Beam>(module, "Beam")
        .def(py::init([](const Emulator& game, const BeamSettings& settings) {
            auto beam = std::make_unique<Beam>(game.geometry(), settings);
            beam->start(game);
            return beam;
        }))
        .def("advance", &Beam::advance, WithoutGil())
        .def("set_width", &Beam::set_width)
        .def("best_line", &Beam::best_line)
        .def("leading_line", &Beam::leading_line)
        .def_property_readonly("depth", &Beam::depth)
        .def_property_readonly("best_score", &Beam::best_score)
        .def_property_readonly("found_loop", &Beam::found_loop)
        .def_property_readonly("size", [](const Beam& beam) { return beam.wells().size(); })
        .def_property_readonly("height",
                               [](const Beam& beam) { return beam.leader().well.height(); })
        .def_property_readonly(
            "buried",
            [](const Beam& beam) { return Stack(beam.geometry(), beam.leader().well).buried; })
        .def("wells",
             [](const Beam& beam) {
                 std::vector<BeamEntry> ranked = beam.wells();
                 std::ranges::sort(ranked, ranks_before);
                 return write_wells(beam.geometry(), ranked, &BeamEntry::well);
             })
        .def("save",
             [](const Beam& beam) {
                 const auto bytes = beam.save();
                 return py::bytes(reinterpret_cast<const char*>(bytes.data()), bytes.size());
             })
        .def("restore",
             [](Beam& beam, const py::buffer& bytes) { beam.restore(as_bytes(bytes.request())); });
}

py::tuple write_labelled(const Geometry& geometry, const std::vector<Labelled>& found) {
    py::array_t<float> labels(std::ssize(found));
    std::ranges::transform(found, labels.mutable_data(), &Labelled::label);
    return py::make_tuple(write_wells(geometry, found, &Labelled::well), labels);
}

void bind_labels(py::module_& module) {
    module.def("label_by_survival", [](const Geometry& geometry, const WellArray& array,
                                       const BeamSettings& beam, int depth) {
        const std::vector<Well> wells = read_wells(geometry, array);
        const py::gil_scoped_release released;
        return label_by_survival(geometry, wells, beam, depth);
    });

    py::class_<BackupSettings>(module, "BackupSettings")
        .def(py::init<int, float, float, float, float>());
    module.def("back_up_beams", [](const Geometry& geometry, const WellArray& array,
                                   const BeamSettings& beam, const BackupSettings& settings) {
        const std::vector<Well> starts = read_wells(geometry, array);
        return write_labelled(geometry, [&] {
            const py::gil_scoped_release released;
            return back_up_beams(geometry, starts, beam, settings);
        }());
    });

    module.def("back_up_game", [](const Geometry& geometry, const WellArray& array,
                                  const Array<float>& values, const BackupSettings& settings) {
        const auto labels =
            back_up_game(geometry, read_wells(geometry, array), as_span(values), settings);
        return Array<float>(std::ssize(labels), labels.data());
    });

    module.def("swap_buried_rows", [](const Geometry& geometry, const WellArray& array,
                                      const WellArray& donor_array, std::uint64_t seed) {
        Random random(seed);
        std::vector<Well> wells = read_wells(geometry, array);
        const std::vector<Well> donors = read_wells(geometry, donor_array);
        for (std::size_t index = 0; index < wells.size(); ++index) {
            wells[index] = swap_buried_rows(geometry, wells[index], donors.at(index), random);
        }
        return write_wells(geometry, wells);
    });

    module.def("funnels", [](const Geometry& geometry, std::size_t count, std::uint64_t seed) {
        Random random(seed);
        std::vector<Well> wells(count);
        for (Well& well : wells) well = random_funnel(geometry, random);
        return write_wells(geometry, wells);
    });
}

}  // namespace

void bind_own(py::module_& game, std::type_identity<Game>) {
    bind_rules(game);
    bind_nets(game);
    bind_search(game);
    bind_labels(game);
}

}  // namespace pyengines::hatetris
