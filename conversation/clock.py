"""The time and zone that a conversation's dates and times are relative to."""

from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ..processing.errors import InputError


def reference_in_zone(reference_time: datetime | None, timezone: str | None) -> datetime:
    """By default it is now, in this machine's zone. A naive time is a time on that zone's clocks."""
    try:
        zone = None if timezone is None else ZoneInfo(timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f'unknown time zone "{timezone}": give a name such as "Europe/London".') from None
    moment = reference_time or datetime.now(zone).replace(microsecond=0)
    if moment.tzinfo is None:
        return moment.replace(tzinfo=zone) if zone else moment.astimezone()
    return moment.astimezone(zone) if zone else moment
