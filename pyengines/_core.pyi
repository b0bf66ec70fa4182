# The C++ core; see cpp/bindings. Each game has its own Board, Searcher, SelfPlay and GatingMatch.
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal

from numpy.typing import NDArray

ACTIVATION_ONE: int
WEIGHT_ONE: int
POLICY_ONE: int
POLICY_CEILING: int
MOVE_FEATURE_ONE: int
CELLS_PER_POOL: int
GRID_STRIDE: int
GRID_SLOTS: int
REGIONS: int
MIXING_ONE: int
INPUTS_PER_CELL: int
FAR_LOGIT: float
games: dict[str, Game]

class InputError(ValueError): ...

def kernels() -> list[str]: ...
def exercise_kernels(player: Player, shape: FeatureShape, positions: int, /) -> int: ...
def move_logits(
    moves: NDArray[Any],
    owners: NDArray[Any],
    products: NDArray[Any],
    places: NDArray[Any] | None,
    biases: NDArray[Any],
    /,
) -> NDArray[Any]: ...
def policy_gradients(
    moves: NDArray[Any],
    owners: NDArray[Any],
    products: NDArray[Any],
    places: NDArray[Any] | None,
    biases: NDArray[Any],
    positions: int,
    targets: NDArray[Any],
    weight: float,
    /,
) -> tuple[NDArray[Any], NDArray[Any]]: ...  # of the products, and of the biases

class Bags:
    @staticmethod
    def one_each(rows: NDArray[Any], owners: NDArray[Any], groups: int, /) -> Bags: ...
    @staticmethod
    def of_size(rows: NDArray[Any], size: int, owners: NDArray[Any], groups: int, /) -> Bags: ...

class SparseLayer:
    def __init__(
        self,
        weights: NDArray[Any],
        has_bias: bool,
        is_screlu: bool,
        limit: float,
        floor: float,
        parts: int,
        planes: tuple[int, int, int],  # their number, height and width
        kernel: str,
        /,
    ) -> None: ...
    def pool(self, bags: Bags, scales: NDArray[Any] | None, /) -> NDArray[Any]: ...
    def project(self, bags: Bags, vectors: NDArray[Any], /) -> NDArray[Any]: ...
    def backward(
        self,
        part: int,
        bags: Bags,
        pooled: NDArray[Any] | None,
        pooled_gradient: NDArray[Any] | None,
        vectors: NDArray[Any] | None,
        product_gradients: NDArray[Any] | None,
        /,
    ) -> None: ...
    def descend(self, part: int, rate: float, decay: float, /) -> None: ...
    def weights(self) -> NDArray[Any]: ...

class MixedCells:
    def __init__(
        self, inputs: SparseLayer, mixing: SparseLayer, bags: Bags, places: NDArray[Any], /
    ) -> None: ...
    def pool(self, bags: Bags, scales: NDArray[Any] | None, /) -> NDArray[Any]: ...
    def project(self, bags: Bags, vectors: NDArray[Any], /) -> NDArray[Any]: ...
    def backward(
        self,
        part: int,
        bags: Bags,
        pooled: NDArray[Any] | None,
        pooled_gradient: NDArray[Any] | None,
        vectors: NDArray[Any] | None,
        product_gradients: NDArray[Any] | None,
        /,
    ) -> None: ...

class Flag:
    def set(self) -> None: ...
    def is_set(self) -> bool: ...

class FeatureShape:
    version: int
    height: int
    width: int
    input_planes: int
    threat_inputs: int
    extra_bases: int
    move_planes: int
    move_features: int
    buckets: int
    has_cells: bool
    inputs: int
    move_outputs: int

class Network:
    def __init__(
        self, weights: bytes, shape: FeatureShape, widths: Mapping[str, int], /
    ) -> None: ...

class CellNetwork:
    def __init__(
        self, weights: bytes, shape: FeatureShape, widths: Mapping[str, int], /
    ) -> None: ...

class EvalQueue:
    def __init__(self, takes_planes: bool, /) -> None: ...
    def take(
        self, positions: int, patience_seconds: float = 0, /
    ) -> dict[str, NDArray[Any]] | None: ...
    def answer(self, value_logits: NDArray[Any], move_logits: NDArray[Any], /) -> None: ...
    def close(self) -> None: ...

class SearchParameters:  # those of cpp/search/parameters.h
    def __getattr__(self, name: str) -> float: ...
    def __setattr__(self, name: str, value: float) -> None: ...

