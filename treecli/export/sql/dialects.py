"""All that differs between the SQL engines, as templates. The help lists their names, so this stays light."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from treecli.support.errors import DataError

UNSIGNED = "([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]+)?"
NUMBER = f"^[-+]?{UNSIGNED}$"
# Casts take more than this, such as 1_000 and +-1 in DuckDB, 0x10 in PostgreSQL and 1d in Spark.
PADDED_NUMBER = rf"^\s*[-+]?({UNSIGNED}|inf|infinity)\s*$"
# This is NUMBER without a regular expression: a digit after any sign and point, then digits and at most one point,
# and perhaps an exponent that has digits.
IS_NUMBER = (
    "SUBSTRING(LTRIM({text}, '+-.'), 1, 1) BETWEEN '0' AND '9' AND {text} NOT LIKE '%.%.%'"
    " AND RTRIM(LTRIM(SUBSTRING({text}, 2), '0123456789.'), '0123456789') IN ('', 'e', 'e+', 'e-')"
    " AND LTRIM(SUBSTRING({text}, -1), 'e+-') <> ''"
)
BACKSLASHES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r"}


class Dialect(NamedTuple):
    """In the templates a *cell* is a column of the user's table, and its *text* is trimmed and in lower case."""

    # The double in a cell, or else `fail`. Going by the text gives a 32-bit real the digits that it was loaded from.
    number: str = "CAST({text} AS {double})"
    # This stops the query. It depends on the row, or else an engine could evaluate it before reading any.
    fail: str = "CAST({message} AS {double})"
    not_text: str = "TYPEOF({cell}) <> 'VARCHAR'"  # It is true, or fails, if the cell is a number or a boolean.
    # This ends a stage, so that the engine computes each column once and does not paste it into every use.
    barrier: str = ""
    double: str = "DOUBLE PRECISION"
    integer: str = "BIGINT"
    text: str = "CAST({0} AS TEXT)"
    exact: str = "{0}"  # It makes comparisons of a text heed case and accents.
    inexact: str = "{0}"  # It makes a double of a literal. PostgreSQL's are decimals, which grow with every product.
    greatest: str = "GREATEST"
    concat: str = "({0} || {1})"
    length: str = "LENGTH({0})"
    ltrim: str = "LTRIM({0}, '{1}')"
    rtrim: str = "RTRIM({0}, '{1}')"
    remainder: str = "({0} % {1})"
    string: str = "'{0}'"
    string_escapes: Mapping[str, str] = frozendict({"'": "''"})
    quotes: str = '"{0}"'
    name_escapes: Mapping[str, str] = frozendict({'"': '""'})
    not_in_names: str = "\0"

    def name(self, text: str) -> str:
        if found := re.search(self.not_in_names, text):
            raise DataError(f"this dialect of SQL cannot hold {found[0]!r} in the name {text[:40]!r}")
        return self.quotes.format(text.translate(str.maketrans(dict(self.name_escapes))))

    def literal(self, text: str) -> str:
        if "\0" in text:
            raise DataError(f"SQL cannot hold the NUL character in {text[:40]!r}")
        return self.string.format(text.translate(str.maketrans(dict(self.string_escapes))))

    def failure(self, message: str, text: str) -> str:
        """An expression that stops the query with the message and the text, as far as the engine shows them."""
        return self.fail.format(message=self.concat.format(self.literal(message), text), double=self.double)


def _cast_if(test: str) -> str:
    return "CASE WHEN " + test + " THEN CAST({text} AS {double}) ELSE {fail} END"


