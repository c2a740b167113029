"""MultiWOZ's five domains and 30 tracked slots, named as in 2.2."""

from ..processing.schema import Schema, Service, Slot

CREDIT = (
    "[MultiWOZ](https://github.com/budzianowski/multiwoz) (Budzianowski et al. 2018, Eric et al. 2020, "
    "Zang et al. 2020), MIT"
)

_AREAS = ("centre", "east", "north", "south", "west")
_PRICES = ("cheap", "moderate", "expensive")
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_AMENITY = ("free", "no", "yes")
_STATIONS = (
    *("birmingham new street", "bishops stortford", "broxbourne", "cambridge", "ely", "kings lynn"),
    *("leicester", "london kings cross", "london liverpool street", "norwich", "peterborough"),
    *("stansted airport", "stevenage"),
)
_SIGHTS = (
    *("architecture", "boat", "cinema", "college", "concerthall", "entertainment", "museum"),
    *("multiple sports", "nightclub", "park", "swimmingpool", "theatre"),
)


def _numbers(first: int, last: int) -> tuple[str, ...]:
    return tuple(map(str, range(first, last + 1)))


def _service(name: str, description: str, /, **slots: tuple[str, tuple[str, ...]]) -> Service:
    return Service(name, description, tuple(Slot(f"{name}-{slot}", *rest) for slot, rest in slots.items()))


SCHEMA = Schema(
    (
        _service(
            "attraction",
            "Finds places to visit in town",
            area=("Part of town that the attraction is in", _AREAS),
            name=("Name of the attraction", ()),
            type=("Kind of attraction", _SIGHTS),
        ),
        _service(
            "hotel",
            "Finds and books hotels and guesthouses",
            area=("Part of town that the hotel is in", _AREAS),
            bookday=("Day on which the stay begins", _DAYS),
            bookpeople=("Number of guests to book rooms for", _numbers(1, 8)),
            bookstay=("Number of nights to stay", _numbers(1, 8)),
            internet=("Whether the hotel has internet or wifi", _AMENITY),
            name=("Name of the hotel", ()),
            parking=("Whether guests can park at the hotel", _AMENITY),
            pricerange=("How expensive the hotel is", _PRICES),
            stars=("Number of stars that the hotel has", _numbers(0, 5)),
            type=("Kind of lodging", ("guesthouse", "hotel")),
        ),
        _service(
            "restaurant",
            "Finds restaurants and books tables",
            area=("Part of town that the restaurant is in", _AREAS),
            bookday=("Day to book the table for", _DAYS),
            bookpeople=("Number of diners to book the table for", _numbers(1, 8)),
            booktime=("Time to book the table for", ()),
            food=("Cuisine that the restaurant serves", ()),
            name=("Name of the restaurant", ()),
            pricerange=("How expensive the restaurant is", _PRICES),
        ),
        _service(
            "taxi",
            "Books taxis between places in town",
            arriveby=("Time by which the taxi must arrive", ()),
            departure=("Place where the taxi picks up", ()),
            destination=("Place that the taxi goes to", ()),
            leaveat=("Time at or after which the taxi leaves", ()),
        ),
        _service(
            "train",
            "Finds trains and books tickets",
            arriveby=("Time by which the train must arrive", ()),
            bookpeople=("Number of train tickets to book", (*_numbers(0, 10), "15")),
            day=("Day of the train journey", _DAYS),
            departure=("Station that the train leaves from", _STATIONS),
            destination=("Station that the train goes to", _STATIONS),
            leaveat=("Time at or after which the train leaves", ()),
        ),
    )
)
SLOTS = frozenset(slot.name for service in SCHEMA for slot in service.slots)
