"""Runs a command, and prints its seconds, its peak megabytes and its seconds of CPU time.

It is a process of its own, because a child's peak memory starts from that of its parent.
"""

import os
import subprocess
import sys
import time

if __name__ == "__main__":
    start, process = time.perf_counter(), subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    print(time.perf_counter() - start, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)
    sys.exit(os.waitstatus_to_exitcode(status))
