#pragma once

#include "base/python.h"
#include "nnue/batch.h"

namespace pyengines::bindings {

/// The classes that every game shares.
void bind_shared(py::module_& module);
void bind_sparse_layers(py::module_& module);
/// One submodule for each game. Those for two players are listed in `module.games`.
void bind_games(py::module_& module);
/// Adds to those submodules what users' nets and arrays need.
void bind_planes(py::module_& module);

/// What any kind of net needs of the positions, by name.
py::dict batch_arrays(const Batch& batch);

}  // namespace pyengines::bindings
