// Gomoku for users' nets. The top row is the first, and an action is a point's place.
#pragma once

#include <optional>

#include "games/gomoku/nnue/features.h"
#include "nnue/planes.h"

namespace pyengines {

template <>
struct Planes<gomoku::Position> {
    static PlaneShape shape(const gomoku::Position& position) {
        const int size = position.rules().size;
        return {size, size, kPlanes, size * size};
    }

    static void write(const gomoku::Position& position, float* out) {
        const gomoku::Rules& rules = position.rules();
        const int side = position.side();
        for (const int waiting : {0, 1}) {
            position.clusters().stones(side ^ waiting).for_each([&](gomoku::Point point) {
                out[action(position, point) * kPlanes + waiting] = 1;
            });
        }
        const std::array<bool, kPlanes - 2> facts{rules.is_exact(side),
                                                  rules.is_exact(side ^ 1),
                                                  rules.has_forbidden_moves(side),
                                                  rules.has_forbidden_moves(side ^ 1),
                                                  rules.is_caro(),
                                                  true};
        for (int point = 0; point < rules.size * rules.size; ++point, out += kPlanes) {
            std::ranges::copy(facts, out + 2);
        }
    }

    static int action(const gomoku::Position& position, Move move) {
        const int size = position.rules().size;
        return (size - 1 - gomoku::y_of(move)) * size + gomoku::x_of(move);
    }

    /// Sooner than by trying every legal move.
    static std::optional<Move> legal_move(const gomoku::Position& position, int action) {
        const int size = position.rules().size;
        if (action < 0 || action >= size * size) return std::nullopt;
        const Move move = gomoku::point_at(action % size, size - 1 - action / size);
        return position.is_legal(move) ? std::optional(move) : std::nullopt;
    }

private:
    static constexpr int kPlanes = 8;
};

}  // namespace pyengines
