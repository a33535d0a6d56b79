"""`umbrage data`: list the named data sets, or fetch some."""

from typing import Annotated

import typer

from umbrage.printing import say


def command(
    names: Annotated[list[str] | None, typer.Argument(help="The data sets to fetch.")] = None,
) -> None:
    """List the public data sets that can be used by name, or download some."""
    from umbrage.datasets import describe, load, store

    if not names:
        _print_catalogue()
    for data_set in [describe(name) for name in names or []]:
        sizes = [f"{split} {len(load(data_set.name, split)):,}" for split in data_set.splits]
        print(f"{data_set.name}: {data_set.content} ({', '.join(sizes)})")
        print(f"  Credit: {data_set.credit}. Licence: {data_set.licence}. {data_set.url}")
        paths = filter(None, map(store.find, store.files_of(data_set.name)))
        for folder in sorted({path.parent for path in paths}):
            print(f"  In {folder}")


def _print_catalogue() -> None:
    from umbrage.datasets import CATALOGUE, available, store

    for name, data_set in CATALOGUE.items():
        wanted = [file for file in store.files_of(name) if store.obtainable(file)]
        state = "on this machine" if all(map(store.find, wanted)) else "not fetched"
        print(f"{name:<19} {data_set.content} [{state if available(name) else 'no download'}]")
        print(f"{'':<19} Use: {data_set.use}. Splits: {', '.join(data_set.splits)}.")
        print(f"{'':<19} Credit: {data_set.credit}. Licence: {data_set.licence}.")
    say(f"\nThe data folder is {store.data_folder()}. Fetch a set with: umbrage data NAME")