class Player:
    network: Network | None
    cell_network: CellNetwork | None
    queue: EvalQueue | None
    transpositions: bool
    candidates: bool
    batch_size: int
    tactics: bool
    kernel: str
    parameters: SearchParameters
    margins: dict[str, int]

class TimeControl:
    move_time: float | None
    remaining: float | None
    increment: float
    moves_to_go: int
    overhead: float

class Method:
    mcts: ClassVar[Method]
    alphabeta: ClassVar[Method]
    name: str
    value: int

class SearchLimits:
    time: TimeControl
    nodes: int
    method: Method
    depth: int
    win_plies: int
    infinite: bool
    ponder: bool
    moves: list[int] | None
    lines: int
    temperature: float
    prior_visits: float
    handicapped: bool
    seed: int

class Line:
    moves: list[int]
    visits: int
    prior: float
    score: float
    chances: tuple[float, float, float]
    proof: tuple[int, int] | None  # the outcome (1, 0 or -1) and its plies
    proven: bool
    bound: Literal["lower", "upper"] | None

class Report:
    lines: list[Line]
    nodes: int
    seconds: float
    depth: int
    seldepth: int
    hashfull: int
    tablebase_hits: int
    notes: list[str]

class GumbelSettings:
    playouts: int

class SelfPlaySettings:
    search: GumbelSettings
    alpha_beta_share: float
    nodes: int
    ending_share: float
    odds_share: float
    random_plies: int
    noisy_plies: int
    late_noise: float
    opening_tries: int
    variant: str

class PlayedGames:
    records: bytes
    positions: int
    playouts: int
    hashes: list[int]
    results: list[int]

class Board:
    def copy(self) -> Board: ...
    def play(self, move: str | bytes, /) -> None: ...
    def undo(self) -> None: ...
    def rewind(self) -> list[int]: ...  # takes back every move, and returns them
    def ply(self) -> int: ...
    def side(self) -> int: ...
    def key(self) -> int: ...
    def text(self) -> str: ...
    def result(self) -> int | None: ...
    def legal_moves(self) -> list[str]: ...
    def candidates(self) -> list[str]: ...
    def parse_move(self, move: str | bytes, /) -> int: ...
    def format_line(self, moves: list[int], /) -> list[str]: ...
    def perft(self, depth: int, cancel: Flag, /) -> int: ...
    def model_inputs(self) -> dict[str, NDArray[Any]]: ...
    def plane_shape(self) -> tuple[int, int, int, int]: ...  # rows, columns, planes and actions
    def planes(self) -> NDArray[Any]: ...  # a batch of one, as the next is
    def action_masks(self) -> NDArray[Any]: ...
    def legal_actions(self) -> list[int]: ...
    def action_of(self, move: str | bytes, /) -> int: ...
    def move_of(self, action: int, /) -> str: ...
    def play_action(self, action: int, /) -> None: ...

class Searcher:
    def clear(self) -> None: ...
    def start(self, board: Board, limits: SearchLimits, /) -> None: ...
    def stop(self) -> None: ...
    def ponder_hit(self) -> None: ...
    def wait(self, seconds: float, /) -> bool: ...
    def report(self, every_move: bool, /) -> Report: ...

class SelfPlay:
    def play(self, positions: int, cancel: Flag, /) -> PlayedGames: ...
    def advance(self, moves: int, cancel: Flag, /) -> PlayedGames: ...
    def board(self) -> Board | None: ...

class GatingMatch:
    def play_pair(self, seed: int, opening_plies: int, cancel: Flag, /) -> int | None: ...

_Searcher = Searcher
_SelfPlay = SelfPlay
_GatingMatch = GatingMatch

