"""The data sets that come with treecli. datasets/README.md credits them."""

from pathlib import Path

SAMPLES = {
    "weather": "14 days, with numbers: the textbook's example",
    "weather.nominal": "the same days, all nominal",
    "contact-lenses": "24 patients, 3 classes, all nominal",
    "iris": "150 flowers, 3 classes, all numeric",
    "labor": "57 contracts, nominal and numeric, many values missing",
    "breast-cancer": "286 patients, nominal, a few values missing",
    "vote": "435 members of Congress, 16 votes, some missing",
    "soybean": "683 plants, 19 diseases, nominal, some missing",
    "glass": "214 fragments, 6 kinds of glass, all numeric",
    "diabetes": "768 patients, 2 classes, all numeric",
    "credit-g": "1,000 loans, good or bad, nominal and numeric",
    "ionosphere": "351 radar returns, 2 classes, all numeric",
    "segment-challenge": "1,500 image regions, 7 classes, all numeric",
    "segment-test": "810 more regions, to test on",
    "cpu": "209 computers, with a numeric target: their performance",
}


def sample_path(name: str) -> Path:
    package = Path(__file__).parents[1]
    installed = package / "datasets"  # The build copies the checkout's folder here.
    return (installed if installed.is_dir() else package.parent / "datasets") / f"{name}.arff"
