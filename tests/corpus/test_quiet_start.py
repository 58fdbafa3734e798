import subprocess
import sys


def test_cutting_chinese_for_the_first_time_prints_no_warning(tmp_path):
    options = ["-W", "always", "-X", f"pycache_prefix={tmp_path}"]
    script = "from corpus.text.chinese import cut; cut('导出失败')"
    assert (
        subprocess.run([sys.executable, *options, "-c", script], capture_output=True).stderr == b""
    )
