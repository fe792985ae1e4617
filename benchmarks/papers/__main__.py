import typer

from benchmarks.papers.printing import build

typer.run(build)