class Game:
    shape: FeatureShape
    has_solver: bool
    has_exact_solver: bool
    has_alpha_beta: bool
    margins: dict[str, int]  # only with alpha-beta
    has_rare_starts: bool
    has_candidates: bool
    def parse(self, text: str | bytes, variant: str | bytes, /) -> tuple[Board, list[str]]: ...
    def evaluate(
        self, player: Player, board: Board, /
    ) -> tuple[tuple[float, float, float], list[float]]: ...
    def evaluate_into(
        self, player: Player, boards: list[Board], values: NDArray[Any], policies: NDArray[Any], /
    ) -> None: ...
    def as_planes(
        self, packed: NDArray[Any], codes: NDArray[Any], owners: NDArray[Any], masks: bool, /
    ) -> dict[str, NDArray[Any]]: ...  # planes, actions, and with masks action_mask
    def plane_shapes(
        self, packed: NDArray[Any], /
    ) -> NDArray[Any]: ...  # as a board's, on each row
    def movetext(self, board: Board, /) -> tuple[str, str]: ...  # a game need not have it
    def static_eval(self, player: Player, board: Board, /) -> Line: ...
    def exercise_evaluator(self, player: Player, board: Board, positions: int, /) -> int: ...
    def Searcher(self, player: Player, threads: int, size: int, /) -> _Searcher: ...  # noqa: N802
    def SelfPlay(self, player: Player, settings: SelfPlaySettings, seed: int, /) -> _SelfPlay: ...  # noqa: N802
    def GatingMatch(  # noqa: N802
        self, first: Player, second: Player, method: Method, nodes: int, variant: str, /
    ) -> _GatingMatch: ...

class chess:  # noqa: N801 (a submodule)
    class SyzygyTables:
        def __init__(self, files: Sequence[Path], /) -> None: ...
        def take_notes(self) -> list[str]: ...
        def wdl(self, board: Board, /) -> int | None: ...
        def dtz(self, board: Board, /) -> int | None: ...

    @staticmethod
    def in_check(board: Board, /) -> bool: ...
    @staticmethod
    def san(board: Board, move: int, /) -> str: ...
    @staticmethod
    def read_san(board: Board, text: bytes, /) -> str: ...  # empty unless it is strict and legal
    @staticmethod
    def material(board: Board, /) -> int: ...
    @staticmethod
    def set_tablebases(
        player: Player, tables: chess.SyzygyTables, probe_limit: int, fifty_move_rule: bool, /
    ) -> None: ...

class connect4:  # noqa: N801 (a submodule)
    PLANES: int
    PLANES_VERSION: int
    PLAYABLE_PLANE: int

    class Settings:
        value_queue: EvalQueue | None
        rollout_queue: EvalQueue | None
        rollout_mix: float
        rollout_temperature: float
        def set_book(self, entries: bytes, /) -> None: ...

    class Prover:
        def __init__(self, size: int, player: Player, threads: int = 1) -> None: ...
        def clear(self) -> None: ...
        def nodes(self) -> int: ...
        def decide(self, board: Board, /) -> tuple[int, int]: ...
        def solve(self, board: Board, /) -> tuple[int, int]: ...
        def note_results(self, nodes: int, /) -> None: ...
        def take_notes(self) -> list[int]: ...

    @staticmethod
    def settings(player: Player, /) -> connect4.Settings: ...
    @staticmethod
    def book_entry(board: Board, low: int, high: int, /) -> int: ...
    @staticmethod
    def threats(board: Board, side: int, /) -> int: ...
    @staticmethod
    def opponent_move(board: Board, opponent: int, seed: int, /) -> str: ...
    @staticmethod
    def opponent_moves(positions: NDArray[Any], opponent: int, seed: int, /) -> NDArray[Any]: ...
    @staticmethod
    def planes(positions: NDArray[Any], /) -> NDArray[Any]: ...
    @staticmethod
    def play(
        positions: NDArray[Any], columns: NDArray[Any], /
    ) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]: ...

class gomoku:  # noqa: N801 (a submodule)
    class Settings:
        move_shares: Sequence[float]

    class Trap:
        move: int
        plan: list[int]
        difficulty: int
        chance: float

    class Solver:
        def __init__(self, board: Board, by_fours: bool, /) -> None: ...
        def advance(self, nodes: int, /) -> None: ...
        def finished(self) -> bool: ...
        def plies(self) -> int: ...
        def line(self) -> list[int]: ...

    @staticmethod
    def settings(player: Player, /) -> gomoku.Settings: ...
    @staticmethod
    def traps(player: Player, board: Board, /) -> list[gomoku.Trap]: ...
    @staticmethod
    def rules(board: Board, /) -> str: ...
    @staticmethod
    def make_and_undo(board: Board, moves: list[int], rounds: int, /) -> int: ...
    @staticmethod
    def has_won(board: Board, side: int, /) -> bool: ...
    @staticmethod
    def is_forbidden(board: Board, x: int, y: int, /) -> bool: ...
    @staticmethod
    def fives(board: Board, side: int, /) -> list[str]: ...

