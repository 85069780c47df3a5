from backstay_proto.v1 import graph_pb2 as _graph_pb2
from backstay_proto.v1 import options_pb2 as _options_pb2
from backstay_proto.v1 import workspace_pb2 as _workspace_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CodeContextRequest(_message.Message):
    __slots__ = ("tree", "task", "token_budget", "repo", "projects", "history")
    TREE_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    TOKEN_BUDGET_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    PROJECTS_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    tree: _workspace_pb2.Tree
    task: str
    token_budget: int
    repo: str
    projects: _containers.RepeatedScalarFieldContainer[str]
    history: _graph_pb2.TaskHistory
    def __init__(self, tree: _Optional[_Union[_workspace_pb2.Tree, _Mapping]] = ..., task: _Optional[str] = ..., token_budget: _Optional[int] = ..., repo: _Optional[str] = ..., projects: _Optional[_Iterable[str]] = ..., history: _Optional[_Union[_graph_pb2.TaskHistory, _Mapping]] = ...) -> None: ...
