"""Errors and warnings name request fields, and each client spells them in its own way."""

import re
import subprocess
from concurrent import futures

import grpc
import pytest

from support.programs import BUILD, ROOT

LITERAL = re.compile(r'//.*|\'(?:\\.|[^\'\\\n])\'|((?:"(?:\\.|[^"\\\n])*"\s*)+)')
TWO_CLASSES = b"label,score\nbad,0.9\ngood,0.2\nbad,0.4\n"


def texts_in(*directories):
    """Each string of the C++ sources there, with literals that follow each other joined."""
    for directory in directories:
        for path in [*(ROOT / directory).rglob("*.cc"), *(ROOT / directory).rglob("*.h")]:
            for text in filter(None, LITERAL.findall(path.read_text())):
                yield path.name, re.sub(r'(?<!\\)"\s*"', "", text.strip()[1:-1])


def names_in(*directories):
    pattern = r"`([a-z0-9_.]+)(?:=([^` ]+))?`"
    return {name for _, text in texts_in(*directories) for name in re.findall(pattern, text)}


def flags_in(*directories):
    return {
        (name, flag)
        for name, text in texts_in(*directories)
        for flag in re.findall(r"--[a-z{][a-z0-9-]*", text)
    }


# The table reader puts the name of a role into its messages as it runs.
ROLES = {(role, "") for role in ("label", "score", "id", "time")}
NAMES = names_in("core", "server") | ROLES
FIELDS = sorted(name for name in NAMES if not name[0].startswith("limits."))


def test_the_core_names_no_flag():
    assert ("table_flags.cc", "--drop-missing") in flags_in("client/cli")
    assert flags_in("core") == set()


def test_the_server_names_no_flag_but_its_own():
    server_help = "".join(
        subprocess.check_output([BUILD / "rankbound-server", *command, "--help"], text=True)
        for command in ((), ("health",))
    )
    own = set(re.findall(r"--[a-z-]+", server_help))
    assert {(name, flag) for name, flag in flags_in("server") if flag not in own} == set()
    limits = {name.removeprefix("limits.") for name, _ in NAMES if name.startswith("limits.")}
    assert "max_rows" in limits
    assert {"--" + limit.replace("_", "-") for limit in limits} <= own


def fields_within(message):
    for field in message.fields:
        yield field
        if field.message_type and not field.message_type.full_name.startswith("google."):
            yield from fields_within(field.message_type)


def takes(field, value):
    if value in ("", "{}") or field.type == field.TYPE_STRING:
        return True
    if field.enum_type:
        return any(each.name.endswith("_" + value.upper()) for each in field.enum_type.values)
    return value in ("true", "false") if field.type == field.TYPE_BOOL else value[0].isdigit()


def test_every_field_that_is_named_is_in_a_request_and_takes_its_value(api):
    requests = [kind.DESCRIPTOR for name, kind in vars(api).items() if name.endswith("Request")]
    known = [field for request in requests for field in fields_within(request)]
    assert len(FIELDS) > 40
    for name, value in FIELDS:
        assert any(field.name == name and takes(field, value) for field in known), (name, value)


def test_the_command_has_a_flag_for_every_field_that_is_named(api, rankbound):
    names = sorted({name for name, _ in FIELDS})
    parts = [part for name in names for part in ({"text": name, "field": name}, {"text": " "})]
    detail = {
        "type_url": "type.googleapis.com/rankbound.v1.Notice",
        "value": api.Notice(parts=parts).SerializeToString(),
    }

    def refuse(_, context):
        status = api.ErrorStatus(details=[detail]).SerializeToString()
        context.set_trailing_metadata([("grpc-status-details-bin", status)])
        context.abort(grpc.StatusCode.INVALID_ARGUMENT, "plain")

    methods = {"GetRun": grpc.unary_unary_rpc_method_handler(refuse)}
    handler = grpc.method_handlers_generic_handler("rankbound.v1.TrainingService", methods)
    stand_in = grpc.server(futures.ThreadPoolExecutor(1), [handler])
    address = f"127.0.0.1:{stand_in.add_insecure_port('127.0.0.1:0')}"
    stand_in.start()
    try:
        _, *spelled = rankbound("run", "show", "r", "--server", address, status=2).stderr.split()
    finally:
        stand_in.stop(None)
    assert len(spelled) == len(names)
    assert [word for word in spelled if not word.startswith("--")] == []


def grpc_refusal(api, server, table):
    with server.channel() as channel, pytest.raises(grpc.RpcError) as refusal:
        api.EvaluationServiceStub(channel).Evaluate(api.EvaluateRequest(table={"data": table}))
    return refusal.value


def test_one_error_in_each_spelling(api, server, rankbound):
    start = (
        'it is unclear which class is positive: the label column "label" holds "bad", "good"; '
        "name the positive value with "
    )
    assert (
        rankbound("evaluate", "-", stdin=TWO_CLASSES, status=2).stderr
        == f"rankbound: {start}--positive\n"
    )

    error = server.http("POST", "/v1/evaluate", TWO_CLASSES, status=400)["error"]
    assert error["message"] == start + "?positive="
    assert [part["field"] for part in error["details"][0]["parts"]] == ["", "positive"]

    refusal = grpc_refusal(api, server, TWO_CLASSES)
    assert refusal.details() == start + "`positive`"
    status = api.ErrorStatus.FromString(
        dict(refusal.trailing_metadata())["grpc-status-details-bin"]
    )
    assert (status.code, status.message) == (3, refusal.details())
    assert api.Notice.FromString(status.details[0].value).parts[1].field == "positive"


def test_of_two_fields_with_one_name_the_command_means_the_setting(rankbound):
    flags = ("--learner", "rankboost", "--loss", "hinge")
    assert (
        "--loss does not go" in rankbound("train", "-", *flags, stdin=TWO_CLASSES, status=2).stderr
    )


def test_the_callers_text_is_never_respelled(rankbound):
    table = 'label,score\n`by`,1\n"x""`count`",2\n--label,3\n'
    error = rankbound("evaluate", "-", stdin=table, status=2).stderr
    assert '"`by`", "x""`count`", "--label"; name the positive value with --positive' in error


def test_a_long_error_in_another_script_keeps_its_detail(api, server):
    rows = "".join(f"{'級' * 19}{at},{at}\n" for at in range(40))
    refusal = grpc_refusal(api, server, f"label,score\n{rows}".encode())
    assert refusal.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert "grpc-status-details-bin" in dict(refusal.trailing_metadata())


def test_a_warning_is_spelled_and_has_its_detail(server, rankbound):
    reversed_scores = b"label,score\n0,0.9\n1,0.2\n0,0.4\n1,0.1\n"
    assert "--lower-is-positive" in rankbound("evaluate", "-", stdin=reversed_scores).stderr
    response = server.http("POST", "/v1/evaluate", reversed_scores)
    (warning,), (detail,) = response["warnings"], response["warning_details"]
    assert "".join(part["text"] for part in detail["parts"]) == warning
    assert "lower_is_positive" in [part["field"] for part in detail["parts"]]


def test_the_error_of_a_run_is_spelled_when_it_ends_and_when_it_is_shown(start_server, rankbound):
    server = start_server()
    failure = rankbound("train", "-", *server.flags, stdin=TWO_CLASSES, status=2)
    assert failure.stderr.endswith("with --positive\n")
    (run,) = server.http("GET", "/v1/runs")["runs"]
    assert run["error"]["detail"]["parts"][-1]["field"] == "positive"
    assert "with --positive\n" in rankbound("run", "show", run["name"], *server.flags).stdout
