"""What the tests of the examples and of installation share."""

import json
import random
import subprocess

from support import programs

EXAMPLES = programs.ROOT / "client" / "examples"
TRAINING_DATA = programs.DATA / "uci" / "ionosphere.csv"
TRAIN_IN_PYTHON = f"""
import rankbound
model = rankbound.train({str(TRAINING_DATA)!r}, "Class", positive="good", seed=1)
print(rankbound.__file__, model.certificate.auc_lower_bound)
"""


def run(*command, env=None, cwd=None):
    """The standard output of a command that must succeed."""
    done = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        text=True,
        env=programs.environment(env),
        cwd=cwd,
    )
    assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
    return done.stdout


def write_large_scores(path):
    """More than one gRPC message can hold. Returns what the command makes of them."""
    draw = random.Random(1)
    rows = (f"{row % 2},{draw.gauss(row % 2, 1)}\n" for row in range(250_000))
    path.write_text("label,score\n" + "".join(rows))
    return programs.rankbound("evaluate", path, "--json").json()


def json_documents(text):
    while text := text.lstrip():
        document, end = json.JSONDecoder().raw_decode(text)
        yield document
        text = text[end:]


def committed_copy(directory):
    """A git URL of the working tree, as it would be if all changes were committed."""
    git = ("git", "-C", directory, "-c", "user.name=test", "-c", "user.email=test@localhost")
    run("git", "init", "-q", "-b", "main", directory)
    run(*git, f"--work-tree={programs.ROOT}", "add", "-A")
    run(*git, "commit", "-q", "-m", "Copy the working tree")
    return directory.as_uri()
