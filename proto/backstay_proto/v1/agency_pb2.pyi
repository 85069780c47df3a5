from backstay_proto.v1 import options_pb2 as _options_pb2
from backstay_proto.v1 import relay_pb2 as _relay_pb2
from backstay_proto.v1 import specs_pb2 as _specs_pb2
from backstay_proto.v1 import tasks_pb2 as _tasks_pb2
from google.protobuf import descriptor as _descriptor
from typing import ClassVar as _ClassVar

DESCRIPTOR: _descriptor.FileDescriptor
