import json
import subprocess
from pathlib import Path

from support import programs


def test_the_compose_file_is_valid_and_mounts_what_exists(conda):
    names = ("RANKBOUND_TOKEN", "RANKBOUND_READ_TOKEN", "GRAFANA_PASSWORD", "ALERT_WEBHOOK")
    compose = conda / "docker-compose"
    config = subprocess.check_output(
        [compose, "-f", programs.ROOT / "deploy" / "compose.yaml", "config", "--format", "json"],
        env=programs.environment(dict.fromkeys(names, "a-secret-0123456789")),
    )
    services = json.loads(config)["services"]
    assert services.keys() == {"rankbound", "prometheus", "alertmanager", "grafana"}
    volumes = [volume for service in services.values() for volume in service["volumes"]]
    mounted = [Path(volume["source"]) for volume in volumes if volume["type"] == "bind"]
    assert len(mounted) == 4 and all(path.is_dir() for path in mounted)
