"""treecli sample"""

import click

from treecli.cli.guidance.help import Documented
from treecli.cli.terminal import emit
from treecli.data.bundled import SAMPLES, sample_path
from treecli.support.files import output_file


@click.command(
    "sample",
    cls=Documented,
    epilog="""
    treecli sample
    treecli sample iris > iris.arff
    treecli sample weather | treecli train -
    """,
)
@click.argument("name", type=click.Choice(list(SAMPLES)), metavar="[NAME]", required=False)
def command(name: str | None) -> None:
    """List the bundled data sets, or print one."""
    if name:
        with output_file("-") as stream:
            stream.write(sample_path(name).read_bytes())
    else:
        width = max(map(len, SAMPLES))
        emit(f"{sample:<{width}}  {description}" for sample, description in SAMPLES.items())
