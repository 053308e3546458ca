"""The functions of an exported Python module. A module gets only the pieces that its model needs."""

from treecli.kernels.constants import EPSILON
from treecli.models.outcomes import POINTS_PER_NAT, TIE

PREDICT_NUMBER = '''
def predict(row):
    """The number for a dict of values. None, and a nominal value that training never saw, count as missing."""
    return _scores({name: _value(row, name) for name in COLUMNS})[0]
'''
PROBABILITIES = """
def probabilities(row):
    return dict(zip(CLASSES, _scores({name: _value(row, name) for name in COLUMNS})))
"""
UNWEIGHTED_PROBABILITIES = """
def probabilities(row):
    odds = [score / factor for score, factor in zip(_scores({name: _value(row, name) for name in COLUMNS}), FACTORS)]
    return {name: own / sum(odds) for name, own in zip(CLASSES, odds)}
"""
PREDICT_CLASS = '''
def predict(row):
    """The class of a dict of values. None, and a nominal value that training never saw, count as missing."""
    merits = probabilities(row)'''
BY_THRESHOLD = f"""\
    if merits[POSITIVE] >= THRESHOLD - {TIE}:
        return POSITIVE"""
BY_COSTS = """\
    merits = {choice: -sum(merits[actual] * COSTS[actual][choice] for actual in CLASSES) for choice in CLASSES}"""
WITHOUT_POSITIVE = """\
    del merits[POSITIVE]"""
FIRST_BEST = f"""\
    best = max(merits.values())
    return next(choice for choice, merit in merits.items() if merit >= best - {TIE})
"""

AVERAGE = """
def _scores(values):
    each = [_member_scores(*member, values) for member in MEMBERS]
    return [sum(scores) / len(MEMBERS) for scores in zip(*each)]
"""
WEIGHTED_VOTE = f'''
def _scores(values):
    """Each member gives its vote to its likeliest class."""
    totals = [0.0] * WIDTH
    for member, vote in zip(MEMBERS, VOTES):
        scores = _member_scores(*member, values)
        best = max(scores)
        totals[next(code for code, score in enumerate(scores) if score >= best - {EPSILON})] += vote
    return _softmax(totals)
'''
MEMBER_SCORES = f'''
def _member_scores(combination, nodes, values):
    """A row takes each branch in its coverage. In a list, a rule gets only what those before it left."""
    scores, in_turn, waiting = [0.0] * WIDTH, combination in ("list", "partial"), [(0, 1.0)]
    while waiting:
        node, part = waiting.pop()
        for conditions, then in nodes[node]:
            coverage = 1.0
            for name, operator, operand, share in conditions:
                coverage *= share if values[name] is None else TESTS[operator](values[name], operand)
            if coverage <= {EPSILON} * in_turn:
                continue
            if isinstance(then, int):
                waiting.append((then, part * coverage))
                continue
            for code, vote in then.items():
                scores[code] += part * coverage * (vote(values) if callable(vote) else vote)
            if in_turn and (part := part * (1 - coverage)) <= {EPSILON}:
                break
    return _softmax([total / {POINTS_PER_NAT} for total in scores]) if combination == "points" else scores


def _softmax(totals):
    most = max(totals)
    odds = [exp(total - most) for total in totals]
    whole = sum(odds)
    return [own / whole for own in odds]


TESTS = {{"<": lt, "<=": le, ">": gt, ">=": ge, "in": lambda a, b: a in b, "not in": lambda a, b: a not in b}}
'''
LINEAR = '''\
def _linear(intercept, *addends):
    """An addend is (coefficient, column, the nominal values that count as 1, if any, what stands for a missing one)."""

    def vote(values):
        total = intercept
        for coefficient, name, ones, fill in addends:
            total += coefficient * (fill if values[name] is None else values[name] in ones if ones else values[name])
        return total

    return vote

'''

READ_VALUE = """
def _value(row, name):
    value = row[name]
    if value is None:
        return None
    text = str(value).strip().lower()
    if name in VALUES:
        exact, by_text = VALUES[name]
        return next((form for form in (str(value), str(value).strip()) if form in exact), by_text.get(text))
    if text in MISSING or text in MORE_MISSING.get(name, ()):
        return None"""
DATE = r"\d{8}|\d{4}-\d\d-\d\d(?:[Tt ](?!24)\d\d:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:Z|[-+]\d\d(?::?\d\d)?)?)?"
READ_DATE = """\
    if name in DATES and not isinstance(value, (int, float)):
        if not re.fullmatch(DATE, str(value).strip()):  # Python would also take any letter for the T, or 24:00.
            raise ValueError(f"{name} is not an ISO date: {value!r}")
        moment = datetime.fromisoformat(str(value).strip())
        value = (moment.replace(tzinfo=moment.tzinfo or timezone.utc) - EPOCH) // timedelta(milliseconds=1)"""
READ_TIME = """\
    if name in TIMES and not isinstance(value, (int, float)):
        found = re.fullmatch(TIME, str(value), re.ASCII | re.IGNORECASE)
        days, sign, hours, minutes, seconds, fraction, half = found.groups("") if found else [""] * 7
        if not (minutes or half) or (half and (days or sign or int(hours) > 12)):
            raise ValueError(f"{name} is not a time: {value!r}")
        hours = int(hours) % 12 + 12 * (half in "pP") if half else int(hours)
        value = ((hours * 60 + int(minutes or 0)) * 60 + int(seconds or 0)) * 1000 + int(fraction[:3].ljust(3, "0"))
        value = -value if sign == "-" else value + int(days or 0) * 86400000"""
READ_NUMBER = """\
    if "_" in text or "nan" in text or not text.isascii():  # Python's float would take 1_000 and -nan.
        raise ValueError(f"{name} is not a plain number: {value!r}")
    # The text of a 32-bit real has the digits that it was loaded from.
    value = float(value if isinstance(value, (int, float)) else text)
    if value in MORE_MISSING.get(name, ()):
        return None
    value = max(-float_info.max, min(value, float_info.max))"""
READ_BIN = """\
    if name in CUTS:
        cuts, bins = CUTS[name]
        return bins[bisect_left(cuts, value)]"""
