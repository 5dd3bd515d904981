"""Usage: distcc.py COMPILER ARGUMENT...   Compiles through a distcc server of its own."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time

LOOPBACK = "127.0.0.1"
ATTEMPTS = 200


def wait_for(port: int) -> None:
    for _ in range(ATTEMPTS):
        with socket.socket() as probe:
            if probe.connect_ex((LOOPBACK, port)) == 0:
                return
        time.sleep(0.1)
    sys.exit("distccd does not answer")


def main() -> int:
    with socket.create_server((LOOPBACK, 0)) as unused:
        port = unused.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)  # Started by root, the server runs as another user.
        compiler = shutil.copy(sys.argv[1], folder)
        with open(f"{folder}/allowed", "w") as allowed:
            print(compiler, file=allowed)
        environment = {**os.environ, "DISTCC_CMDLIST": allowed.name, "DISTCC_DIR": folder,
                       "TMPDIR": folder, "DISTCC_HOSTS": f"{LOOPBACK}:{port}",
                       "DISTCC_FALLBACK": "0"}
        with subprocess.Popen(["distccd", "--daemon", "--no-detach", "--jobs=1", "--log-stderr",
                               f"--listen={LOOPBACK}", f"--allow={LOOPBACK}", f"--port={port}"],
                              env=environment, start_new_session=True) as server:
            try:
                wait_for(port)
                return subprocess.call(["distcc", compiler, *sys.argv[2:]], env=environment)
            finally:
                server.terminate()


if __name__ == "__main__":
    sys.exit(main())
