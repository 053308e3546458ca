"""Make the learners that learn from a forest quick, for tests that do not judge their accuracy.

Run as a module, this is the command line with those settings.
"""

import sys

from treecli.cli.main import main
from treecli.learn.distilled import compact, pruned, segments, teacher


def apply(set_attribute):
    set_attribute(segments, "SYNTHETIC_ROWS", (200, 400))
    for module in compact, pruned:
        set_attribute(module, "SYNTHETIC_ROWS", module.SYNTHETIC_ROWS._replace(fewest=200, most=400))
    set_attribute(teacher, "FEWEST_TREES", 8)
    set_attribute(teacher, "FOREST_ROWS", 0)


if __name__ == "__main__":
    apply(setattr)
    sys.exit(main(sys.argv[1:]))
