# cython: language_level=3, boundscheck=False, wraparound=False
"""Turns shards into NumPy batches with the engine's own feature code, without the GIL."""

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy
from libcpp.memory cimport unique_ptr
from libcpp.string cimport string
from libcpp.vector cimport vector

import numpy as np

from pyengines.errors import InputError


cdef extern from "training/examples.h" namespace "pyengines" nogil:
    cdef cppclass Batch:
        vector[int32_t] inputs, input_owners, buckets, moves, move_owners, cells, codes
        vector[uint8_t] packed

    cdef cppclass Examples:
        Batch batch
        vector[float] searched, outlook, result, quiet, policy

    Examples* scratch_examples()

    cdef cppclass RecordIndex:
        vector[uint32_t] starts
        vector[uint8_t] held_out

    cdef cppclass RecordReader:
        @staticmethod
        unique_ptr[RecordReader] for_game(const string& name) except +ValueError
        RecordIndex index(const uint8_t* records, size_t size) except +ValueError
        void read(const vector[const uint8_t*]&, uint64_t seed, Examples& out) except +ValueError


cdef object copied(const void* numbers, size_t count, object dtype):
    array = np.empty(count, dtype)
    cdef uint8_t[::1] view = array.view(np.uint8)
    if count:
        memcpy(&view[0], numbers, view.shape[0])
    return array


cdef object integers(const vector[int32_t]& numbers):
    return copied(numbers.const_data(), numbers.size(), np.int32)


cdef object floats(const vector[float]& numbers):
    return copied(numbers.const_data(), numbers.size(), np.float32)


def stripe(str game, const uint8_t[::1] records, size_t first, size_t step):
    """A copy of `records[first::step]`, counted in whole records."""
    cdef unique_ptr[RecordReader] reader = RecordReader.for_game(game.encode())
    cdef vector[uint32_t] starts
    cdef size_t i = first, size = 0
    if records.shape[0] == 0:
        return np.empty(0, np.uint8)
    with nogil:
        starts = reader.get().index(&records[0], records.shape[0]).starts
        while i + 1 < starts.size():
            size += starts[i + 1] - starts[i]
            i += step
    array = np.empty(size, np.uint8)
    cdef uint8_t[::1] out = array
    with nogil:
        i, size = first, 0
        while i + 1 < starts.size():
            memcpy(&out[size], &records[starts[i]], starts[i + 1] - starts[i])
            size += starts[i + 1] - starts[i]
            i += step
    return array


cdef class Loader:
    """Records in memory, numbered in the order in which they were added."""

    cdef unique_ptr[RecordReader] reader
    cdef bint holds_out
    cdef list buffers  # keeps alive what the pointers below point into
    cdef vector[const uint8_t*] training
    cdef vector[const uint8_t*] held_out

    def __cinit__(self, str game, bint holds_out=True):
        self.holds_out = holds_out
        self.reader = RecordReader.for_game(game.encode())
        self.buffers = []

    def add(self, const uint8_t[::1] records):
        cdef RecordIndex index
        cdef size_t i
        if records.shape[0] == 0:
            return
        with nogil:
            index = self.reader.get().index(&records[0], records.shape[0])
        self.buffers.append(records)
        for i in range(index.held_out.size()):
            if index.held_out[i] and self.holds_out:
                self.held_out.push_back(&records[index.starts[i]])
            else:
                self.training.push_back(&records[index.starts[i]])

    def count(self, bint held_out):
        return self.held_out.size() if held_out else self.training.size()

    def batch(self, const uint32_t[::1] picks, uint64_t seed, bint held_out, bint packed=False):
        """Any number of threads may ask at once. The seed picks the symmetries. `packed` gives
        the positions and the moves themselves, in place of a net's inputs."""
        cdef vector[const uint8_t*]* records = &self.held_out if held_out else &self.training
        cdef vector[const uint8_t*] picked
        cdef Examples* examples = scratch_examples()
        cdef Py_ssize_t i
        for i in range(picks.shape[0]):
            if picks[i] >= records.size():
                raise IndexError(f"there is no record {picks[i]}")
            picked.push_back(records[0][picks[i]])
        try:
            with nogil:
                self.reader.get().read(picked, seed, examples[0])
        except ValueError as error:
            raise InputError(f"one of the run's shards is damaged: {error}") from None
        if packed:
            positions = copied(examples.batch.packed.const_data(), examples.batch.packed.size(), np.uint8)
            inputs = {
                "packed": positions.reshape(picks.shape[0], -1),
                "codes": integers(examples.batch.codes),
            }
        else:
            inputs = {
                "inputs": integers(examples.batch.inputs),
                "input_owners": integers(examples.batch.input_owners),
                "buckets": integers(examples.batch.buckets),
                "moves": integers(examples.batch.moves).reshape(-1, 5),
                "cells": integers(examples.batch.cells).reshape(-1, 2),
            }
        return inputs | {
            "move_owners": integers(examples.batch.move_owners),
            "searched": floats(examples.searched).reshape(-1, 3),
            "outlook": floats(examples.outlook).reshape(-1, 3),
            "result": floats(examples.result).reshape(-1, 3),
            "quiet": floats(examples.quiet),
            "policy": floats(examples.policy),
        }
