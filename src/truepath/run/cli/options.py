"""The options that say how to read files, shared by every command that takes them."""

import functools
from collections.abc import Callable
from typing import Any

import click

# Keyed by the fields of ReadOptions, which cannot be imported here without importing pandas.
_OPTIONS = {
    "id": ("COLUMN", "Column that names the animal."),
    "time": ("COLUMN", "Column with the date and time, or with the time of day beside --date."),
    "date": ("COLUMN", "Column with the date, where the time of day stands apart."),
    "lon": ("COLUMN", "Column of longitude."),
    "lat": ("COLUMN", "Column of latitude."),
    "x": ("COLUMN", "Column of eastings, on a plane or in --crs."),
    "y": ("COLUMN", "Column of northings."),
    "sensor": (
        "COLUMN",
        "Column that tells the sensors apart, or the sensor of all fixes: gps, fastloc, argos, light, vhf, "
        "atlas, sigfox, acoustic, network, sighting or other.",
    ),
    "argos_class": ("COLUMN", "Column of Argos location classes."),
    "semi_major": ("COLUMN", "Column of the Argos ellipse's semi-major axis, in metres."),
    "semi_minor": ("COLUMN", "Column of its semi-minor axis."),
    "orientation": ("COLUMN", "Column of its orientation, in degrees clockwise from north."),
    "hdop": ("COLUMN", "Column of GPS dilution of precision."),
    "satellites": ("COLUMN", "Column of GPS satellite counts."),
    "accuracy": ("COLUMN", "Column of stated horizontal error, in metres."),
    "sd_east": ("COLUMN", "Column of the error's SD to the east."),
    "sd_north": ("COLUMN", "Column of the error's SD to the north."),
    "sd_unit": ("m|km|degrees", "Unit of those SDs, where their names do not show it."),
    "date_order": ("dmy|mdy|ymd", "Order of day, month and year, where the dates do not show it."),
    "time_zone": ("ZONE", "Zone of times that state none, such as Europe/Oslo or +02:00.  [default: UTC]"),
    "crs": ("CRS", "Coordinate system of x and y, such as EPSG:32633."),
    "deployments": ("FILE", "Table of tag, animal, start and end. Other fixes are left out."),
}


class ReadingCommand(click.Command):
    """Its help lists the reading options apart, after its own."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        for title, reads in (("Options", False), ("How to read the files, if a message asks", True)):
            chosen = (option for option in options if (option.name in _OPTIONS) == reads)
            rows = [row for option in chosen if (row := option.get_help_record(ctx))]
            with formatter.section(title):
                formatter.write_dl(rows, col_max=24)


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the reading options. Those given reach the command as one dictionary, `reading_options`."""

    @functools.wraps(command)
    def gather(*arguments: Any, **named: Any) -> Any:
        given = {name: value for name in _OPTIONS if (value := named.pop(name)) is not None}
        return command(*arguments, reading_options=given, **named)

    for name, (metavar, description) in reversed(_OPTIONS.items()):
        click.option(f"--{name.replace('_', '-')}", metavar=metavar, help=description)(gather)
    return gather
