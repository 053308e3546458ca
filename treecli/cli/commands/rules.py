"""treecli rules"""

import click

from treecli.api.formats import RULES
from treecli.api.parameters.options import READING, SHOWING_ANY_MODEL, SHOWING_RULES
from treecli.cli import learning, options
from treecli.cli.command import FILE, given
from treecli.cli.output import check_showing, save_and_show
from treecli.learn.catalog import learners_in
from treecli.support.errors import OptionError
from treecli.support.files import check_outputs, name_of
lazy from treecli.api.classifier import Classifier, model_or_data
lazy from treecli.api.parameters.reading import check_roles, take_reading
lazy from treecli.api.training import train


@click.command(
    "rules",
    cls=learning.LearnerCommand,
    learners=learners_in("rules"),
    default="tree",
    params=[
        *learning.tuning_options(),
        learning.metric_option(),
        *options.from_options((*SHOWING_RULES, *SHOWING_ANY_MODEL), options.SHOWING),
        *options.reading_options(),
    ],
    epilog="""
    treecli rules weather.arff
    treecli rules customers.csv --learner pruned -o rules.json
    treecli rules churn.json -T february.csv --only-class yes --sort lift
    treecli rules customers.csv --learner ripper --format sql --table customers --keep account
    """,
)
@click.argument("data", metavar="DATA|MODEL", type=FILE, required=False)
@options.training_file_option
@click.option("-T", "--test", type=FILE, metavar="FILE", help="Measure the rules on this file.")
@options.model_output_option
@options.format_option(RULES.names)
@options.jobs_option
@click.pass_context
def command(
    ctx: click.Context, data: str | None, training: str | None, test: str | None, output: str | None, format_name: str
) -> None:
    """Learn a rule set, or read one off a saved tree, and print it."""
    data, spec = options.one_source(data, training), learning.spec(ctx)
    inputs = options.input_files(data, test, *spec.paths.values())
    showing = given(ctx, options.SHOWING) | {"test": test}
    check_showing("rules", format_name, showing, output)
    check_outputs([output], inputs)
    if isinstance(found := model_or_data(data), Classifier):
        _check_for_saved_model(ctx, found, name_of(data), spec.learner)
        model = found.to_rules().with_positive(learning.shared(ctx).get("positive"))
    else:
        model = train(found, spec, **options.reading(ctx))
    save_and_show(model, format_name, showing | options.reading(ctx) if test else showing, output)


def _check_for_saved_model(ctx: click.Context, saved: Classifier, name: str, learner: str) -> None:
    if learner != "tree":
        raise OptionError(f"--learner {learner} needs the training data, and {name} is a model")
    learning.refuse_learner_options(ctx, "a saved model", but={"learner", "positive"})
    if (flags := [k.flags[-1] for k in READING if k.name in options.reading(ctx)]) and not ctx.params["test"]:
        raise OptionError(f"{flags[0]} is for reading data, and {name} is a model")
    check_roles(saved.model, take_reading(dict(options.reading(ctx))))