class hatetris:  # noqa: N801 (a submodule)
    SPAWN_ROWS: int
    WIDTH_LIMITS: tuple[int, int]
    HEIGHT_LIMITS: tuple[int, int]
    UNITS: int
    UNIT_CEILING: int
    ROW_COST: float
    FEATURES: int
    INPUTS_PER_BAG: int

    class Geometry:
        width: int
        height: int
        def __init__(self, width: int, height: int, /) -> None: ...

    class Placement:
        piece: str
        def rows(self, geometry: hatetris.Geometry, /) -> list[int]: ...

    class Emulator:
        prevents_loops: bool
        keys: str
        placed: int
        def __init__(
            self,
            geometry: hatetris.Geometry,
            prevents_loops: bool,
            start: Sequence[int] | None,
            earlier: Sequence[Sequence[int]],
            /,
        ) -> None: ...
        def copy(self) -> hatetris.Emulator: ...
        def press(self, keys: str | bytes, /) -> int: ...
        def keys_for(self, placement: hatetris.Placement, /) -> str: ...
        def rewind(self, turn: int, /) -> None: ...
        def turn(self, index: int, /) -> tuple[list[int], int, hatetris.Placement | None, int]: ...
        def landings(
            self, piece: str | bytes, /
        ) -> list[tuple[hatetris.Placement, list[int], int, bool]]: ...

    class Windows:
        inputs: int
        def __init__(self, geometry: hatetris.Geometry, /) -> None: ...
        def describe(self, wells: NDArray[Any], /) -> dict[str, NDArray[Any]]: ...
        def net(self, weights: bytes | memoryview, hidden: int, /) -> hatetris.WellNet: ...

    class Patches:
        inputs: int
        def __init__(
            self, geometry: hatetris.Geometry, sizes: Sequence[tuple[int, int, int, int]], /
        ) -> None: ...
        def describe(self, wells: NDArray[Any], /) -> dict[str, NDArray[Any]]: ...
        def net(self, weights: bytes | memoryview, hidden: int, /) -> hatetris.WellNet: ...

    class WellNet:
        def values(self, wells: NDArray[Any], kernel: str, /) -> list[float]: ...

    class BeamSettings:
        def __init__(
            self, net: hatetris.WellNet | None, width: int, threads: int, quiescence: bool, /
        ) -> None: ...

    class BackupSettings:
        def __init__(
            self,
            depth: int,
            discount: float,
            trace: float,
            open_row_waste: float,
            extra_gap_waste: float,
            /,
        ) -> None: ...

    class Beam:
        depth: int
        best_score: int
        found_loop: bool
        size: int
        height: int
        buried: int
        def __init__(self, game: hatetris.Emulator, settings: hatetris.BeamSettings, /) -> None: ...
        def advance(self) -> bool: ...
        def set_width(self, width: int, /) -> None: ...
        def best_line(self) -> list[hatetris.Placement]: ...
        def leading_line(self) -> list[hatetris.Placement]: ...
        def wells(self) -> NDArray[Any]: ...
        def save(self) -> bytes: ...
        def restore(self, state: memoryview, /) -> None: ...

    @staticmethod
    def expand_wells(geometry: hatetris.Geometry, wells: NDArray[Any], rounds: int, /) -> int: ...
    @staticmethod
    def label_by_survival(
        geometry: hatetris.Geometry, wells: NDArray[Any], beam: hatetris.BeamSettings, depth: int, /
    ) -> list[float]: ...
    @staticmethod
    def back_up_beams(
        geometry: hatetris.Geometry,
        starts: NDArray[Any],
        beam: hatetris.BeamSettings,
        settings: hatetris.BackupSettings,
        /,
    ) -> tuple[NDArray[Any], NDArray[Any]]: ...
    @staticmethod
    def back_up_game(
        geometry: hatetris.Geometry,
        wells: NDArray[Any],
        values: NDArray[Any],
        settings: hatetris.BackupSettings,
        /,
    ) -> NDArray[Any]: ...
    @staticmethod
    def swap_buried_rows(
        geometry: hatetris.Geometry, wells: NDArray[Any], donors: NDArray[Any], seed: int, /
    ) -> NDArray[Any]: ...
    @staticmethod
    def funnels(geometry: hatetris.Geometry, count: int, seed: int, /) -> NDArray[Any]: ...
