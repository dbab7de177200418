"""Monitors, which follow a live model's AUC."""

import contextlib
import datetime
import os
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from . import v1
from ._arrays import column_of
from ._datasets import uploaded
from ._frames import frame_of, row_of
from ._options import fill, take_table_options
from ._plots import plot_readings
from ._samples import any_table_pieces
from ._tables import column_names, is_file, table_requests
from ._typed import Column, column_pieces
from .connection import Connection, Server, connection_to
from .errors import InputWarning, pass_on


class Monitor:
    """A monitor that a server holds, such as Monitor("fraud", server="host:50051")."""

    def __init__(self, name: str, *, server: Server = None) -> None:
        self.name = name if name.startswith("monitors/") else f"monitors/{name}"
        self._connection = connection_to(server)

    def __repr__(self) -> str:
        return f"Monitor({self.name!r})"

    def __str__(self) -> str:
        return self.describe().summary

    def _repr_html_(self) -> str:
        return self.describe()._repr_html_()

    def push(
        self,
        y_true: Any = None,
        y_score: Any = None,
        *,
        id: Any = None,
        time: Any = None,
        by: Any = None,
        subject: Any = None,
        weight: Any = None,
        version: Any = None,
        data: Any = None,
        **options: Any,
    ) -> v1.AppendResponse:
        """Adds one batch, all or nothing. With ids, scores and labels may come apart.

        The arguments before `data` are arrays; or, with `data` (a frame or the path of a file), the
        names of its columns. A score of NaN is counted as missing. Options are fields of
        AppendRequest, such as positive, request_id, challenger, ignore and independent_rows.
        """
        sources = {"label": y_true, "score": y_score, "id": id, "time": time, "by": by}
        version = options.pop("version_column", version)
        sources.update(subject=subject, weight=weight, version_column=version)
        if data is None:
            columns = {
                role: column_of(each, role) for role, each in sources.items() if each is not None
            }
            if id is not None:  # Labels that are left out on purpose are sent as still to come.
                columns.setdefault("label", Column("n", columns["id"].rows))
            pieces, sources = column_pieces(columns), {role: role for role in columns}
        else:  # An index may say whom a row is about.
            pieces = any_table_pieces(data, with_index=True)
        request = fill(v1.AppendRequest(name=self.name), {**sources, **options})
        response: v1.AppendResponse = self._call("AppendStream", table_requests(request, pieces))
        pass_on(response)
        return response

    def update(self, **settings: Any) -> v1.UpdateMonitorResponse:
        """Settings are fields of UpdateMonitorRequest. The result says what they did.

        `labels_complete_until` is another name for `labels_complete_time`.
        """
        if "labels_complete_until" in settings:
            settings["labels_complete_time"] = settings.pop("labels_complete_until")
        request = fill(v1.UpdateMonitorRequest(name=self.name), settings)
        response: v1.UpdateMonitorResponse = self._call("UpdateMonitor", request)
        return response

    def describe(self) -> v1.Monitor:
        monitor: v1.Monitor = self._call("GetMonitor", v1.GetMonitorRequest(name=self.name))
        return monitor

    def watch(self) -> Iterator[v1.Monitor]:
        """The monitor now, and whenever it changes."""
        request = v1.GetMonitorRequest(name=self.name)
        return self._connection.stream("MonitorService.WatchMonitor", request)

    def readings(
        self,
        *,
        segment: str | None = None,
        start_time: datetime.datetime | float | None = None,
        end_time: datetime.datetime | float | None = None,
    ) -> list[v1.Reading]:
        """One for each window that had rows, oldest first. A time with no zone is in UTC."""
        span = {"segment": segment, "start_time": start_time, "end_time": end_time}
        request = fill(v1.ListReadingsRequest(name=self.name), span)
        readings: list[v1.Reading] = []
        while True:
            page = self._call("ListReadings", request)
            readings.extend(page.readings)
            if not page.next_page_token:
                return readings
            request.page_token = page.next_page_token

    def to_frame(self, **which: Any) -> Any:
        """The readings as a pandas frame. The arguments are those of `readings`."""
        return frame_of(map(row_of, self.readings(**which)))

    def plot(self, *, ax: Any = None, **which: Any) -> Any:
        """Draws the readings with matplotlib, and returns the axes."""
        return plot_readings([row_of(each) for each in self.readings(**which)], ax)

    def acknowledge(self, *, segment: str | None = None, restart: bool = False) -> v1.Monitor:
        """Marks alarms as seen. With `restart`, they also gather evidence afresh."""
        request = v1.AcknowledgeAlarmRequest(name=self.name, segment=segment, restart=restart)
        monitor: v1.Monitor = self._call("AcknowledgeAlarm", request)
        return monitor

    def delete(self) -> None:
        self._call("DeleteMonitor", v1.DeleteMonitorRequest(name=self.name))

    def _call(self, method: str, request: Any) -> Any:
        return self._connection.call(f"MonitorService.{method}", request)


def create_monitor(
    monitor_id: str,
    *,
    floor: float | None = None,
    reference: Any = None,
    server: Server = None,
    **settings: Any,
) -> Monitor:
    """Settings are fields of MonitorSettings, or floor_model. A span is a timedelta or seconds.

    The live scores are compared with `reference`: an array of scores, a frame, the path of a file,
    or a stored data set such as "datasets/march". `score` and `by` name its columns.
    """
    connection = connection_to(server)
    table_options = {} if reference is None else take_table_options(settings)
    request = fill(v1.CreateMonitorRequest(monitor_id=monitor_id), {"floor": floor, **settings})
    with contextlib.ExitStack() as stack:
        if reference is not None:
            fill(request.reference.options, table_options)
            request.reference.dataset = stack.enter_context(
                _stored(reference, table_options, connection)
            )
        created = connection.call("MonitorService.CreateMonitor", request)
    for note in created.notes:
        warnings.warn(note, InputWarning, stacklevel=2)
    return Monitor(created.name, server=connection)


def _stored(
    table: Any, options: dict[str, Any], connection: Connection
) -> contextlib.AbstractContextManager[str]:
    """The name of a data set that holds the table for as long as the block runs."""
    if isinstance(table, str) and table.startswith("datasets/") and not os.path.exists(table):
        return contextlib.nullcontext(table)
    if not is_file(table) and not column_names(table) and np.shape(table)[1:] in ((), (1,)):
        table = {"score": table}
    return uploaded(connection, any_table_pieces(table), options)
