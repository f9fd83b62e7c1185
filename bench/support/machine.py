"""Says where, and with what, the figures were taken."""

import os
import platform
import shlex
import subprocess
import sysconfig
from datetime import date

from cpuinfo import get_cpu_info


def hardware():
    processor = get_cpu_info().get("brand_raw", platform.machine()).replace("(R)", "").replace("(TM)", "")
    return f"Measured on {date.today()}, on {os.cpu_count()} cores of {processor}."


def software(peers):
    system = platform.freedesktop_os_release()["PRETTY_NAME"] if platform.system() == "Linux" else platform.platform()
    command = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC"))
    compiler = subprocess.check_output([*command, "--version"], text=True).splitlines()[0]
    return ", ".join([system, compiler, f"Python {platform.python_version()}", *dict.fromkeys(peers)]) + "."
