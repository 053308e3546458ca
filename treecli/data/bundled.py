"""The data sets that come with treecli. datasets/README.md credits them."""

from pathlib import Path

SAMPLES = {
    "weather": "14 days, with numbers: the textbook's example",
    "weather.nominal": "the same days, with labels only",
    "contact-lenses": "24 patients, 3 classes, labels only",
    "iris": "150 flowers, 3 classes, numbers only",
    "labor": "57 contracts, labels and numbers, many values missing",
    "breast-cancer": "286 patients, labels, a few values missing",
    "vote": "435 members of Congress, 16 votes, some missing",
    "soybean": "683 plants, 19 diseases, labels, some missing",
}


def sample_path(name: str) -> Path:
    package = Path(__file__).parents[1]
    installed = package / "datasets"  # the build puts the checkout's folder here
    return (installed if installed.is_dir() else package.parent / "datasets") / f"{name}.arff"
