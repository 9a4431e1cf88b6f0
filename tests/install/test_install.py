"""The installed tree and the Debian package, used from outside the checkout."""

import os
import re
import shutil
import unittest
from pathlib import Path

from support import BUILD, INVALID, ROOT, ProgramTest


class Install(ProgramTest):
    def install(self):
        """Moves the tree after installing it, since nothing in it should depend on where it is."""
        self.execute("cmake", "--install", BUILD, "--prefix", Path("first").absolute())
        return Path("first").rename("prefix").absolute()

    def test_libraries_export_exactly_the_header(self):
        prefix = self.install()
        declared = set(re.findall(r"\b(linsweep_\w+)\(", (prefix / "include/linsweep.h").read_text()))
        for name, scope in (("liblinsweep.so", "--dynamic"), ("liblinsweep.a", "--extern-only")):
            listing = self.execute("nm", "--defined-only", scope, next(prefix.rglob(name))).stdout
            self.assertEqual(set(re.findall(r"^\w+ \w (\S+)$", listing, re.MULTILINE)), declared, name)

    def test_find_package(self):
        prefix = self.install()
        shutil.copytree(ROOT / "tests/install/consumer", "consumer")
        shutil.copy(ROOT / "examples/simulator.c", "consumer")
        self.execute("cmake", "-S", "consumer", "-B", "built", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.execute("cmake", "--build", "built")
        for program in ("built/with_shared", "built/with_static"):
            self.assertIn("2000 valid", self.execute(program, "primary", "host").stdout)
            self.assertEqual("liblinsweep" in self.execute("ldd", program).stdout, "shared" in program)

    def test_pkg_config(self):
        libraries = next(self.install().rglob("pkgconfig")).parent
        environment = {**os.environ, "PKG_CONFIG_PATH": libraries / "pkgconfig", "LD_LIBRARY_PATH": libraries}
        for static in ([], ["--static"]):
            flags = self.execute(
                "pkg-config", "--cflags", "--libs", *static, "linsweep", env=environment
            ).stdout
            self.execute("cc", ROOT / "examples/simulator.c", *flags.split())
            self.execute("./a.out", "backup", "host", env=environment, status=1)
            for shared in libraries.glob("*.so*"):
                shared.unlink()

    def test_a_model_of_callbacks_explains_as_documented(self):
        libraries = next(self.install().rglob("pkgconfig")).parent
        environment = {**os.environ, "PKG_CONFIG_PATH": libraries / "pkgconfig", "LD_LIBRARY_PATH": libraries}
        flags = self.execute("pkg-config", "--cflags", "--libs", "linsweep", env=environment).stdout
        self.execute("cc", ROOT / "examples/own_model.c", *flags.split())
        documented = re.search(r"```text\n(The 98 .*?)```", (ROOT / "docs/explain.md").read_text(), re.DOTALL)
        self.assertIn(documented[1], self.execute("./a.out", env=environment).stdout)

    def test_man_page_and_completion(self):
        prefix = self.install()
        run = self.execute("groff", "-ww", "-man", "-Tutf8", prefix / "share/man/man1/linsweep.1")
        self.assertEqual(run.stderr, "")
        script = """source "$1"; COMP_WORDS=("${@:2}"); COMP_CWORD=$(($# - 2))
                    _linsweep "$2" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}" """
        shell = ("bash", "-c", script, "bash", prefix / "share/bash-completion/completions/linsweep")
        for typed, offered in (
            ("ex", "explain"),
            ("check --j", "--jobs --json --junit"),
            ("check -m mut", "mutex"),
        ):
            self.assertEqual(
                self.execute(*shell, prefix / "bin/linsweep", *typed.split()).stdout.strip(), offered
            )

    def test_debian_package(self):
        self.execute("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", os.getcwd())
        (package,) = Path().glob("linsweep_*.deb")
        fields = self.execute("dpkg-deb", "--field", package, "Depends", "Recommends").stdout
        for dependency in ("libjansson", "libarchive", "libcsv", "libxxhash", "libopencl", "pocl-opencl-icd"):
            self.assertIn(dependency, fields)
        self.execute("dpkg-deb", "--extract", package, "root")
        shutil.copy(INVALID, "history.edn")
        empty_cache = {**os.environ, "XDG_CACHE_HOME": Path("cache").absolute()}
        run = self.execute(
            "root/usr/bin/linsweep", "check", "--device", "cpu", "history.edn", env=empty_cache, status=1
        )
        self.assertIn("key 7 fails", run.stdout)


if __name__ == "__main__":
    unittest.main()
