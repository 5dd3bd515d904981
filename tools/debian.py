"""Upstream source trees, fetched from Debian's source packages into the cache."""

from pathlib import Path

from tools.paths import cached, scratch
from tools.process import Failure, check


def private_apt(folder: Path) -> list[str]:
    """An apt-get that knows the source packages of the system's own Debian mirrors.

    Its lists are kept in `folder`, so it needs no root and changes nothing in the system.
    """
    mirrors = check(["apt-get", "indextargets", "--format", "deb-src $(REPO_URI) $(RELEASE) main",
                     "Created-By: Packages", "Label: Debian", "Component: main"])
    if not mirrors:
        raise Failure("apt knows no Debian mirror; run apt-get update")
    (folder / "sources.list").write_text(mirrors)
    (folder / "lists/partial").mkdir(parents=True)
    apt = ["apt-get", "-qq", f"-oDir::Etc::SourceList={folder}/sources.list",
           "-oDir::Etc::SourceParts=-", f"-oDir::State::Lists={folder}/lists",
           f"-oDir::Cache={folder}"]
    check([*apt, "update"], timeout=600)
    return apt


def source_tree(package: str) -> Path:
    """The package's source without Debian's patches. Copy it before building in it."""
    def fetch(folder: Path) -> None:
        with scratch() as downloads:
            check([*private_apt(downloads), "source", "--download-only", package], downloads, 600)
            check(["dpkg-source", "--skip-patches", "-x", *downloads.glob("*.dsc"), folder / "src"])
    return cached(f"sources/{package}", fetch) / "src"


def sqlite_amalgamation() -> Path:
    """A folder with sqlite3.c, sqlite3.h and shell.c, which SQLite's makefile generates."""
    def generate(folder: Path) -> None:
        check([source_tree("sqlite3") / "configure", "--disable-tcl"], folder, 600)
        check(["make", "sqlite3.c", "shell.c"], folder, 600)
    return cached("sources/sqlite3-amalgamation", generate)
