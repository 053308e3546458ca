"""The colours of the classes, which the terminal, the drawings, the page and the plots share."""

# Okabe and Ito's colours, which stay apart for colour-blind readers.
CLASS_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#999999")
MORE_COLOURS = (
    "#7B3FA0", "#8C510A", "#A6D854", "#E7298A", "#1F3A93", "#FDB5A5", "#11605A", "#B2182B",
    "#7FE0D0", "#6B7A12", "#C3B1F0", "#4D4D4D", "#D9B38C", "#33C133", "#7A1F52", "#FF6F61",
    "#5C6BF2", "#B8A000", "#D14FE8", "#5F8A9B", "#FFC8E8", "#2E5C1A", "#B5D8FF", "#A0706A",
)  # fmt: skip


def colour_of(code: int) -> str:
    """Only past 32 classes do colours come round again."""
    return (colours := CLASS_COLOURS + MORE_COLOURS)[code % len(colours)]
