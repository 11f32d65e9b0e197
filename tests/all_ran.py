"""all_ran.py BUILD...: fails if a test case passed in none of those builds' last CTest runs.

The cases are read from the sources, so a suite that was skipped or left out as a whole is noticed.
Suites for a card alone are exempt, and so is a case that said that the machine lacks its hardware.
"""
import re
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent
DEFINITION = r"(?m)(?:^TEST\(|^    def (?=test_))(\w+)"
# cmocka prints the first form. support/support.h prints the second, and support/product.py both.
OUTCOME = r"\[(?:       OK | HARDWARE )\] (\w+)"


def defined_cases():
    listed = subprocess.check_output([TESTS / "suites", "cpu"], text=True).split()
    suites = [*TESTS.glob("unit/**/*.c"), *(TESTS / name for name in listed)]
    return [(suite, case) for suite in suites
            for case in re.findall(DEFINITION, suite.read_text()) or ["(no case was recognised in it)"]]


def settled_cases(build):
    log = Path(build, "Testing/Temporary/LastTest.log").read_text(errors="replace")
    parts = re.split(r"(?m)^\d+/\d+ Test: (\w+?)(?:_cpu|_portable|_avx2|_cuda)?$", log)
    return {(suite, case) for suite, output in zip(parts[1::2], parts[2::2], strict=True)
            for case in re.findall(OUTCOME, output)}


def main():
    cases = defined_cases()
    settled = set().union(*map(settled_cases, sys.argv[1:]))
    problems = [f"{suite.relative_to(TESTS)}: {case} ran in no build"
                for suite, case in cases if (suite.stem, case) not in settled]
    problems += [f"{suite.relative_to(TESTS)}: two cases are named {case}, so one could hide the other"
                 for suite, case in set(cases) if cases.count((suite, case)) > 1]
    if problems:
        sys.exit("\n".join(problems))
    print(f"each of {len(cases)} cases ran, or needs hardware that is not here")


main()
