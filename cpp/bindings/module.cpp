#include "base/errors.h"
#include "bindings/bindings.h"

PYBIND11_MODULE(_core, module) {
    module.doc() = "The C++ core. Private: use pyengines.Engine.";
    pybind11::register_exception<pyengines::InputError>(module, "InputError", PyExc_ValueError);
    pyengines::bindings::bind_shared(module);
    pyengines::bindings::bind_sparse_layers(module);
    pyengines::bindings::bind_games(module);
    pyengines::bindings::bind_planes(module);
}
