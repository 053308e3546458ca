"""treecli rules"""

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from treecli.api.formats import (
    RULES,
    format_names,
)
from treecli.cli import learning, reading, showing
from treecli.cli.command import FILE, format_option, given, jobs_option
from treecli.support.errors import OptionError
from treecli.support.files import check_output

if TYPE_CHECKING:
    from treecli.learn.spec import LearnerSpec
    from treecli.models.model import Model


@click.command(
    "rules",
    cls=learning.LearnerCommand,
    families=("rules",),
    default="tree",
    params=[*learning.tuning_options(), *showing.view_options("rules"), *reading.reading_options()],
    epilog="""
    treecli rules weather.arff
    treecli rules customers.csv --learner pruned -o rules.json
    treecli rules churn.json -T february.csv --only-class yes --sort lift
    treecli rules customers.csv --learner ripper --format sql --table customers --keep account
    """,
)
@click.argument("data", metavar="DATA|MODEL", type=FILE, required=False)
@reading.training_file_option
@click.option("-T", "--test", type=FILE, metavar="FILE", help="Measure the rules on this file.")
@showing.model_output_option
@format_option(format_names(RULES))
@jobs_option
@click.pass_context
def command(
    ctx: click.Context, data: str | None, training: str | None, test: str | None, output: str | None, format_name: str
) -> None:
    """Learn a rule set, or read one off a saved tree, and print it."""
    data, spec = reading.one_source(data, training), learning.spec(ctx)
    inputs = (data, *filter(None, [test]), *spec.paths.values())
    reading.check_one_stdin(*inputs)
    showing.check_showing(ctx, "rules", output, format_name)
    if output:
        check_output(output, inputs)
    model, view = _model(ctx, data, spec), showing.view(ctx)
    if test:
        from treecli.data.reading.matching import read_matching_table

        view = replace(view, test=read_matching_table(test, model.schema, reading.read_options(ctx), model.tested()))
    showing.save_and_show(model, output, format_name, view)


def _model(ctx: click.Context, path: str, spec: "LearnerSpec") -> "Model":
    from treecli.data.formats.opening import BufferedInput, rereadable
    from treecli.models.storage.model import looks_like_model, parse_model
    from treecli.models.tree import Tree, TreeRules
    from treecli.support.files import input_file, name_of, read_bytes

    source = rereadable(path)
    if isinstance(source, BufferedInput):
        start = source.content[:1000]
    else:
        with input_file(path) as stream:
            start = stream.read(1000)
    if not looks_like_model(start):
        return spec.train(reading.read_data(source, ctx), reading.read_options(ctx))
    if spec.learner != "tree":
        raise OptionError(f"--learner {spec.learner} needs the training data, and {name_of(path)} is a model")
    learning.refuse_learner_options(ctx, "a saved model", but={"learner"})
    model = parse_model(source.content if isinstance(source, BufferedInput) else read_bytes(path), name_of(path))
    if given(ctx, reading.SECTION) and not ctx.params["test"]:
        option = next(param for param in ctx.command.params if param.name in given(ctx, reading.SECTION))
        raise OptionError(f"{option.opts[-1]} is for reading data, and {name_of(path)} is a model")
    learning.check_roles(ctx, model)
    return replace(model, hypothesis=TreeRules.of(model.hypothesis)) if isinstance(model.hypothesis, Tree) else model
