#!/bin/sh
# Usage: parse-tsql.sh TOOL_DIRECTORY DUEQ_COMMAND
# Parses the T-SQL with Microsoft's grammar for SQL Server 2016, through maxdop.
set -eu
maxdop=$1/bin/maxdop
if [ ! -x "$maxdop" ]; then
    echo "dueq: installing maxdop from PyPI into $1"
    python3 -m pip install --quiet --disable-pip-version-check --target "$1" maxdop==0.1.3
fi
if echo 'CREATE OR REPLACE PROCEDURE p AS RETURN' | "$maxdop" --parser-version 2016 >/dev/null 2>&1; then
    echo "maxdop accepted invalid T-SQL" >&2
    exit 1
fi
"$2" schema sqlserver --replace-procedures | "$maxdop" --parser-version 2016 >/dev/null
# The script has some procedures only inside strings, so each file is also parsed by itself.
find "$(dirname "$0")/../sql/sqlserver" -name '*.sql' | while read -r file; do
    # shellcheck disable=SC2016 # The patterns match the placeholders of a constant and of an included file.
    sed 's/\$([A-Z_]*)/1/g; /\$(include /d' "$file" | "$maxdop" --parser-version 2016 >/dev/null || { echo "in $file" >&2; exit 1; }
done
echo "T-SQL parses"
