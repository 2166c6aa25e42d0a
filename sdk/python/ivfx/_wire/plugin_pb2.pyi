from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Capacity(_message.Message):
    __slots__ = ["requests", "tokens"]
    REQUESTS_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    requests: int
    tokens: int
    def __init__(self, requests: _Optional[int] = ..., tokens: _Optional[int] = ...) -> None: ...

class Configured(_message.Message):
    __slots__ = ["problem", "setting"]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    SETTING_FIELD_NUMBER: _ClassVar[int]
    problem: str
    setting: str
    def __init__(self, problem: _Optional[str] = ..., setting: _Optional[str] = ...) -> None: ...

class Empty(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Encoded(_message.Message):
    __slots__ = ["tokens"]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    tokens: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, tokens: _Optional[_Iterable[int]] = ...) -> None: ...

class Epoch(_message.Message):
    __slots__ = ["train", "validation"]
    TRAIN_FIELD_NUMBER: _ClassVar[int]
    VALIDATION_FIELD_NUMBER: _ClassVar[int]
    train: float
    validation: float
    def __init__(self, train: _Optional[float] = ..., validation: _Optional[float] = ...) -> None: ...

class Example(_message.Message):
    __slots__ = ["labels", "prefix", "validation"]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    PREFIX_FIELD_NUMBER: _ClassVar[int]
    VALIDATION_FIELD_NUMBER: _ClassVar[int]
    labels: _containers.RepeatedCompositeFieldContainer[Label]
    prefix: Prefix
    validation: bool
    def __init__(self, prefix: _Optional[_Union[Prefix, _Mapping]] = ..., labels: _Optional[_Iterable[_Union[Label, _Mapping]]] = ..., validation: bool = ...) -> None: ...

class Expansion(_message.Message):
    __slots__ = ["children", "delimiter", "parents", "tokens"]
    CHILDREN_FIELD_NUMBER: _ClassVar[int]
    DELIMITER_FIELD_NUMBER: _ClassVar[int]
    PARENTS_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    children: int
    delimiter: str
    parents: _containers.RepeatedScalarFieldContainer[int]
    tokens: int
    def __init__(self, parents: _Optional[_Iterable[int]] = ..., children: _Optional[int] = ..., tokens: _Optional[int] = ..., delimiter: _Optional[str] = ...) -> None: ...

class Label(_message.Message):
    __slots__ = ["position", "value"]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    position: int
    value: float
    def __init__(self, position: _Optional[int] = ..., value: _Optional[float] = ...) -> None: ...

class Model(_message.Message):
    __slots__ = ["context", "depth", "opens_thinking", "thinks", "width"]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    OPENS_THINKING_FIELD_NUMBER: _ClassVar[int]
    THINKS_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    context: int
    depth: int
    opens_thinking: bool
    thinks: bool
    width: int
    def __init__(self, depth: _Optional[int] = ..., width: _Optional[int] = ..., context: _Optional[int] = ..., thinks: bool = ..., opens_thinking: bool = ...) -> None: ...

class Needs(_message.Message):
    __slots__ = ["heavy", "log_probs", "rollouts", "source", "states", "tokens"]
    HEAVY_FIELD_NUMBER: _ClassVar[int]
    LOG_PROBS_FIELD_NUMBER: _ClassVar[int]
    ROLLOUTS_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    heavy: bool
    log_probs: bool
    rollouts: bool
    source: Source
    states: bool
    tokens: bool
    def __init__(self, tokens: bool = ..., log_probs: bool = ..., states: bool = ..., rollouts: bool = ..., source: _Optional[_Union[Source, _Mapping]] = ..., heavy: bool = ...) -> None: ...

class Node(_message.Message):
    __slots__ = ["finished", "id", "length", "score"]
    CLASS_FIELD_NUMBER: _ClassVar[int]
    FINISHED_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    finished: bool
    id: int
    length: int
    score: float
    def __init__(self, id: _Optional[int] = ..., score: _Optional[float] = ..., length: _Optional[int] = ..., finished: bool = ..., **kwargs) -> None: ...

class Nodes(_message.Message):
    __slots__ = ["nodes"]
    NODES_FIELD_NUMBER: _ClassVar[int]
    nodes: _containers.RepeatedCompositeFieldContainer[Node]
    def __init__(self, nodes: _Optional[_Iterable[_Union[Node, _Mapping]]] = ...) -> None: ...

class Outlook(_message.Message):
    __slots__ = ["layers", "reserve"]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    RESERVE_FIELD_NUMBER: _ClassVar[int]
    layers: _containers.RepeatedScalarFieldContainer[int]
    reserve: int
    def __init__(self, layers: _Optional[_Iterable[int]] = ..., reserve: _Optional[int] = ...) -> None: ...

