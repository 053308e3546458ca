"""Writes dates.json: Weka's answers for a seeded spread of date patterns and texts. Usage: record_dates.py WEKA_JAR"""

import json
import random
import re
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

from treecli.data.parsing.dates import java_date_text

DAYS = "yyyy-MM-dd|dd/MM/yy|M/d/y|yyyyMMdd|yyMMdd|d MMM yyyy|MMMM d, yyyy|ddMMMyy|EEE, dd MMM yyyy|EEEE d.M.yyyy G"
DAYS += "|yyyy-DDD|yyyy-MM|yyyy|MM-dd|MMM ''yy|LLL yyy|u yyyy/M/d|YYYY-MM-dd|yyyy-ww|yyyy-mm-dd|"
TIMES = "|||HH:mm|HH:mm:ss|HH:mm:ss.SSS|HH:mm:ss.S|HHmmss|h:mm a|hh:mm:ssa|hh:mm|kk:mm|K:mm a|HH:mm a|H 'o''clock'"
ZONES = ["", "", "", "", " z", " Z", "Z", "X", "XX", "XXX", "'Z'"]
OFFSETS = "GMT+02:00 GMT-8:00 GMT+2 GMT UTC UTC+1 PST PDT EST EDT CST CDT MST MDT CET CEST EET EEST JST IST pst Z"
OFFSETS += " +0530 -0800 +05:30 -03:00 +02 +1400 +1500 -1400 +0260"
NAMES = "Jan january SEPTEMBER Sept May Fri monday am PM BC 3"


def changed(text, rng):
    """The text with one of its numbers, words or marks changed, as people and programs vary them."""
    parts = re.findall(r"\d+|[A-Za-z]+|.", text)
    place = rng.randrange(len(parts))
    old = parts[place]
    if old.isdigit():
        edges = ["0", "00", "12", "13", "24", "29", "30", "31", "46", "47", "50", "60", "99", "366", "2024", "123456"]
        parts[place] = rng.choice([*edges, old[1:], old[-2:], "0" + old, " " + old, "-" + old, old + "E1", old + " "])
    else:
        parts[place] = rng.choice([old.upper(), old.lower(), old[:3], old + " ", "", "/", rng.choice(NAMES.split())])
    return "".join(parts) or text


def spread(rng):
    for _ in range(300):
        day, time = rng.choice(DAYS.split("|")), rng.choice(TIMES.split("|"))
        local = day + rng.choice([" ", "'T'"]) * bool(day and time) + time or "yyyy-MM-dd"
        zone = rng.choice(ZONES) if time else ""
        for _ in range(10):
            moment = rng.randrange(-2 * 10**12, 3 * 10**12)
            text = java_date_text(moment, local + zone)
            if zone.strip() in "zZXXX" and zone and rng.random() < 0.7:
                text = java_date_text(moment, local) + " " * (zone[0] == " ") + rng.choice(OFFSETS.split())
            yield (
                local + zone,
                rng.choice([text, text, changed(text, rng), changed(text, rng), "x" + text, text + " x"]),
            )


if __name__ == "__main__":
    here, cases = Path(__file__).parent, list(spread(random.Random(1)))
    command = ["java", "-Duser.timezone=UTC", "-Duser.language=en", "-cp", sys.argv[1], here / "DateAnswers.java"]
    given = "".join(f"{pattern}\t{text}\n" for pattern, text in cases)
    answers = subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout.split()
    rows = ",\n".join(json.dumps([*case, answer]) for case, answer in zip(cases, answers, strict=True))
    (here / "dates.json").write_text(f'{{"recorded": "{datetime.now(UTC).isoformat()}", "cases": [\n{rows}\n]}}\n')
