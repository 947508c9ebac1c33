"""Sends jobs and handles them through dueq's procedures, beside any C workers on the same queue.

Usage: jobs.py HOST PORT USER DATABASE send|work    (with any password in MYSQL_PWD)
"""

import os
import sys
import time

import pymysql
from pymysql.cursors import Cursor

QUEUE = "jobs"
IDLE_SECONDS = 3


def status(cursor: Cursor) -> int:
    """Gives the status of the last call, which is one of those in dueq.h."""
    cursor.execute("SELECT @status")
    return int(cursor.fetchall()[0][0])


def send(cursor: Cursor) -> None:
    cursor.execute("START TRANSACTION")
    for job in range(100):
        cursor.execute("CALL dueq_send(%s, NULL, %s, 0, @status)", (QUEUE, f"job {job}"))
    cursor.execute("COMMIT")


def work(cursor: Cursor) -> None:
    """Handles jobs until none has come for a while."""
    last_job = time.monotonic()
    while time.monotonic() - last_job < IDLE_SECONDS:
        # NULL stands for the default lease and number of attempts.
        cursor.execute("CALL dueq_receive(%s, NULL, NULL, @status)", (QUEUE,))
        row = cursor.fetchone()
        if row is None:
            time.sleep(0.05)
            continue
        message_id, receipt, _key, body, *_rest = row

        # The work and the ack are one commit, so the work happens exactly once.
        cursor.execute("START TRANSACTION")
        cursor.execute("INSERT INTO example_jobs VALUES (%s, 'python')", (body,))
        cursor.execute("CALL dueq_ack(%s, %s, @status)", (message_id, receipt))
        cursor.execute("COMMIT" if status(cursor) == 0 else "ROLLBACK")
        last_job = time.monotonic()


def main() -> None:
    if len(sys.argv) != 6 or sys.argv[5] not in ("send", "work"):
        sys.exit(__doc__)
    host, port, user, database, action = sys.argv[1:]
    password = os.environ.get("MYSQL_PWD", "")
    db = pymysql.connect(
        host=host, port=int(port), user=user, password=password, database=database, autocommit=True
    )
    with db, db.cursor() as cursor:
        cursor.execute("CREATE TABLE IF NOT EXISTS example_jobs (job TEXT, done_by TEXT)")
        (send if action == "send" else work)(cursor)


if __name__ == "__main__":
    main()
