// The statistics of the search: which move to explore, and what a node is worth.
#pragma once

#include <span>

#include "search/mcts/node.h"
#include "search/parameters.h"

namespace pyengines {

inline constexpr int kNoChild = -1;

/// The child with the best PUCT score among those with fewer than `visit_cap` visits. It is
/// `children.tried` for a new move, and kNoChild if every move is proven or capped.
int select_child(const Node& node, const Children& children, const SearchParameters& parameters,
                 std::uint32_t visit_cap = UINT32_MAX);

/// Brings an edge up to date with its child after `playouts` more went through it.
void update_edge(Edge& edge, const Node& child, int playouts);

/// Recomputes a node's visits, value and proof from its edges. Since nothing is added up over
/// time, what a child learned by one path reaches each other parent on its next visit.
void update_node(Node& node, const Children& children, const SearchParameters& parameters);

}  // namespace pyengines
