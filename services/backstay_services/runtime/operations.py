"""OperationsService, which every service serves: its metrics, and its data for backups."""

import functools
import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

from backstay_proto.v1 import operations_pb2 as pb

from . import metrics

if TYPE_CHECKING:
    from .transfer import Data


class OperationsServicer:
    def __init__(self, service: str) -> None:
        self._service = service

    @functools.cached_property
    def _data(self) -> "Data":
        # It brings SQLAlchemy, which most services do without.
        from .transfer import Data

        return Data(self._service, f"backstay_services.{self._service}")

    def metrics(self, request: pb.MetricsRequest) -> pb.MetricsResponse:
        return pb.MetricsResponse(text=metrics.as_text())

    def describe_data(self, request: pb.DescribeDataRequest) -> pb.DataState:
        return pb.DataState(**self._data.state())

    def export_data(self, request: pb.ExportDataRequest) -> Iterator[pb.DataPiece]:
        return (pb.DataPiece(data=piece) for piece in self._data.export())

    def import_data(self, pieces: Iterator[pb.DataPiece]) -> pb.ImportDataResponse:
        first = next(pieces, pb.DataPiece())
        rows = self._data.restore((piece.data for piece in itertools.chain([first], pieces)), first.replace)
        return pb.ImportDataResponse(rows=rows)