class Prefix(_message.Message):
    __slots__ = ["finished", "log_probs", "problem", "states", "step_ends", "text", "tokens"]
    FINISHED_FIELD_NUMBER: _ClassVar[int]
    LOG_PROBS_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    STEP_ENDS_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    finished: bool
    log_probs: _containers.RepeatedScalarFieldContainer[float]
    problem: str
    states: _containers.RepeatedCompositeFieldContainer[State]
    step_ends: _containers.RepeatedScalarFieldContainer[int]
    text: bytes
    tokens: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, problem: _Optional[str] = ..., text: _Optional[bytes] = ..., finished: bool = ..., tokens: _Optional[_Iterable[int]] = ..., log_probs: _Optional[_Iterable[float]] = ..., states: _Optional[_Iterable[_Union[State, _Mapping]]] = ..., step_ends: _Optional[_Iterable[int]] = ...) -> None: ...

class Prefixes(_message.Message):
    __slots__ = ["prefixes"]
    PREFIXES_FIELD_NUMBER: _ClassVar[int]
    prefixes: _containers.RepeatedCompositeFieldContainer[Prefix]
    def __init__(self, prefixes: _Optional[_Iterable[_Union[Prefix, _Mapping]]] = ...) -> None: ...

class Preset(_message.Message):
    __slots__ = ["model", "setting", "unless", "value"]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    SETTING_FIELD_NUMBER: _ClassVar[int]
    UNLESS_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    model: str
    setting: str
    unless: str
    value: str
    def __init__(self, model: _Optional[str] = ..., setting: _Optional[str] = ..., value: _Optional[str] = ..., unless: _Optional[str] = ...) -> None: ...

