"""Monitors, which follow a live model's AUC."""

import datetime
from collections.abc import Iterator
from typing import Any

import numpy as np

from . import v1
from ._columns import column_of
from ._frames import frame_of, row_of
from ._options import fill
from ._plots import plot_readings
from ._samples import any_table_pieces
from ._tables import npy_pieces, table_requests
from .connection import Server, connection_to
from .errors import pass_on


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
        data: Any = None,
        **options: Any,
    ) -> v1.AppendResponse:
        """Adds one batch, all or nothing. With ids, scores and labels may come apart.

        The first five are arrays; or, with `data` (a frame or the path of a file), the names of its
        columns. Options are fields of AppendRequest, such as positive, request_id and challenger.
        """
        sources = {"label": y_true, "score": y_score, "id": id, "time": time, "by": by}
        if data is None:
            columns = {
                role: column_of(each, role) for role, each in sources.items() if each is not None
            }
            if id is not None:  # What is left out on purpose is sent as still to come.
                blank = np.full(len(columns["id"]), np.nan, np.float32)
                columns = {"label": blank, "score": blank, **columns}
            pieces, sources = npy_pieces(columns), {role: role for role in columns}
        else:
            pieces = any_table_pieces(data)
        request = fill(v1.AppendRequest(name=self.name), {**sources, **options})
        response: v1.AppendResponse = self._call("AppendStream", table_requests(request, pieces))
        pass_on(response)
        return response

    def update(self, **settings: Any) -> v1.UpdateMonitorResponse:
        """Settings are fields of UpdateMonitorRequest. The result says what they did."""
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
    monitor_id: str, *, floor: float | None = None, server: Server = None, **settings: Any
) -> Monitor:
    """Settings are fields of MonitorSettings, or floor_model. A span is a timedelta or seconds."""
    connection = connection_to(server)
    request = fill(v1.CreateMonitorRequest(monitor_id=monitor_id), {"floor": floor, **settings})
    return Monitor(connection.call("MonitorService.CreateMonitor", request).name, server=connection)
