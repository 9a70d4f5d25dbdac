import ctypes
import json
import os
import signal
import subprocess
import sys
import time

import pytest
from support import ON_WINDOWS, OWN_CONSOLE, complete_dag, press_ctrl_c, run_cli

import symtrek as st
from symtrek.cli.main import COMMANDS

SYMTREK = [sys.executable, "-m", "symtrek"]
CHAIN = "1 -> 2 -> 3"


@pytest.mark.parametrize(
    ("sides", "printed"),
    [
        ("4 5", "λ₁₄²λ₄₅ε₁₁ + λ₄₅ε₄₄"),
        ("5 6 7", "λ₁₄λ₁₆λ₁₇λ₄₅ε₁₁₁"),
        ("5 6 8", "0"),
        ("4,6 7,8", "λ₁₄λ₁₇λ₂₆λ₂₈ε₁₁ε₂₂"),
        ("4,6 5,8 7,8", "λ₁₄²λ₁₇λ₂₆λ₂₈²λ₄₅ε₁₁₁ε₂₂₂"),
    ],
)
def test_examples_8_and_17(sides, printed):
    assert run_cli("expand", "figure-3b", *sides.split()) == (0, printed + "\n", "")


def test_check_as_json_with_a_certificate(tmp_path):
    run = run_cli("check", CHAIN, "2,3", "1,2", "1,2", "--json", "--certificate", tmp_path / "c.json")
    answer = json.loads(run.out)
    assert (run.status, answer["vanishes"], answer["evidence"]) == (0, False, "proved")
    assert (answer["predicted"], answer["predicted_as_printed"]) == (False, True)
    assert run_cli("recheck", tmp_path / "c.json").status == 0


@pytest.mark.parametrize("command", ["check", "expand"])
@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["a -> b -> b", "a", "b"], "self-loop"),
        (["a -> a", "a", "a"], "self-loop"),
        (["x -> y", "X", "y"], "unknown vertex X; the nearest name is x"),
        ([CHAIN, "1,1", "1,2"], "side 1 repeats 1"),
        ([CHAIN, "1,2", "3"], "equal sizes, got (2, 1)"),
        ([CHAIN, "1,2"], "at least two sides"),
        (["a -> b\nb -> ", "a", "b"], "line 2"),
        (["missing.dot", "a", "b"], "missing.dot"),
        (["figure-99", "a", "b"], "must be one of 1b"),
        ([CHAIN], "SIDE"),
        ([CHAIN, "1", "2", "--timeout", "0"], "timeout"),
        ([CHAIN, "1", "2", "--nonsense"], "--nonsense"),
    ],
)
def test_bad_input_gets_one_line(command, arguments, complaint):
    run = run_cli(command, *arguments)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert complaint in run.err


def test_too_large_is_undecided():
    run = run_cli("expand", complete_dag(30), "29,30", "27,28")
    assert (run.status, run.out) == (3, "")
    assert "too large" in run.err
    assert run_cli("check", complete_dag(30), "29,30", "27,28").status == 0
    assert run_cli("check", complete_dag(30), "29,30", "27,28", "--timeout", "1e-9").status == 3


def test_help_lists_every_command():
    run = run_cli()
    assert run.status == 0
    assert all(f"  {command} " in run.out for command in COMMANDS)
    assert run_cli("--version").out.startswith("symtrek ")
    assert run_cli("chek").status == 2


def test_every_public_name_exists():
    assert [name for name in st.__all__ if getattr(st, name) is None] == []


def test_small_questions_load_nothing_heavy():
    script = (
        "import sys, symtrek; assert 'flint' not in sys.modules; from symtrek.cli.main import run;"
        f"run(['check', '{CHAIN}', '2,3', '1,2', '1,2']); run(['expand', '{CHAIN}', '2', '3']);"
        "run(['check', '1 -> 2 -> 1', '1', '2']);"
        "sys.exit(str({'sympy', 'networkx', 'numpy', 'ortools', 'hypothesis', 'rich'} & sys.modules.keys()))"
    )
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", script], capture_output=True, encoding="utf-8")
    assert done.stderr == "set()\n"


def test_output_is_utf8_in_any_locale():
    done = subprocess.run(
        [*SYMTREK, "expand", CHAIN, "1", "2"],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert done.stdout.decode() == "λ₁₂ε₁₁" + os.linesep


def test_a_closed_pipe_gives_one_line():
    command = [*SYMTREK, "expand", str(complete_dag(7)), "5,6,7", "4,6,7", "3,5,7"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert process.stderr.read().decode() == "symtrek: cannot write the output: Broken pipe" + os.linesep
    assert process.returncode == 2


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_gives_one_line():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*SYMTREK, "check", CHAIN, "1", "2"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.decode()) == (
        2,
        "symtrek: cannot write the output: No space left on device" + os.linesep,
    )


def test_an_unwritable_path_gives_one_line(tmp_path):
    run = run_cli("check", CHAIN, "1", "2", "--certificate", tmp_path / "no" / "c.json")
    assert (run.status, run.err.count("\n")) == (2, 1)
    (tmp_path / "file").write_text("kept")
    run = run_cli("verify", "example-8", "--certificates", tmp_path / "file")
    assert (run.status, run.err.count("\n"), (tmp_path / "file").read_text()) == (2, 1, "kept")


def status_after_ctrl_c():
    """What the system itself reports of a program that it ended on Ctrl-C."""
    if not ON_WINDOWS:
        return -signal.SIGINT
    return 0 if hasattr(ctypes.windll.ntdll, "wine_get_version") else 0xC000013A


def test_ctrl_c_ends_a_long_flint_call(tmp_path):
    (tmp_path / "slow.py").write_text(
        "import flint, sys\n"
        "print('started', flush=True)\n"
        "flint.fmpz(2**521 - 1).__mul__(2**607 - 1).factor()\n"
    )
    command = [*SYMTREK, "verify", tmp_path / "slow.py"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", **OWN_CONSOLE) as process:
        try:
            assert process.stderr.readline() == "started\n"
            time.sleep(0.3)
            press_ctrl_c(process)
            assert process.wait(timeout=30) == status_after_ctrl_c()
        finally:
            process.kill()
