import click

from wengu.wiring import encoders


@click.command("models")
@click.option("--needs-torch", is_flag=True, help="Only print whether that takes the compiler.")
def command(needs_torch: bool) -> None:
    """Download and prepare the models now, instead of on first use."""
    if needs_torch:
        click.echo("yes" if any(encoder.needs_torch for encoder in encoders()) else "no")
        return
    for encoder in encoders():
        encoder.encode("Wengu")
        click.echo(f"{encoder.name} is ready in {encoder.folder}.")
