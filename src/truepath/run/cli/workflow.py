"""`truepath workflow`: Snakemake, pointed at the Snakefile that came with the package."""

import click


@click.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("arguments", metavar="[SNAKEMAKE ARGUMENTS]", nargs=-1, type=click.UNPROCESSED)
@click.option("--show-config", is_flag=True, help="Print the default config, with its comments, and stop.")
def workflow(arguments: tuple[str, ...], show_config: bool) -> None:
    """Run the Snakemake pipeline, writing to results/ in this folder.

    \b
    truepath workflow --cores all                    reproduce the tutorials
    truepath workflow studies --cores all            run the simulation studies
    truepath workflow notebooks --cores all          run and render the notebooks
    truepath workflow --show-config > mine.yaml      start a config of your own
    truepath workflow tracks --configfile mine.yaml  fit the files that it names
    """
    from truepath.sources import workflow_folder

    if show_config:
        click.echo((workflow_folder() / "config" / "config.yaml").read_bytes(), nl=False)
        return

    from snakemake.cli import main

    main(["--snakefile", str(workflow_folder() / "Snakefile"), *arguments])