DIALECTS = {
    # This is what SQLite, DuckDB and PostgreSQL share. Only in SQLite is 'a' LIKE 'A'; its text of a double loses
    # digits, and its casts never fail. The others' casts fail at any malformed number that their test lets through.
    "portable": Dialect(
        number="CASE WHEN 'a' NOT LIKE 'A' THEN "
        + _cast_if("LTRIM(REPLACE({text}, '+-', '?'), '0123456789.e+-infty') = ''")
        + (" WHEN " + IS_NUMBER + " THEN CAST({cell} AS {double}) ELSE {fail} END"),
        fail="ABS(-9223372036854775807 - LENGTH(SUBSTRING({message}, 1, 1)))",
        not_text="NULLIF({cell}, '') <> SUBSTR({cell}, 1)",
        barrier="LIMIT 1000000000000000 OFFSET 0",
        inexact="CAST({0} AS DOUBLE PRECISION)",
        greatest="",
    ),
    "sqlite": Dialect(
        # SQLite casts any text to a number, but finds the two equal only if all of the text is that number.
        number="CASE WHEN CAST({cell} AS NUMERIC) = {cell} THEN CAST({cell} AS REAL) ELSE {fail} END",
        fail="JSON_EXTRACT('0', {message})",
        not_text="TYPEOF({cell}) IN ('integer', 'real')",
        barrier="LIMIT -1 OFFSET 0",
        double="REAL",
        greatest="MAX",
    ),
    "duckdb": Dialect(
        number=_cast_if("REGEXP_MATCHES({text}, '" + PADDED_NUMBER + "')"), fail="ERROR({message})", double="DOUBLE"
    ),
    "postgresql": Dialect(
        number=_cast_if("{text} ~ '" + PADDED_NUMBER + "'"),
        not_text="SUBSTR({cell}, 1) <> {cell}",
        barrier="OFFSET 0",
        inexact="CAST({0} AS DOUBLE PRECISION)",
    ),
    "mysql": Dialect(
        number=_cast_if("{text} REGEXP '" + NUMBER + "'"),
        fail="EXP(1000 + LENGTH({message}))",  # A bad cast only warns, but an overflow is an error that quotes this.
        not_text="CHARSET({cell}) = 'binary'",
        barrier="LIMIT 18446744073709551615",
        double="DOUBLE",
        integer="SIGNED",
        text="CONVERT({0} USING utf8mb4) COLLATE utf8mb4_bin",
        exact="CONVERT({0} USING utf8mb4) COLLATE utf8mb4_bin",
        concat="CONCAT({0}, {1})",
        length="CHAR_LENGTH({0})",
        ltrim="REGEXP_REPLACE({0}, '^[{1}]+', '')",
        rtrim="REGEXP_REPLACE({0}, '[{1}]+$', '')",
        string_escapes={"'": "''", "\\": "\\\\"},
        quotes="`{0}`",
        name_escapes={"`": "``"},
    ),
    "spark": Dialect(
        number=_cast_if("{text} RLIKE r'" + PADDED_NUMBER + "'"),
        fail="RAISE_ERROR({message})",
        not_text="TYPEOF({cell}) <> 'string'",
        double="DOUBLE",
        text="CAST({0} AS STRING)",
        ltrim="TRIM(LEADING '{1}' FROM {0})",
        rtrim="TRIM(TRAILING '{1}' FROM {0})",
        string_escapes=BACKSLASHES | {"{": "\\u007B"},  # Spark puts a variable's value in the place of ${name}.
        quotes="`{0}`",
        name_escapes={"`": "``"},
        not_in_names=r"\0|\$\{",
    ),
    "bigquery": Dialect(
        fail="ERROR({message})",
        not_text="TYPEOF({cell}) <> 'STRING'",
        double="FLOAT64",
        integer="INT64",
        text="CAST({0} AS STRING)",
        remainder="MOD({0}, {1})",
        string_escapes=BACKSLASHES,
        quotes="`{0}`",
        name_escapes=BACKSLASHES | {"`": "\\`"},
    ),
    # The text of a double has too few digits in these two, so a number is taken from the cell itself.
    "snowflake": Dialect(
        number="CAST({cell} AS {double})",
        not_text="SYSTEM$TYPEOF({cell}) NOT LIKE 'VARCHAR%'",
        string_escapes=BACKSLASHES,
    ),
    "sqlserver": Dialect(
        number="CAST({cell} AS {double})",
        not_text="CAST(SQL_VARIANT_PROPERTY({cell}, 'BaseType') AS VARCHAR) NOT LIKE '%char'",
        text="CONVERT(NVARCHAR(4000), {0}, 121) COLLATE Latin1_General_100_BIN2",
        exact="{0} COLLATE Latin1_General_100_BIN2",
        concat="({0} + {1})",
        length="(LEN({0} + '.') - 1)",
        string="N'{0}'",
        # A line of its own could be GO, which ends a batch.
        string_escapes={"'": "''", "\n": "' + NCHAR(10) + N'", "\r": "' + NCHAR(13) + N'"},
        not_in_names="[\0\n\r]",
        quotes="[{0}]",
        name_escapes={"]": "]]"},
    ),
}