class Prompt(_message.Message):
    __slots__ = ["form", "system", "text"]
    class Form(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    CHAT: Prompt.Form
    CONTINUATION: Prompt.Form
    FORM_FIELD_NUMBER: _ClassVar[int]
    PLAIN: Prompt.Form
    SYSTEM_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    form: Prompt.Form
    system: str
    text: str
    def __init__(self, form: _Optional[_Union[Prompt.Form, str]] = ..., system: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class Request(_message.Message):
    __slots__ = ["layers", "max_tokens", "min_p", "positions", "prefix", "prompt", "seed", "stop", "temperature", "top_k", "top_p"]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    MAX_TOKENS_FIELD_NUMBER: _ClassVar[int]
    MIN_P_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    PREFIX_FIELD_NUMBER: _ClassVar[int]
    PROMPT_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    STOP_FIELD_NUMBER: _ClassVar[int]
    TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    TOP_K_FIELD_NUMBER: _ClassVar[int]
    TOP_P_FIELD_NUMBER: _ClassVar[int]
    layers: _containers.RepeatedScalarFieldContainer[int]
    max_tokens: int
    min_p: float
    positions: _containers.RepeatedScalarFieldContainer[int]
    prefix: _containers.RepeatedScalarFieldContainer[int]
    prompt: _containers.RepeatedScalarFieldContainer[int]
    seed: int
    stop: _containers.RepeatedScalarFieldContainer[str]
    temperature: float
    top_k: int
    top_p: float
    def __init__(self, prompt: _Optional[_Iterable[int]] = ..., prefix: _Optional[_Iterable[int]] = ..., max_tokens: _Optional[int] = ..., temperature: _Optional[float] = ..., top_k: _Optional[int] = ..., top_p: _Optional[float] = ..., min_p: _Optional[float] = ..., seed: _Optional[int] = ..., stop: _Optional[_Iterable[str]] = ..., layers: _Optional[_Iterable[int]] = ..., positions: _Optional[_Iterable[int]] = ...) -> None: ...

class Result(_message.Message):
    __slots__ = ["nodes"]
    NODES_FIELD_NUMBER: _ClassVar[int]
    nodes: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, nodes: _Optional[_Iterable[int]] = ...) -> None: ...

class Schema(_message.Message):
    __slots__ = ["doc", "kind", "presets", "revision", "settings", "trains", "type"]
    DOC_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    PRESETS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    TRAINS_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    doc: str
    kind: str
    presets: _containers.RepeatedCompositeFieldContainer[Preset]
    revision: str
    settings: _containers.RepeatedCompositeFieldContainer[Setting]
    trains: bool
    type: str
    def __init__(self, kind: _Optional[str] = ..., type: _Optional[str] = ..., doc: _Optional[str] = ..., revision: _Optional[str] = ..., trains: bool = ..., settings: _Optional[_Iterable[_Union[Setting, _Mapping]]] = ..., presets: _Optional[_Iterable[_Union[Preset, _Mapping]]] = ...) -> None: ...

class Score(_message.Message):
    __slots__ = ["cut", "steps", "value"]
    CUT_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    cut: bool
    steps: _containers.RepeatedScalarFieldContainer[float]
    value: float
    def __init__(self, value: _Optional[float] = ..., steps: _Optional[_Iterable[float]] = ..., cut: bool = ...) -> None: ...

class Scores(_message.Message):
    __slots__ = ["scores"]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    scores: _containers.RepeatedCompositeFieldContainer[Score]
    def __init__(self, scores: _Optional[_Iterable[_Union[Score, _Mapping]]] = ...) -> None: ...

class SearchInput(_message.Message):
    __slots__ = ["children", "seed"]
    CHILDREN_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    children: Nodes
    seed: int
    def __init__(self, seed: _Optional[int] = ..., children: _Optional[_Union[Nodes, _Mapping]] = ...) -> None: ...

class SearchOutput(_message.Message):
    __slots__ = ["expand", "result"]
    EXPAND_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    expand: Expansion
    result: Result
    def __init__(self, expand: _Optional[_Union[Expansion, _Mapping]] = ..., result: _Optional[_Union[Result, _Mapping]] = ...) -> None: ...

class Setting(_message.Message):
    __slots__ = ["default_json", "doc", "name", "operational", "remote", "required", "type"]
    DEFAULT_JSON_FIELD_NUMBER: _ClassVar[int]
    DOC_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OPERATIONAL_FIELD_NUMBER: _ClassVar[int]
    REMOTE_FIELD_NUMBER: _ClassVar[int]
    REQUIRED_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    default_json: bytes
    doc: str
    name: str
    operational: bool
    remote: bool
    required: bool
    type: str
    def __init__(self, name: _Optional[str] = ..., type: _Optional[str] = ..., doc: _Optional[str] = ..., default_json: _Optional[bytes] = ..., required: bool = ..., operational: bool = ..., remote: bool = ...) -> None: ...

class Settings(_message.Message):
    __slots__ = ["json"]
    JSON_FIELD_NUMBER: _ClassVar[int]
    json: bytes
    def __init__(self, json: _Optional[bytes] = ...) -> None: ...

class Shape(_message.Message):
    __slots__ = ["needs_scores", "roots", "samples", "units"]
    NEEDS_SCORES_FIELD_NUMBER: _ClassVar[int]
    ROOTS_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    UNITS_FIELD_NUMBER: _ClassVar[int]
    needs_scores: bool
    roots: int
    samples: int
    units: int
    def __init__(self, units: _Optional[int] = ..., roots: _Optional[int] = ..., samples: _Optional[int] = ..., needs_scores: bool = ...) -> None: ...

class Source(_message.Message):
    __slots__ = ["digest", "layers", "model", "stride", "width"]
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    STRIDE_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    digest: str
    layers: _containers.RepeatedScalarFieldContainer[int]
    model: str
    stride: int
    width: int
    def __init__(self, model: _Optional[str] = ..., digest: _Optional[str] = ..., width: _Optional[int] = ..., layers: _Optional[_Iterable[int]] = ..., stride: _Optional[int] = ...) -> None: ...

class State(_message.Message):
    __slots__ = ["layers", "position"]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    layers: _containers.RepeatedScalarFieldContainer[bytes]
    position: int
    def __init__(self, position: _Optional[int] = ..., layers: _Optional[_Iterable[bytes]] = ...) -> None: ...

class Token(_message.Message):
    __slots__ = ["bytes", "end", "id", "log_prob", "prefilled", "states"]
    BYTES_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    LOG_PROB_FIELD_NUMBER: _ClassVar[int]
    PREFILLED_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    bytes: bytes
    end: bool
    id: int
    log_prob: float
    prefilled: int
    states: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, id: _Optional[int] = ..., bytes: _Optional[bytes] = ..., log_prob: _Optional[float] = ..., end: bool = ..., states: _Optional[_Iterable[bytes]] = ..., prefilled: _Optional[int] = ...) -> None: ...

class Tokens(_message.Message):
    __slots__ = ["tokens"]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    tokens: _containers.RepeatedCompositeFieldContainer[Token]
    def __init__(self, tokens: _Optional[_Iterable[_Union[Token, _Mapping]]] = ...) -> None: ...

class Trained(_message.Message):
    __slots__ = ["history", "weights"]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    history: _containers.RepeatedCompositeFieldContainer[Epoch]
    weights: bytes
    def __init__(self, weights: _Optional[bytes] = ..., history: _Optional[_Iterable[_Union[Epoch, _Mapping]]] = ...) -> None: ...

class TrainingPart(_message.Message):
    __slots__ = ["example", "source"]
    EXAMPLE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    example: Example
    source: Source
    def __init__(self, source: _Optional[_Union[Source, _Mapping]] = ..., example: _Optional[_Union[Example, _Mapping]] = ...) -> None: ...

class Weights(_message.Message):
    __slots__ = ["weights"]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    weights: bytes
    def __init__(self, weights: _Optional[bytes] = ...) -> None: ...
